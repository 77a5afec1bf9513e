// Packing one element at a time, with AVX2, and with AVX-512.
#include "backends/cpu/evaluation/packing.h"

#include "backends/cpu/evaluation/flags.h"
#include "backends/cpu/evaluation/lane_lists.h"
#include "backends/cpu/evaluation/moves.h"

#include <string.h>

CPU_SPECIALIZED uint64_t compress(uint32_t size, uint64_t count, char *to, const char *from,
                                  const bool *flags, bool wanted)
{
    uint64_t kept = 0;
#pragma GCC unroll 4
    for (uint64_t i = 0; i < count; i++) {
        cpu_move_element(size, to + kept * size, from + i * size);
        kept += flags[i] == wanted;
    }
    return kept;
}

#ifdef __x86_64__
#include <immintrin.h>

static const uint32_t set_lanes[256] = {CPU_EACH_MASK(CPU_SET_LANES)};

// A bit for each 4-byte word of the next 128 bytes of elements.
IMPEL__TARGET_1 static inline uint32_t word_mask(uint32_t size, const bool *flags)
{
    __m256i bytes;
    if (size == 4) {
        bytes = _mm256_loadu_si256((const void *)flags);
    } else {
        bytes = _mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)flags));
        bytes = _mm256_or_si256(bytes, _mm256_slli_epi16(bytes, 8));
    }
    return (uint32_t)_mm256_movemask_epi8(_mm256_slli_epi16(bytes, 7));
}

// For elements of 4 or 8 bytes, and a `count` that is a multiple of 32.
IMPEL__TARGET_1 static uint64_t compress_avx2(uint32_t size, uint64_t count, char *to,
                                              const char *from, const bool *flags, bool wanted)
{
    const __m256i shifts = _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28);
    const uint32_t invert = wanted ? 0 : UINT32_MAX;
    const uint32_t step = size == 4 ? 32 : 16;
    uint64_t words = 0;
    for (uint64_t i = 0; i < count; i += step) {
        uint32_t masks = word_mask(size, flags + i) ^ invert;
#pragma GCC unroll 4
        for (uint32_t part = 0; part < 4; part++, masks >>= 8, from += 32) {
            const uint32_t mask = masks & 0xff;
            const __m256i lanes =
                _mm256_srlv_epi32(_mm256_set1_epi32((int32_t)set_lanes[mask]), shifts);
            const __m256i packed =
                _mm256_permutevar8x32_epi32(_mm256_loadu_si256((const void *)from), lanes);
            _mm256_storeu_si256((void *)(to + words * 4), packed);
            words += (uint32_t)__builtin_popcount(mask);
        }
    }
    return size == 4 ? words : words / 2;
}

// The same for elements of 1 or 2 bytes, eight at a time.
CPU_SPECIALIZED IMPEL__TARGET_1 uint64_t compress_narrow(uint32_t size, uint64_t count, char *to,
                                                         const char *from, const bool *flags,
                                                         bool wanted)
{
    const __m128i nibble = _mm_set1_epi8(0xf);
    const uint32_t invert = wanted ? 0 : UINT32_MAX;
    uint64_t kept = 0;
    for (uint64_t i = 0; i < count; i += 32) {
        uint32_t masks = word_mask(4, flags + i) ^ invert;
#pragma GCC unroll 4
        for (uint32_t part = 0; part < 4; part++, masks >>= 8, from += 8 * (uint64_t)size) {
            const __m128i nibbles = _mm_cvtsi32_si128((int32_t)set_lanes[masks & 0xff]);
            const __m128i lanes = _mm_unpacklo_epi8(nibbles, _mm_srli_epi16(nibbles, 4)) & nibble;
            if (size == 1) {
                _mm_storel_epi64((void *)(to + kept),
                                 _mm_shuffle_epi8(_mm_loadl_epi64((const void *)from), lanes));
            } else {
                const __m128i lows = _mm_add_epi8(lanes, lanes);
                const __m128i bytes = _mm_unpacklo_epi8(lows, lows | _mm_set1_epi8(1));
                _mm_storeu_si128((void *)(to + 2 * kept),
                                 _mm_shuffle_epi8(_mm_loadu_si128((const void *)from), bytes));
            }
            kept += (uint32_t)__builtin_popcount(masks & 0xff);
        }
    }
    return kept;
}

// The same for any size. It visits only the wanted elements.
CPU_SPECIALIZED IMPEL__TARGET_1 uint64_t compress_wide(uint32_t size, uint64_t count, char *to,
                                                       const char *from, const bool *flags,
                                                       bool wanted)
{
    const uint32_t invert = wanted ? 0 : UINT32_MAX;
    uint64_t kept = 0;
    for (uint64_t i = 0; i < count; i += 32, from += 32 * (uint64_t)size) {
        for (uint32_t mask = word_mask(4, flags + i) ^ invert; mask != 0; mask &= mask - 1)
            cpu_move_element(size, to + kept++ * size, from + (uint64_t)__builtin_ctz(mask) * size);
    }
    return kept;
}

IMPEL__TARGET_1 static uint64_t compress_by_masks(uint32_t size, uint64_t count, char *to,
                                                  const char *from, const bool *flags, bool wanted)
{
    if (size == 4 || size == 8)
        return compress_avx2(size, count, to, from, flags, wanted);
    if (size <= 2)
        return size == 1 ? compress_narrow(1, count, to, from, flags, wanted)
                         : compress_narrow(2, count, to, from, flags, wanted);
    return CPU_BY_SIZE(compress_wide, size, count, to, from, flags, wanted);
}

// For a `count` that is a multiple of 32.
IMPEL__TARGET_1 static uint64_t indices_avx2(uint64_t count, uint64_t *indices, const bool *flags,
                                             bool wanted)
{
    const __m256i shifts = _mm256_setr_epi64x(0, 4, 8, 12);
    const __m256i nibble = _mm256_set1_epi64x(0xf);
    const uint32_t invert = wanted ? 0 : UINT32_MAX;
    __m256i base = _mm256_setzero_si256();
    uint64_t kept = 0;
    for (uint64_t i = 0; i < count; i += 32) {
        uint32_t masks = word_mask(4, flags + i) ^ invert;
#pragma GCC unroll 4
        for (uint32_t part = 0; part < 4; part++, masks >>= 8) {
            const __m256i lanes =
                _mm256_srlv_epi64(_mm256_set1_epi32((int32_t)set_lanes[masks & 0xff]), shifts);
            _mm256_storeu_si256((void *)(indices + kept), base + (lanes & nibble));
            _mm256_storeu_si256((void *)(indices + kept + 4),
                                base + (_mm256_srli_epi64(lanes, 16) & nibble));
            kept += (uint32_t)__builtin_popcount(masks & 0xff);
            base += 8;
        }
    }
    return kept;
}

// The same as compress_avx2 for any `count`, and also for elements of 16 bytes. With masks, it
// touches no memory past the elements that it reads and packs.
CPU_SPECIALIZED CPU_TARGET_AVX512 uint64_t compress_masked(uint32_t size, uint64_t count, char *to,
                                                           const char *from, const bool *flags,
                                                           bool wanted)
{
    const uint32_t lanes = (uint32_t)sizeof(__m512i) / size;
    const uint32_t words = size / (uint32_t)sizeof(uint32_t);
    const uint32_t firsts = UINT16_MAX / ((1U << words) - 1); // a bit for each element's first word
    const char *const start = to;
    for (uint64_t i = 0; i < count; i += 64) {
        const uint64_t present = _bzhi_u64(UINT64_MAX, (uint32_t)min_u64(count - i, 64));
        uint64_t masks = _mm512_mask_cmpeq_epi8_mask(
            present, _mm512_maskz_loadu_epi8(present, flags + i), _mm512_set1_epi8(wanted));
        // A masked store is very slow on a page that was never written, even if it writes nothing.
        if (masks == 0)
            continue;
#pragma GCC unroll 4
        for (uint32_t part = 0; part < 64 / lanes; part++, masks >>= lanes) {
            const uint32_t mask = words == 1
                                      ? (uint16_t)masks
                                      : _pdep_u32((uint32_t)masks, firsts) * ((1U << words) - 1);
            const uint32_t kept_words = (uint32_t)__builtin_popcount(mask);
            const uintptr_t source = (uintptr_t)from + i * size + part * sizeof(__m512i);
            const __m512i loaded = _mm512_maskz_loadu_epi32((__mmask16)mask, (const void *)source);
            _mm512_mask_storeu_epi32(to, (__mmask16)_bzhi_u32(UINT32_MAX, kept_words),
                                     _mm512_mask_compress_epi32(loaded, (__mmask16)mask, loaded));
            to += kept_words * sizeof(uint32_t);
        }
    }
    return (uint64_t)(to - start) / size;
}

CPU_TARGET_AVX512 static uint64_t compress_avx512(uint32_t size, uint64_t count, char *to,
                                                  const char *from, const bool *flags, bool wanted)
{
    return size == 4   ? compress_masked(4, count, to, from, flags, wanted)
           : size == 8 ? compress_masked(8, count, to, from, flags, wanted)
                       : compress_masked(16, count, to, from, flags, wanted);
}

// Whether so few are wanted that visiting those is quicker than passing wide elements through
// vectors.
static bool are_few(const cpu_worker *worker, uint64_t count, const bool *flags, bool wanted)
{
    const uint64_t set = cpu_count_true(worker->level, count, flags);
    return (wanted ? set : count - set) < count / 16;
}
#endif

static bool suits_avx512(const cpu_worker *worker, uint32_t size)
{
    return worker->has_avx512 && (size == 4 || size == 8 || size == 16);
}

bool cpu_compresses_exactly(const cpu_worker *worker, uint32_t size)
{
    return suits_avx512(worker, size) || (worker->level > 0 && size > sizeof(uint64_t));
}

uint64_t cpu_compress(const cpu_worker *worker, uint32_t size, uint64_t count, void *to,
                      const void *from, const bool *flags, bool wanted)
{
    uint64_t done = 0;
    uint64_t kept = 0;
#ifdef __x86_64__
    if (suits_avx512(worker, size) && !(size == 16 && are_few(worker, count, flags, wanted)))
        return compress_avx512(size, count, to, from, flags, wanted);
    if (worker->level > 0) {
        done = count - count % 32;
        kept = compress_by_masks(size, done, to, from, flags, wanted);
    }
#endif
    if (cpu_compresses_exactly(worker, size)) {
        for (; done < count; done++) {
            if (flags[done] == wanted)
                memmove((char *)to + kept++ * size, (const char *)from + done * size, size);
        }
    }
    return kept + CPU_BY_SIZE(compress, size, count - done, (char *)to + kept * size,
                              (const char *)from + done * size, flags + done, wanted);
}

uint64_t cpu_indices_where(const cpu_worker *worker IMPEL__MAYBE_UNUSED, uint64_t count,
                           uint64_t *indices, const bool *flags, bool wanted)
{
    uint64_t done = 0;
    uint64_t kept = 0;
#ifdef __x86_64__
    if (worker->level > 0) {
        done = count - count % 32;
        kept = indices_avx2(done, indices, flags, wanted);
    }
#endif
    for (uint64_t i = done; i < count; i++) {
        indices[kept] = i;
        kept += flags[i] == wanted;
    }
    return kept;
}
