// Programs: views made ready to be read or written a cache-sized block at a time, so that the cost
// of interpreting them is shared by many elements.
#ifndef BACKENDS_CPU_PROGRAM_H
#define BACKENDS_CPU_PROGRAM_H

#include "backends/cpu/base.h"

typedef struct cpu_program cpu_program;

// The state of planning one task. Failure is sticky: after the first, programs are NULL.
typedef struct cpu_compiler {
    impel_plan *plan;
    impel_status status;
    uint32_t level;       // of the instruction set
    bool has_avx512;      // which a few of the backend's own loops use
    uint64_t block_bytes; // what a worker needs to run any of the programs
} cpu_compiler;

// One thread's part in running a task.
typedef struct cpu_worker {
    uint32_t level;
    bool has_avx512;
    uint32_t index;
    char *blocks; // for programs
    char *memory; // for the primitive
    uint32_t *fault;
} cpu_worker;

// Zeroed memory that lasts as long as the plan, or NULL after a failure.
void *cpu_allocate(cpu_compiler *compiler, size_t bytes);

// `most` is about the most elements that one use will have. No view gives no program.
const cpu_program *cpu_compile_read(cpu_compiler *compiler, const impel_view *view, uint64_t most);
const cpu_program *cpu_compile_write(cpu_compiler *compiler, const impel_view *view, uint64_t most);

// Reads `count` elements from index `start` on, with arguments 0 and 1 from the arrays `a` and `b`.
// `results` may be one of those.
void cpu_evaluate(const cpu_worker *worker, const cpu_program *program, uint64_t start,
                  uint64_t count, const void *a, const void *b, void *results);

// cpu_evaluate for a program of two arguments that does not depend on the index. It is quicker on a
// few elements, since it calls an operator's loop directly. `loops` and `captures` are what
// cpu_direct_loops gave for the program.
static inline void cpu_apply_loops(const cpu_worker *worker, const cpu_program *program,
                                   const impel_loops *loops, const void *const *captures,
                                   uint64_t count, const void *a, const void *b, void *results)
{
    if (loops->map)
        loops->map(captures, count, (const void *[]){a, b}, results);
    else
        cpu_evaluate(worker, program, 0, count, a, b, results);
}

// The same, for a caller that has not kept the loops.
void cpu_apply(const cpu_worker *worker, const cpu_program *program, uint64_t count, const void *a,
               const void *b, void *results);

// Gives the elements where they are, if the view is plain memory, or else in `buffer`.
const void *cpu_read(const cpu_worker *worker, const cpu_program *program, uint64_t start,
                     uint64_t count, void *buffer);

void cpu_write(const cpu_worker *worker, const cpu_program *program, uint64_t start, uint64_t count,
               const void *values);

// These do the same for the elements at some `indices`, which are all in bounds.
void cpu_read_at(const cpu_worker *worker, const cpu_program *program, const uint64_t *indices,
                 uint64_t count, void *results);
void cpu_write_at(const cpu_worker *worker, const cpu_program *program, const uint64_t *indices,
                  uint64_t count, const void *values);

// Writes those of the values that come before `capacity`. Any others are a fault.
void cpu_write_within(const cpu_worker *worker, const cpu_program *program, uint64_t capacity,
                      uint64_t start, uint64_t count, const void *values);

// Where to put elements for cpu_write: in their place, if the view is plain memory, or in `buffer`.
void *cpu_destination(const cpu_program *program, uint64_t start, void *buffer);

// Where element `index` is, or would be, if the view is plain memory and `length` elements of it
// are too many for the cache. Otherwise NULL.
const char *cpu_uncached(const cpu_program *program, uint64_t length, uint64_t index);

// For a loop that reads a small piece of each of several such arrays in turn. While it works on the
// `count` elements from `start` on, this prefetches as many that lie a little further ahead. It
// does nothing for any other view.
void cpu_fetch_ahead(const cpu_program *program, uint64_t length, uint64_t start, uint64_t count);

// The size of the `buffer` above, for `count` elements.
uint64_t cpu_buffer_bytes(const cpu_program *program, uint64_t count);

void cpu_fault(const cpu_worker *worker, impel_fault fault);

// If the program just passes arguments 0 and 1 to an operator, gives that one's loops, and its
// captures unless `captures` is NULL. Otherwise every loop is NULL.
const impel_loops *cpu_direct_loops(const cpu_program *program, const void **captures);

// The same for a program that just passes argument 0 to an operator.
const impel_loops *cpu_unary_loops(const cpu_program *program, const void **captures);

#endif
