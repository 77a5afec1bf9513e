// The CPU backend's ways to pack a selection: with a predicate's own loop, with vectors of each
// width, and by visiting a few elements. None may write past what it keeps.
#include "tests/backends/support.h"

enum {
    MOST = 40000, // several tiles of every size
    UNTOUCHED = 0xa5,
};

IMPEL_STRUCT(three, (uint32_t, key), (uint32_t, b), (uint32_t, c));
IMPEL_STRUCT(four, (uint32_t, key), (uint32_t, b), (uint32_t, c), (uint32_t, d));
IMPEL_STRUCT(gappy, (uint8_t, key), (uint64_t, b)); // its padding must be kept too
IMPEL_STRUCT(five, (uint32_t, key), (uint32_t, b), (uint32_t, c), (uint32_t, d), (uint32_t, e));

IMPEL_PREDICATE(odd_byte, (uint8_t, x), { return x & 1; });
IMPEL_PREDICATE(odd_word, (uint32_t, x), { return x & 1; });
IMPEL_PREDICATE(odd_long, (uint64_t, x), IMPEL_CAPTURE(uint64_t, bit), { return (x & bit) != 0; });
IMPEL_PREDICATE(odd_three, (three, x), { return x.key & 1; });
IMPEL_PREDICATE(odd_four, (four, x), { return x.key & 1; });
IMPEL_PREDICATE(odd_gappy, (gappy, x), { return x.key & 1; });
IMPEL_PREDICATE(odd_five, (five, x), { return x.key & 1; });
IMPEL_PREDICATE(word_before, (uint32_t, x), (uint32_t, y), { return x < y; });

typedef struct arrays {
    _Alignas(8) uint8_t input[MOST * sizeof(five)];
    _Alignas(8) uint8_t odd[MOST * sizeof(five)];
    _Alignas(8) uint8_t even[MOST * sizeof(five)];
} arrays;

static arrays got;
static arrays expected;
static bool stencil[MOST];

// How many in a thousand are odd, in each half of the input. The last element may be made the
// other kind.
typedef struct mix {
    uint32_t shares[2];
    bool ends_otherwise;
} mix;

static uint32_t make_input(uint32_t size, uint32_t count, mix how)
{
    memset(&got, UNTOUCHED, sizeof got);
    expected = got;
    uint32_t odd = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint8_t *element = got.input + (size_t)i * size;
        for (uint32_t byte = 0; byte < size; byte++)
            element[byte] = (uint8_t)mrand48();
        stencil[i] = (lrand48() % 1000 < how.shares[i >= count / 2]) !=
                     (how.ends_otherwise && i + 1 == count);
        element[0] = (uint8_t)((element[0] & ~1) | stencil[i]);
        uint8_t *side = stencil[i] ? expected.odd : expected.even;
        memcpy(side + (size_t)(stencil[i] ? odd : i - odd) * size, element, size);
        odd += stencil[i];
    }
    memcpy(expected.input, got.input, sizeof got.input);
    return odd;
}

static impel_range as(const impel_type *type, uint8_t *bytes, uint32_t count)
{
    return impel_range_reinterpret(type, impel_host(bytes, (size_t)count * type->size));
}

// Without a `test`, it selects by the stencil.
static void check_selections(const impel_type *type, const impel_op *test, uint32_t count, mix how)
{
    const uint32_t odd = make_input(type->size, count, how);
    const impel_op is_odd =
        test ? *test : impel_stencil(impel_host(stencil, count), IMPEL_IDENTITY);
    const impel_range input = as(type, got.input, count);
    const impel_range odds = as(type, got.odd, count);
    const impel_range evens = as(type, got.even, count);
    uint32_t counts[4] = {0};
    assert_ok(impel_copy_if(NULL, input, odds, is_odd, impel_result(&counts[0])));
    assert_ok(impel_remove_copy_if(NULL, input, evens, is_odd, impel_result(&counts[1])));
    assert_ok(impel_count_if(NULL, input, is_odd, impel_result(&counts[2])));
    cr_assert_eq(counts[2], odd);
    cr_assert(memcmp(&got, &expected, sizeof got) == 0, "copying %u %s", count, type->name);

    memset(got.odd, UNTOUCHED, sizeof got.odd);
    memset(got.even, UNTOUCHED, sizeof got.even);
    assert_ok(impel_partition_copy(NULL, input, odds, evens, is_odd, impel_result(&counts[2])));
    assert_ok(impel_remove_if(NULL, input, is_odd, impel_result(&counts[3])));
    memcpy(expected.input, expected.even, (size_t)(count - odd) * type->size);
    cr_assert(memcmp(&got, &expected, sizeof got) == 0, "parting %u %s", count, type->name);
    for (uint32_t i = 0; i < 4; i++)
        cr_assert_eq(counts[i], i % 2 == 0 ? odd : count - odd);
}

static void check_every_mix(const impel_type *type, const impel_op *test)
{
    const mix mixes[] = {{{0, 0}, false},      {{0, 0}, true},      {{1000, 1000}, false},
                         {{1000, 1000}, true}, {{500, 500}, false}, {{10, 990}, false},
                         {{990, 10}, false},   {{100, 0}, false}};
    const uint32_t counts[] = {1, 2, 63, 65, 1000, MOST};
    for (size_t i = 0; i < sizeof mixes / sizeof mixes[0]; i++) {
        for (size_t j = 0; j < sizeof counts / sizeof counts[0]; j++)
            check_selections(type, test, counts[j], mixes[i]);
    }
}

Test(selections, by_a_predicate_keep_the_right_elements_and_touch_no_others)
{
    const impel_op lowest_bit = odd_long(1);
    check_every_mix(IMPEL_TYPE(uint8_t), &odd_byte);
    check_every_mix(IMPEL_TYPE(uint32_t), &odd_word);
    check_every_mix(IMPEL_TYPE(uint64_t), &lowest_bit);
    check_every_mix(IMPEL_TYPE(three), &odd_three);
    check_every_mix(IMPEL_TYPE(four), &odd_four);
    check_every_mix(IMPEL_TYPE(gappy), &odd_gappy);
    check_every_mix(IMPEL_TYPE(five), &odd_five);
}

Test(selections, by_a_stencil_do_the_same)
{
    const impel_type *const types[] = {IMPEL_TYPE(uint32_t), IMPEL_TYPE(uint64_t),
                                       IMPEL_TYPE(three), IMPEL_TYPE(four)};
    for (size_t i = 0; i < sizeof types / sizeof types[0]; i++)
        check_every_mix(types[i], NULL);
}

Test(selections, a_predicate_of_two_arguments_still_serves_as_a_comparison)
{
    static uint32_t words[MOST];
    for (uint32_t i = 0; i < MOST; i++)
        words[i] = (i * 7919 + 5) % MOST;
    uint32_t least = 0;
    assert_ok(impel_min_element(NULL, impel_host(words, MOST), word_before, impel_result(&least)));
    cr_expect_eq(words[least], 0);
    assert_ok(impel_sort(NULL, impel_host(words, MOST), word_before));
    for (uint32_t i = 0; i < MOST; i++)
        cr_assert_eq(words[i], i);
}
