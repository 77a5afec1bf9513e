// Loops over ranks. These are the only part of the radix sort that knows the key's type, and they
// vectorise; keys of up to 4 bytes stay in 32-bit lanes.
#include "backends/cpu/sorting/radix_keys.h"

#include <string.h>

enum {
    DESCENT_BLOCK = 32
};

// Calls a CPU_SPECIALIZED function with the size of the keys, and whether they are floats.
#define BY_KEY(function, r, ...)                                                                   \
    ((r).size == 4                                                                                 \
         ? ((r).is_float ? function(4, true, r, __VA_ARGS__) : function(4, false, r, __VA_ARGS__)) \
     : (r).size == 8                                                                               \
         ? ((r).is_float ? function(8, true, r, __VA_ARGS__) : function(8, false, r, __VA_ARGS__)) \
     : (r).size == 2                                                                               \
         ? ((r).is_float ? function(2, true, r, __VA_ARGS__) : function(2, false, r, __VA_ARGS__)) \
         : function(1, false, r, __VA_ARGS__))

cpu_ranking cpu_ranking_of(const impel_type *key, impel_comparison order,
                           const cpu_compiler *compiler)
{
    const uint32_t size = key->size;
    const bool is_signed = type_is_signed_integer(key);
    const uint32_t width = (uint32_t)(order.end_bit - order.begin_bit);
    return (cpu_ranking){
        .level = compiler->level + compiler->has_avx512,
        .size = size,
        .is_float = infinite_bits(key) != 0,
        .infinity = infinite_bits(key),
        .flip = ((uint64_t)is_signed << (8 * size - 1)) ^ (order.descending ? UINT64_MAX : 0),
        .mask = width ? UINT64_MAX >> (64 - width) << order.begin_bit : 0,
    };
}

cpu_digit cpu_top_digit(uint64_t varying, uint32_t bits)
{
    const uint32_t top = cpu_bit_width(varying);
    const uint32_t bottom = varying ? (uint32_t)__builtin_ctzll(varying) : 0;
    bits = (uint32_t)min_u64(bits, top - bottom);
    return (cpu_digit){.shift = top - bits, .bits = bits};
}

// A float's rank is its magnitude above or below the middle, which makes the two zeros equal.
CPU_SPECIALIZED uint32_t rank32(uint32_t size, bool is_float, cpu_ranking r, const void *keys,
                                uint64_t i)
{
    uint32_t key;
    if (size == 4)
        memcpy(&key, (const char *)keys + i * 4, 4);
    else
        key = size == 2 ? ((const uint16_t *)keys)[i] : ((const uint8_t *)keys)[i];
    if (is_float) {
        const uint32_t sign = UINT32_C(1) << (8 * size - 1);
        const uint32_t negative = 0 - key / sign;
        const uint32_t magnitude = key & (sign - 1);
        const uint32_t is_nan = 0 - (uint32_t)((int32_t)magnitude > (int32_t)r.infinity);
        key = (sign + ((magnitude ^ negative) - negative)) | is_nan;
    }
    return (key ^ (uint32_t)r.flip) & (uint32_t)r.mask;
}

CPU_SPECIALIZED uint64_t rank64(bool is_float, cpu_ranking r, const void *keys, uint64_t i)
{
    uint64_t key;
    memcpy(&key, (const char *)keys + i * 8, 8);
    if (is_float) {
        const uint64_t negative = 0 - (key >> 63);
        const uint64_t magnitude = key & INT64_MAX;
        const uint64_t is_nan = 0 - ((UINT64_C(0x7ff0000000000000) - magnitude) >> 63);
        key = ((UINT64_C(1) << 63) + ((magnitude ^ negative) - negative)) | is_nan;
    }
    return (key ^ r.flip) & r.mask;
}

CPU_SPECIALIZED uint64_t rank(uint32_t size, bool is_float, cpu_ranking r, const void *keys,
                              uint64_t i)
{
    return size == 8 ? rank64(is_float, r, keys, i) : rank32(size, is_float, r, keys, i);
}

uint64_t cpu_rank(const cpu_ranking *ranking, const void *keys, uint64_t index)
{
    return BY_KEY(rank, *ranking, keys, index);
}

CPU_SPECIALIZED void digits(uint32_t size, bool is_float, cpu_ranking r, const void *keys,
                            uint64_t count, cpu_digit digit, uint16_t *restrict to)
{
    const uint32_t mask = (1U << digit.bits) - 1;
    for (uint64_t i = 0; i < count; i++) {
        if (size == 8)
            to[i] = (uint16_t)(rank64(is_float, r, keys, i) >> digit.shift & mask);
        else
            to[i] = (uint16_t)(rank32(size, is_float, r, keys, i) >> digit.shift & mask);
    }
}
CPU_VECTORIZE_WIDELY(void, digits,
                     (const cpu_ranking *r, const void *keys, uint64_t count, cpu_digit digit,
                      uint16_t *to),
                     BY_KEY(digits, *r, keys, count, digit, to));

void cpu_rank_digits(const cpu_ranking *ranking, const void *keys, uint64_t count, cpu_digit digit,
                     uint16_t *digits)
{
    digits_levels[ranking->level](ranking, keys, count, digit, digits);
}

CPU_SPECIALIZED uint32_t unrank32(bool is_float, cpu_ranking r, uint32_t word)
{
    word ^= (uint32_t)r.flip;
    if (!is_float)
        return word;
    const uint32_t positive = 0 - (word >> 31);
    return (positive & (word & INT32_MAX)) | (~positive & (0 - word));
}

CPU_SPECIALIZED bool rank_words(bool is_float, cpu_ranking r, const char *keys, uint64_t count,
                                uint32_t *restrict ranks)
{
    uint32_t lost = 0;
    for (uint64_t i = 0; i < count; i++) {
        uint32_t key;
        memcpy(&key, keys + i * sizeof key, sizeof key);
        ranks[i] = rank32(sizeof key, is_float, r, keys, i);
        lost |= key ^ unrank32(is_float, r, ranks[i]);
    }
    return lost == 0;
}
CPU_VECTORIZE_WIDELY(bool, rank_words,
                     (const cpu_ranking *r, const void *keys, uint64_t count, uint32_t *ranks),
                     return r->is_float ? rank_words(true, *r, keys, count, ranks)
                                        : rank_words(false, *r, keys, count, ranks));

bool cpu_rank_words(const cpu_ranking *ranking, const void *keys, uint64_t count, uint32_t *ranks)
{
    return rank_words_levels[ranking->level](ranking, keys, count, ranks);
}

CPU_SPECIALIZED void unrank(bool is_float, cpu_ranking r, const uint32_t *ranks, uint64_t count,
                            char *restrict keys)
{
    for (uint64_t i = 0; i < count; i++) {
        const uint32_t key = unrank32(is_float, r, ranks[i]);
        memcpy(keys + i * sizeof key, &key, sizeof key);
    }
}
CPU_VECTORIZE_WIDELY(void, unrank,
                     (const cpu_ranking *r, const uint32_t *ranks, uint64_t count, void *keys),
                     r->is_float ? unrank(true, *r, ranks, count, keys)
                                 : unrank(false, *r, ranks, count, keys));

void cpu_unrank(const cpu_ranking *ranking, const uint32_t *ranks, uint64_t count, void *keys)
{
    unrank_levels[ranking->level](ranking, ranks, count, keys);
}

CPU_SPECIALIZED void rank_rows(uint32_t size, bool is_float, cpu_ranking r, const void *keys,
                               uint64_t count, uint32_t shift, uint32_t row_bits,
                               uint32_t *restrict words)
{
    uint32_t row = 0;
    for (uint64_t i = 0; i < count; i++, row++) {
        if (size == 8)
            words[i] = (uint32_t)(rank64(is_float, r, keys, i) >> shift) << row_bits | row;
        else
            words[i] = rank32(size, is_float, r, keys, i) >> shift << row_bits | row;
    }
}
CPU_VECTORIZE_WIDELY(void, rank_rows,
                     (const cpu_ranking *r, const void *keys, uint64_t count, uint32_t shift,
                      uint32_t row_bits, uint32_t *words),
                     BY_KEY(rank_rows, *r, keys, count, shift, row_bits, words));

void cpu_rank_rows(const cpu_ranking *ranking, const void *keys, uint64_t count, uint32_t shift,
                   uint32_t row_bits, uint32_t *words)
{
    rank_rows_levels[ranking->level](ranking, keys, count, shift, row_bits, words);
}

CPU_SPECIALIZED uint64_t varying(uint32_t size, bool is_float, cpu_ranking r, const void *keys,
                                 uint64_t count, uint64_t reference)
{
    uint64_t wide = 0;
    uint32_t narrow = 0;
    for (uint64_t i = 0; i < count; i++) {
        if (size == 8)
            wide |= rank64(is_float, r, keys, i) ^ reference;
        else
            narrow |= rank32(size, is_float, r, keys, i) ^ (uint32_t)reference;
    }
    return wide | narrow;
}
CPU_VECTORIZE_WIDELY(uint64_t, varying,
                     (const cpu_ranking *r, const void *keys, uint64_t count, uint64_t reference),
                     return BY_KEY(varying, *r, keys, count, reference));

uint64_t cpu_rank_varying(const cpu_ranking *ranking, const void *keys, uint64_t count,
                          uint64_t reference)
{
    return varying_levels[ranking->level](ranking, keys, count, reference);
}

CPU_SPECIALIZED uint64_t descent(uint32_t size, bool is_float, cpu_ranking r, const char *keys,
                                 uint64_t begin, uint64_t count)
{
    uint64_t at = begin;
    for (; at + DESCENT_BLOCK <= count; at += DESCENT_BLOCK) {
        const char *these = keys + at * size;
        uint64_t wide = 0;
        uint32_t narrow = 0;
        for (uint64_t i = 0; i < DESCENT_BLOCK; i++) {
            if (size == 8)
                wide += rank64(is_float, r, these, i) < rank64(is_float, r, these - size, i);
            else
                narrow += rank32(size, is_float, r, these, i) <
                          rank32(size, is_float, r, these - size, i);
        }
        if (wide | narrow)
            break;
    }
    while (at < count && rank(size, is_float, r, keys, at) >= rank(size, is_float, r, keys, at - 1))
        at++;
    return min_u64(at, count);
}
CPU_VECTORIZE_WIDELY(uint64_t, descent,
                     (const cpu_ranking *r, const void *keys, uint64_t begin, uint64_t count),
                     return BY_KEY(descent, *r, keys, begin, count));

uint64_t cpu_rank_descent(const cpu_ranking *ranking, const void *keys, uint64_t begin,
                          uint64_t count)
{
    return descent_levels[ranking->level](ranking, keys, begin, count);
}
