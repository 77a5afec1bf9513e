// The steps of the sort of words, sixteen at a time.
#include "backends/cpu/sorting/word_sort.h"

#ifdef __x86_64__
#include <immintrin.h>

#define AVX512 __attribute__((target("avx512f,bmi2,popcnt")))

enum {
    LANES = 16,
    MAX_VECTORS = 16, // in a network
};

typedef __m512i word_vector;
#define NETWORK_TARGET AVX512
#include "backends/cpu/sorting/word_network.h"

CPU_SPECIALIZED AVX512 __mmask16 first_lanes(uint64_t count)
{
    return (__mmask16)_bzhi_u32(UINT16_MAX, (uint32_t)count);
}

CPU_SPECIALIZED AVX512 void order_vectors(__m512i *a, __m512i *b)
{
    const __m512i least = _mm512_min_epu32(*a, *b);
    *b = _mm512_max_epu32(*a, *b);
    *a = least;
}

// Which of the 32 words goes to `lane` of vector `side`.
CPU_SPECIALIZED int32_t source_of(rearrangement how, int32_t half, int32_t side, int32_t lane)
{
    const int32_t within = lane % (2 * half);
    if (how == INTERLEAVED)
        return lane % 2 * LANES + (lane - within) + side * half + within / 2;
    const int32_t source = within / half * LANES + (lane - within) + side * half + within % half;
    return how == BY_MIRRORED_HALVES && side == 1 ? source ^ (LANES + half - 1) : source;
}

CPU_SPECIALIZED AVX512 __m512i sources_of(rearrangement how, int32_t half, int32_t side)
{
#define TO(lane) source_of(how, half, side, lane)
    return _mm512_set_epi32(TO(15), TO(14), TO(13), TO(12), TO(11), TO(10), TO(9), TO(8), TO(7),
                            TO(6), TO(5), TO(4), TO(3), TO(2), TO(1), TO(0));
#undef TO
}

CPU_SPECIALIZED AVX512 void rearrange(rearrangement how, int32_t half, __m512i *a, __m512i *b)
{
    const __m512i first = _mm512_permutex2var_epi32(*a, sources_of(how, half, 0), *b);
    *b = _mm512_permutex2var_epi32(*a, sources_of(how, half, 1), *b);
    *a = first;
}

// Lanes past the end hold the greatest word, and so end there.
CPU_SPECIALIZED AVX512 void sort_vectors(uint32_t vectors, const uint32_t *from, uint32_t *to,
                                         uint64_t count)
{
    // Except in the smallest network, the words fill over half of the vectors.
    const uint64_t whole = vectors > 2 ? vectors / 2 : 0;
    __m512i v[MAX_VECTORS];
#pragma GCC unroll 16
    for (uint64_t i = 0; i < vectors; i++) {
        const uint64_t start = min_u64(i * LANES, count);
        v[i] = i < whole ? _mm512_loadu_si512(from + i * LANES)
                         : _mm512_mask_loadu_epi32(_mm512_set1_epi32(-1),
                                                   first_lanes(count - start), from + start);
    }
    sort_network(vectors, v);
#pragma GCC unroll 16
    for (uint64_t i = 0; i < vectors; i++) {
        const uint64_t start = min_u64(i * LANES, count);
        if (i < whole)
            _mm512_storeu_si512(to + i * LANES, v[i]);
        else
            _mm512_mask_storeu_epi32(to + start, first_lanes(count - start), v[i]);
    }
}

IMPEL__OPTIMIZED AVX512 static void sort_in_registers(const uint32_t *from, uint32_t *to,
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
        const __mmask16 filled = first_lanes(min_u64(LANES, count - i));
        const __m512i these = _mm512_maskz_loadu_epi32(filled, words + i);
        low = _mm512_mask_min_epu32(low, filled, low, these);
        high = _mm512_max_epu32(high, these);
    }
    return (cpu_word_bounds){_mm512_reduce_min_epu32(low), _mm512_reduce_max_epu32(high)};
}

const cpu_word_sorter cpu_avx512_word_sorter = {(uint64_t)MAX_VECTORS * LANES, 1 << 15,
                                                sort_in_registers, part, bounds_of};
#endif
