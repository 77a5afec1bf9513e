// Counting flags, and blending by them.
#include "backends/cpu/evaluation/flags.h"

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
