// Ranges that do not fit an algorithm are refused, and the data is left alone.
#include "tests/algorithms/expect.h"

IMPEL_STRUCT(point, (float, x), (float, y));
IMPEL_STRUCT(extent, (float, width), (float, height));

static int32_t a[8] = {5, 1, 4, 2, 8, 7, 3, 6};
static int32_t b[8] = {9, 9, 9, 9, 9, 9, 9, 9};

static void check_untouched(void)
{
    HOLDS(a, 5, 1, 4, 2, 8, 7, 3, 6);
    HOLDS(b, 9, 9, 9, 9, 9, 9, 9, 9);
}

Test(bad_arguments, lengths)
{
    const impel_range none = impel_discard();
    FAILS(LENGTH, "impel_copy: `output` has length 7, but needs a length of 8",
          impel_copy(NULL, ALL(a), impel_host(b, 7)));
    FAILS(LENGTH, "`keys` has length 8, but `values` has length 7",
          impel_sort_by_key(NULL, ALL(a), impel_host(b, 7), IMPEL_LESS));
    FAILS(LENGTH, "`first` has length 8, but `second` has length 7",
          impel_equal(NULL, ALL(a), impel_host(b, 7), IMPEL_EQUAL, none));
    FAILS(LENGTH, "needs a length of 9",
          impel_merge(NULL, ALL(a), impel_value(1), ALL(b), IMPEL_LESS));
    FAILS(LENGTH, "`initial`: a value must have length 1, not 8",
          impel_reduce(NULL, ALL(a), ALL(b), IMPEL_PLUS, none));
    FAILS(LENGTH, "`result` has length 0",
          impel_reduce(NULL, ALL(a), impel_value(0), IMPEL_PLUS, impel_host(b, 0)));
    FAILS(LENGTH, "`output` needs a length", impel_fill(NULL, none, impel_value(0)));
    FAILS(LENGTH, "`nth` is 9", impel_nth_element(NULL, ALL(a), 9, IMPEL_LESS));
    FAILS(LENGTH, "`edges` has length 8, but the 8 bins",
          impel_histogram_range(NULL, ALL(a), ALL(a), ALL(b)));
    FAILS(LENGTH, "`values_out` has length 2, but needs a length of 3",
          impel_top_k_by_key(NULL, ALL(a), ALL(a), impel_host(b, 3), impel_host(b + 3, 2),
                             IMPEL_LESS, none));
    FAILS(LENGTH, "`output` has length 1, but needs a length of 2",
          impel_segmented_reduce(NULL, ALL(a), LIST(int, 0, 4, 8), impel_host(b, 1), impel_value(0),
                                 IMPEL_PLUS));
    check_untouched();
}

Test(bad_arguments, rows_and_columns)
{
    const impel_range zero = impel_value(0);
    FAILS(LENGTH, "`matrix` has length 8, which is not whole rows of 3",
          impel_reduce_columns(NULL, ALL(a), 3, ALL(b), zero, IMPEL_PLUS));
    FAILS(ARGUMENT, "`columns` is 0",
          impel_inclusive_scan_columns(NULL, ALL(a), 0, ALL(b), IMPEL_PLUS));
    FAILS(LENGTH, "`output` has length 8, but needs a length of 12",
          impel_segmented_top_k(NULL, ALL(a), impel_rows(4, 2), 3, ALL(b), IMPEL_LESS));
    FAILS(LIMIT, "results are too many",
          impel_segmented_top_k(NULL, ALL(a), impel_rows(4, 2), UINT64_MAX, ALL(b), IMPEL_LESS));
    FAILS(TYPE, "`offsets` has ends of type float",
          impel_segmented_sort(NULL, ALL(a), impel_zip(LIST(int, 0), LIST(float, 8)), IMPEL_LESS));
    FAILS(TYPE, "`indices` has type float, not an integer type",
          impel_reduce_by_index(NULL, impel_cast(float, ALL(a)), ALL(a), ALL(b), zero, IMPEL_PLUS));
    FAILS(LENGTH, "`output` has length 7, but needs a length of 8",
          impel_sort_copy(NULL, ALL(a), impel_host(b, 7), IMPEL_LESS));
    FAILS(OVERLAP, "`input` overlaps `output`", impel_sort_copy(NULL, ALL(a), ALL(a), IMPEL_LESS));
    check_untouched();
}

Test(bad_arguments, views_that_repeat_and_transpose)
{
    FAILS(LENGTH, "8 elements are not whole rows of 3", impel_check(impel_transposed(ALL(a), 3)));
    FAILS(ARGUMENT, "there are no columns", impel_check(impel_transposed(ALL(a), 0)));
    FAILS(LIMIT, "too many", impel_check(impel_repeated(ALL(a), UINT64_C(1) << 61)));
    FAILS(LENGTH, "3 rows of 17, which need 51 elements",
          impel_segmented_sort(NULL, ALL(a), impel_rows(3, 17), IMPEL_LESS));
    FAILS(LIMIT, "too many", impel_check(impel_rows(UINT64_C(1) << 32, UINT64_C(1) << 32)));
    FAILS(ARGUMENT, "read-only view", impel_fill(NULL, impel_tiled(ALL(b), 2), impel_value(0)));
    FAILS(OVERLAP, "overlaps",
          impel_transform(NULL, impel_transposed(ALL(a), 2), ALL(a), IMPEL_NEGATE));
    FAILS(OVERLAP, "overlaps",
          impel_transform(NULL, impel_tiled(impel_host(a, 4), 2), ALL(a), IMPEL_NEGATE));
    FAILS(OVERLAP, "overlaps",
          impel_transform(NULL, impel_transposed(ALL(a), 2), impel_transposed(ALL(a), 4),
                          IMPEL_NEGATE));
    check_untouched();
    OK(impel_inclusive_scan(NULL, impel_transposed(ALL(a), 2), impel_transposed(ALL(a), 2),
                            IMPEL_PLUS));
    HOLDS(a, 5, 21, 9, 23, 17, 30, 20, 36);
}

Test(bad_arguments, access)
{
    const int32_t *fixed = b;
    FAILS(ARGUMENT, "`output` is written, but is read-only (const) memory",
          impel_copy(NULL, ALL(a), impel_host(fixed, 8)));
    FAILS(ARGUMENT, "`range` is written",
          impel_sort(NULL, impel_reversed(impel_host(fixed, 8)), IMPEL_LESS));
    FAILS(ARGUMENT, "read-only view", impel_copy(NULL, ALL(a), impel_map(IMPEL_NEGATE, ALL(b))));
    FAILS(ARGUMENT, "`count` is written", impel_unique(NULL, ALL(a), IMPEL_EQUAL, impel_value(0)));
    FAILS(ARGUMENT, "`input` is read", impel_copy(NULL, impel_discard(), ALL(b)));
    FAILS(ARGUMENT, "`range` is read", impel_reverse(NULL, impel_map_into(IMPEL_NEGATE, ALL(a))));
    check_untouched();
}

Test(bad_arguments, conversions_that_lose_values)
{
    uint8_t bytes[8] = {0};
    uint64_t wide[8] = {0};
    float reals[8] = {0};
    point points[8] = {0};
    extent extents[8] = {0};
    FAILS(TYPE, "`output` has type uint8_t, which cannot hold every int32_t",
          impel_copy(NULL, ALL(a), ALL(bytes)));
    FAILS(TYPE, "impel_cast", impel_copy(NULL, ALL(a), ALL(wide)));
    FAILS(TYPE, "impel_cast", impel_copy(NULL, ALL(a), ALL(reals)));
    FAILS(TYPE, "impel_cast", impel_copy(NULL, ALL(reals), ALL(b)));
    FAILS(TYPE, "every point", impel_copy(NULL, ALL_OF(point, points), ALL_OF(extent, extents)));
    FAILS(TYPE, "every int32_t", impel_copy(NULL, ALL(a), impel_zip(ALL(b), ALL(reals))));
    FAILS(TYPE, "`input` has type int32_t, which does not convert to uint8_t",
          impel_inclusive_scan(NULL, ALL(a), ALL(bytes), IMPEL_PLUS));
    FAILS(TYPE, "neither holds",
          impel_merge(NULL, ALL(a), ALL(reals), impel_discard(), IMPEL_LESS));
    check_untouched();
}

Test(bad_arguments, constants_convert_by_value)
{
    uint8_t bytes[1] = {0};
    float reals[1] = {0};
    int64_t wide[1] = {0};
    OK(impel_fill(NULL, ALL(bytes), impel_value(255)));
    OK(impel_fill(NULL, ALL(reals), impel_value(0.1)));
    OK(impel_fill(NULL, ALL(wide), impel_value(-0x1p63)));
    FAILS(TYPE, "`value`", impel_fill(NULL, ALL(bytes), impel_value(256)));
    FAILS(TYPE, "`value`", impel_fill(NULL, ALL(bytes), impel_value(-1)));
    FAILS(TYPE, "`value`", impel_fill(NULL, ALL(bytes), impel_value(0.5)));
    FAILS(TYPE, "`value`", impel_fill(NULL, ALL(bytes), impel_value(__builtin_nan(""))));
    FAILS(TYPE, "`value`", impel_fill(NULL, ALL(reals), impel_value((1 << 24) + 1)));
    FAILS(TYPE, "`value`", impel_fill(NULL, ALL(wide), impel_value(0x1p63)));
    HOLDS(bytes, 255);
    HOLDS(reals, 0.1f);
    HOLDS(wide, INT64_MIN);
}

Test(bad_arguments, counts_and_indices)
{
    int8_t small = 0;
    float real = 0;
    OK(impel_count(NULL, impel_constant(1, 127), impel_value(1), impel_result(&small)));
    cr_expect_eq(small, 127);
    FAILS(TYPE, "`count` has type int8_t, which cannot hold 128",
          impel_count(NULL, impel_constant(1, 128), impel_value(1), impel_result(&small)));
    FAILS(TYPE, "`index` has type float, not an integer type",
          impel_find(NULL, ALL(a), impel_value(1), impel_result(&real)));
    FAILS(TYPE, "`indices` has type double", impel_gather(NULL, impel_value(1.0), ALL(a), ALL(b)));
    FAILS(TYPE, "`offsets` has type double",
          impel_segmented_sort(NULL, ALL(a), impel_value(1.0), IMPEL_LESS));
    check_untouched();
}

Test(bad_arguments, histograms)
{
    FAILS(ARGUMENT, "`lower` is not below `upper`",
          impel_histogram_even(NULL, ALL(a), ALL(b), impel_value(4), impel_value(4)));
    FAILS(LIMIT, "4294967295 bins",
          impel_histogram_even(NULL, ALL(a), impel_slice(impel_discard(), 0, UINT32_MAX),
                               impel_value(0), impel_value(4)));
    FAILS(TYPE, "no number type",
          impel_histogram_even(NULL, impel_zip(ALL(a), ALL(a)), ALL(b), impel_value(0),
                               impel_value(4)));
    check_untouched();
}

Test(bad_arguments, overlap)
{
    const impel_range front = impel_host(a, 7);
    const impel_range back = impel_host(a + 1, 7);
    const impel_range none = impel_discard();
    FAILS(OVERLAP, "`input` overlaps `output`", impel_copy(NULL, front, back));
    FAILS(OVERLAP, "very same", impel_transform(NULL, back, front, IMPEL_NEGATE));
    FAILS(OVERLAP, "very same",
          impel_inclusive_scan(NULL, impel_map(IMPEL_NEGATE, front), back, IMPEL_PLUS));
    FAILS(OVERLAP, "very same", impel_copy(NULL, impel_reversed(ALL(a)), ALL(a)));
    FAILS(OVERLAP, "very same", impel_copy(NULL, impel_strided(ALL(a), 2), ALL(a)));
    FAILS(OVERLAP, "very same",
          impel_copy(NULL, impel_reinterpret(int8_t, impel_host(a, 2)), ALL(a)));
    FAILS(OVERLAP, "very same",
          impel_copy(NULL, impel_strided(front, 2),
                     impel_slice(impel_reversed(impel_strided(front, 2)), 0, 4)));
    // These two share a[4] alone, which neither starts at.
    FAILS(OVERLAP, "very same",
          impel_copy(NULL, impel_strided(back, 3), impel_strided(impel_host(a, 5), 2)));
    FAILS(OVERLAP, "very same",
          impel_copy(NULL, impel_column(impel_reversed(impel_zip(ALL(b), ALL(a))), 1), ALL(a)));
    FAILS(OVERLAP, "very same",
          impel_copy(NULL, impel_reinterpret(point, impel_host(a, 2)),
                     impel_reinterpret(point, impel_host(a + 1, 2))));
    FAILS(OVERLAP, "`input` overlaps `output`",
          impel_copy_if(NULL, ALL(a), ALL(a), IMPEL_IDENTITY, none));
    FAILS(OVERLAP, "`stencil` overlaps `output`",
          impel_copy_if(NULL, ALL(a), ALL(b), impel_stencil(ALL(b), IMPEL_IDENTITY), none));
    FAILS(OVERLAP, "`input` overlaps `output`", impel_gather(NULL, impel_value(0), ALL(a), ALL(a)));
    FAILS(OVERLAP, "`values` overlaps `keys`", impel_sort_by_key(NULL, ALL(a), ALL(a), IMPEL_LESS));
    FAILS(OVERLAP, "columns of `range` overlap",
          impel_sort(NULL, impel_zip(front, back), IMPEL_LESS));
    FAILS(OVERLAP, "`range` overlaps `count`",
          impel_unique(NULL, ALL(a), IMPEL_EQUAL, impel_result(a + 7)));
    FAILS(OVERLAP, "`second` overlaps `first`", impel_swap_ranges(NULL, front, back));
    check_untouched();
}
