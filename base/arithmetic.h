// Arithmetic on sizes, counts and masks.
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

// A mask of the lowest `end` bits.
static inline uint64_t bits_below(uint32_t end)
{
    return end >= 64 ? UINT64_MAX : (UINT64_C(1) << end) - 1;
}

// A mask of the bits from `begin` to `end` - 1.
static inline uint64_t bits_between(uint32_t begin, uint32_t end)
{
    return bits_below(end) & ~bits_below(begin);
}

#endif
