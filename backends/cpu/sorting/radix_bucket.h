// The part of the radix sort that one worker does alone.
#ifndef BACKENDS_CPU_RADIX_BUCKET_H
#define BACKENDS_CPU_RADIX_BUCKET_H

#include "backends/cpu/sorting/radix_pass.h"
#include "backends/cpu/sorting/word_sort.h"

#define CPU_LONE_SPLIT_BITS 7 // so few, since a split keeps its table on the stack
#define CPU_FEWEST_CHECKED 64 // rows; with fewer, it does not pay to see if they are sorted already

// Rows whose ranks lie between those of the rows around them. They have two places, the task's
// memory and the spare, and must end in the first.
typedef struct cpu_bucket {
    cpu_columns sides[2];
    uint32_t side; // where they are now
    uint64_t count;
} cpu_bucket;

typedef struct cpu_bucket_sorter {
    const cpu_ranking *ranking;
    cpu_radix_cache cache;
    const cpu_word_sorter *word_sorter; // or NULL
    uint32_t *words;                    // for it; see cpu_bucket_word_bytes
    uint16_t *bucket_of; // for cpu_choose_buckets, if there are more rows than the cache holds
} cpu_bucket_sorter;

// The size of `words`, for a cache of `capacity` rows.
uint64_t cpu_bucket_word_bytes(cpu_columns like, uint64_t capacity);

// The rows of `bucket` from `begin` to `end` - 1, once a pass has moved them to its other side.
cpu_bucket cpu_bucket_part(cpu_bucket bucket, uint64_t begin, uint64_t end);

void cpu_bucket_sort(const cpu_bucket_sorter *sorter, cpu_bucket bucket);

// Sorts each of some spans among `count` rows that fit the cache, and ranks all the rows at once
// for that. Returns false, with nothing changed, unless the rows are bare keys of 4 bytes.
bool cpu_sort_spans_as_ranks(const cpu_bucket_sorter *sorter, cpu_columns rows, uint64_t count,
                             const impel_spans *spans);

#endif
