// The running totals of a stretch of a view, by one worker or by all. They follow the reproducible
// tree if the combiner does, however many workers there are.
#ifndef BACKENDS_CPU_SCANNER_H
#define BACKENDS_CPU_SCANNER_H

#include "backends/cpu/primitives/combiner.h"

typedef struct cpu_scanner {
    cpu_combiner_plan combiner;
    bool is_exclusive;
    const impel_plan *plan;
    const cpu_program *input;
    const cpu_program *output;
    uint64_t capacity;
    uint64_t stack_bytes;
    uint64_t stacks; // a worker's two, for a scan that it does alone or leads
    uint64_t buffer; // for a tile of the input or the output
} cpu_scanner;

// The caller sets the first two members. This limits the job's workers, so it comes last.
void cpu_plan_scanner(cpu_job *job, cpu_scanner *scanner, const impel_view *input,
                      const impel_view *output, uint64_t capacity);

// `initial` may be NULL for an inclusive scan. `worker` is NULL if all are to help.
void cpu_scan_stretch(const cpu_scanner *scanner, const cpu_worker *worker, uint64_t begin,
                      uint64_t end, const void *initial);

#endif
