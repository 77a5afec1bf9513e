// Built-in arithmetic and equality on structs, which the CPU fuses into loops of their own. Each
// result is checked against the same call on the struct's columns, one at a time.
#include <criterion/criterion.h>
#include <impel/impel.h>
#include <stdlib.h>
#include <string.h>

#define assert_ok(call) cr_assert_eq(call, IMPEL_OK, "%s", impel_error())

enum {
    COUNT = 20011,
    BINS = 37,
    MOST_BYTES = 32,
};

IMPEL_STRUCT(two_floats, (float, a), (float, b));
IMPEL_STRUCT(three_words, (int32_t, a), (uint32_t, b), (int32_t, c));
IMPEL_STRUCT(four_doubles, (double, a), (double, b), (double, c), (double, d));
IMPEL_STRUCT(two_shorts, (int16_t, a), (int16_t, b));
IMPEL_STRUCT(five_words, (uint32_t, a), (uint32_t, b), (uint32_t, c), (uint32_t, d), (uint32_t, e));
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the padding is what is tested
IMPEL_STRUCT(mixed, (uint8_t, a), (double, b), (int16_t, c), (float, d));
IMPEL_STRUCT(gapped, (uint8_t, a), (uint64_t, b), (int16_t, c));

static const impel_type *const types[] = {
    IMPEL_TYPE(two_floats),   IMPEL_TYPE(three_words),
    IMPEL_TYPE(four_doubles), IMPEL_TYPE(two_shorts),
    IMPEL_TYPE(five_words),   IMPEL_TYPE(mixed),
    IMPEL_TYPE(gapped),       NULL,
};
#define EACH_TYPE(type) for (const impel_type *const *type = types; *(type); (type)++)

static _Alignas(8) char input[COUNT * MOST_BYTES];
static _Alignas(8) char outputs[2][COUNT * MOST_BYTES];
static uint32_t keys[COUNT];

static impel_range range_of(const impel_type *type, void *memory, uint64_t count)
{
    return impel_range_host(type, memory, count, true);
}

// Fields are from 0 to `most`, so that sums of floats are exact. The padding is random.
static impel_range fill(const impel_type *type, uint32_t most)
{
    static uint8_t numbers[COUNT];
    for (size_t i = 0; i < sizeof input; i++)
        input[i] = (char)random();
    const impel_range all = range_of(type, input, COUNT);
    for (uint32_t f = 0; f < type->field_count; f++) {
        for (size_t i = 0; i < COUNT; i++)
            numbers[i] = (uint8_t)(random() % (most + 1));
        assert_ok(impel_copy(NULL,
                             impel_range_cast(type->fields[f].type, impel_host(numbers, COUNT)),
                             impel_column(all, f)));
    }
    // Short runs, and then long ones.
    for (size_t i = 1; i < COUNT; i++)
        keys[i] = (keys[i - 1] + (random() % (i < COUNT / 2 ? 3 : 700) == 0)) % (BINS + 2);
    return all;
}

static impel_status call(uint32_t which, impel_range in, impel_range out, impel_range initial)
{
    const impel_range runs = impel_host(keys, COUNT);
    switch (which) {
    case 0:
        return impel_transform(NULL, in, out, IMPEL_NEGATE);
    case 1:
        return impel_transform(NULL, impel_zip(in, impel_reversed(in)), out, IMPEL_MINUS);
    case 2:
        return impel_reduce(NULL, in, initial, IMPEL_PLUS, impel_slice(out, 0, 1));
    case 3:
        return impel_exclusive_scan(NULL, in, out, initial, IMPEL_PLUS);
    case 4:
        return impel_exclusive_scan_by_key(NULL, runs, in, out, initial, IMPEL_EQUAL, IMPEL_PLUS);
    case 5:
        return impel_reduce_by_key(NULL, runs, in, impel_discard(), out, IMPEL_EQUAL, IMPEL_PLUS,
                                   impel_discard());
    case 6:
        return impel_reduce_by_index(NULL, runs, in, impel_slice(out, 0, BINS), initial,
                                     IMPEL_PLUS);
    case 7:
        return impel_segmented_reduce(NULL, in, impel_rows(COUNT / 7, 7), out, initial, IMPEL_PLUS);
    case 8:
        return impel_inclusive_scan_columns(NULL, impel_slice(in, 0, COUNT - COUNT % 3), 3, out,
                                            IMPEL_PLUS);
    default:
        return impel_segmented_inclusive_scan(NULL, in, impel_rows(COUNT / 300, 300), out,
                                              IMPEL_PLUS);
    }
}

Test(structs, arithmetic_works_on_each_field_alone)
{
    EACH_TYPE (type) {
        const impel_range in = fill(*type, 9);
        const impel_range whole = range_of(*type, outputs[0], COUNT);
        const impel_range apart = range_of(*type, outputs[1], COUNT);
        for (uint32_t which = 0; which < 10; which++) {
            memset(outputs, 0, sizeof outputs);
            assert_ok(call(which, in, whole, impel_slice(in, 3, 1)));
            for (uint32_t f = 0; f < (*type)->field_count; f++) {
                const impel_range column = impel_column(in, f);
                assert_ok(call(which, column, impel_column(apart, f), impel_slice(column, 3, 1)));
                bool same = false;
                assert_ok(impel_equal(NULL, impel_column(whole, f), impel_column(apart, f),
                                      IMPEL_EQUAL, impel_result(&same)));
                cr_expect(same, "%s, call %u, field %u", (*type)->name, which, f);
            }
        }
    }
}

#pragma pack(push, 1)
typedef struct packed_pair {
    uint64_t a, b;
} packed_pair;
typedef struct packed_word {
    uint64_t a;
} packed_word;
#pragma pack(pop)
IMPEL_ADOPT_STRUCT(packed_pair, (uint64_t, a), (uint64_t, b));
IMPEL_ADOPT_STRUCT(packed_word, (uint64_t, a));
IMPEL_STRUCT(plain_pair, (uint64_t, a), (uint64_t, b));
IMPEL_PREDICATE(has_twins, (plain_pair, pair), { return pair.a == pair.b; });

// Most processors forgive a misaligned load, so this needs UBSan to fail.
Test(structs, may_be_packed_at_an_odd_address)
{
    memset(input, 1, sizeof input);
    const uint64_t word = UINT64_C(0x0101010101010101);
    const impel_range pairs = range_of(IMPEL_TYPE(packed_pair), input + 1, 100);
    const impel_range words = range_of(IMPEL_TYPE(packed_word), input + 1, 100);
    packed_pair sum = {0};
    uint64_t counts[2] = {0};
    assert_ok(impel_reduce(NULL, pairs, impel_slice(pairs, 0, 1), IMPEL_PLUS,
                           impel_result_of(packed_pair, &sum)));
    assert_ok(
        impel_count(NULL, impel_column(words, 0), impel_value(word), impel_result(&counts[0])));
    assert_ok(impel_count_if(NULL, impel_zip(impel_column(pairs, 0), impel_column(pairs, 1)),
                             has_twins, impel_result(&counts[1])));
    cr_expect(sum.b == 101 * word && counts[0] == 100 && counts[1] == 100);
}

Test(structs, equality_sees_every_field_and_no_padding)
{
    EACH_TYPE (type) {
        const impel_range in = fill(*type, 1);
        uint64_t expected = 1;
        for (size_t i = 1; i < COUNT; i++) {
            bool differs = false;
            for (uint32_t f = 0; f < (*type)->field_count; f++) {
                const char *field = input + i * (*type)->size + (*type)->fields[f].offset;
                differs |= memcmp(field, field - (*type)->size, (*type)->fields[f].type->size) != 0;
            }
            expected += differs;
        }
        uint64_t runs = 0;
        assert_ok(impel_unique_count(NULL, in, IMPEL_EQUAL, impel_result(&runs)));
        cr_expect_eq(runs, expected, "%s", (*type)->name);
    }
}

// Enough for several workers, each with a table of its own.
Test(structs, bins_of_mixed_fields_are_joined_across_workers)
{
    const uint64_t count = 1 << 19;
    mixed totals[BINS] = {0};
    const mixed term = {1, 2, 3, 4};
    assert_ok(impel_reduce_by_index(NULL, impel_tiled(impel_counting(uint32_t, 0, 32), count / 32),
                                    impel_range_constant(IMPEL_TYPE(mixed), &term, count),
                                    range_of(IMPEL_TYPE(mixed), totals, BINS),
                                    impel_value_of(mixed, term), IMPEL_PLUS));
    for (uint32_t bin = 0; bin < BINS; bin++) {
        const uint64_t terms = 1 + (bin < 32 ? count / 32 : 0);
        cr_expect(totals[bin].a == (uint8_t)terms && totals[bin].b == 2.0 * (double)terms &&
                      totals[bin].c == (int16_t)(3 * terms) && totals[bin].d == 4 * (float)terms,
                  "bin %u", bin);
    }
}
