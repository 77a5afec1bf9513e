// The CPU backend's sorts, at the sizes and on the keys that steer them down each of their paths.
#include "tests/backends/support.h"

#include <math.h>

enum {
    LARGE = 2300003, // rows that split with a bypass of the cache, and split again
    MEDIUM = 200003,
    CACHED = 40001,
};

typedef uint64_t (*key_maker)(uint64_t i, uint64_t count);

static uint64_t mixed(uint64_t i)
{
    i = (i + 1) * UINT64_C(0x9e3779b97f4a7c15);
    i = (i ^ i >> 31) * UINT64_C(0xbf58476d1ce4e5b9);
    return i ^ i >> 29;
}

static uint64_t uniform(uint64_t i, uint64_t count)
{
    return mixed(i + count);
}

static uint64_t reversed(uint64_t i, uint64_t count)
{
    return (count - i) / 2;
}

static uint64_t few_values(uint64_t i, uint64_t count)
{
    return mixed(uniform(i, count) % 3);
}

static uint64_t every_magnitude(uint64_t i, uint64_t count)
{
    return mixed(i) >> uniform(i, count) % 64;
}

// No sample is likely to see the one key that has the high bits, or the one that has the low.
static uint64_t outliers(uint64_t i, uint64_t count)
{
    return i == count / 3 ? UINT64_MAX : i == count / 5 ? 1 : mixed(i) % 4 << 12;
}

// Groups that tie in their high bits, nested, so that each needs sorting again.
static uint64_t far_apart_bits(uint64_t i, uint64_t count)
{
    return uniform(i, count) & UINT64_C(0xe000000700000107);
}

// No stretch of the keys has many values, but together they have.
static uint64_t drifting_values(uint64_t i, uint64_t count)
{
    return mixed(i * 300 / count + mixed(i) % 2);
}

// As floats, two of these are zeros that must keep their order.
static uint64_t either_sign(uint64_t i, uint64_t count)
{
    return uniform(i, count) & 0x80000001;
}

// Workers check the order of 2^16 keys at a time. These keys rise, or fall, except where two such
// parts meet.
static uint64_t rising_in_parts(uint64_t i, uint64_t count)
{
    return (count >> 16) - (i >> 16) + i % 65536 / 4;
}

static uint64_t falling_in_parts(uint64_t i, uint64_t count)
{
    return 30000 - rising_in_parts(i, count);
}

static const key_maker makers[] = {
    uniform,        reversed,        few_values,  every_magnitude, outliers,
    far_apart_bits, drifting_values, either_sign, rising_in_parts, falling_in_parts};

static int32_t compare_keys(impel_kind kind, const void *keys, uint64_t i, uint64_t j)
{
    if (kind == IMPEL_KIND_F32) {
        const float a = ((const float *)keys)[i];
        const float b = ((const float *)keys)[j];
        return isnan(a) || isnan(b) ? !!isnan(a) - !!isnan(b) : (a > b) - (a < b);
    }
    const int64_t a =
        kind == IMPEL_KIND_I64 ? ((const int64_t *)keys)[i] : ((const uint16_t *)keys)[i];
    const int64_t b =
        kind == IMPEL_KIND_I64 ? ((const int64_t *)keys)[j] : ((const uint16_t *)keys)[j];
    return (a > b) - (a < b);
}

// Rising (key, origin) pairs, each with the key of its origin, can only be the stable order.
static void check_sort(const impel_type *type, uint64_t count, key_maker make, bool descending)
{
    // One element in, neither array starts on a cache line.
    char *memory = malloc((count + 1) * type->size);
    uint32_t *origins = malloc((count + 3) * sizeof *origins);
    cr_assert(memory && origins);
    char *keys = memory + type->size;
    for (uint64_t i = 0; i < count; i++) {
        memcpy(keys + i * type->size, &(uint64_t){make(i, count)}, type->size);
        origins[i + 3] = (uint32_t)i;
    }
    assert_ok(impel_sort_by_key(NULL, impel_range_host(type, keys, count, true),
                                impel_host(origins + 3, count),
                                descending ? IMPEL_GREATER : IMPEL_LESS));
    uint64_t wrong = 0;
    for (uint64_t i = 0; i < count; i++) {
        const uint32_t origin = origins[i + 3];
        wrong += origin >= count ||
                 memcmp(keys + i * type->size, &(uint64_t){make(origin, count)}, type->size) != 0;
        if (i > 0) {
            const int32_t order = compare_keys(type->kind, keys, i - 1, i) * (descending ? -1 : 1);
            wrong += order > 0 || (order == 0 && origins[i + 2] >= origin);
        }
    }
    cr_expect_eq(wrong, 0, "%lu of %lu %s keys", wrong, count, type->name);

    // Keys alone take other paths, and must end with the same bits.
    char *alone = malloc((count + 1) * type->size);
    cr_assert_not_null(alone);
    for (uint64_t i = 0; i < count; i++)
        memcpy(alone + i * type->size, &(uint64_t){make(i, count)}, type->size);
    assert_ok(impel_sort(NULL, impel_range_host(type, alone, count, true),
                         descending ? IMPEL_GREATER : IMPEL_LESS));
    cr_expect(memcmp(alone, keys, count * type->size) == 0, "%lu %s keys alone", count, type->name);
    free(alone);
    free(origins);
    free(memory);
}

Test(radix_sort, is_stable_on_skewed_keys)
{
    const impel_type *const types[] = {IMPEL_TYPE(int64_t), IMPEL_TYPE(float),
                                       IMPEL_TYPE(uint16_t)};
    for (size_t type = 0; type < sizeof types / sizeof types[0]; type++) {
        for (size_t maker = 0; maker < sizeof makers / sizeof makers[0]; maker++) {
            check_sort(types[type], LARGE, makers[maker], false);
            check_sort(types[type], MEDIUM, makers[maker], true);
            check_sort(types[type], CACHED, makers[maker], maker % 2);
        }
    }
}

// Each row is too long for the cache, and is yet left to one worker.
Test(radix_sort, sorts_long_rows_as_it_would_each_alone)
{
    enum {
        ROWS = 32,
        LENGTH = 70001
    };
    static float keys[2][ROWS][LENGTH];
    static uint32_t origins[2][ROWS][LENGTH];
    for (uint32_t row = 0; row < ROWS; row++) {
        for (uint32_t i = 0; i < LENGTH; i++) {
            const int32_t key =
                (int32_t)makers[row % (sizeof makers / sizeof makers[0])](i, LENGTH + row);
            keys[0][row][i] = keys[1][row][i] = (float)key;
            origins[0][row][i] = origins[1][row][i] = i;
        }
        assert_ok(impel_sort_by_key(NULL, impel_host(keys[0][row], LENGTH),
                                    impel_host(origins[0][row], LENGTH), IMPEL_LESS));
    }
    const uint64_t count = (uint64_t)ROWS * LENGTH;
    assert_ok(impel_segmented_sort_by_key(NULL, impel_host(keys[1][0], count),
                                          impel_host(origins[1][0], count),
                                          impel_rows(ROWS, LENGTH), IMPEL_LESS));
    cr_expect_eq(memcmp(origins[0], origins[1], sizeof origins[0]), 0);
    uint64_t differing = 0;
    for (uint64_t i = 0; i < count; i++)
        differing += keys[0][i / LENGTH][i % LENGTH] != keys[1][i / LENGTH][i % LENGTH];
    cr_expect_eq(differing, 0);
}

IMPEL_COMPARE(ascends, uint64_t, { return a < b; });
IMPEL_MAP(unchanged, uint64_t, (uint64_t, x), { return x; });

static uint64_t nearly_sorted(uint64_t i, uint64_t count)
{
    return i % 100 == 0 ? uniform(i, count) % count : i;
}

// The radix sort is checked above, and shares no code with the comparison sort.
Test(comparison_sort, agrees_with_the_radix_sort)
{
    static uint64_t keys[2][MEDIUM];
    static uint32_t origins[2][MEDIUM];
    const size_t maker_count = sizeof makers / sizeof makers[0];
    for (size_t round = 0; round < 4 * (maker_count + 1); round++) {
        const key_maker make = round / 4 < maker_count ? makers[round / 4] : nearly_sorted;
        const uint64_t count = round % 2 == 0 ? MEDIUM : 5003;
        const impel_op orders[] = {IMPEL_LESS, round & 2 ? impel_by(unchanged, ascends) : ascends};
        for (size_t way = 0; way < 2; way++) {
            for (uint32_t i = 0; i < count; i++) {
                keys[way][i] = make(i, count);
                origins[way][i] = i;
            }
            assert_ok(impel_sort_by_key(NULL, impel_host(keys[way], count),
                                        impel_host(origins[way], count), orders[way]));
        }
        cr_expect_eq(memcmp(keys[0], keys[1], sizeof keys[0]), 0, "round %zu", round);
        cr_expect_eq(memcmp(origins[0], origins[1], sizeof origins[0]), 0, "round %zu", round);
    }
}

// These leave many different keys equal, so an unstable sort would show.
IMPEL_COMPARE(by_high_nibble, uint8_t, { return a >> 4 < b >> 4; });
IMPEL_COMPARE(by_high_bits, uint16_t, { return a >> 3 < b >> 3; });
IMPEL_STRUCT(wide_row, (uint64_t, key), (uint64_t, origin), (uint64_t, rest, 30));
IMPEL_COMPARE(by_key, wide_row, { return a.key < b.key; });
IMPEL_MAP(key_of, uint64_t, (wide_row, row), { return row.key; });

Test(comparison_sort, is_stable_on_narrow_keys)
{
    static uint16_t keys[2][MEDIUM];
    for (size_t round = 0; round < 4 * sizeof makers / sizeof makers[0]; round++) {
        const uint64_t count = round & 1 ? MEDIUM : 3001;
        const impel_type *type = round & 2 ? IMPEL_TYPE(uint8_t) : IMPEL_TYPE(uint16_t);
        for (uint64_t i = 0; i < count; i++)
            keys[0][i] = keys[1][i] = (uint16_t)(makers[round / 4](i, count) ^ i % 8);
        assert_ok(impel_sort(NULL, impel_range_host(type, keys[0], count, true),
                             round & 2 ? by_high_nibble : by_high_bits));
        assert_ok(impel_sort(NULL, impel_range_host(type, keys[1], count, true),
                             round & 2 ? impel_by_bits(4, 8, IMPEL_LESS)
                                       : impel_by_bits(3, 16, IMPEL_LESS)));
        cr_expect_eq(memcmp(keys[0], keys[1], sizeof keys[0]), 0, "round %zu", round);
    }
}

IMPEL_COMPARE(by_low_nibble, uint32_t, { return a % 16 < b % 16; });

// Keys of 4 bytes are split with vectors only if they take so few values that the tree is shallow.
Test(comparison_sort, is_stable_on_words_of_few_values)
{
    static uint32_t keys[2][MEDIUM];
    for (uint64_t i = 0; i < MEDIUM; i++)
        keys[0][i] = keys[1][i] = (uint32_t)mixed(i);
    assert_ok(impel_sort(NULL, impel_host(keys[0], MEDIUM), by_low_nibble));
    assert_ok(impel_sort(NULL, impel_host(keys[1], MEDIUM), impel_by_bits(0, 4, IMPEL_LESS)));
    cr_expect_eq(memcmp(keys[0], keys[1], sizeof keys[0]), 0);
}

// McIlroy's adversary. A key has no rank until it meets another that has none, and then gets the
// lowest that is left. So a sample always turns out to be the least keys, and the others all go to
// one bucket. ranks[0] is the next rank to give.
IMPEL_COMPARE(adversary, uint32_t, IMPEL_WRITES(uint32_t, ranks), {
    if (ranks[a] == UINT32_MAX && ranks[b] == UINT32_MAX)
        ranks[a] = ranks[0]++;
    return ranks[a] < ranks[b];
});

Test(comparison_sort, finishes_keys_that_always_split_badly)
{
    enum {
        COUNT = 4000 // within one tile, so that only one thread calls the adversary
    };
    static uint32_t keys[COUNT];
    static uint32_t ranks[1 + COUNT] = {COUNT};
    // With a rank for every other key, the check for sorted input gives out no more.
    for (uint32_t i = 0; i < COUNT; i++) {
        keys[i] = 1 + i;
        ranks[1 + i] = i % 2 == 0 ? i : UINT32_MAX;
    }
    assert_ok(impel_sort(NULL, impel_host(keys, COUNT), adversary(impel_host(ranks, 1 + COUNT))));
    uint32_t wrong = 0;
    for (uint32_t i = 1; i < COUNT; i++)
        wrong += ranks[keys[i - 1]] >= ranks[keys[i]];
    cr_expect_eq(wrong, 0);
}

// Few of these fit a tile, so buckets within buckets span several.
Test(comparison_sort, is_stable_on_wide_rows)
{
    static wide_row rows[2][CACHED];
    for (size_t maker = 0; maker < sizeof makers / sizeof makers[0]; maker++) {
        for (uint64_t i = 0; i < CACHED; i++)
            rows[0][i] = rows[1][i] = (wide_row){makers[maker](i, CACHED), i, {mixed(i)}};
        assert_ok(impel_sort(NULL, impel_host_of(wide_row, rows[0], CACHED), by_key));
        assert_ok(impel_sort(NULL, impel_host_of(wide_row, rows[1], CACHED),
                             impel_by(key_of, IMPEL_LESS)));
        cr_expect_eq(memcmp(rows[0], rows[1], sizeof rows[0]), 0, "maker %zu", maker);
    }
}

IMPEL_COMPARE(no_order, uint32_t, { return (a * 2654435761U + b * 40503U) >> 31; });
IMPEL_MAP(itself, uint32_t, (uint32_t, x), { return x; });

IMPEL_COMPARE(never_splits, uint32_t, { return (a ^ b) % 1024 != 1; });

Test(comparison_sort, keeps_every_element_without_an_order)
{
    enum {
        GUARD = 4096
    };
    static uint32_t memory[GUARD + MEDIUM + GUARD];
    // The second has no loops of its own.
    const impel_op orders[] = {no_order, impel_by(itself, no_order), never_splits};
    for (size_t order = 0; order < 3; order++) {
        for (uint32_t i = 0; i < MEDIUM; i++)
            memory[GUARD + i] = i + 1;
        assert_ok(impel_sort(NULL, impel_host(memory + GUARD, MEDIUM), orders[order]));
        assert_ok(impel_sort(NULL, impel_host(memory + GUARD, MEDIUM), IMPEL_LESS));
        uint64_t wrong = 0;
        for (uint32_t i = 0; i < GUARD + MEDIUM + GUARD; i++)
            wrong += memory[i] != (i >= GUARD && i < GUARD + MEDIUM ? i - GUARD + 1 : 0);
        cr_expect_eq(wrong, 0);
    }
}

// With values, the same keys are sorted by radix.
Test(counting_sort, agrees_with_the_radix_sort)
{
    enum {
        COUNT = 1200007
    };
    static uint16_t keys[2][COUNT];
    static uint8_t values[COUNT];
    const impel_type *const types[] = {IMPEL_TYPE(uint8_t), IMPEL_TYPE(int8_t),
                                       IMPEL_TYPE(uint16_t), IMPEL_TYPE(int16_t)};
    for (uint32_t round = 0; round < 8; round++) {
        for (uint64_t i = 0; i < COUNT; i++)
            keys[0][i] = keys[1][i] = (uint16_t)(i % 3 == 0 ? mixed(i) : mixed(i % 5));
        const impel_op order = round < 4 ? IMPEL_LESS : IMPEL_GREATER;
        assert_ok(
            impel_sort(NULL, impel_range_host(types[round % 4], keys[0], COUNT, true), order));
        assert_ok(impel_sort_by_key(NULL, impel_range_host(types[round % 4], keys[1], COUNT, true),
                                    impel_host(values, COUNT), order));
        cr_expect_eq(memcmp(keys[0], keys[1], sizeof keys[0]), 0, "round %u", round);
    }
}
