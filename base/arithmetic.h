// Arithmetic on sizes and counts.
#ifndef BASE_ARITHMETIC_H
#define BASE_ARITHMETIC_H

#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline uint64_t min_u64(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t max_u64(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t divide_up(uint64_t count, uint64_t unit)
{
    return count / unit + (count % unit != 0);
}

static inline uint64_t round_up(uint64_t count, uint64_t unit)
{
    return divide_up(count, unit) * unit;
}

#endif
