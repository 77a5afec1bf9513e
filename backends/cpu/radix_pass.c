// The counting and moving loops of the radix sort. They work from a block of digits, and so depend
// only on the sizes of keys and values.
#include "backends/cpu/radix_pass.h"

enum {
    BLOCK = 512
};

void cpu_radix_count(const cpu_radix_pass *pass, uint64_t begin, uint64_t end, uint64_t *counts,
                     uint64_t *varying)
{
    memset(counts, 0, sizeof *counts << pass->digit.bits);
    const uint64_t reference = cpu_rank(pass->ranking, pass->from.keys, 0);
    uint64_t differences = 0;
    for (uint64_t start = begin; start < end; start += BLOCK) {
        const uint64_t count = cpu_min(BLOCK, end - start);
        const char *keys = cpu_columns_from(pass->from, start).keys;
        uint16_t digits[BLOCK];
        cpu_rank_digits(pass->ranking, keys, count, pass->digit, digits);
        if (varying)
            differences |= cpu_rank_varying(pass->ranking, keys, count, reference);
#pragma GCC unroll 8
        for (uint64_t i = 0; i < count; i++)
            counts[digits[i]]++;
    }
    if (varying)
        *varying = differences;
}

void cpu_radix_places(const cpu_radix_pass *pass, uint64_t parts, uint64_t *counts)
{
    const uint64_t buckets = UINT64_C(1) << pass->digit.bits;
    uint64_t place = 0;
    for (uint64_t bucket = 0; bucket < buckets; bucket++) {
        for (uint64_t part = 0; part < parts; part++) {
            const uint64_t count = counts[part * buckets + bucket];
            counts[part * buckets + bucket] = place;
            place += count;
        }
    }
}

CPU_SPECIALIZED void move_rows(uint32_t value_size, uint32_t key_size, bool prefetches,
                               cpu_columns to, cpu_columns from, uint64_t count,
                               const uint16_t *digits, uint64_t *places)
{
#pragma GCC unroll 4
    for (uint64_t i = 0; i < count; i++) {
        const uint64_t place = places[digits[i]]++;
        memcpy(to.keys + place * key_size, from.keys + i * key_size, key_size);
        memcpy(to.values + place * value_size, from.values + i * value_size, value_size);
        if (prefetches) {
            __builtin_prefetch(to.keys + place * key_size + CPU_LINE_BYTES, 1);
            if (value_size)
                __builtin_prefetch(to.values + place * value_size + CPU_LINE_BYTES, 1);
        }
    }
}

CPU_SPECIALIZED void move_by_value(uint32_t key_size, bool prefetches, cpu_columns to,
                                   cpu_columns from, uint64_t count, const uint16_t *digits,
                                   uint64_t *places)
{
    if (to.value_size == 0)
        move_rows(0, key_size, prefetches, to, from, count, digits, places);
    else
        CPU_BY_SIZE(move_rows, to.value_size, key_size, prefetches, to, from, count, digits,
                    places);
}

CPU_SPECIALIZED void move_by_key(bool prefetches, cpu_columns to, cpu_columns from, uint64_t count,
                                 const uint16_t *digits, uint64_t *places)
{
    if (to.key_size == 4)
        move_by_value(4, prefetches, to, from, count, digits, places);
    else if (to.key_size == 8)
        move_by_value(8, prefetches, to, from, count, digits, places);
    else if (to.key_size == 2)
        move_by_value(2, prefetches, to, from, count, digits, places);
    else
        move_by_value(1, prefetches, to, from, count, digits, places);
}

void cpu_radix_move(const cpu_radix_pass *pass, uint64_t begin, uint64_t end, uint64_t *places)
{
    for (uint64_t start = begin; start < end; start += BLOCK) {
        const uint64_t count = cpu_min(BLOCK, end - start);
        const cpu_columns from = cpu_columns_from(pass->from, start);
        uint16_t digits[BLOCK];
        cpu_rank_digits(pass->ranking, from.keys, count, pass->digit, digits);
        if (pass->to_is_cached)
            move_by_key(false, pass->to, from, count, digits, places);
        else
            move_by_key(true, pass->to, from, count, digits, places);
    }
}
