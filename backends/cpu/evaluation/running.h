// The state of a program while it runs, which evaluate.c and search.c share.
#ifndef BACKENDS_CPU_RUNNING_H
#define BACKENDS_CPU_RUNNING_H

#include "backends/cpu/evaluation/step.h"

// The lanes that a sequence runs on.
typedef struct frame {
    uint64_t count;
    uint64_t start; // lane i has index start + i * stride, unless there are `indices`
    uint64_t stride;
    const uint64_t *indices;
    const uint64_t *picks; // the enclosing lane of each; NULL if they are the same
} frame;

typedef struct machine {
    const cpu_worker *worker;
    uint64_t lanes;
    const void **values; // by slot
    char *buffers;
    const cpu_step *last; // a step that puts its values straight into `results`
    void *results;
} machine;

static inline void *buffer_of(const machine *m, const cpu_step *step)
{
    return step == m->last ? m->results : m->buffers + step->buffer * m->lanes;
}

static inline const void *input_of(const machine *m, const cpu_step *step, uint32_t input)
{
    return m->values[step->inputs[input]->slot];
}

// These two return the address of the values. A sequence that writes has none, and gives NULL.
const void *cpu_run_sequence(const machine *m, const cpu_sequence *steps, const frame *at);
const void *cpu_run_search_step(const machine *m, const cpu_step *step, const frame *at);

#endif
