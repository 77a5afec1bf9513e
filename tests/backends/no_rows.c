// Segmented calls with no rows at all. A planner chooses its kernels by the length of a row, and
// must not count on there being one.
#include "support.h"

enum {
    LENGTH = 100000
};

IMPEL_COMPARE(by_tens, uint32_t, { return a / 10 < b / 10; });

static uint32_t numbers[LENGTH];

static void assert_nothing_is_done(impel_range rows)
{
    const impel_range all = impel_host(numbers, LENGTH);
    const impel_range input = impel_counting(uint32_t, 0, LENGTH);
    for (uint32_t i = 0; i < LENGTH; i++)
        numbers[i] = LENGTH - i;
    assert_ok(impel_segmented_sort(NULL, all, rows, by_tens));
    assert_ok(impel_segmented_sort(NULL, all, rows, IMPEL_LESS));
    assert_ok(impel_segmented_reduce(NULL, input, rows, all, impel_value(0U), IMPEL_PLUS));
    assert_ok(impel_segmented_inclusive_scan(NULL, input, rows, all, IMPEL_PLUS));
    assert_ok(impel_segmented_top_k(NULL, input, rows, 5, all, IMPEL_LESS));
    uint32_t changed = 0;
    for (uint32_t i = 0; i < LENGTH; i++)
        changed += numbers[i] != LENGTH - i;
    cr_assert_eq(changed, 0);
}

Test(no_rows, with_one_offset)
{
    assert_nothing_is_done(impel_rows(0, LENGTH / 2));
}

Test(no_rows, with_no_offset)
{
    assert_nothing_is_done(impel_slice(impel_rows(2, LENGTH / 2), 1, 0));
}
