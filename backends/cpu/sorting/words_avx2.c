// The steps of the sort of words, eight at a time.
#include "backends/cpu/sorting/word_sort.h"

#ifdef __x86_64__
#include "backends/cpu/evaluation/lane_lists.h"

#include <immintrin.h>
#include <string.h>

enum {
    LANES = 8,
    MAX_VECTORS = 16, // in a network
};

typedef __m256i word_vector;
#define NETWORK_TARGET IMPEL__TARGET_1
#include "backends/cpu/sorting/word_network.h"

CPU_SPECIALIZED IMPEL__TARGET_1 void order_vectors(__m256i *a, __m256i *b)
{
    const __m256i least = _mm256_min_epu32(*a, *b);
    *b = _mm256_max_epu32(*a, *b);
    *a = least;
}

CPU_SPECIALIZED IMPEL__TARGET_1 void part_by_halves(int32_t half, __m256i *a, __m256i *b)
{
    const __m256i first = *a;
    if (half == 4) {
        *a = _mm256_permute2x128_si256(first, *b, 0x20);
        *b = _mm256_permute2x128_si256(first, *b, 0x31);
    } else if (half == 2) {
        *a = _mm256_unpacklo_epi64(first, *b);
        *b = _mm256_unpackhi_epi64(first, *b);
    } else {
        *a = _mm256_blend_epi32(first, _mm256_slli_epi64(*b, 32), 0xaa);
        *b = _mm256_blend_epi32(_mm256_srli_epi64(first, 32), *b, 0xaa);
    }
}

CPU_SPECIALIZED IMPEL__TARGET_1 __m256i reverse_groups(int32_t half, __m256i words)
{
    if (half == 4)
        return _mm256_permutevar8x32_epi32(words, _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0));
    return half == 2 ? _mm256_shuffle_epi32(words, 0x1b) : _mm256_shuffle_epi32(words, 0xb1);
}

CPU_SPECIALIZED IMPEL__TARGET_1 void rearrange(rearrangement how, int32_t half, __m256i *a,
                                               __m256i *b)
{
    if (how == INTERLEAVED && half > 1) {
        const __m256i first = _mm256_unpacklo_epi32(*a, *b);
        *b = _mm256_unpackhi_epi32(*a, *b);
        *a = first;
    }
    // That has interleaved groups of four lanes. For groups of two, parting does the same, and for
    // groups of eight it puts the halves of the vectors in their places.
    if (how != INTERLEAVED || half != 2)
        part_by_halves(half, a, b);
    if (how == BY_MIRRORED_HALVES)
        *b = reverse_groups(half, *b);
}

// Lanes past the end hold the greatest word, and so end there. A store of only some lanes is slow
// on AMD's processors, so the result is copied instead.
CPU_SPECIALIZED IMPEL__TARGET_1 void sort_vectors(uint32_t vectors, const uint32_t *from,
                                                  uint32_t *to, uint64_t count)
{
    const __m256i lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    __m256i v[MAX_VECTORS];
#pragma GCC unroll 16
    for (uint64_t i = 0; i < vectors; i++) {
        const uint64_t start = min_u64(i * LANES, count);
        const __m256i filled =
            _mm256_cmpgt_epi32(_mm256_set1_epi32((int32_t)(count - start)), lanes);
        v[i] = _mm256_maskload_epi32((const int32_t *)from + start, filled) | ~filled;
    }
    sort_network(vectors, v);
    __m256i sorted[MAX_VECTORS];
#pragma GCC unroll 16
    for (uint32_t i = 0; i < vectors; i++)
        sorted[i] = v[i];
    const void *result = sorted;
    __asm__("" : "+r"(result) : : "memory"); // or gcc copies with a slow `rep movs`
    memcpy(to, result, count * sizeof *to);
}

IMPEL__OPTIMIZED IMPEL__TARGET_1 static void sort_in_registers(const uint32_t *from, uint32_t *to,
                                                               uint64_t count)
{
    if (count <= 2 * (uint64_t)LANES)
        sort_vectors(2, from, to, count);
    else if (count <= 4 * (uint64_t)LANES)
        sort_vectors(4, from, to, count);
    else if (count <= 8 * (uint64_t)LANES)
        sort_vectors(8, from, to, count);
    else
        sort_vectors(MAX_VECTORS, from, to, count);
}

// The lanes of a mask, and then the others.
#define PARTED_LANES(m) \
    (uint32_t)(CPU_SET_LANES(m) | (uint64_t)CPU_SET_LANES((m) ^ 0xffU) << 4 * __builtin_popcount(m))
static const uint32_t parted_lanes[256] = {CPU_EACH_MASK(PARTED_LANES)};

// Each word is stored at both ends, and the end that does not keep it writes over it later. For
// whole vectors that is safe only if the gap between the ends is a whole number of them.
IMPEL__OPTIMIZED IMPEL__TARGET_1 static uint64_t part(const uint32_t *from, uint32_t *to,
                                                      uint64_t count, uint32_t middle)
{
    const __m256i shifts = _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28);
    const __m256i limit = _mm256_set1_epi32((int32_t)middle);
    uint64_t lows = 0;
    for (; count % LANES != 0; count--, from++) {
        const uint32_t word = *from;
        to[lows] = to[lows + count - 1] = word;
        lows += word <= middle;
    }
#pragma GCC unroll 2
    for (; count > 0; count -= LANES, from += LANES) {
        const __m256i words = _mm256_loadu_si256((const void *)from);
        const uint32_t low = (uint32_t)_mm256_movemask_ps(
            (__m256)_mm256_cmpeq_epi32(_mm256_min_epu32(words, limit), words));
        const __m256i parted = _mm256_permutevar8x32_epi32(
            words, _mm256_srlv_epi32(_mm256_set1_epi32((int32_t)parted_lanes[low]), shifts));
        _mm256_storeu_si256((void *)(to + lows), parted);
        _mm256_storeu_si256((void *)(to + lows + count - LANES), parted);
        lows += (uint32_t)__builtin_popcount(low);
    }
    return lows;
}

IMPEL__OPTIMIZED IMPEL__TARGET_1 static cpu_word_bounds bounds_of(const uint32_t *words,
                                                                  uint64_t count)
{
    cpu_word_bounds found = {UINT32_MAX, 0};
    for (uint64_t i = 0; i < count; i++) {
        found.low = words[i] < found.low ? words[i] : found.low;
        found.high = words[i] > found.high ? words[i] : found.high;
    }
    return found;
}

const cpu_word_sorter cpu_avx2_word_sorter = {(uint64_t)MAX_VECTORS * LANES, 1 << 10,
                                              sort_in_registers, part, bounds_of};
#endif
