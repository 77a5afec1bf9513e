// The built-in sum, which the CPU backend makes with vectors of each width. Every length around a
// vector's is tried, for each size of number.
#include "tests/backends/support.h"

#include <math.h>

enum {
    MOST = 70000,
    INITIAL = 5,
};

static const impel_type *type;
static int64_t terms[MOST];
static int64_t expected[MOST];
static uint32_t keys[MOST];
static uint32_t offsets[MOST + 1];
static uint64_t input[MOST];
static uint64_t output[MOST];
static uint64_t wanted[MOST];

static impel_range as_type(uint64_t *memory, uint32_t count)
{
    return impel_range_reinterpret(type, impel_host((uint8_t *)memory, (size_t)count * type->size));
}

static void convert(int64_t *numbers, uint64_t *memory, uint32_t count)
{
    assert_ok(impel_copy(NULL, impel_range_cast(type, impel_host(numbers, count)),
                         as_type(memory, count)));
}

static void expect_output(const char *what, uint32_t count)
{
    convert(expected, wanted, count);
    cr_assert(memcmp(output, wanted, (size_t)count * type->size) == 0, "%s of %u %s", what, count,
              type->name);
}

// Cuts the terms into segments of up to `longest`, some of them empty, and returns their number.
// The terms are small and whole, so that any order gives the same sum.
static uint32_t make_segments(uint32_t count, uint32_t longest)
{
    uint32_t segments = 0;
    for (uint32_t at = 0; at < count; offsets[++segments] = at) {
        const uint32_t length = (uint32_t)lrand48() % (longest + 1);
        const bool is_last = segments + 1 == MOST;
        for (const uint32_t end = is_last ? count : at + length; at < count && at < end; at++) {
            terms[at] = lrand48() % 100;
            keys[at] = segments;
        }
    }
    convert(terms, input, count);
    return segments;
}

static void expect_running_totals(uint32_t count, bool restarts, bool exclusive)
{
    int64_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || (restarts && keys[i] != keys[i - 1]))
            total = exclusive ? INITIAL : 0;
        expected[i] = exclusive ? total : total + terms[i];
        total += terms[i];
    }
    expect_output(restarts ? "scans" : "a scan", count);
}

static void check_whole(uint32_t count)
{
    const impel_range in = as_type(input, count);
    const impel_range out = as_type(output, count);
    assert_ok(impel_inclusive_scan(NULL, in, out, IMPEL_PLUS));
    expect_running_totals(count, false, false);
    expected[0] = INITIAL + expected[count - 1];
    assert_ok(impel_reduce(NULL, in, impel_value(INITIAL), IMPEL_PLUS, as_type(output, 1)));
    expect_output("a total", 1);
    memcpy(output, input, (size_t)count * type->size);
    assert_ok(impel_exclusive_scan(NULL, out, out, impel_value(INITIAL), IMPEL_PLUS));
    expect_running_totals(count, false, true);
}

static void check_segments(uint32_t count, uint32_t segments)
{
    const impel_range in = as_type(input, count);
    const impel_range out = as_type(output, count);
    const impel_range bounds = impel_host(offsets, segments + 1);
    const impel_range runs = impel_host(keys, count);
    memcpy(output, input, (size_t)count * type->size);
    assert_ok(impel_segmented_inclusive_scan(NULL, out, bounds, out, IMPEL_PLUS));
    expect_running_totals(count, true, false);
    memcpy(output, input, (size_t)count * type->size);
    assert_ok(impel_exclusive_scan_by_key(NULL, runs, out, out, impel_value(INITIAL), IMPEL_EQUAL,
                                          IMPEL_PLUS));
    expect_running_totals(count, true, true);
    assert_ok(impel_inclusive_scan_by_key(NULL, runs, in, out, IMPEL_EQUAL, IMPEL_PLUS));
    expect_running_totals(count, true, false);

    assert_ok(impel_segmented_reduce(NULL, in, bounds, as_type(output, segments),
                                     impel_value(INITIAL), IMPEL_PLUS));
    for (uint32_t segment = 0; segment < segments; segment++)
        expected[segment] = INITIAL;
    for (uint32_t i = 0; i < count; i++)
        expected[keys[i]] += terms[i];
    expect_output("totals", segments);

    uint32_t found = 0;
    assert_ok(impel_reduce_by_key(NULL, runs, in, impel_discard(), out, IMPEL_EQUAL, IMPEL_PLUS,
                                  impel_result(&found)));
    uint32_t filled = 0;
    for (uint32_t segment = 0; segment < segments; segment++) {
        if (offsets[segment] < offsets[segment + 1])
            expected[filled++] = expected[segment] - INITIAL;
    }
    cr_assert_eq(found, filled);
    expect_output("totals by key", filled);
}

static void check_equal_rows(uint32_t rows, uint32_t length)
{
    const uint32_t count = rows * length;
    const impel_range in = as_type(input, count);
    const impel_range out = as_type(output, count);
    const impel_range bounds = impel_rows(rows, length);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = i / length;
    assert_ok(impel_segmented_inclusive_scan(NULL, in, bounds, out, IMPEL_PLUS));
    expect_running_totals(count, true, false);
    memcpy(output, input, (size_t)count * type->size);
    assert_ok(impel_segmented_inclusive_scan(NULL, out, bounds, out, IMPEL_PLUS));
    expect_running_totals(count, true, false);

    assert_ok(impel_segmented_reduce(NULL, in, bounds, as_type(output, rows), impel_value(INITIAL),
                                     IMPEL_PLUS));
    for (uint32_t row = 0; row < rows; row++)
        expected[row] = INITIAL + expected[(row + 1) * length - 1];
    expect_output("totals of rows", rows);
}

Test(sums, are_right_at_every_length_for_every_size_of_number)
{
    const impel_type *const types[] = {IMPEL_TYPE(uint8_t),  IMPEL_TYPE(int16_t),
                                       IMPEL_TYPE(uint32_t), IMPEL_TYPE(int64_t),
                                       IMPEL_TYPE(float),    IMPEL_TYPE(double)};
    const uint32_t longest[] = {2, 9, 70, 900, MOST};
    for (size_t i = 0; i < sizeof types / sizeof types[0]; i++) {
        type = types[i];
        for (uint32_t count = 1; count <= 170; count++) {
            check_segments(count, make_segments(count, longest[count % 3]));
            check_whole(count);
        }
        for (size_t j = 0; j < sizeof longest / sizeof longest[0]; j++) {
            check_segments(MOST, make_segments(MOST, longest[j]));
            check_whole(MOST);
            check_equal_rows(MOST / longest[j], longest[j]);
            check_equal_rows(MOST / (1 + 127 * j), 1 + 127 * j);
        }
        // Short rows are taken several at a time, so their number matters too.
        for (uint32_t length = 1; length <= 34; length++) {
            for (uint32_t rows = 1; rows <= 10; rows++)
                check_equal_rows(rows, length);
            check_equal_rows(1500, length);
        }
    }
}

static void expect_negative_zeros(const char *what, const float *totals, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        cr_assert(totals[i] == 0 && signbit(totals[i]), "%s: total %u is %g", what, i, totals[i]);
}

Test(sums, of_negative_zeros_stay_negative)
{
    static float zeros[100];
    static float totals[100];
    for (uint32_t i = 0; i < 100; i++)
        zeros[i] = -0.0F;
    const impel_range in = impel_host(zeros, 100);
    const impel_range out = impel_host(totals, 100);
    const impel_range initial = impel_host(zeros, 1);
    const uint32_t starts[] = {0, 3, 3, 40, 100};
    const impel_range bounds = impel_host(&starts[0], 5);
    assert_ok(impel_reduce(NULL, in, initial, IMPEL_PLUS, impel_host(totals, 1)));
    expect_negative_zeros("reduce", totals, 1);
    assert_ok(impel_segmented_reduce(NULL, in, bounds, impel_host(totals, 4), initial, IMPEL_PLUS));
    expect_negative_zeros("segmented reduce", totals, 4);
    assert_ok(impel_exclusive_scan(NULL, in, out, initial, IMPEL_PLUS));
    expect_negative_zeros("exclusive scan", totals, 100);
    assert_ok(impel_inclusive_scan(NULL, in, out, IMPEL_PLUS));
    expect_negative_zeros("inclusive scan", totals, 100);
    assert_ok(impel_segmented_inclusive_scan(NULL, in, bounds, out, IMPEL_PLUS));
    expect_negative_zeros("segmented scan", totals, 100);
}

Test(sums, keep_a_nan_within_its_segment_and_out_of_earlier_totals)
{
    static float values[100];
    static float totals[100];
    for (uint32_t i = 0; i < 100; i++)
        values[i] = i == 21 ? NAN : 1;
    const impel_range in = impel_host(values, 100);
    const uint32_t starts[] = {0, 19, 24, 100};
    const impel_range bounds = impel_host(&starts[0], 4);
    assert_ok(impel_exclusive_scan(NULL, in, impel_host(totals, 100), impel_value(0), IMPEL_PLUS));
    for (uint32_t i = 0; i < 100; i++)
        cr_assert(i > 21 ? isnan(totals[i]) : totals[i] == (float)i, "total %u", i);
    assert_ok(impel_segmented_reduce(NULL, in, bounds, impel_host(totals, 3), impel_value(0),
                                     IMPEL_PLUS));
    cr_expect(totals[0] == 19 && isnan(totals[1]) && totals[2] == 76);
}
