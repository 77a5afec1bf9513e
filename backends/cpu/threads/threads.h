// The pool of threads that help callers with their loops.
#ifndef BACKENDS_CPU_THREADS_H
#define BACKENDS_CPU_THREADS_H

#include "backends/cpu/base.h"

#include <time.h>

// How long a thread spins before it sleeps: about as long as sleeping and waking would take.
#define CPU_SPINS 1000

static inline uint64_t cpu_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

typedef void (*cpu_loop_body)(void *context, uint32_t thread, uint64_t item);

// Runs `body` for the items from `begin` to `end` - 1, and returns when all are done. The caller is
// thread 0, and as many as `threads` - 1 others join it if they are free. Items start in order, so
// one may wait for an earlier one.
void cpu_threads_run(uint32_t threads, uint64_t begin, uint64_t end, cpu_loop_body body,
                     void *context);

#endif
