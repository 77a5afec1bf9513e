// The total of a stretch of a view, by one worker or by all. It follows the reproducible tree if
// its combiner does, however many workers there are.
#ifndef BACKENDS_CPU_REDUCER_H
#define BACKENDS_CPU_REDUCER_H

#include "backends/cpu/primitives/combiner.h"

typedef struct cpu_reducer {
    const impel_plan *plan;
    const cpu_program *input;
    cpu_combiner_plan combiner;
    uint64_t capacity;
    uint64_t max_parts;
    uint64_t totals; // of the parts
    uint64_t stack;
    uint64_t buffer; // for a tile of the input
} cpu_reducer;

// The caller sets `combiner` first. This limits the job's workers, so it comes last.
void cpu_plan_reducer(cpu_job *job, cpu_reducer *reducer, const impel_view *input,
                      uint64_t capacity, uint64_t tile);

// The stretch is not empty. `worker` is NULL if all are to help.
void cpu_reduce_stretch(const cpu_reducer *reducer, const cpu_worker *worker, uint64_t begin,
                        uint64_t end, void *total);

#endif
