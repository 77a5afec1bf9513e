// Views in unusual combinations, lengths on the device, and ranges that share memory legally.
#include "tests/algorithms/expect.h"

IMPEL_STRUCT(point, (int32_t, x), (int32_t, y), (int32_t, z));
IMPEL_STRUCT(body, (int32_t, id), (point, place));
IMPEL_STRUCT(record, (int32_t, tag), (body, owner));

IMPEL_MAP(add, int32_t, (int32_t, x), (int32_t, y), { return x + y; });
IMPEL_MAP(next_point, point, IMPEL_WRITES(int32_t, calls), {
    const int32_t call = impel_atomic_add_i32(calls, 1) + 1;
    const point made = {10 * call, 20 * call, 30 * call};
    return made;
});
IMPEL_PREDICATE(is_odd, (int32_t, x), { return (x & 1) != 0; });

static const int32_t digits[10] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};

// Gives how many elements `view` has, and puts them in `out`.
static uint64_t read_view(impel_range view, int32_t out[10])
{
    uint64_t count = 99;
    memset(out, -1, 10 * sizeof(*out));
    OK(impel_copy_if(NULL, view, impel_host(out, 10),
                     impel_stencil(impel_constant(1, view.count), IMPEL_IDENTITY),
                     impel_result(&count)));
    return count;
}

Test(views, a_device_length_passes_through_every_view)
{
    int32_t out[10];
    int8_t length = 7;
    const impel_range seven = impel_first(ALL(digits), impel_result(&length));

    cr_expect_eq(read_view(impel_slice(seven, 5, 4), out), 2);
    HOLDS(out, 5, 6, -1);
    cr_expect_eq(read_view(impel_slice(seven, 8, 2), out), 0);
    cr_expect_eq(read_view(impel_strided(seven, 3), out), 3);
    HOLDS(out, 0, 3, 6, -1);
    cr_expect_eq(read_view(impel_slice(impel_strided(seven, 2), 1, 4), out), 3);
    HOLDS(out, 2, 4, 6, -1);
    cr_expect_eq(read_view(impel_strided(impel_reversed(seven), 4), out), 2);
    HOLDS(out, 6, 2, -1);
    cr_expect_eq(read_view(impel_first(impel_reversed(seven), impel_value(2)), out), 2);
    HOLDS(out, 6, 5, -1);
    cr_expect_eq(read_view(impel_permuted(impel_reversed(ALL(digits)), seven), out), 7);
    HOLDS(out, 9, 8, 7, 6, 5, 4, 3, -1);
    cr_expect_eq(read_view(impel_column(impel_zip(seven, impel_counting(int, 20, 10)), 1), out), 7);
    HOLDS(out, 20, 21, 22, 23, 24, 25, 26, -1);
}

Test(views, a_bad_device_length_is_a_fault_through_every_view)
{
    const impel_range none = impel_discard();
    int32_t counts[] = {11, -1, 3, 4};
    const impel_range over = impel_first(ALL(digits), impel_result(&counts[0]));
    const impel_range negative = impel_first(ALL(digits), impel_result(&counts[1]));
    const impel_range three = impel_first(ALL(digits), impel_result(&counts[2]));
    const impel_range four = impel_first(ALL(digits), impel_result(&counts[3]));
    const impel_range views[] = {
        over,
        negative,
        impel_slice(over, 0, 2),
        impel_strided(over, 4),
        impel_reversed(over),
        impel_first(over, impel_value(1)),
        impel_first(three, impel_value(4)),
        impel_map(add, impel_zip(three, four)),
        impel_permuted(three, impel_value(3)),
    };
    for (size_t i = 0; i < LENGTH(views); i++) {
        int32_t out[10];
        cr_expect_eq(impel_copy(NULL, views[i], ALL(out)), IMPEL_ERROR_FAULT, "view %zu", i);
    }
    uint32_t index = 0;
    FAILS(FAULT, "",
          impel_lower_bound(NULL, over, impel_value(1), impel_result(&index), IMPEL_LESS));
    OK(impel_copy(NULL, impel_zip(three, three), none));
}

Test(views, a_count_or_value_may_lie_in_an_output)
{
    int32_t values[] = {1, 2, 3, 4, 5, 6};
    uint32_t count = 5;
    OK(impel_remove_if(NULL, impel_first(ALL(values), impel_result(&count)), is_odd,
                       impel_result(&count)));
    cr_expect_eq(count, 2);
    HOLDS(values, 2, 4, 3, 4, 5, 6);

    count = 5;
    OK(impel_partition(NULL, impel_first(ALL(values), impel_result(&count)), is_odd,
                       impel_result(&count)));
    cr_expect_eq(count, 2);
    HOLDS(values, 3, 5, 2, 4, 4, 6);

    int32_t total = 100;
    OK(impel_reduce(NULL, ALL(digits), impel_result(&total), IMPEL_PLUS, impel_result(&total)));
    cr_expect_eq(total, 145);

    OK(impel_replace(NULL, ALL(values), impel_host(values + 3, 1), impel_host(values, 1)));
    HOLDS(values, 3, 5, 2, 3, 3, 6);
}

Test(views, interleaved_ranges_do_not_overlap)
{
    int32_t values[] = {1, 0, 2, 0, 3, 0};
    OK(impel_copy(NULL, impel_strided(ALL(values), 2),
                  impel_reversed(impel_strided(impel_host(values + 1, 5), 2))));
    HOLDS(values, 1, 3, 2, 2, 3, 1);

    // Only as much of an output as is written counts.
    OK(impel_transform(NULL, impel_host(values + 3, 3), ALL(values), IMPEL_NEGATE));
    HOLDS(values, -2, -3, -1, 2, 3, 1);

    point points[] = {{3, 30, 0}, {1, 10, 0}, {2, 20, 0}};
    const impel_range all = ALL_OF(point, points);
    OK(impel_sort_by_key(NULL, impel_column(all, 0), impel_column(all, 1), IMPEL_LESS));
    OK(impel_transform(NULL, impel_zip(impel_column(all, 0), impel_column(all, 1)),
                       impel_column(all, 2), add));
    HOLDS(points, {1, 10, 11}, {2, 20, 22}, {3, 30, 33});
}

Test(views, a_column_of_a_zip_overlaps_only_its_own_memory)
{
    int32_t values[] = {7, 7, 7};
    const impel_range rows = impel_reversed(impel_zip(impel_counting(int32_t, 1, 3), ALL(values)));
    OK(impel_copy(NULL, impel_column(rows, 0), ALL(values)));
    HOLDS(values, 3, 2, 1);
}

Test(views, a_permuted_range_works_in_place)
{
    static int32_t values[5000];
    const impel_range order = impel_reversed(impel_counting(int32_t, 0, LENGTH(values)));
    const impel_range backward = impel_permuted(ALL(values), order);
    OK(impel_sequence(NULL, backward, impel_value(3), impel_value(3)));
    OK(impel_adjacent_difference(NULL, backward, backward, IMPEL_MINUS));
    // The value to replace lies in the range, and is the first to go.
    OK(impel_replace(NULL, ALL(values), impel_permuted(ALL(values), impel_value(0)),
                     impel_value(8)));
    uint32_t eights = 0;
    for (size_t i = 0; i < LENGTH(values); i++)
        eights += values[i] == 8;
    cr_expect_eq(eights, LENGTH(values));
}

Test(views, the_count_of_the_keys_may_lie_in_their_values)
{
    int32_t keys[] = {3, 2, 1, 0};
    int32_t values[] = {3, 9, 1, 7};
    const impel_range first = impel_first(impel_reversed(ALL(keys)), impel_host(values, 1));
    OK(impel_sort_by_key(NULL, first, ALL(values), IMPEL_GREATER));
    HOLDS(keys, 3, 0, 1, 2);
    HOLDS(values, 1, 9, 3, 7);
}

Test(views, a_builtin_that_writes_works_in_the_type_of_its_range)
{
    int32_t out[2];
    OK(impel_copy_if(NULL, LIST(uint8_t, 1, 0, 200), impel_map_into(IMPEL_NEGATE, ALL(out)),
                     IMPEL_IDENTITY, impel_discard()));
    HOLDS(out, -1, -200);
}

Test(views, an_output_that_sets_the_length_may_have_it_on_the_device)
{
    int32_t out[] = {-1, -1, -1, -1, -1};
    int32_t count = 2;
    const impel_range first = impel_first(ALL(out), impel_result(&count));
    OK(impel_top_k(NULL, ALL(digits), first, IMPEL_GREATER, impel_result(&count)));
    HOLDS(out, 9, 8, -1);
    cr_expect_eq(count, 2);
    OK(impel_histogram_even(NULL, ALL(digits), first, impel_value(1), impel_value(7)));
    HOLDS(out, 3, 3, -1);

    count = 6;
    FAILS(FAULT, "count", impel_top_k(NULL, ALL(digits), first, IMPEL_LESS, impel_discard()));
    FAILS(FAULT, "count",
          impel_histogram_even(NULL, ALL(digits), first, impel_value(1), impel_value(7)));
}

Test(views, a_reversed_output_faults_on_a_bad_count)
{
    int32_t out[] = {-1, -1, -1};
    FAILS(
        FAULT, "",
        impel_copy(NULL, LIST(int32_t, 7), impel_reversed(impel_first(ALL(out), impel_value(4)))));
    HOLDS(out, -1, -1, -1);
}

Test(views, nested_columns_are_written)
{
    record records[] = {{1, {2, {3, 4, 5}}}, {6, {7, {8, 9, 10}}}};
    const impel_range places = impel_column(impel_column(ALL_OF(record, records), 1), 1);
    OK(impel_reverse(NULL, places));
    HOLDS(records, {1, {2, {8, 9, 10}}}, {6, {7, {3, 4, 5}}});
    OK(impel_sequence(NULL, impel_column(impel_reversed(places), 2), impel_value(50),
                      impel_value(1)));
    HOLDS(records, {1, {2, {8, 9, 51}}}, {6, {7, {3, 4, 50}}});
}

Test(views, structs_and_zips_stand_for_each_other)
{
    point points[2];
    int64_t sums[2];
    int32_t z[2];
    OK(impel_copy(NULL, impel_zip(LIST(int8_t, 1, 2), LIST(int32_t, 3, 4), impel_constant(5.0, 2)),
                  ALL_OF(point, points)));
    HOLDS(points, {1, 3, 5}, {2, 4, 5});
    OK(impel_inclusive_scan(NULL, ALL_OF(point, points),
                            impel_zip(ALL(sums), impel_discard(), ALL(z)), IMPEL_PLUS));
    HOLDS(sums, 1, 3);
    HOLDS(z, 5, 10);
    OK(impel_copy(NULL, impel_zip(ALL(z), LIST(int32_t, 1, 2)), impel_map_into(add, ALL(sums))));
    HOLDS(sums, 6, 12);
}

Test(views, a_struct_that_is_split_over_a_zip_is_made_once)
{
    int32_t calls = 0;
    int32_t x = 0;
    int64_t y = 0;
    OK(impel_generate(NULL, impel_zip(impel_result(&x), impel_result(&y), impel_discard()),
                      next_point(impel_result(&calls))));
    cr_expect(calls == 1 && x == 10 && y == 20);
}

Test(views, builtins_order_structs_by_their_fields_in_turn)
{
    point points[] = {{2, 1, 0}, {1, 9, 9}, {2, 0, 7}};
    point least;
    OK(impel_reduce(NULL, ALL_OF(point, points), impel_value_of(point, {9, 0, 0}), IMPEL_MIN,
                    impel_result_of(point, &least)));
    HOLDS(&least, {1, 9, 9});
    OK(impel_sort(NULL, ALL_OF(point, points), IMPEL_GREATER));
    HOLDS(points, {2, 1, 0}, {2, 0, 7}, {1, 9, 9});
}

Test(views, a_slice_of_any_view_is_that_part_of_it)
{
    int32_t out[10];
    const impel_range view = impel_map(
        add, impel_zip(impel_permuted(ALL(digits), impel_reversed(ALL(digits))),
                       impel_cast(int32_t, impel_strided(impel_counting(int64_t, 100, 100), 10))));
    cr_expect_eq(read_view(impel_slice(impel_slice(view, 2, 6), 1, 3), out), 3);
    HOLDS(out, 136, 145, 154, -1);
}
