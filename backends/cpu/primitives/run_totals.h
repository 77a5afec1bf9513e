// Finds the runs of equal keys in a tile, and totals each.
#ifndef BACKENDS_CPU_RUN_TOTALS_H
#define BACKENDS_CPU_RUN_TOTALS_H

#include "backends/cpu/primitives/combiner.h"

typedef struct cpu_runs_plan {
    const cpu_program *keys;
    const cpu_program *values;
    const cpu_program *equal;
    cpu_combiner_plan combiner;
    uint32_t key_size;
    uint64_t capacity;
    uint64_t tile;
    uint64_t block; // of the tile, which is read at a time
    uint64_t key_buffer;
    uint64_t value_buffer; // after a place for the total before the block
    uint64_t flags;
    uint64_t first_keys;
    uint64_t totals;
    uint64_t starts; // of a block's runs

    // For an operator without loops.
    uint64_t long_runs;
    uint64_t pairs; // a piece of indices, and two of operands
} cpu_runs_plan;

// The first of a tile's runs may have begun in an earlier tile.
typedef struct cpu_tile_runs {
    uint64_t count;
    bool first_continues;
    char *keys;   // the first of each
    char *totals; // of the elements in this tile; there is room for one more before them
} cpu_tile_runs;

cpu_runs_plan cpu_plan_runs(cpu_job *job, const impel_reduce_by_key_task *task, uint64_t capacity);

// `count` is from 1 to the plan's tile. The results are in the worker's memory.
cpu_tile_runs cpu_total_runs(const cpu_runs_plan *plan, const cpu_combiner *combiner,
                             uint64_t start, uint64_t count);

#endif
