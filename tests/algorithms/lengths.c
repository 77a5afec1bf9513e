// Beside an input whose length is on the device, an output needs room for that length alone.
#include "tests/algorithms/expect.h"

enum {
    CAPACITY = 6,
    ROOM = 3,
};

typedef impel_status call(impel_range input, impel_range output);

static impel_status copy(impel_range input, impel_range output)
{
    return impel_copy(NULL, input, output);
}

static impel_status reverse(impel_range input, impel_range output)
{
    return impel_reverse_copy(NULL, input, output);
}

static impel_status negate_if(impel_range input, impel_range output)
{
    return impel_transform_if(NULL, input, output, IMPEL_NEGATE, IMPEL_IDENTITY);
}

static impel_status gather_if(impel_range input, impel_range output)
{
    return impel_gather_if(NULL, impel_counting(int, 0, CAPACITY), input,
                           impel_counting(int32_t, 10, CAPACITY), output, IMPEL_IDENTITY);
}

static impel_status scan(impel_range input, impel_range output)
{
    return impel_inclusive_scan(NULL, input, output, IMPEL_PLUS);
}

// The keys take their length from the values.
static impel_status scan_by_key(impel_range input, impel_range output)
{
    return impel_exclusive_scan_by_key(NULL, impel_constant(1, CAPACITY), input, output,
                                       impel_value(0), IMPEL_EQUAL, IMPEL_PLUS);
}

static impel_status scan_segments(impel_range input, impel_range output)
{
    uint32_t offsets[2] = {0};
    IMPEL_TRY(impel_count_if(NULL, input, IMPEL_IDENTITY, impel_result(&offsets[1])));
    return impel_segmented_inclusive_scan(NULL, input, ALL(offsets), output, IMPEL_PLUS);
}

static impel_status argsort(impel_range input, impel_range output)
{
    return impel_argsort(NULL, input, output, IMPEL_GREATER);
}

static impel_status find_bounds(impel_range input, impel_range output)
{
    return impel_lower_bound(NULL, LIST(int32_t, 0, 2, 4), input, output, IMPEL_LESS);
}

static impel_status merge(impel_range input, impel_range output)
{
    return impel_merge(NULL, impel_slice(input, 1, CAPACITY - 1), LIST(int32_t, 9), output,
                       IMPEL_LESS);
}

static void check_room(call *run, int32_t a, int32_t b, int32_t c)
{
    const int32_t numbers[CAPACITY] = {1, 2, 3, 4, 5, 6};
    uint8_t count = ROOM;
    const impel_range input = impel_first(ALL(numbers), impel_result(&count));
    const impel_range buffer = impel_alloc_copy(NULL, LIST(int32_t, 0, 0, 0, 77, 77, 77, 77));
    const impel_range output = impel_slice(buffer, 0, ROOM);
    int32_t out[7];

    OK(run(input, output));
    OK(impel_copy(NULL, buffer, ALL(out)));
    HOLDS(out, a, b, c, 77, 77, 77, 77);

    count = ROOM + 1;
    FAILS(FAULT, "", run(input, output));
    FAILS(LENGTH, "has length 3, but needs a length of 6", run(ALL(numbers), output));
    OK(impel_copy(NULL, buffer, ALL(out)));
    HOLDS(out + ROOM, 77, 77, 77, 77);
    OK(impel_free(NULL, buffer));
}

Test(lengths, of_maps)
{
    check_room(copy, 1, 2, 3);
    check_room(reverse, 3, 2, 1);
    check_room(negate_if, -1, -2, -3);
    check_room(gather_if, 10, 11, 12);
    check_room(find_bounds, 1, 1, 2);
}

Test(lengths, of_scans)
{
    check_room(scan, 1, 3, 6);
    check_room(scan_by_key, 0, 1, 3);
    check_room(scan_segments, 1, 3, 6);
}

Test(lengths, of_sorts_and_merges)
{
    check_room(argsort, 2, 1, 0);
    check_room(merge, 2, 3, 9);
}

Test(lengths, an_empty_output_suits_a_count_of_zero_alone)
{
    uint8_t count = 0;
    const impel_range input = impel_first(LIST(int32_t, 1, 2), impel_result(&count));
    const impel_range nowhere = impel_host((int32_t *)NULL, 0);
    OK(copy(input, nowhere));
    OK(scan(input, nowhere));
    count = 1;
    FAILS(FAULT, "", copy(input, nowhere));
    FAILS(FAULT, "", scan(input, nowhere));
}
