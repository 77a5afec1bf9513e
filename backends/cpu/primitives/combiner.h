// An associative operator, applied to tiles of elements.
//
// An operator with loops of its own can fold a tile from left to right. Any operator can work on a
// tile as a tree, a level at a time, which is also the reproducible order that task.h defines.
#ifndef BACKENDS_CPU_COMBINER_H
#define BACKENDS_CPU_COMBINER_H

#include "backends/cpu/primitives/vector_sums.h"
#include "backends/cpu/threads/job.h"

typedef struct cpu_combiner_plan {
    const cpu_program *program;
    impel_loops loops; // the fastest there are; all NULL unless `program` is one operator
    cpu_segments_loop exclusive_segments; // only with `sums_vectors`
    const impel_type *type;
    uint32_t size;
    bool sums_vectors; // its loops are those of vector_sums.h
    bool as_tree;
    bool rounds;       // its totals hold floats
    uint64_t piece;    // how many pairs are formed at a time for an operator without loops
    uint64_t operands; // room for two pieces
    uint64_t copies;   // a piece of them, for cpu_combine_onto
    uint64_t sums;     // the tree's levels above the elements
    uint64_t befores;  // its running totals
    uint64_t tile;
    uint64_t total_sip; // how many elements are taken between fetches from `ahead`
    uint64_t scan_sip;
} cpu_combiner_plan;

typedef struct cpu_combiner {
    const cpu_combiner_plan *plan;
    const cpu_worker *worker;
    const impel_loops *loops;
    const void *captures[IMPEL_MAX_PARAMETERS];

    // For data in no cache. A tile's total or scan also fetches as many bytes from `ahead`, and
    // with `bypass` a scan writes straight to memory.
    const char *ahead;
    bool bypass;
} cpu_combiner;

// Enough for cpu_combine.
cpu_combiner_plan cpu_plan_combiner(cpu_job *job, const impel_view *combine, bool reproducible,
                                    uint64_t capacity);

// Adds what cpu_combiner_total, and perhaps cpu_combiner_scan and cpu_combine_onto, need. `tile` is
// a power of two.
void cpu_plan_combiner_tiles(cpu_job *job, cpu_combiner_plan *plan, uint64_t tile, bool scans);

void cpu_combiner_bind(cpu_combiner *combiner, const cpu_combiner_plan *plan,
                       const cpu_worker *worker);

// results[i] = combine(a[i], b[i]). `results` may be `a` or `b`.
void cpu_combine(const cpu_combiner *combiner, uint64_t count, const void *a, const void *b,
                 void *results);

// totals[i] = combine(*before, totals[i])
void cpu_combine_onto(const cpu_combiner *combiner, const void *before, uint64_t count,
                      void *totals);

// `count` is from 1 to the tile.
void cpu_combiner_total(const cpu_combiner *combiner, uint64_t count, const void *input,
                        void *total);

// Running totals from `*before`, which only counts if `has_before`. `output` may be `input`. A tree
// needs cpu_combiner_total on the same input first; a fold leaves the last total in `*before`.
void cpu_combiner_scan(const cpu_combiner *combiner, uint64_t count, const void *input,
                       void *output, void *before, bool has_before, bool exclusive);

// Continues the tree across tiles. `stack` holds a sum for each set bit of the number of tiles so
// far, at that bit's place. Adds the `total` of tile `index`, which it changes, and gives the
// place.
uint32_t cpu_combiner_push(const cpu_combiner *combiner, void *stack, uint64_t index, void *total);

// The total of the `count` tiles on a stack, of which there is at least one.
void cpu_combiner_collapse(const cpu_combiner *combiner, const void *stack, uint64_t count,
                           void *total);

#endif
