// Sorts a bucket. One that fits the cache gets a few passes, low digit first, over only the highest
// bits that vary. That tells nearly all keys apart however wide they are, and the few groups that
// are left in disorder are then sorted in the same way. With AVX2, one sort of 32-bit words
// may take the place of the passes.
#include "backends/cpu/sorting/radix_bucket.h"

#include "backends/cpu/evaluation/moves.h"
#include "backends/cpu/sorting/radix_sample.h"

enum {
    FEW_ROWS = 12,
    SURPLUS_BITS = 6,         // sorted beyond those that number the rows, so that ties are rare
    WORD_SURPLUS_BITS = 2,    // the fewest such bits that a sort by words must have room for
    MOST_NARROW_WORDS = 1024, // rows with keys of 1 or 2 bytes; for more, passes are quicker
};

// The cache's keys serve as the spare words, unless they are too narrow.
uint64_t cpu_bucket_word_bytes(cpu_columns like, uint64_t capacity)
{
    const bool is_narrow = like.key_size < sizeof(uint32_t);
    return (is_narrow ? 2 * min_u64(capacity, MOST_NARROW_WORDS) : capacity) * sizeof(uint32_t);
}

static uint32_t *spare_words(const cpu_bucket_sorter *sorter, uint64_t count)
{
    const cpu_columns cache = sorter->cache.rows;
    return cache.key_size < sizeof(uint32_t) ? sorter->words + count : (void *)cache.keys;
}

cpu_bucket cpu_bucket_part(cpu_bucket bucket, uint64_t begin, uint64_t end)
{
    return (cpu_bucket){
        .sides = {cpu_columns_from(bucket.sides[0], begin),
                  cpu_columns_from(bucket.sides[1], begin)},
        .side = !bucket.side,
        .count = end - begin,
    };
}

static uint64_t varying_bits(const cpu_ranking *ranking, cpu_columns rows, uint64_t count)
{
    return cpu_rank_varying(ranking, rows.keys, count, cpu_rank(ranking, rows.keys, 0));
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
    const cpu_columns copy = sorter->cache.rows;
    cpu_columns_copy(copy, from, count);
    cpu_scatter(to.key_size, count, to.keys, to.key_size, places, copy.keys);
    if (to.value_size)
        cpu_scatter(to.value_size, count, to.values, to.value_size, places, copy.values);
}

static void sort_cached(const cpu_bucket_sorter *sorter, cpu_columns from, cpu_columns to,
                        uint64_t count);

// How many rows after `row`, or before it, share its bits from `shift` up. There are `room` to try.
static uint64_t count_tied(const cpu_ranking *ranking, const void *keys, uint64_t row,
                           uint64_t room, bool after, uint32_t shift)
{
    const uint64_t prefix = cpu_rank(ranking, keys, row) >> shift;
    uint64_t tied = 0;
    while (tied < room) {
        const uint64_t probe = cpu_gallop(tied, room);
        if (cpu_rank(ranking, keys, after ? row + 1 + probe : row - 1 - probe) >> shift == prefix)
            tied = probe + 1;
        else
            room = probe;
    }
    return tied;
}

// The rows are in order by their bits from `shift` up.
static void sort_ties(const cpu_bucket_sorter *sorter, cpu_columns rows, uint64_t count,
                      uint32_t shift)
{
    const cpu_ranking *ranking = sorter->ranking;
    for (uint64_t end = 0; (end = cpu_rank_descent(ranking, rows.keys, end + 1, count)) < count;) {
        const uint64_t begin =
            end - 1 - count_tied(ranking, rows.keys, end - 1, end - 1, false, shift);
        end += 1 + count_tied(ranking, rows.keys, end, count - end - 1, true, shift);
        const cpu_columns group = cpu_columns_from(rows, begin);
        sort_cached(sorter, group, group, end - begin);
    }
}

// The sign and exponent of floats vary, but tell few of them apart.
static uint32_t weak_bits(const cpu_ranking *ranking, uint64_t varying)
{
    return ranking->is_float ? cpu_bit_width(varying >> __builtin_ctzll(ranking->infinity)) : 0;
}

// Orders the rows by their bits from some place up, and gives that place.
static uint32_t sort_by_passes(const cpu_bucket_sorter *sorter, cpu_columns from, cpu_columns to,
                               uint64_t count, uint64_t varying)
{
    const uint32_t row_bits = cpu_bit_width(count - 1);
    const uint32_t digit_bits = (uint32_t)min_u64(row_bits, CPU_MAX_CACHED_BITS);
    const uint32_t enough = row_bits + SURPLUS_BITS + weak_bits(sorter->ranking, varying);
    uint32_t passes = (uint32_t)divide_up(cpu_top_digit(varying, enough).bits, digit_bits);
    cpu_digit left = cpu_top_digit(varying, passes * digit_bits);
    const uint32_t lowest = left.shift;

    const cpu_columns cache = sorter->cache.rows;
    cpu_radix_pass pass = {.ranking = sorter->ranking, .to = from};
    for (bool is_first = true; passes > 0; passes--, is_first = false) {
        pass.from = pass.to;
        pass.to = pass.from.keys == cache.keys ? to : cache;
        pass.digit = (cpu_digit){left.shift, left.bits / passes};
        pass.buckets = 1U << pass.digit.bits;
        left = (cpu_digit){left.shift + pass.digit.bits, left.bits - pass.digit.bits};
        cpu_radix_pass_cached(&pass, count, sorter->cache.table, is_first ? &to : NULL);
    }
    cpu_columns_copy(to, pass.to, count);
    return lowest;
}

// to[i] = from[words[i] & mask]
CPU_SPECIALIZED void take_numbered(uint32_t size, uint64_t count, char *restrict to,
                                   const char *from, const uint32_t *words, uint32_t mask)
{
#pragma GCC unroll 4
    for (uint64_t i = 0; i < count; i++)
        memcpy(to + i * size, from + (uint64_t)(words[i] & mask) * size, size);
}

static void take_column(uint32_t size, uint64_t count, char *to, const char *from,
                        const uint32_t *words, uint32_t mask)
{
    CPU_BY_SIZE(take_numbered, size, count, to, from, words, mask);
}

// The same as sort_by_passes, by words that hold those bits and a row's number, which keeps the
// order stable.
static uint32_t sort_by_words(const cpu_bucket_sorter *sorter, cpu_columns from, cpu_columns to,
                              uint64_t count, uint64_t varying)
{
    const uint32_t row_bits = cpu_bit_width(count - 1);
    const uint32_t lowest = cpu_top_digit(varying, 32 - row_bits).shift;
    // The values have not been read yet, and will be taken in no order.
    cpu_prefetch(from.values, count * from.value_size);
    cpu_rank_rows(sorter->ranking, from.keys, count, lowest, row_bits, sorter->words);
    cpu_sort_words(sorter->word_sorter, sorter->words, spare_words(sorter, count), count);
    if (to.keys == from.keys) {
        from = sorter->cache.rows;
        cpu_columns_copy(from, to, count);
    }
    const uint32_t mask = (1U << row_bits) - 1;
    take_column(to.key_size, count, to.keys, from.keys, sorter->words, mask);
    if (to.value_size)
        take_column(to.value_size, count, to.values, from.values, sorter->words, mask);
    return lowest;
}

// A single pass is quicker than any sort of words. So are several, if a word has so little room for
// the key that many would tie.
static bool words_suit(const cpu_bucket_sorter *sorter, uint64_t count, uint64_t varying)
{
    const bool is_narrow = sorter->ranking->size < sizeof(uint32_t);
    if (!sorter->word_sorter ||
        count > (is_narrow ? MOST_NARROW_WORDS : sorter->word_sorter->most_numbered))
        return false;
    const uint32_t row_bits = cpu_bit_width(count - 1);
    const uint32_t key_bits = cpu_top_digit(varying, 64).bits;
    const uint32_t enough = row_bits + WORD_SURPLUS_BITS + weak_bits(sorter->ranking, varying);
    return key_bits > min_u64(row_bits, CPU_MAX_CACHED_BITS) &&
           row_bits + min_u64(key_bits, enough) <= 32;
}

// If a row is only a 4-byte key that its rank gives back exactly, equal rows cannot be told apart.
// The ranks can then be sorted without the rows' numbers. This puts them in the sorter's words, or
// returns false for any other rows.
static bool take_ranks(const cpu_bucket_sorter *sorter, cpu_columns rows, uint64_t count)
{
    return sorter->word_sorter && rows.key_size == sizeof(uint32_t) && rows.value_size == 0 &&
           cpu_rank_words(sorter->ranking, rows.keys, count, sorter->words);
}

static bool sort_as_ranks(const cpu_bucket_sorter *sorter, cpu_columns from, cpu_columns to,
                          uint64_t count)
{
    if (!take_ranks(sorter, from, count))
        return false;
    cpu_sort_words(sorter->word_sorter, sorter->words, spare_words(sorter, count), count);
    cpu_unrank(sorter->ranking, sorter->words, count, to.keys);
    return true;
}

bool cpu_sort_spans_as_ranks(const cpu_bucket_sorter *sorter, cpu_columns rows, uint64_t count,
                             const impel_spans *spans)
{
    if (!take_ranks(sorter, rows, count))
        return false;
    for (uint64_t i = 0; i < spans->count; i++) {
        const uint64_t start = cpu_span_start(spans, i);
        const uint64_t length = cpu_span_length(spans, i);
        const void *keys = cpu_columns_from(rows, start).keys;
        if (length < CPU_FEWEST_CHECKED ||
            cpu_rank_descent(sorter->ranking, keys, 1, length) < length)
            cpu_sort_words(sorter->word_sorter, sorter->words + start, spare_words(sorter, count),
                           length);
    }
    cpu_unrank(sorter->ranking, sorter->words, count, rows.keys);
    return true;
}

// `to` may be `from`.
static void sort_cached(const cpu_bucket_sorter *sorter, cpu_columns from, cpu_columns to,
                        uint64_t count)
{
    if (count <= FEW_ROWS) {
        sort_few(sorter, from, to, count);
        return;
    }
    if (sort_as_ranks(sorter, from, to, count))
        return;
    const uint64_t varying = varying_bits(sorter->ranking, from, count);
    const uint32_t lowest = words_suit(sorter, count, varying)
                                ? sort_by_words(sorter, from, to, count, varying)
                                : sort_by_passes(sorter, from, to, count, varying);
    if (varying & ((UINT64_C(1) << lowest) - 1))
        sort_ties(sorter, to, count, lowest);
}

// Only the first split goes by a sample. A later one uses up a whole digit, which bounds the depth.
static void sort_bucket(const cpu_bucket_sorter *sorter, cpu_bucket bucket, bool is_first)
{
    const cpu_columns from = bucket.sides[bucket.side];
    if (bucket.count <= sorter->cache.capacity) {
        if (bucket.count > 0)
            sort_cached(sorter, from, bucket.sides[0], bucket.count);
        return;
    }
    const uint64_t varying = varying_bits(sorter->ranking, from, bucket.count);
    if (!varying) {
        cpu_columns_copy(bucket.sides[0], from, bucket.count);
        return;
    }
    const cpu_digit digit = cpu_top_digit(varying, CPU_LONE_SPLIT_BITS);
    cpu_radix_pass pass = {.ranking = sorter->ranking,
                           .digit = digit,
                           .from = from,
                           .to = bucket.sides[!bucket.side],
                           .buckets = 1U << digit.bits};
    if (is_first)
        cpu_choose_buckets(&pass, bucket.count, varying, CPU_LONE_SPLIT_BITS, sorter->bucket_of);
    uint64_t ends[1 << CPU_LONE_SPLIT_BITS];
    cpu_radix_count(&pass, 0, bucket.count, &sorter->cache, ends);
    cpu_radix_places(&pass, 1, ends);
    cpu_radix_move(&pass, 0, bucket.count, &sorter->cache, ends, false);
    for (uint32_t part = 0; part < pass.buckets; part++)
        sort_bucket(sorter, cpu_bucket_part(bucket, part ? ends[part - 1] : 0, ends[part]), false);
}

void cpu_bucket_sort(const cpu_bucket_sorter *sorter, cpu_bucket bucket)
{
    sort_bucket(sorter, bucket, true);
}
