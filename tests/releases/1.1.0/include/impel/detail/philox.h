// The functions that impel/random.h describes, for functions.h.
#ifndef IMPEL_DETAIL_PHILOX_H
#define IMPEL_DETAIL_PHILOX_H

#include "../type.h"
#include "halves.h"

typedef struct impel_random_bits {
    uint32_t words[4];
} impel_random_bits;
IMPEL__OWN_STRUCT(impel_random_bits, (uint32_t, words, 4))

// clang-format off
#define IMPEL__RANDOM_FUNCTIONS(m) \
    m(impel_random_bits, impel_philox, (uint64_t key, uint64_t counter_low, uint64_t counter_high), { \
        uint32_t a = (uint32_t)counter_low; \
        uint32_t b = (uint32_t)(counter_low >> 32); \
        uint32_t c = (uint32_t)counter_high; \
        uint32_t d = (uint32_t)(counter_high >> 32); \
        for (uint32_t turn = 0; turn < 10; turn++) { \
            const uint64_t first = (uint64_t)a * 0xd2511f53U; \
            const uint64_t second = (uint64_t)c * 0xcd9e8d57U; \
            a = (uint32_t)(second >> 32) ^ b ^ ((uint32_t)key + turn * 0x9e3779b9U); \
            b = (uint32_t)second; \
            c = (uint32_t)(first >> 32) ^ d ^ ((uint32_t)(key >> 32) + turn * 0xbb67ae85U); \
            d = (uint32_t)first; \
        } \
        const impel_random_bits made = {{a, b, c, d}}; \
        return made; \
    }) \
    m(uint64_t, impel_random_u64, (uint64_t seed, uint64_t at), { \
        const impel_random_bits drawn = impel_philox(seed, at, 0); \
        return (uint64_t)drawn.words[1] << 32 | drawn.words[0]; \
    }) \
    m(uint32_t, impel_random_u32, (uint64_t seed, uint64_t at), { \
        return (uint32_t)impel_random_u64(seed, at); \
    }) \
    m(uint32_t, impel_random_below, (uint64_t seed, uint64_t at, uint32_t bound), { \
        const uint64_t drawn = impel_random_u64(seed, at); \
        return (uint32_t)(((drawn >> 32) * bound + ((drawn & 0xffffffffU) * bound >> 32)) >> 32); \
    }) \
    m(float, impel_random_f32, (uint64_t seed, uint64_t at), { \
        return (float)(int32_t)(impel_random_u32(seed, at) >> 8) * 0x1p-24F; \
    }) \
    m(double, impel_random_f64, (uint64_t seed, uint64_t at), { \
        return (double)(int64_t)(impel_random_u64(seed, at) >> 11) * 0x1p-53; \
    }) \
    IMPEL__BIT_CASTS(m, f64, double, uint64_t) \
    IMPEL__BOX_MULLER(m, f32, float, uint32_t, 23, 7, 0x3f3504f3U, 0x5f375a86U, 0.693147181F, \
                      1.57079633F) \
    IMPEL__BOX_MULLER(m, f64, double, uint64_t, 52, 11, 0x3fe6a09e667f3bcdU, 0x5fe6eb50c7b537a9U, \
                      0.693147180559945309, 1.57079632679489662) \
    m(float, impel_normal_f32, (uint64_t seed, uint64_t at), { \
        const impel_random_bits drawn = impel_philox(seed, at, 0); \
        const float size = impel__box_muller_f32(((float)drawn.words[0] + 0.5F) * 0x1p-32F, \
                                                 (float)drawn.words[2] * 0x1p-32F); \
        return drawn.words[3] % 2 == 0 ? size : -size; \
    }) \
    m(double, impel_normal_f64, (uint64_t seed, uint64_t at), { \
        const impel_random_bits drawn = impel_philox(seed, at, 0); \
        const double size = impel__box_muller_f64( \
            ((double)drawn.words[0] + ((double)drawn.words[1] + 0.5) * 0x1p-32) * 0x1p-32, \
            ((double)drawn.words[2] + (double)drawn.words[3] * 0x1p-32) * 0x1p-32); \
        return drawn.words[3] % 2 == 0 ? size : -size; \
    })

// Gives sqrt(-2 log u) sin(v pi / 2), for u above 0. Each vendor's logarithm and sine round in their
// own way, so these are series, and the root comes from Newton's method. `root_half` has the bits of
// sqrt(1 / 2), and `guess` turns a number's bits into nearly those of its inverse root.
#define IMPEL__BOX_MULLER(m, suffix, T, Bits, fraction_bits, terms, root_half, guess, log_2, quarter_turn) \
    m(T, impel__box_muller_##suffix, (T u, T v), { \
        const Bits halvings = (root_half - 1 + ((Bits)1 << fraction_bits) - impel__bits_of_##suffix(u)) >> fraction_bits; \
        const T near_1 = impel__##suffix##_of_bits(impel__bits_of_##suffix(u) + (halvings << fraction_bits)); \
        const T ratio = (near_1 - 1) / (near_1 + 1); \
        const T angle = v * quarter_turn; \
        T logarithm = 0; \
        T sine = 0; \
        for (int32_t k = terms; k > 0; k--) { \
            logarithm = logarithm * (ratio * ratio) + (T)1 / (T)(2 * k - 1); \
            sine = 1 - sine * (angle * angle) * ((T)1 / (T)(2 * k * (2 * k + 1))); \
        } \
        const T square = 2 * ((T)(int32_t)halvings * log_2 - 2 * ratio * logarithm); \
        T inverse_root = impel__##suffix##_of_bits(guess - (impel__bits_of_##suffix(square) >> 1)); \
        for (int32_t k = 0; k < 4; k++) \
            inverse_root = inverse_root * (3 - square * inverse_root * inverse_root) / 2; \
        return square * inverse_root * (sine * angle); \
    })
// clang-format on

#endif
