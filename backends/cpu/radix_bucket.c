// Sorts a bucket. One that fits the cache gets two passes, low digit first, over only the highest
// bits that vary. That tells nearly all keys apart however wide they are, and the few groups that
// are left in disorder are then sorted in the same way.
#include "backends/cpu/radix_bucket.h"

#include "backends/cpu/moves.h"

enum {
    FEW_ROWS = 12,
    SPLIT_BITS = 8,
    SURPLUS_BITS = 8, // sorted beyond those needed to number the rows, so that ties are rare
};

cpu_bucket cpu_bucket_part(cpu_bucket bucket, uint64_t begin, uint64_t end)
{
    return (cpu_bucket){
        .sides = {cpu_columns_from(bucket.sides[0], begin),
                  cpu_columns_from(bucket.sides[1], begin)},
        .side = !bucket.side,
        .count = end - begin,
    };
}

cpu_digit cpu_top_digit(uint64_t varying, uint32_t bits)
{
    const uint32_t top = cpu_bit_width(varying);
    const uint32_t bottom = varying ? (uint32_t)__builtin_ctzll(varying) : 0;
    bits = (uint32_t)cpu_min(bits, top - bottom);
    return (cpu_digit){.shift = top - bits, .bits = bits};
}

static uint64_t varying_bits(const cpu_ranking *ranking, cpu_columns rows, uint64_t count)
{
    return cpu_rank_varying(ranking, rows.keys, count, cpu_rank(ranking, rows.keys, 0));
}

static void run_pass(const cpu_radix_pass *pass, uint64_t count, uint64_t *counts)
{
    cpu_radix_count(pass, 0, count, counts, NULL);
    cpu_radix_places(pass, 1, counts);
    cpu_radix_move(pass, 0, count, counts);
}

// A row's place is the number of rows that go before it.
static void sort_few(const cpu_bucket_sorter *sorter, cpu_columns from, cpu_columns to,
                     uint64_t count)
{
    uint64_t ranks[FEW_ROWS];
    uint64_t places[FEW_ROWS];
    for (uint64_t i = 0; i < count; i++) {
        ranks[i] = cpu_rank(sorter->ranking, from.keys, i);
        places[i] = 0;
        for (uint64_t j = 0; j < i; j++) {
            places[i] += ranks[j] <= ranks[i];
            places[j] += ranks[j] > ranks[i];
        }
    }
    cpu_columns_copy(sorter->cache, from, count);
    cpu_scatter(to.key_size, count, to.keys, to.key_size, places, sorter->cache.keys);
    if (to.value_size)
        cpu_scatter(to.value_size, count, to.values, to.value_size, places, sorter->cache.values);
}

static void sort_cached(const cpu_bucket_sorter *sorter, cpu_columns from, cpu_columns to,
                        uint64_t count);

// The rows are in order by their bits from `shift` up.
static void sort_ties(const cpu_bucket_sorter *sorter, cpu_columns rows, uint64_t count,
                      uint32_t shift)
{
    const cpu_ranking *ranking = sorter->ranking;
    for (uint64_t end = 0; (end = cpu_rank_descent(ranking, rows.keys, end + 1, count)) < count;) {
        const uint64_t tied = cpu_rank(ranking, rows.keys, end) >> shift;
        uint64_t begin = end++ - 1;
        while (begin > 0 && cpu_rank(ranking, rows.keys, begin - 1) >> shift == tied)
            begin--;
        while (end < count && cpu_rank(ranking, rows.keys, end) >> shift == tied)
            end++;
        const cpu_columns group = cpu_columns_from(rows, begin);
        sort_cached(sorter, group, group, end - begin);
    }
}

// `to` may be `from`.
static void sort_cached(const cpu_bucket_sorter *sorter, cpu_columns from, cpu_columns to,
                        uint64_t count)
{
    if (count <= FEW_ROWS) {
        sort_few(sorter, from, to, count);
        return;
    }
    const uint64_t varying = varying_bits(sorter->ranking, from, count);
    if (!varying) {
        cpu_columns_copy(to, from, count);
        return;
    }
    const uint32_t row_bits = cpu_bit_width(count - 1);
    const uint32_t digit_bits = (uint32_t)cpu_min(row_bits, CPU_RADIX_MAX_BITS);
    cpu_digit both = cpu_top_digit(varying, 2 * digit_bits);
    if (varying & ((UINT64_C(1) << both.shift) - 1))
        both = cpu_top_digit(varying, (uint32_t)cpu_min(both.bits, row_bits + SURPLUS_BITS));
    const uint32_t low_bits = both.bits <= digit_bits ? both.bits : (both.bits + 1) / 2;

    cpu_radix_pass pass = {sorter->ranking, {both.shift, low_bits}, from, sorter->cache, true};
    run_pass(&pass, count, sorter->counts);
    if (low_bits < both.bits) {
        pass = (cpu_radix_pass){sorter->ranking,
                                {both.shift + low_bits, both.bits - low_bits},
                                sorter->cache,
                                to,
                                false};
        run_pass(&pass, count, sorter->counts);
    } else {
        cpu_columns_copy(to, sorter->cache, count);
    }
    if (varying & ((UINT64_C(1) << both.shift) - 1))
        sort_ties(sorter, to, count, both.shift);
}

void cpu_bucket_sort(const cpu_bucket_sorter *sorter, cpu_bucket bucket)
{
    const cpu_columns from = bucket.sides[bucket.side];
    if (bucket.count <= sorter->cache_count) {
        if (bucket.count > 0)
            sort_cached(sorter, from, bucket.sides[0], bucket.count);
        return;
    }
    const uint64_t varying = varying_bits(sorter->ranking, from, bucket.count);
    if (!varying) {
        cpu_columns_copy(bucket.sides[0], from, bucket.count);
        return;
    }
    const uint32_t bits =
        (uint32_t)cpu_min(SPLIT_BITS, cpu_bit_width(bucket.count / sorter->cache_count) + 3);
    const cpu_radix_pass pass = {sorter->ranking, cpu_top_digit(varying, bits), from,
                                 bucket.sides[!bucket.side], false};
    uint64_t ends[1 << SPLIT_BITS];
    run_pass(&pass, bucket.count, ends);
    for (uint32_t part = 0; part < 1U << pass.digit.bits; part++)
        cpu_bucket_sort(sorter, cpu_bucket_part(bucket, part ? ends[part - 1] : 0, ends[part]));
}
