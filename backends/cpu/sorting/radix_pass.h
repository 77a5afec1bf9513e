// One stable pass of a radix sort: count the rows with each digit, then move them to their places.
#ifndef BACKENDS_CPU_RADIX_PASS_H
#define BACKENDS_CPU_RADIX_PASS_H

#include "backends/cpu/sorting/columns.h"
#include "backends/cpu/sorting/radix_keys.h"

#define CPU_MAX_CACHED_BITS 11
#define CPU_MIN_SPLIT_BITS 4
#define CPU_MAX_SPLIT_BITS 11

typedef struct cpu_radix_pass {
    const cpu_ranking *ranking;
    cpu_digit digit;
    cpu_columns from;
    cpu_columns to;
    uint32_t buckets;
    const uint16_t *bucket_of; // each digit; if NULL, the digit is the bucket
} cpu_radix_pass;

// A worker's own memory.
typedef struct cpu_radix_cache {
    cpu_columns rows;
    uint64_t capacity; // for a split, at least 8 rows for each bucket
    uint32_t *table;   // an entry for each bucket
} cpu_radix_cache;

// A whole pass over rows that fit the cache. It also fetches as many of `next`, if any.
void cpu_radix_pass_cached(const cpu_radix_pass *pass, uint64_t count, uint32_t *table,
                           const cpu_columns *next);

// The three stages of a split, which is a pass over more rows than that, perhaps in several parts.

// Sets `counts` for the rows from `begin` to `end` - 1. Gives the bits in which their ranks differ
// from that of row 0.
uint64_t cpu_radix_count(const cpu_radix_pass *pass, uint64_t begin, uint64_t end,
                         const cpu_radix_cache *cache, uint64_t *counts);

// Turns the counts of consecutive `parts`, one table after another, into their first places.
void cpu_radix_places(const cpu_radix_pass *pass, uint64_t parts, uint64_t *counts);

// Moves those rows, and leaves each of `places` past the last row that it took. With `bypass` they
// go straight to memory.
void cpu_radix_move(const cpu_radix_pass *pass, uint64_t begin, uint64_t end,
                    const cpu_radix_cache *cache, uint64_t *places, bool bypass);

#endif
