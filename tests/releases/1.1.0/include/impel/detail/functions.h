// The functions that Impel adds for operator bodies, apart from the atomic ones. The host can call
// them too. docs/operators.md describes them.
#ifndef IMPEL_DETAIL_FUNCTIONS_H
#define IMPEL_DETAIL_FUNCTIONS_H

#include "groups.h"
#include "halves.h"
#include "loops.h"
#include "philox.h"

// The upper 64 bits of the 128-bit product. Devices have no such type, and get their own version.
IMPEL__HELPER uint64_t impel_mul_high_u64(uint64_t a, uint64_t b)
{
    return (uint64_t)((__uint128_t)a * b >> 64);
}

// Each of these is written once, in the dialect. It is compiled here for the host, and the library
// takes its text for devices. To add a function to the dialect, add it to this list.
// clang-format off
#define IMPEL__FUNCTIONS(m) \
    m(uint16_t, impel_byte_swap_u16, (uint16_t x), { return (uint16_t)(x << 8 | x >> 8); }) \
    m(uint32_t, impel_byte_swap_u32, (uint32_t x), { \
        return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24; \
    }) \
    m(uint64_t, impel_byte_swap_u64, (uint64_t x), { \
        const uint64_t high = impel_byte_swap_u32((uint32_t)x); \
        return high << 32 | impel_byte_swap_u32((uint32_t)(x >> 32)); \
    }) \
    m(uint32_t, impel_mul_high_u32, (uint32_t a, uint32_t b), { \
        return (uint32_t)((uint64_t)a * b >> 32); \
    }) \
    m(int32_t, impel_mul_high_i32, (int32_t a, int32_t b), { \
        return (int32_t)((int64_t)a * b >> 32); \
    }) \
    m(int64_t, impel_mul_high_i64, (int64_t a, int64_t b), { \
        /* Read as unsigned, a negative factor is 2^64 too large. */ \
        const uint64_t excess = (a < 0 ? (uint64_t)b : 0) + (b < 0 ? (uint64_t)a : 0); \
        return (int64_t)(impel_mul_high_u64((uint64_t)a, (uint64_t)b) - excess); \
    })

#define IMPEL__ON_THE_HOST(R, name, parameters, ...) \
    IMPEL__HELPER R name parameters { IMPEL__EXACT __VA_ARGS__ }
IMPEL__FUNCTIONS(IMPEL__ON_THE_HOST)

// These are shared with every operator as if by IMPEL_STRUCT and IMPEL_FUNCTION.
#define IMPEL__OWN_STRUCTS(m) m(impel_f16) m(impel_bf16) m(impel_random_bits) m(impel_xyz)
#define IMPEL__OWN_HELPERS(m) \
    IMPEL__HALF_FUNCTIONS(m) IMPEL__RANDOM_FUNCTIONS(m) IMPEL__GROUP_FUNCTIONS(m)
IMPEL__OWN_HELPERS(IMPEL__ON_THE_HOST)
// clang-format on

#endif
