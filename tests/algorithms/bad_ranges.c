// A mistake in making a range or a buffer is reported by name, by the call that uses it.
#include "tests/algorithms/expect.h"

IMPEL_STRUCT(point, (float, x), (float, y));
IMPEL_STRUCT(tagged, (uint32_t, tag), (float, samples, 3));
IMPEL_STRUCT(page, (uint8_t, bytes, 1024));

static int32_t numbers[10];

static impel_status use(impel_range range)
{
    return impel_copy(NULL, range, impel_discard());
}

Test(bad_ranges, zeroed_or_edited)
{
    const impel_range zeroed = {0};
    FAILS(ARGUMENT, "impel_copy: `input`: the range is zeroed", use(zeroed));
    FAILS(ARGUMENT, "zeroed", use(impel_reversed(zeroed)));
    FAILS(ARGUMENT, "`output`: the range is zeroed", impel_copy(NULL, ALL(numbers), zeroed));

    impel_range longer = ALL(numbers);
    longer.count = 11;
    FAILS(ARGUMENT, "count was changed", use(longer));
}

Test(bad_ranges, host_arrays)
{
    OK(use(impel_host((int32_t *)NULL, 0)));
    FAILS(ARGUMENT, "NULL pointer to 3 elements", use(impel_host((int32_t *)NULL, 3)));
    FAILS(LIMIT, "overflows", use(impel_host(numbers, UINT64_MAX / 2)));
    FAILS(ARGUMENT, "type is NULL", use(impel_range_host(NULL, numbers, 1, true)));
    FAILS(ARGUMENT, "misaligned for int32_t",
          use(impel_range_host(IMPEL_TYPE(int32_t), (char *)numbers + 1, 1, true)));
}

Test(bad_ranges, constants)
{
    static const page large;
    FAILS(ARGUMENT, "value is NULL", use(impel_range_constant(IMPEL_TYPE(int), NULL, 1)));
    FAILS(LIMIT, "not 1024", use(impel_range_constant(IMPEL_TYPE(page), &large, 1)));
    FAILS(LIMIT, "2^63", use(impel_constant(1, UINT64_MAX)));
    FAILS(LENGTH, "length 1, not 10", use(impel_range_counting(ALL(numbers), 3)));
    FAILS(TYPE, "cannot count in point",
          use(impel_range_counting(impel_value_of(point, {0, 0}), 3)));
}

Test(bad_ranges, slices_stay_inside)
{
    OK(use(impel_slice(ALL(numbers), 10, 0)));
    FAILS(LENGTH, "3 elements from 8 on go past the end of a range of 10",
          use(impel_slice(ALL(numbers), 8, 3)));
    FAILS(LENGTH, "impel_slice", use(impel_slice(ALL(numbers), 11, 0)));
    FAILS(LENGTH, "impel_slice", use(impel_slice(ALL(numbers), 2, UINT64_MAX)));
    FAILS(LENGTH, "range of 4", use(impel_slice(impel_strided(ALL(numbers), 3), 0, 5)));
}

Test(bad_ranges, views)
{
    float reals[10] = {0};
    FAILS(ARGUMENT, "stride is 0", use(impel_strided(ALL(numbers), 0)));
    FAILS(TYPE, "indices have type float", use(impel_permuted(ALL(numbers), ALL(reals))));
    FAILS(TYPE, "count has type double", use(impel_first(ALL(numbers), impel_value(1.0))));
    FAILS(LENGTH, "length 1, not 10", use(impel_first(ALL(numbers), ALL(numbers))));
    FAILS(ARGUMENT, "only be written", use(impel_first(ALL(numbers), impel_discard())));
    FAILS(ARGUMENT, "only be written", use(impel_map(IMPEL_NEGATE, impel_discard())));
    FAILS(ARGUMENT, "read-only", use(impel_map_into(IMPEL_NEGATE, impel_value(1))));
    FAILS(TYPE, "zip of 2 columns, not int32_t", use(impel_map(IMPEL_PLUS, ALL(numbers))));
    FAILS(TYPE, "both int32_t and float",
          use(impel_map(IMPEL_PLUS, impel_zip(ALL(numbers), ALL(reals)))));
}

Test(bad_ranges, zips)
{
    FAILS(LENGTH, "column 1 has length 3, but those before it have length 10",
          use(impel_zip(ALL(numbers), impel_constant(1, 3))));
    FAILS(ARGUMENT, "no columns", use(impel_range_zip(NULL, 0)));

    static page pages[10];
    FAILS(LIMIT, "1028 bytes", use(impel_zip(ALL(numbers), ALL_OF(page, pages))));

    impel_range columns[IMPEL_MAX_COLUMNS + 1];
    for (size_t i = 0; i < LENGTH(columns); i++)
        columns[i] = ALL(numbers);
    OK(use(impel_range_zip(columns, IMPEL_MAX_COLUMNS)));
    FAILS(LIMIT, "17 columns", use(impel_range_zip(columns, IMPEL_MAX_COLUMNS + 1)));
}

Test(bad_ranges, columns_casts_and_reinterpretations)
{
    point points[2] = {0};
    tagged rows[2] = {0};
    FAILS(TYPE, "int32_t is not a struct", use(impel_column(ALL(numbers), 0)));
    FAILS(ARGUMENT, "no field 2", use(impel_column(ALL_OF(point, points), 2)));
    FAILS(TYPE, "`samples` of tagged is an array", use(impel_column(ALL_OF(tagged, rows), 1)));
    FAILS(TYPE, "from point to float", use(impel_cast(float, ALL_OF(point, points))));
    FAILS(LENGTH, "12 bytes", use(impel_reinterpret(double, impel_host(numbers, 3))));
    FAILS(ARGUMENT, "needs a buffer", use(impel_reinterpret(float, impel_reversed(ALL(numbers)))));
    FAILS(ARGUMENT, "misaligned",
          use(impel_reinterpret(int32_t,
                                impel_slice(impel_reinterpret(uint8_t, ALL(numbers)), 1, 4))));
}

Test(bad_ranges, depth_is_limited_but_slices_are_free)
{
    impel_range deep = ALL(numbers);
    impel_range sliced = impel_zip(impel_reversed(ALL(numbers)), impel_counting(int, 0, 10));
    for (int i = 0; i < 100; i++) {
        if (i == 20)
            OK(use(deep));
        deep = impel_reversed(deep);
        sliced = impel_slice(sliced, 0, 10);
    }
    FAILS(LIMIT, "too deep", use(deep));
    OK(use(sliced));
}

Test(bad_ranges, lengths_that_would_expand_without_end)
{
    int32_t length = 10;
    impel_range deep = impel_first(ALL(numbers), impel_result(&length));
    for (int i = 0; i < 20; i++) {
        if (i == 4)
            OK(use(deep));
        deep = impel_strided(deep, 2);
    }
    FAILS(LIMIT, "they expand", use(deep));
}

Test(bad_ranges, the_first_mistake_is_the_one_reported)
{
    const impel_range bad = impel_strided(ALL(numbers), 0);
    FAILS(LENGTH, "impel_slice", use(impel_slice(ALL(numbers), 0, 99)));
    FAILS(ARGUMENT, "stride is 0", use(impel_map(IMPEL_NEGATE, impel_zip(ALL(numbers), bad))));
}

Test(bad_ranges, only_whole_buffers_are_freed)
{
    impel_range buffer = impel_alloc(NULL, int32_t, 10);
    OK(impel_check(buffer));
    FAILS(ARGUMENT, "impel_free", impel_free(NULL, impel_slice(buffer, 0, 10)));
    FAILS(ARGUMENT, "impel_free", impel_free(NULL, impel_reversed(buffer)));
    FAILS(ARGUMENT, "impel_free", impel_free(NULL, impel_reinterpret(float, buffer)));
    FAILS(ARGUMENT, "impel_free", impel_free(NULL, ALL(numbers)));
    OK(impel_free(NULL, (impel_range){0}));
    OK(impel_free(NULL, buffer));
}

Test(bad_ranges, a_failed_allocation_carries_its_error)
{
    const impel_range buffer = impel_alloc(NULL, double, UINT64_MAX / 4);
    FAILS(LIMIT, "impel_alloc: the size", impel_check(ALL(numbers), buffer));
    FAILS(LIMIT, "impel_alloc", impel_fill(NULL, buffer, impel_value(0)));
    cr_expect_null(impel_data(buffer));
    OK(impel_free(NULL, buffer));
}

Test(bad_ranges, native_memory)
{
    impel_block block;
    FAILS(ARGUMENT, "not a buffer", impel_range_native(ALL(numbers), &block));
    FAILS(ARGUMENT, "not a buffer", impel_range_native(impel_value(1), &block));
    FAILS(ARGUMENT, "handle is NULL", use(impel_wrap(NULL, int32_t, NULL, 1)));

    const impel_range wrapped = impel_wrap(NULL, int32_t, numbers, 10);
    OK(impel_range_native(impel_slice(wrapped, 2, 3), &block));
    cr_expect(block.handle == numbers + 2 && block.offset == 0 && block.bytes == 12);
    cr_expect(impel_data(impel_slice(ALL(numbers), 2, 3)) == numbers + 2);
    cr_expect_null(impel_data(impel_reversed(wrapped)));
}
