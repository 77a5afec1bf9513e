// The AVX-512 instructions that the CPU backend uses, in plain C, so that any machine can test it.
// Lanes that a mask leaves out touch no memory, as in the processor.
#ifndef TESTS_CPU_STAND_IN_IMMINTRIN_H
#define TESTS_CPU_STAND_IN_IMMINTRIN_H

#include <stdint.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

// Keeps the compiler from using the real ones.
#define target(features) unused

typedef uint16_t __mmask16;
typedef struct {
    uint32_t lane[16];
} __m512i;

// Defines an instruction by what it gives for lane i.
#define LANEWISE(name, parameters, value)                             \
    __attribute__((noinline)) static __m512i _mm512_##name parameters \
    {                                                                 \
        __m512i result;                                               \
        for (uint32_t i = 0; i < 16; i++)                             \
            result.lane[i] = (uint32_t)(value);                       \
        return result;                                                \
    }

// clang-format off
LANEWISE(set1_epi32, (int32_t a), a)
LANEWISE(from_last, (const int32_t *a), a[15 - i])
LANEWISE(xor_si512, (__m512i a, __m512i b), a.lane[i] ^ b.lane[i])
LANEWISE(mask_min_epu32, (__m512i old, __mmask16 k, __m512i a, __m512i b),
         !(k >> i & 1) ? old.lane[i] : a.lane[i] < b.lane[i] ? a.lane[i] : b.lane[i])
LANEWISE(mask_max_epu32, (__m512i old, __mmask16 k, __m512i a, __m512i b),
         !(k >> i & 1) ? old.lane[i] : a.lane[i] > b.lane[i] ? a.lane[i] : b.lane[i])
LANEWISE(permutex2var_epi32, (__m512i a, __m512i from, __m512i b),
         (from.lane[i] & 16 ? b.lane : a.lane)[from.lane[i] % 16])
LANEWISE(mask_loadu_epi32, (__m512i old, __mmask16 k, const uint32_t *at),
         k >> i & 1 ? at[i] : old.lane[i])

#define _mm512_set_epi32(...) _mm512_from_last((const int32_t[16]){__VA_ARGS__})
#define _mm512_min_epu32(a, b) _mm512_mask_min_epu32(a, UINT16_MAX, a, b)
#define _mm512_max_epu32(a, b) _mm512_mask_max_epu32(a, UINT16_MAX, a, b)
#define _mm512_permutexvar_epi32(from, a) _mm512_permutex2var_epi32(a, from, a)
#define _mm512_maskz_loadu_epi32(k, at) _mm512_mask_loadu_epi32(_mm512_set1_epi32(0), k, at)
#define _mm512_loadu_si512(at) _mm512_maskz_loadu_epi32(UINT16_MAX, at)
#define _mm512_storeu_si512(at, a) _mm512_mask_storeu_epi32(at, UINT16_MAX, a)
#define _mm512_knot(k) ((__mmask16)~(k))
#define _mm512_kandn(k, l) ((__mmask16)(~(k) & (l)))
// clang-format on

static uint32_t _bzhi_u32(uint32_t bits, uint32_t count)
{
    return count % 256 < 32 ? bits & ((1U << count % 256) - 1) : bits;
}

static void _mm512_mask_storeu_epi32(uint32_t *at, __mmask16 k, __m512i a)
{
    for (; k; k &= k - 1)
        at[__builtin_ctz(k)] = a.lane[__builtin_ctz(k)];
}

static __m512i _mm512_mask_compress_epi32(__m512i old, __mmask16 k, __m512i a)
{
    for (uint32_t kept = 0; k; k &= k - 1)
        old.lane[kept++] = a.lane[__builtin_ctz(k)];
    return old;
}

static __mmask16 _mm512_cmpgt_epu32_mask(__m512i a, __m512i b)
{
    __mmask16 k = 0;
    for (uint32_t i = 0; i < 16; i++)
        k |= (a.lane[i] > b.lane[i]) << i;
    return k;
}

static uint32_t _mm512_reduce_min_epu32(__m512i a)
{
    uint32_t least = a.lane[0];
    for (uint32_t i = 1; i < 16; i++)
        least = a.lane[i] < least ? a.lane[i] : least;
    return least;
}

static uint32_t _mm512_reduce_max_epu32(__m512i a)
{
    return ~_mm512_reduce_min_epu32(_mm512_xor_si512(a, _mm512_set1_epi32(-1)));
}

// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

#endif
