// What goes wrong only on millions of elements: float totals that stall, and selection on ties.
#include "tests/backends/support.h"

enum {
    ONES = 20000000 // past 2^24, where adding 1 to a float no longer changes it
};

IMPEL_STRUCT(two_floats, (float, x), (float, y));

static impel_range ones(void)
{
    return impel_constant(1.0F, ONES);
}

static impel_range one_key(void)
{
    return impel_constant(7, ONES);
}

static impel_range one_segment(void)
{
    static const uint32_t offsets[] = {0, ONES};
    return impel_host(offsets, 2);
}

Test(float_totals, do_not_stall_in_any_scan)
{
    float *totals = calloc(ONES, sizeof *totals);
    cr_assert_not_null(totals);
    const impel_range out = impel_host(totals, ONES);
    const impel_range one = impel_value(1.0F);
#define EXPECT_ALL_COUNTED(call)                                \
    assert_ok(call);                                            \
    cr_expect_float_eq(totals[ONES - 1], ONES, 2, "%s", #call); \
    totals[ONES - 1] = 0
    EXPECT_ALL_COUNTED(impel_inclusive_scan(NULL, ones(), out, IMPEL_PLUS));
    EXPECT_ALL_COUNTED(impel_exclusive_scan(NULL, ones(), out, one, IMPEL_PLUS));
    EXPECT_ALL_COUNTED(
        impel_inclusive_scan_by_key(NULL, one_key(), ones(), out, IMPEL_EQUAL, IMPEL_PLUS));
    EXPECT_ALL_COUNTED(
        impel_exclusive_scan_by_key(NULL, one_key(), ones(), out, one, IMPEL_EQUAL, IMPEL_PLUS));
    EXPECT_ALL_COUNTED(
        impel_segmented_inclusive_scan(NULL, ones(), one_segment(), out, IMPEL_PLUS));
    EXPECT_ALL_COUNTED(
        impel_segmented_exclusive_scan(NULL, ones(), one_segment(), out, one, IMPEL_PLUS));
    EXPECT_ALL_COUNTED(impel_inclusive_scan_from(NULL, ones(), out, one, IMPEL_PLUS));
    EXPECT_ALL_COUNTED(impel_inclusive_scan_columns(NULL, ones(), 1, out, IMPEL_PLUS));
    EXPECT_ALL_COUNTED(impel_exclusive_scan_columns(NULL, ones(), 1, out, one, IMPEL_PLUS));
    free(totals);
}

Test(float_totals, do_not_stall_in_any_reduction)
{
    float total[5] = {0};
    const impel_range zero = impel_value(0.0F);
    assert_ok(impel_reduce(NULL, ones(), zero, IMPEL_PLUS, impel_result(&total[0])));
    assert_ok(impel_segmented_reduce(NULL, ones(), one_segment(), impel_result(&total[1]), zero,
                                     IMPEL_PLUS));
    assert_ok(impel_reduce_by_key(NULL, one_key(), ones(), impel_discard(), impel_result(&total[2]),
                                  IMPEL_EQUAL, IMPEL_PLUS, impel_discard()));
    assert_ok(impel_reduce_columns(NULL, ones(), 1, impel_result(&total[3]), zero, IMPEL_PLUS));
    assert_ok(impel_reduce_by_index(NULL, impel_constant(0, ONES), ones(), impel_result(&total[4]),
                                    zero, IMPEL_PLUS));
    for (int i = 0; i < 5; i++)
        cr_expect_eq(total[i], ONES, "reduction %d gave %.0f", i, (double)total[i]);
}

Test(float_totals, do_not_stall_in_a_struct)
{
    two_floats *totals = calloc(ONES, sizeof *totals);
    cr_assert_not_null(totals);
    const two_floats both = {1, 1};
    assert_ok(impel_inclusive_scan(NULL, impel_constant_of(two_floats, both, ONES),
                                   impel_host_of(two_floats, totals, ONES), IMPEL_PLUS));
    cr_expect_float_eq(totals[ONES - 1].y, ONES, 2);
    free(totals);
}

static uint64_t comparisons;

// The counter is not shared safely, which is why this test has one thread.
IMPEL_COMPARE(counted_less, float, IMPEL_WRITES(uint64_t, counter), {
    counter[0]++;
    return a < b;
});

Test(top_k, needs_few_comparisons_for_many_ties)
{
    const uint64_t count = 2000000;
    float top[1000] = {[999] = 1};
    assert_ok(impel_top_k(NULL, impel_constant(0.0F, count), impel_host(top, 1000),
                          counted_less(impel_result(&comparisons)), impel_discard()));
    cr_expect_eq(top[999], 0);
    cr_expect_gt(comparisons, 0);
    cr_expect_lt(comparisons, count + count / 2);
}
