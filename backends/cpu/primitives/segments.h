// The offsets of a segmented task: checked once, and then read a block at a time.
#ifndef BACKENDS_CPU_SEGMENTS_H
#define BACKENDS_CPU_SEGMENTS_H

#include "backends/cpu/threads/job.h"

#define CPU_SEGMENT_BLOCK 512

typedef struct cpu_segments_plan {
    impel_segments asked;
    const cpu_program *count;
    const cpu_program *offsets; // NULL for rows of one length, whose offsets need no reading
    uint64_t buffer;
} cpu_segments_plan;

typedef struct cpu_segments {
    const cpu_segments_plan *plan;
    uint64_t count;
    uint64_t begin; // the first offset
    uint64_t end;   // and the last
} cpu_segments;

cpu_segments_plan cpu_plan_segments(cpu_job *job, impel_segments segments);

// If the offsets descend or pass `length`, raises a fault and gives no segments.
cpu_segments cpu_open_segments(const impel_plan *plan, const cpu_segments_plan *planned,
                               uint64_t length);

uint64_t cpu_segment_start(const cpu_worker *worker, const cpu_segments *all, uint64_t segment);

// The offsets that bound `count` segments, at most CPU_SEGMENT_BLOCK, from `first` on. They last
// until this worker's next call.
const uint64_t *cpu_segment_bounds(const cpu_worker *worker, const cpu_segments *all,
                                   uint64_t first, uint64_t count);

// How many segments start before `element`.
uint64_t cpu_segments_before(const cpu_worker *worker, const cpu_segments *all, uint64_t element);

// The same where each segment also counts as an element, and `step` is from the first segment on.
uint64_t cpu_segments_before_step(const cpu_worker *worker, const cpu_segments *all, uint64_t step);

#endif
