// Counting, blending and packing by flags.
#include "backends/cpu/evaluation/flags.h"

#include "backends/cpu/evaluation/lane_lists.h"
#include "backends/cpu/evaluation/moves.h"

#include <endian.h>
#include <string.h>

CPU_SPECIALIZED uint64_t count_true(uint64_t count, const uint8_t *flags)
{
    uint64_t total = 0;
    uint64_t i = 0;
    // Sums that fit a byte keep the vectors full.
    for (; i + 128 <= count; i += 128) {
        uint8_t sum = 0;
        for (uint64_t j = 0; j < 128; j++)
            sum = (uint8_t)(sum + flags[i + j]);
        total += sum;
    }
    for (; i < count; i++)
        total += flags[i];
    return total;
}
CPU_VECTORIZE(uint64_t, count_true, (uint64_t count, const uint8_t *flags),
              return count_true(count, flags));

uint64_t cpu_count_true(uint32_t level, uint64_t count, const bool *flags)
{
    return count_true_levels[level](count, (const uint8_t *)flags);
}

CPU_SPECIALIZED void invert(uint64_t count, uint8_t *flags)
{
    for (uint64_t i = 0; i < count; i++)
        flags[i] ^= 1;
}
CPU_VECTORIZE(void, invert, (uint64_t count, uint8_t *flags), invert(count, flags));

void cpu_invert_flags(uint32_t level, uint64_t count, bool *flags)
{
    invert_levels[level](count, (uint8_t *)flags);
}

CPU_SPECIALIZED void blend(uint32_t size, uint64_t count, char *restrict to, const uint8_t *flags,
                           const char *yes, const char *no)
{
    for (uint64_t i = 0; i < count; i++) {
        if (size == 1) {
            to[i] = (char)(no[i] ^ ((no[i] ^ yes[i]) & -flags[i]));
        } else if (size == 4) {
            uint32_t a;
            uint32_t b;
            memcpy(&a, yes + i * 4, 4);
            memcpy(&b, no + i * 4, 4);
            b ^= (a ^ b) & (0 - (uint32_t)flags[i]);
            memcpy(to + i * 4, &b, 4);
        } else if (size == 8) {
            uint64_t a;
            uint64_t b;
            memcpy(&a, yes + i * 8, 8);
            memcpy(&b, no + i * 8, 8);
            b ^= (a ^ b) & (0 - (uint64_t)flags[i]);
            memcpy(to + i * 8, &b, 8);
        } else {
            memcpy(to + i * size, IMPEL__PICK(char, flags[i], yes, no) + i * size, size);
        }
    }
}
CPU_VECTORIZE(void, blend,
              (uint32_t size, uint64_t count, char *to, const uint8_t *flags, const char *yes,
               const char *no),
              CPU_BY_SIZE(blend, size, count, to, flags, yes, no));

void cpu_blend(uint32_t level, uint32_t size, uint64_t count, void *to, const bool *flags,
               const void *yes, const void *no)
{
    blend_levels[level](size, count, to, (const uint8_t *)flags, yes, no);
}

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
#endif

uint64_t cpu_compress(uint32_t level IMPEL__MAYBE_UNUSED, uint32_t size, uint64_t count, void *to,
                      const void *from, const bool *flags, bool wanted)
{
    uint64_t done = 0;
    uint64_t kept = 0;
#ifdef __x86_64__
    if (level > 0) {
        done = count - count % 32;
        kept = compress_by_masks(size, done, to, from, flags, wanted);
    }
#endif
    if (cpu_compresses_exactly(level, size)) {
        for (; done < count; done++) {
            if (flags[done] == wanted)
                memmove((char *)to + kept++ * size, (const char *)from + done * size, size);
        }
    }
    return kept + CPU_BY_SIZE(compress, size, count - done, (char *)to + kept * size,
                              (const char *)from + done * size, flags + done, wanted);
}

uint64_t cpu_indices_where(uint32_t level IMPEL__MAYBE_UNUSED, uint64_t count, uint64_t *indices,
                           const bool *flags, bool wanted)
{
    uint64_t done = 0;
    uint64_t kept = 0;
#ifdef __x86_64__
    if (level > 0) {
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

void cpu_unpack_flags(uint64_t count, bool *flags, uint64_t bits)
{
    uint64_t i = 0;
    for (; i + 8 <= count; i += 8) {
        // The product holds copies of seven bits, each shifted to start in a byte of its own.
        const uint64_t spread = (bits >> i & 0x7f) * UINT64_C(0x40810204081) | (bits >> (i + 7) & 1)
                                                                                   << 56;
        const uint64_t bytes = htole64(spread & UINT64_C(0x0101010101010101));
        memcpy(flags + i, &bytes, sizeof bytes);
    }
    for (; i < count; i++)
        flags[i] = bits >> i & 1;
}
