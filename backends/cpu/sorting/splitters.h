// The splitters of a sample sort: keys from a sorted sample, which divide the rows into buckets of
// about equal size.
#ifndef BACKENDS_CPU_SPLITTERS_H
#define BACKENDS_CPU_SPLITTERS_H

#include "backends/cpu/sorting/merge_sort.h"

#define CPU_MAX_TREE_LEVELS 8
#define CPU_MAX_CLASSIFIED 512 // the longest `block`

typedef struct cpu_splitter_plan {
    const cpu_merge_plan *merge; // sorts the sample
    uint32_t most_levels;
    uint64_t most_samples;
    uint64_t samples;
    uint64_t tree;
    uint64_t block;  // keys that are classified at a time
    uint64_t rivals; // the splitter that each of those is compared with
} cpu_splitter_plan;

// These lie in the memory of the worker that chose them, until it chooses others. Any worker may
// use them meanwhile.
typedef struct cpu_splitters {
    // A binary search tree. The root is key 1, and the children of key i are 2i and 2i + 1. After
    // the last level come the splitters again, in order.
    const char *tree;
    uint32_t levels;
    // If some key is frequent, the keys that equal a splitter get a bucket of their own, after the
    // one for the keys below it.
    bool has_ties;
} cpu_splitters;

cpu_splitter_plan cpu_plan_splitters(cpu_job *job, const cpu_merge_plan *merge, uint64_t capacity);

// For `count` keys, which are more than can be sorted as one short row.
cpu_splitters cpu_choose_splitters(const cpu_splitter_plan *plan, const cpu_order *order,
                                   const char *keys, uint64_t count);

// Finds each key's bucket. If the order contradicts itself, one bucket may get them all.
void cpu_classify(const cpu_splitter_plan *plan, const cpu_order *order, cpu_splitters splitters,
                  uint64_t count, const char *keys, uint16_t *buckets);

static inline uint32_t cpu_most_buckets(const cpu_splitter_plan *plan)
{
    return 2U << plan->most_levels;
}

static inline uint32_t cpu_bucket_count(cpu_splitters splitters)
{
    return 1U << (splitters.levels + splitters.has_ties);
}

// Whether all the keys of a bucket are equal, so that it needs no sorting. The last bucket also has
// the keys above every splitter.
static inline bool cpu_holds_ties(cpu_splitters splitters, uint32_t bucket)
{
    return splitters.has_ties && bucket % 2 == 1 && bucket + 1 < cpu_bucket_count(splitters);
}

#endif
