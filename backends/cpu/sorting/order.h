// A comparison, and merging by it. If the comparison contradicts itself, the order of the results
// means nothing, but each input is still among them once.
#ifndef BACKENDS_CPU_ORDER_H
#define BACKENDS_CPU_ORDER_H

#include "backends/cpu/sorting/columns.h"

typedef struct cpu_order_plan {
    const cpu_program *program;
    const impel_loops *without_nans; // for a built-in order of floats; otherwise NULL
    uint32_t size;
    uint64_t lanes; // how many merges run in step for an operator without a merge loop
    uint64_t state;
    uint64_t operands;
    uint64_t copies; // of one key
} cpu_order_plan;

typedef struct cpu_order {
    const cpu_order_plan *plan;
    const cpu_worker *worker;
    const impel_loops *loops;
    const void *captures[IMPEL_MAX_PARAMETERS];
} cpu_order;

// Whether there are the loops `best_of_spans` and `classify`. A predicate that is used as a
// comparison lacks them.
static inline bool cpu_can_search(const impel_loops *loops)
{
    return loops->tests && loops->tests->best_of_spans;
}

// Two sorted runs of keys, or of their values. With several `repeats`, each later pair of runs lies
// first_count + second_count elements after the one before.
typedef struct cpu_runs {
    const char *first;
    const char *second;
    uint64_t first_count;
    uint64_t second_count;
    uint64_t repeats;
} cpu_runs;

// A place in a merge: how many elements each input has given.
typedef struct cpu_split {
    uint64_t first;
    uint64_t second;
} cpu_split;

// Whether element `second` of the second input is less than element `first` of the first.
typedef bool (*cpu_overtakes)(const void *context, uint64_t first, uint64_t second);

// Enough to compare up to `tile` pairs at a time, but not to merge.
cpu_order_plan cpu_plan_comparisons(cpu_job *job, const impel_view *less, uint32_t size,
                                    uint64_t tile);

cpu_order_plan cpu_plan_order(cpu_job *job, const impel_view *less, uint32_t size, uint64_t tile);

void cpu_order_bind(cpu_order *order, const cpu_order_plan *plan, const cpu_worker *worker);

// Narrows `order` to these keys. Floats that have no NaN among them are compared much sooner.
void cpu_order_fit_to(cpu_order *order, uint64_t count, const void *keys);

// results[i] = a[i] < b[i]
void cpu_order_compare(const cpu_order *order, uint64_t count, const void *a, const void *b,
                       bool *results);

bool cpu_order_less(const cpu_order *order, const void *a, const void *b);

// Merges stably, and notes where each key came from.
void cpu_order_merge(const cpu_order *order, const cpu_runs *keys, void *output, bool *from_second);

// One pass of a merge sort over each of some spans: merges each two neighbouring runs of `width`
// rows. A comparison without a merge loop works on all of them side by side.
void cpu_order_merge_spans(const cpu_order *order, const impel_spans *spans, uint64_t width,
                           cpu_columns from, cpu_columns to, bool *from_second);

// Moves values as cpu_order_merge moved their keys.
void cpu_order_follow(uint32_t size, const cpu_runs *values, void *output, const bool *from_second);

// The place after `count` elements of a merge that stops at `end`.
cpu_split cpu_split_at(cpu_split end, uint64_t count, cpu_overtakes overtakes, const void *context);

// `firsts` has the `first` of the place after each tile of a merge, each found on its own. Under a
// comparison that contradicts itself, they need not follow each other, and tiles would then lose
// some elements and repeat others. This moves them until they do.
void cpu_mend_splits(cpu_split end, uint64_t tile, uint64_t *firsts);

// The place after `count` elements, where that is the end of a tile, from those `firsts`.
static inline cpu_split cpu_mended_split(const uint64_t *firsts, uint64_t tile, uint64_t count)
{
    const uint64_t first = count == 0 ? 0 : firsts[(count - 1) / tile];
    return (cpu_split){first, count - first};
}

#endif
