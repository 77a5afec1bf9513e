// Finds the first least key of a stretch of a view, or the first greatest, by one worker or by all.
#ifndef BACKENDS_CPU_SEEKER_H
#define BACKENDS_CPU_SEEKER_H

#include "backends/cpu/primitives/number_extremes.h"
#include "backends/cpu/sorting/order.h"

typedef enum cpu_side {
    CPU_LEAST,
    CPU_GREATEST,
    CPU_SIDES
} cpu_side;

typedef struct cpu_seeker {
    bool wants[CPU_SIDES];
    const impel_plan *plan;
    const cpu_program *keys;
    cpu_order_plan order;
    const cpu_extreme_loops *built_in[CPU_SIDES]; // only for numbers in a built-in order
    bool is_number;
    uint64_t tile;
    uint64_t max_parts;
    uint64_t champions;         // one for each side of each part, or of each worker
    uint64_t copies[CPU_SIDES]; // a tile of the best key so far
    uint64_t rounds[2];         // the winners of a tournament's odd and even rounds
    uint64_t buffer;
    uint64_t flags;
} cpu_seeker;

// The caller sets `wants` first. This limits the job's workers, so it comes last.
void cpu_plan_seeker(cpu_job *job, cpu_seeker *seeker, const impel_view *keys,
                     const impel_view *less, uint64_t capacity);

// Gives the index for each wanted side. The stretch is not empty. `worker` is NULL if all are to
// help.
void cpu_seek(const cpu_seeker *seeker, const cpu_worker *worker, uint64_t begin, uint64_t end,
              uint64_t found[CPU_SIDES]);

#endif
