// The conversions of impel_f16 and impel_bf16, for functions.h. They have no branch, so that loops
// around them can be vectorised.
#ifndef IMPEL_DETAIL_HALVES_H
#define IMPEL_DETAIL_HALVES_H

// The floats from 0.5 to 1 are 2^-24 apart, as are the subnormal halves. So adding or subtracting
// 0.5 converts those, and rounds them too.
// clang-format off
#define IMPEL__HALF_FUNCTIONS(m) \
    IMPEL__BIT_CASTS(m, f32, float, uint32_t) \
    m(float, impel__widen_f16, (uint16_t bits), { \
        const uint32_t size = bits & 0x7fffU; \
        const uint32_t normal = (size << 13) + (size >= 0x7c00U ? 0x70000000U : 0x38000000U); \
        const uint32_t small = impel__bits_of_f32(impel__f32_of_bits(size | 0x3f000000U) - 0.5F); \
        const uint32_t is_small = 0U - (size < 0x400U); \
        return impel__f32_of_bits((bits & 0x8000U) << 16 | (small & is_small) | (normal & ~is_small)); \
    }) \
    m(float, impel_f16_to_f32, (impel_f16 x), { return impel__widen_f16(x.bits); }) \
    m(impel_f16, impel_f32_to_f16, (float x), { \
        const uint32_t size = impel__bits_of_f32(x) & 0x7fffffffU; \
        const uint32_t normal = (size - 0x38000000U + 0xfffU + (size >> 13 & 1)) >> 13; \
        const uint32_t small = impel__bits_of_f32(impel__f32_of_bits(size) + 0.5F) - 0x3f000000U; \
        const uint32_t is_small = 0U - (size < 0x38800000U); \
        const uint32_t huge = size > 0x7f800000U ? 0x7e00U | (size >> 13 & 0x1ffU) : 0x7c00U; \
        const uint32_t large = size >= 0x47800000U ? huge : normal; \
        const uint32_t sign = impel__bits_of_f32(x) >> 16 & 0x8000U; \
        const impel_f16 made = {(uint16_t)(sign | (small & is_small) | (large & ~is_small))}; \
        return made; \
    }) \
    m(float, impel_bf16_to_f32, (impel_bf16 x), { \
        return impel__f32_of_bits((uint32_t)x.bits << 16); \
    }) \
    m(impel_bf16, impel_f32_to_bf16, (float x), { \
        const uint32_t bits = impel__bits_of_f32(x); \
        const bool is_nan = (bits & 0x7fffffffU) > 0x7f800000U; \
        const uint32_t rounded = is_nan ? bits | 0x400000U : bits + 0x7fffU + (bits >> 16 & 1); \
        const impel_bf16 made = {(uint16_t)(rounded >> 16)}; \
        return made; \
    })

#define IMPEL__BIT_CASTS(m, suffix, T, Bits) \
    m(Bits, impel__bits_of_##suffix, (T x), { \
        Bits bits; \
        __builtin_memcpy(&bits, &x, sizeof bits); \
        return bits; \
    }) \
    m(T, impel__##suffix##_of_bits, (Bits bits), { \
        T x; \
        __builtin_memcpy(&x, &bits, sizeof x); \
        return x; \
    })
// clang-format on

#endif
