// Plans calls of every family, at random sizes and alignments, and prints how many kernels the
// default device compiled for them. The calls only ask for their scratch, so the arrays need not
// exist.
//
// Usage: any-size ROUNDS. No rounds means one at a small size.
#include "../core/require.h"

#include <inttypes.h>

IMPEL_STRUCT(record, (uint64_t, major), (uint32_t, minor), (float, weight));
IMPEL_PREDICATE(is_odd, (uint32_t, x), { return x % 2 == 1; });
IMPEL_COMPARE(by_tens, uint32_t, { return a / 10 < b / 10; });

static uint64_t state = 1;
static char sizes[100];
static uint64_t scratch_bytes;
static const impel_policy query = {.scratch_bytes = &scratch_bytes};

static uint64_t draw(uint64_t bound)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (state >> 20) % bound;
}

// From 1 to about 2^bits. Each power of two is as likely, and round numbers are common.
static uint64_t draw_size(uint32_t bits)
{
    const uint64_t power = UINT64_C(1) << draw(bits);
    const uint64_t size = draw(2) ? power + draw(power) : power * (1 + draw(2)) - draw(2);
    const uint64_t unit = UINT64_C(1) << draw(7);
    return size > unit ? size / unit * unit : size + (size == 0);
}

// Each has a place of its own, at any multiple of its elements' size.
static impel_range array_at(uint64_t place, const impel_type *type, uint64_t count)
{
    const uintptr_t address = (place << 40) + draw(4) * type->size;
    return impel_range_host(type, (void *)address, count, true); // NOLINT(performance-*)
}
#define ARRAY(type, count) array_at(__COUNTER__ + 1, IMPEL_TYPE(type), count)
#define PLAN(algorithm, ...) planned(#algorithm, algorithm(&query, __VA_ARGS__))

static void planned(const char *algorithm, impel_status status)
{
    static uint64_t compiles;
    MUST(status);
    if (impel_device_counter(NULL, IMPEL_COUNTER_COMPILES) > compiles)
        fprintf(stderr, "%s compiles at the sizes %s\n", algorithm, sizes);
    compiles = impel_device_counter(NULL, IMPEL_COUNTER_COMPILES);
}

static void plan_whole_arrays(uint64_t n, uint64_t other, uint64_t bins)
{
    snprintf(sizes, sizeof sizes, "%lu, %lu and %lu", n, other, bins);
    const impel_range count = ARRAY(uint64_t, 1);
    const impel_range keys = ARRAY(uint32_t, n);
    PLAN(impel_transform, keys, ARRAY(uint32_t, n), IMPEL_NEGATE);
    PLAN(impel_reduce, keys, impel_value(0), IMPEL_PLUS, count);
    PLAN(impel_count_if, keys, is_odd, count);
    PLAN(impel_inclusive_scan, ARRAY(double, n), ARRAY(double, n), IMPEL_PLUS);
    PLAN(impel_stable_partition, keys, is_odd, count);
    PLAN(impel_find_if, keys, is_odd, count);
    PLAN(impel_minmax_element, keys, IMPEL_LESS, count, ARRAY(uint64_t, 1));
    PLAN(impel_run_length_encode, keys, ARRAY(uint32_t, n), ARRAY(uint64_t, n), count);
    PLAN(impel_run_length_decode, keys, ARRAY(uint8_t, n), ARRAY(uint32_t, other), count);
    PLAN(impel_sort, ARRAY(uint64_t, n), impel_by_bits(0, 1 + draw(64), IMPEL_LESS));
    PLAN(impel_sort_by_key, ARRAY(float, n), keys, IMPEL_GREATER);
    PLAN(impel_sort, keys, by_tens);
    PLAN(impel_sort, ARRAY(record, n), IMPEL_LESS);
    PLAN(impel_set_union, keys, ARRAY(uint32_t, other), ARRAY(uint32_t, n + other), IMPEL_LESS,
         count);
    PLAN(impel_lower_bound, ARRAY(uint32_t, other), keys, ARRAY(uint64_t, n), IMPEL_LESS);
    PLAN(impel_top_k, ARRAY(impel_f16, n), ARRAY(impel_f16, bins), IMPEL_LESS, count);
    PLAN(impel_top_k, keys, ARRAY(uint32_t, bins), IMPEL_LESS, count);
    PLAN(impel_nth_element, keys, draw(n), IMPEL_LESS);
    PLAN(impel_histogram_range, keys, ARRAY(uint32_t, bins + 1), ARRAY(uint64_t, bins));
    PLAN(impel_histogram_even, keys, ARRAY(uint64_t, bins), impel_value(0U), impel_value(100000U));
    PLAN(impel_reduce_by_index, keys, ARRAY(float, n), ARRAY(float, bins), impel_value(0),
         IMPEL_PLUS);
}

static void plan_rows(uint64_t rows, uint64_t width, uint64_t k)
{
    snprintf(sizes, sizeof sizes, "%lu, %lu and %lu", rows, width, k);
    const impel_range matrix = ARRAY(float, rows *width);
    const impel_range each = ARRAY(float, rows);
    const impel_range forms[] = {impel_rows(rows, width), ARRAY(uint64_t, rows + 1)};
    for (uint32_t i = 0; i < 2; i++) {
        PLAN(impel_segmented_reduce, matrix, forms[i], each, impel_value(0), IMPEL_PLUS);
        PLAN(impel_segmented_inclusive_scan, matrix, forms[i], matrix, IMPEL_PLUS);
        PLAN(impel_segmented_min_element, matrix, forms[i], ARRAY(uint64_t, rows), IMPEL_LESS);
        PLAN(impel_segmented_sort, matrix, forms[i], IMPEL_LESS);
        PLAN(impel_segmented_top_k, matrix, forms[i], k, ARRAY(float, rows *k), IMPEL_LESS);
    }
    PLAN(impel_reduce_columns, matrix, width, ARRAY(float, width), impel_value(0), IMPEL_PLUS);
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 2);
    const uint64_t rounds = strtoul(argv[1], NULL, 10);
    plan_whole_arrays(1000, 700, 10);
    plan_rows(50, 20, 3);
    for (uint64_t round = 0; round < rounds; round++) {
        const uint64_t n = draw_size(33);
        const uint64_t other = draw_size(33);
        plan_whole_arrays(n, other, draw_size(24));
        const uint64_t width = draw_size(26);
        const uint64_t rows = draw_size((uint32_t)__builtin_clzll(width) - 31);
        plan_rows(rows, width, draw_size(rows < 1 << 20 ? 12 : 2));
    }
    printf("%" PRIu64 " compiled, %" PRIu64 " from packs\n",
           impel_device_counter(NULL, IMPEL_COUNTER_COMPILES),
           impel_device_counter(NULL, IMPEL_COUNTER_PACK_HITS));
    return EXIT_SUCCESS;
}
