// The counting and moving loops of the radix sort. They work from a block of digits, and so depend
// only on the sizes of keys and values.
#include "backends/cpu/sorting/radix_pass.h"

#include "backends/cpu/evaluation/moves.h"
#include "backends/cpu/prefetch.h"

enum {
    BLOCK = 512,
    BATCH = 8, // rows whose loads go before their stores, which the processor cannot tell apart
    MAX_SHELF = 64,
};

// A split gathers each bucket's rows on a small shelf, and writes out only full ones. Writing each
// row to its place would cost a miss in both the cache and the TLB.
typedef struct shelves {
    cpu_columns to;
    cpu_columns rows;
    uint32_t length; // of one shelf, a power of two
    uint64_t bias;   // added to a place, makes shelves start on cache lines
    uint64_t *places;
    bool bypass;
} shelves;

static void find_buckets(const cpu_radix_pass *pass, uint64_t start, uint64_t count,
                         uint16_t *digits)
{
    cpu_rank_digits(pass->ranking, cpu_columns_from(pass->from, start).keys, count, pass->digit,
                    digits);
    const uint16_t *bucket_of = pass->bucket_of;
    if (!bucket_of)
        return;
#pragma GCC unroll 8
    for (uint64_t i = 0; i < count; i++)
        digits[i] = bucket_of[digits[i]];
}

CPU_SPECIALIZED void tally(uint64_t count, const uint16_t *digits, uint32_t *table)
{
#pragma GCC unroll 8
    for (uint64_t i = 0; i < count; i++)
        table[digits[i]]++;
}

// Writes out what a shelf holds before the slot `end`.
static void clear_shelf(const shelves *s, uint64_t bucket, uint64_t end)
{
    const uint64_t begin = (s->places[bucket] + s->bias) & (s->length - 1);
    const cpu_columns from = cpu_columns_from(s->rows, bucket * s->length + begin);
    const cpu_columns to = cpu_columns_from(s->to, s->places[bucket]);
    const uint64_t count = end - begin;
    s->places[bucket] += count;
    if (!s->bypass) {
        cpu_columns_copy(to, from, count);
        // The processor cannot follow so many buckets, and would wait at the next shelf of each.
        cpu_columns_prefetch(cpu_columns_from(to, count), count);
        return;
    }
    cpu_stream(to.keys, from.keys, count * to.key_size);
    if (to.value_size)
        cpu_stream(to.values, from.values, count * to.value_size);
}

// Moves rows to the places in `table`, or else onto shelves, whose next slots are then there.
CPU_SPECIALIZED void move_batch(uint32_t value_size, uint32_t key_size, uint32_t count,
                                cpu_columns to, cpu_columns from, const uint16_t *digits,
                                uint32_t *table, const shelves *s, uint32_t shelf)
{
    uint64_t slots[BATCH];
#pragma GCC unroll 8
    for (uint32_t i = 0; i < count; i++)
        slots[i] = digits[i];
#pragma GCC unroll 8
    for (uint32_t i = 0; !s && i < count; i++)
        slots[i] = table[slots[i]]++;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t filled = s ? table[slots[i]]++ & (shelf - 1) : 0;
        const uint64_t slot = s ? slots[i] * shelf + filled : slots[i];
        memcpy(to.keys + slot * key_size, from.keys + (uint64_t)i * key_size, key_size);
        memcpy(to.values + slot * value_size, from.values + (uint64_t)i * value_size, value_size);
        if (s && __builtin_expect(filled == shelf - 1, false))
            clear_shelf(s, slots[i], shelf);
    }
}

CPU_SPECIALIZED void move_rows(uint32_t value_size, uint32_t key_size, uint64_t count,
                               cpu_columns to, cpu_columns from, const uint16_t *digits,
                               uint32_t *table, const shelves *s)
{
    const uint32_t shelf = s ? s->length : 0;
    from.key_size = key_size;
    from.value_size = value_size;
    uint64_t i = 0;
    for (; i + BATCH <= count; i += BATCH)
        move_batch(value_size, key_size, BATCH, to, cpu_columns_from(from, i), digits + i, table, s,
                   shelf);
    for (; i < count; i++)
        move_batch(value_size, key_size, 1, to, cpu_columns_from(from, i), digits + i, table, s,
                   shelf);
}

CPU_SPECIALIZED void move_by_value(uint32_t key_size, uint64_t count, cpu_columns to,
                                   cpu_columns from, const uint16_t *digits, uint32_t *table,
                                   const shelves *s)
{
    if (to.value_size == 0)
        move_rows(0, key_size, count, to, from, digits, table, s);
    else
        CPU_BY_SIZE(move_rows, to.value_size, key_size, count, to, from, digits, table, s);
}

CPU_SPECIALIZED void move_block(const cpu_radix_pass *pass, uint64_t start, uint64_t count,
                                cpu_columns to, uint32_t *table, const shelves *s)
{
    const cpu_columns from = cpu_columns_from(pass->from, start);
    uint16_t digits[BLOCK];
    find_buckets(pass, start, count, digits);
    if (to.key_size == 4)
        move_by_value(4, count, to, from, digits, table, s);
    else if (to.key_size == 8)
        move_by_value(8, count, to, from, digits, table, s);
    else if (to.key_size == 2)
        move_by_value(2, count, to, from, digits, table, s);
    else
        move_by_value(1, count, to, from, digits, table, s);
}

IMPEL__OPTIMIZED void cpu_radix_pass_cached(const cpu_radix_pass *pass, uint64_t count,
                                            uint32_t *table, const cpu_columns *next)
{
    memset(table, 0, pass->buckets * sizeof *table);
    for (uint64_t start = 0; start < count; start += BLOCK) {
        const uint64_t block = min_u64(BLOCK, count - start);
        uint16_t digits[BLOCK];
        find_buckets(pass, start, block, digits);
        if (next)
            cpu_columns_prefetch(cpu_columns_from(*next, start), block);
        tally(block, digits, table);
    }
    uint32_t place = 0;
    for (uint32_t bucket = 0; bucket < pass->buckets; bucket++) {
        const uint32_t rows = table[bucket];
        table[bucket] = place;
        place += rows;
    }
    for (uint64_t start = 0; start < count; start += BLOCK)
        move_block(pass, start, min_u64(BLOCK, count - start), pass->to, table, NULL);
}

uint64_t cpu_radix_count(const cpu_radix_pass *pass, uint64_t begin, uint64_t end,
                         const cpu_radix_cache *cache, uint64_t *counts)
{
    const uint64_t reference = cpu_rank(pass->ranking, pass->from.keys, 0);
    uint64_t varying = 0;
    memset(counts, 0, pass->buckets * sizeof *counts);
    while (begin < end) {
        const uint64_t stop = min_u64(end, begin + INT32_MAX);
        memset(cache->table, 0, pass->buckets * sizeof *cache->table);
        for (uint64_t block; begin < stop; begin += block) {
            block = min_u64(BLOCK, stop - begin);
            const char *keys = cpu_columns_from(pass->from, begin).keys;
            uint16_t digits[BLOCK];
            find_buckets(pass, begin, block, digits);
            varying |= cpu_rank_varying(pass->ranking, keys, block, reference);
            cpu_prefetch(keys + block * pass->from.key_size,
                         min_u64(BLOCK, stop - begin - block) * pass->from.key_size);
            tally(block, digits, cache->table);
        }
        for (uint32_t bucket = 0; bucket < pass->buckets; bucket++)
            counts[bucket] += cache->table[bucket];
    }
    return varying;
}

void cpu_radix_places(const cpu_radix_pass *pass, uint64_t parts, uint64_t *counts)
{
    const uint64_t buckets = pass->buckets;
    uint64_t place = 0;
    for (uint64_t bucket = 0; bucket < buckets; bucket++) {
        for (uint64_t part = 0; part < parts; part++) {
            const uint64_t count = counts[part * buckets + bucket];
            counts[part * buckets + bucket] = place;
            place += count;
        }
    }
}

IMPEL__OPTIMIZED void cpu_radix_move(const cpu_radix_pass *pass, uint64_t begin, uint64_t end,
                                     const cpu_radix_cache *cache, uint64_t *places, bool bypass)
{
    const uint32_t buckets = pass->buckets;
    shelves s = {
        .to = pass->to,
        .rows = cache->rows,
        .length = MAX_SHELF,
        .bias = (uintptr_t)pass->to.keys / pass->to.key_size,
        .places = places,
        .bypass = bypass,
    };
    while ((uint64_t)s.length * buckets > cache->capacity)
        s.length /= 2;
    for (uint32_t bucket = 0; bucket < buckets; bucket++)
        cache->table[bucket] = (uint32_t)(places[bucket] + s.bias);
    for (uint64_t start = begin; start < end; start += BLOCK) {
        const uint64_t block = min_u64(BLOCK, end - start);
        cpu_columns_prefetch(cpu_columns_from(pass->from, start + block),
                             min_u64(BLOCK, end - start - block));
        move_block(pass, start, block, s.rows, cache->table, &s);
    }
    for (uint32_t bucket = 0; bucket < buckets; bucket++)
        clear_shelf(&s, bucket, cache->table[bucket] & (s.length - 1));
    cpu_stream_fence();
}
