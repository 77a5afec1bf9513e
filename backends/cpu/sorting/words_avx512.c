// The steps of the sort of words, sixteen at a time.
#include "backends/cpu/sorting/word_sort.h"

#ifdef __x86_64__
#include <immintrin.h>

#define AVX512 __attribute__((target("avx512f,bmi2,popcnt")))

enum {
    LANES = 16,
    MAX_VECTORS = 8, // in a network
};

CPU_SPECIALIZED AVX512 __mmask16 first_lanes(uint64_t count)
{
    return (__mmask16)_bzhi_u32(UINT16_MAX, (uint32_t)count);
}

CPU_SPECIALIZED AVX512 __m512i swap_lanes(__m512i words, int32_t bits)
{
    const __m512i lanes = _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
    return _mm512_permutexvar_epi32(_mm512_xor_si512(lanes, _mm512_set1_epi32(bits)), words);
}

// Orders each pair of lanes whose numbers differ in `bits`. The `later` ones get the greater words.
CPU_SPECIALIZED AVX512 __m512i order_lanes(__m512i words, int32_t bits, __mmask16 later)
{
    const __m512i others = swap_lanes(words, bits);
    return _mm512_mask_max_epu32(_mm512_min_epu32(words, others), later, words, others);
}

CPU_SPECIALIZED AVX512 __m512i sort_lanes(__m512i words)
{
    static const __mmask16 with_bit[] = {0xaaaa, 0xcccc, 0xf0f0, 0xff00};
#pragma GCC unroll 4
    for (int32_t top = 0; top < 4; top++) {
        words = order_lanes(words, (2 << top) - 1, with_bit[top]);
#pragma GCC unroll 4
        for (int32_t bit = top - 1; bit >= 0; bit--)
            words = order_lanes(words, 1 << bit, with_bit[bit]);
    }
    return words;
}

CPU_SPECIALIZED AVX512 void order_vectors(__m512i *a, __m512i *b)
{
    const __m512i least = _mm512_min_epu32(*a, *b);
    *b = _mm512_max_epu32(*a, *b);
    *a = least;
}

CPU_SPECIALIZED AVX512 void interleave(__m512i *a, __m512i *b)
{
    const __m512i front = _mm512_set_epi32(23, 7, 22, 6, 21, 5, 20, 4, 19, 3, 18, 2, 17, 1, 16, 0);
    const __m512i back = _mm512_add_epi32(front, _mm512_set1_epi32(LANES / 2));
    const __m512i first = _mm512_permutex2var_epi32(*a, front, *b);
    *b = _mm512_permutex2var_epi32(*a, back, *b);
    *a = first;
}

// Sorts each of two bitonic vectors. Interleaving rotates the five bits of a word's place, so each
// bit in turn tells the two vectors apart, and the fifth time restores them.
CPU_SPECIALIZED AVX512 void finish_pair(__m512i *a, __m512i *b)
{
#pragma GCC unroll 4
    for (uint32_t bit = 0; bit < 4; bit++) {
        interleave(a, b);
        order_vectors(a, b);
    }
    interleave(a, b);
}

// Merges each two neighbouring runs of `run` vectors.
CPU_SPECIALIZED AVX512 void merge_runs(uint32_t vectors, __m512i *v, uint32_t run)
{
    __m512i turned[MAX_VECTORS];
#pragma GCC unroll 8
    for (uint32_t i = 0; i < vectors; i++)
        turned[i] = i & run ? swap_lanes(v[i ^ (run - 1)], LANES - 1) : v[i];
#pragma GCC unroll 4
    for (uint32_t apart = MAX_VECTORS / 2; apart > 0; apart /= 2) {
#pragma GCC unroll 8
        for (uint32_t i = 0; i < vectors; i++) {
            if (apart <= run && !(i & apart))
                order_vectors(&turned[i], &turned[i + apart]);
        }
    }
#pragma GCC unroll 4
    for (uint32_t i = 0; i < vectors; i += 2) {
        finish_pair(&turned[i], &turned[i + 1]);
        v[i] = turned[i];
        v[i + 1] = turned[i + 1];
    }
}

// Lanes past the end hold the greatest word, and so stay there.
CPU_SPECIALIZED AVX512 void sort_vectors(uint32_t vectors, const uint32_t *from, uint32_t *to,
                                         uint64_t count)
{
    __m512i v[MAX_VECTORS];
    __mmask16 filled[MAX_VECTORS];
    uint64_t starts[MAX_VECTORS];
#pragma GCC unroll 8
    for (uint64_t i = 0; i < vectors; i++) {
        starts[i] = cpu_min(i * LANES, count);
        filled[i] = first_lanes(count - starts[i]);
        v[i] =
            sort_lanes(_mm512_mask_loadu_epi32(_mm512_set1_epi32(-1), filled[i], from + starts[i]));
    }
#pragma GCC unroll 4
    for (uint32_t run = 1; run < vectors; run *= 2)
        merge_runs(vectors, v, run);
#pragma GCC unroll 8
    for (uint32_t i = 0; i < vectors; i++)
        _mm512_mask_storeu_epi32(to + starts[i], filled[i], v[i]);
}

IMPEL__OPTIMIZED AVX512 static void sort_in_registers(const uint32_t *from, uint32_t *to,
                                                      uint64_t count)
{
    if (count <= 2 * (uint64_t)LANES)
        sort_vectors(2, from, to, count);
    else if (count <= 4 * (uint64_t)LANES)
        sort_vectors(4, from, to, count);
    else
        sort_vectors(MAX_VECTORS, from, to, count);
}

CPU_SPECIALIZED AVX512 uint64_t lane_count(__mmask16 lanes)
{
    return (uint64_t)__builtin_popcount(lanes);
}

// The other forms of the instruction, which clear the rest or write to memory, are slow on some
// processors.
CPU_SPECIALIZED AVX512 __m512i packed(__mmask16 lanes, __m512i words)
{
    return _mm512_mask_compress_epi32(words, lanes, words);
}

CPU_SPECIALIZED AVX512 void store_packed(uint32_t *to, __mmask16 lanes, __m512i words)
{
    _mm512_mask_storeu_epi32(to, first_lanes(lane_count(lanes)), packed(lanes, words));
}

IMPEL__OPTIMIZED AVX512 static uint64_t part(const uint32_t *from, uint32_t *to, uint64_t count,
                                             uint32_t middle)
{
    const __m512i limit = _mm512_set1_epi32((int32_t)middle);
    uint32_t *front = to;
    uint32_t *back = to + count;
    for (; count >= LANES; count -= LANES, from += LANES) {
        const __m512i words = _mm512_loadu_si512(from);
        const __mmask16 high = _mm512_cmpgt_epu32_mask(words, limit);
        // The gap between the two ends has room for a whole vector.
        _mm512_storeu_si512(front, packed(_mm512_knot(high), words));
        front += LANES - lane_count(high);
        back -= lane_count(high);
        store_packed(back, high, words);
    }
    const __m512i words = _mm512_maskz_loadu_epi32(first_lanes(count), from);
    const __mmask16 high = _mm512_cmpgt_epu32_mask(words, limit);
    back -= lane_count(high);
    store_packed(front, _mm512_kandn(high, first_lanes(count)), words);
    store_packed(back, high, words);
    return (uint64_t)(back - to);
}

IMPEL__OPTIMIZED AVX512 static cpu_word_bounds bounds_of(const uint32_t *words, uint64_t count)
{
    __m512i low = _mm512_set1_epi32(-1);
    __m512i high = _mm512_set1_epi32(0);
    for (uint64_t i = 0; i < count; i += LANES) {
        const __mmask16 filled = first_lanes(cpu_min(LANES, count - i));
        const __m512i these = _mm512_maskz_loadu_epi32(filled, words + i);
        low = _mm512_mask_min_epu32(low, filled, low, these);
        high = _mm512_max_epu32(high, these);
    }
    return (cpu_word_bounds){_mm512_reduce_min_epu32(low), _mm512_reduce_max_epu32(high)};
}

const cpu_word_sorter cpu_avx512_word_sorter = {(uint64_t)MAX_VECTORS * LANES, 1 << 15,
                                                sort_in_registers, part, bounds_of};
#endif
