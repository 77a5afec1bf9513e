// One stable pass of a radix sort: count the rows with each digit, then move them to their places.
#ifndef BACKENDS_CPU_RADIX_PASS_H
#define BACKENDS_CPU_RADIX_PASS_H

#include "backends/cpu/columns.h"
#include "backends/cpu/radix_keys.h"

typedef struct cpu_radix_pass {
    const cpu_ranking *ranking;
    cpu_digit digit;
    cpu_columns from;
    cpu_columns to;
    bool to_is_cached;
} cpu_radix_pass;

// Sets `counts` for the rows from `begin` to `end` - 1. Unless `varying` is NULL, it gets the bits
// in which their ranks differ from that of row 0.
void cpu_radix_count(const cpu_radix_pass *pass, uint64_t begin, uint64_t end, uint64_t *counts,
                     uint64_t *varying);

// Turns the counts of consecutive `parts`, one table after another, into their first places.
void cpu_radix_places(const cpu_radix_pass *pass, uint64_t parts, uint64_t *counts);

// Moves those rows, and leaves each of `places` past the last row that it took.
void cpu_radix_move(const cpu_radix_pass *pass, uint64_t begin, uint64_t end, uint64_t *places);

#endif
