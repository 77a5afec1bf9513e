// Answers at the edges of single algorithms: bad offsets, extreme bins, ranks among ties, seeds.
#include "tests/algorithms/expect.h"

#include <float.h>
#include <stdlib.h>

IMPEL_STRUCT(page, (uint32_t, words, 256));
IMPEL_COMPARE(page_less, page, { return a.words[0] < b.words[0]; });
IMPEL_COMPARE(ascends, uint32_t, { return a < b; });
IMPEL_COMBINE(later_page, page, { return b; });
IMPEL_MAP(cycle, uint32_t, (uint32_t, i), IMPEL_CAPTURE(uint32_t, period), { return i % period; });
IMPEL_MAP(count_read, uint32_t, (uint32_t, i), IMPEL_WRITES(uint32_t, reads), {
    impel_atomic_add_u32(&reads[i], 1);
    return i;
});

IMPEL_STRUCT(readings, (uint32_t, id), (float, levels, 2), (double, peak));
IMPEL_COMBINE(add_readings, readings, {
    a.id += b.id;
    a.levels[0] += b.levels[0];
    a.levels[1] += b.levels[1];
    a.peak += b.peak;
    return a;
});

Test(edges, segments_leave_the_other_elements_alone)
{
    int32_t values[] = {9, 8, 3, 1, 2, 7, 5, 6, 0};
    const impel_range offsets = LIST(int8_t, 2, 2, 5, 5, 7, 7);
    int32_t totals[5];
    OK(impel_segmented_reduce(NULL, ALL(values), offsets, ALL(totals), impel_value(100),
                              IMPEL_PLUS));
    HOLDS(totals, 100, 106, 100, 112, 100);
    OK(impel_segmented_sort(NULL, ALL(values), offsets, IMPEL_LESS));
    HOLDS(values, 9, 8, 1, 2, 3, 5, 7, 6, 0);
    OK(impel_segmented_exclusive_scan(NULL, ALL(values), offsets, ALL(values), impel_value(10),
                                      IMPEL_PLUS));
    HOLDS(values, 9, 8, 10, 11, 13, 10, 15, 6, 0);
}

IMPEL_COMBINE(latest, int16_t, { return b; });

Test(edges, each_column_has_its_own_operator)
{
    const impel_range amounts = LIST(uint8_t, 200, 100, 7, 9, 3);
    const impel_range rows = impel_zip(amounts, amounts, LIST(int16_t, 1, 2, 3, 4, 5));
    const impel_op combine = impel_by_columns(IMPEL_PLUS, IMPEL_MAX, latest);
    uint32_t sums[2];
    float peaks[2];
    int16_t lasts[2];
    const impel_range totals = impel_zip(ALL(sums), ALL(peaks), ALL(lasts));
    OK(impel_segmented_reduce(NULL, rows, LIST(int32_t, 0, 2, 5), totals, impel_value(8), combine));
    HOLDS(sums, 308, 27);
    HOLDS(peaks, 200, 9);
    HOLDS(lasts, 2, 5);

    OK(impel_reduce_by_index(NULL, LIST(int32_t, 1, 0, 1, 0, 1), impel_zip(amounts, amounts),
                             impel_zip(ALL(sums), ALL(lasts)), LIST(uint8_t, 5),
                             impel_by_columns(IMPEL_PLUS, IMPEL_MIN)));
    HOLDS(sums, 114, 215);
    HOLDS(lasts, 5, 3);
}

Test(edges, bad_offsets_fault_and_stay_in_bounds)
{
    static const int64_t bad[][4] = {
        {0, 3, 2, 4}, {0, 2, 4, 5}, {-1, 0, 2, 4}, {0, INT64_MAX, 2, 4}, {4, 3, 2, 1}};
    for (size_t i = 0; i < LENGTH(bad); i++) {
        const impel_range offsets = impel_host(bad[i], 4);
        float guarded[] = {-1, 4, 3, 2, 1, -1};
        float totals[] = {-1, 0, 0, 0, -1};
        const impel_range values = impel_host(guarded + 1, 4);
        const impel_range out = impel_host(totals + 1, 3);
        FAILS(FAULT, "",
              impel_segmented_reduce(NULL, values, offsets, out, impel_value(0), IMPEL_PLUS));
        FAILS(FAULT, "",
              impel_segmented_reduce(&impel_par(.reproducible = true), values, offsets, out,
                                     impel_value(0), IMPEL_PLUS));
        FAILS(FAULT, "", impel_segmented_inclusive_scan(NULL, values, offsets, values, IMPEL_PLUS));
        FAILS(FAULT, "", impel_segmented_sort(NULL, values, offsets, IMPEL_LESS));
        cr_expect(guarded[0] == -1 && guarded[5] == -1 && totals[0] == -1 && totals[4] == -1);
    }
}

Test(edges, run_length_decode)
{
    int32_t out[] = {0, 0, 0, 0, -1};
    uint32_t total = 0;
    const impel_range values = LIST(int32_t, 7, 8, 9);
    OK(impel_run_length_decode(NULL, values, LIST(int, 2, 0, 5), impel_discard(),
                               impel_result(&total)));
    cr_expect_eq(total, 7);
    FAILS(FAULT, "",
          impel_run_length_decode(NULL, values, LIST(int, 2, 0, 5), impel_host(out, 4),
                                  impel_discard()));
    HOLDS(out, 7, 7, 9, 9, -1);
    FAILS(FAULT, "",
          impel_run_length_decode(NULL, values, LIST(int, 2, -1, 1), impel_host(out, 4),
                                  impel_discard()));
}

Test(edges, run_lengths_that_add_up_to_too_much)
{
    int32_t out[4];
    uint64_t total = 0;
    uint8_t narrow = 0;
    const impel_range values = LIST(int32_t, 7, 8, 9);
    const impel_range wrapping = LIST(uint64_t, INT64_MAX - 1, INT64_MAX - 1, 6);
    FAILS(FAULT, "",
          impel_run_length_decode(NULL, values, wrapping, ALL(out), impel_result(&total)));
    FAILS(FAULT, "",
          impel_run_length_decode(NULL, values, wrapping, impel_discard(), impel_result(&total)));
    FAILS(FAULT, "",
          impel_run_length_decode(NULL, values, LIST(int, 200, 50, 6), impel_discard(),
                                  impel_result(&narrow)));
    OK(impel_run_length_decode(NULL, values, LIST(int64_t, 200, 50, 5), impel_discard(),
                               impel_result(&narrow)));
    cr_expect_eq(narrow, 255);
}

Test(edges, integer_bins_are_exact)
{
    uint8_t counts[3];
    OK(impel_histogram_even(NULL, LIST(uint8_t, 0, 85, 86, 170, 171, 255), ALL(counts),
                            impel_value(0), impel_value(256)));
    HOLDS(counts, 2, 2, 2);

    const uint64_t third = UINT64_MAX / 3;
    OK(impel_histogram_even(
        NULL,
        LIST(uint64_t, 0, third - 1, third, 2 * third - 1, 2 * third, UINT64_MAX - 1, UINT64_MAX),
        ALL(counts), impel_value(0), impel_value(UINT64_MAX)));
    HOLDS(counts, 2, 2, 2);

    OK(impel_histogram_even(NULL, LIST(int64_t, INT64_MIN, INT64_MIN + 1, -1, 0, INT64_MAX),
                            impel_host(counts, 2), impel_value(INT64_MIN + 1),
                            impel_value(INT64_MAX)));
    HOLDS(counts, 2, 1);
}

Test(edges, even_bins_of_floats_span_any_finite_range)
{
    uint32_t counts[4];
    OK(impel_histogram_even(NULL, LIST(float, -3e38F, -1e38F, 1e30F, 1e38F, 3e38F), ALL(counts),
                            impel_value(-FLT_MAX), impel_value(FLT_MAX)));
    HOLDS(counts, 1, 1, 2, 1);
    OK(impel_histogram_even(NULL, LIST(double, -DBL_MAX, -1e307, 1e307, 1e308, DBL_MAX),
                            ALL(counts), impel_value(-DBL_MAX), impel_value(DBL_MAX)));
    HOLDS(counts, 1, 1, 1, 1);

    // A bin is half of the least float wide.
    OK(impel_histogram_even(NULL, LIST(float, 0, 0, FLT_TRUE_MIN), ALL(counts), impel_value(0),
                            impel_value(2 * FLT_TRUE_MIN)));
    HOLDS(counts, 2, 0, 1, 0);
}

Test(edges, ranks_among_many_ties)
{
    enum {
        COUNT = 100000,
        WANTED = 40000
    };
    uint32_t *keys = calloc(COUNT, sizeof(*keys));
    uint32_t *indices = calloc(WANTED, sizeof(*indices));
    cr_assert(keys && indices);
    static const uint32_t periods[] = {1, 4, 1000, COUNT};
    for (size_t p = 0; p < LENGTH(periods); p++) {
        const uint32_t period = periods[p];
        const uint32_t ties = COUNT / period;
        const impel_range positions = impel_counting(uint32_t, 0, COUNT);
        OK(impel_transform(NULL, positions, impel_host(keys, COUNT), cycle(period)));
        OK(impel_top_k_by_key(NULL, impel_host(keys, COUNT), positions, impel_discard(),
                              impel_host(indices, WANTED), IMPEL_LESS, impel_discard()));
        uint32_t wrong = 0;
        for (uint32_t i = 0; i < WANTED; i++)
            wrong += indices[i] != i % ties * period + i / ties;

        OK(impel_nth_element(NULL, impel_host(keys, COUNT), WANTED, IMPEL_LESS));
        for (uint32_t i = 0; i < COUNT; i++)
            wrong += (i <= WANTED && keys[i] > WANTED / ties) ||
                     (i >= WANTED && keys[i] < WANTED / ties);
        cr_expect_eq(wrong, 0, "period %u", period);
    }
    free(indices);
    free(keys);
}

// The elements that are read more often than the rest are the sample. Giving them the least or the
// greatest keys puts both pivots on one side of the rank.
static void mislead_the_sample(impel_op less, uint32_t count, uint32_t k)
{
    uint32_t *reads = calloc(count, sizeof *reads);
    uint32_t *keys = calloc(count, sizeof *keys);
    uint32_t *front = calloc(k, sizeof *front);
    cr_assert(reads && keys && front);
    const impel_range counted =
        impel_map(count_read(impel_host(reads, count)), impel_counting(uint32_t, 0, count));
    OK(impel_top_k(NULL, counted, impel_host(front, k), less, impel_discard()));
    uint32_t usual = UINT32_MAX;
    for (uint32_t i = 0; i < count; i++)
        usual = reads[i] < usual ? reads[i] : usual;

    const uint32_t rank = count / 5 * 2;
    for (uint32_t flipped = 0; flipped < 2; flipped++) {
        uint32_t low = 0;
        uint32_t high = count;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t key = reads[i] > usual ? low++ : --high;
            keys[i] = flipped ? count - 1 - key : key;
        }
        cr_assert(low > 0 && low < count / 10, "%u elements seem to be sampled", low);

        OK(impel_top_k(NULL, impel_host(keys, count), impel_host(front, k), less, impel_discard()));
        OK(impel_nth_element(NULL, impel_host(keys, count), rank, less));
        uint32_t wrong = keys[rank] != rank;
        for (uint32_t i = 0; i < rank; i++)
            wrong += (i < k && front[i] != i) || keys[i] >= rank;
        cr_expect_eq(wrong, 0);
    }
    free(front);
    free(keys);
    free(reads);
}

// The CPU has no radix select. It samples only for a larger k.
Test(edges, ranks_when_the_sample_misleads_the_built_in_order)
{
    const bool is_cpu = impel_device_describe(NULL)->kind == IMPEL_DEVICE_CPU;
    mislead_the_sample(IMPEL_LESS, 100000, is_cpu ? 40000 : 1500);
}

// A GPU sorts all of a shorter input.
Test(edges, ranks_when_the_sample_misleads_a_comparison)
{
    const uint32_t count = impel_device_describe(NULL)->kind < IMPEL_DEVICE_CPU ? 2200000 : 50000;
    mislead_the_sample(ascends, count, count / 5 * 2);
}

// The gaps between these keys halve towards both ends of the type's range. So a radix select needs
// many passes to tell the outermost keys apart, and its bounds come to the edge of overflow.
Test(edges, ranks_among_keys_at_every_distance)
{
    enum {
        DISTINCT = 128,
        COPIES = 1100,
        COUNT = DISTINCT * COPIES
    };
    uint64_t sorted[DISTINCT] = {0};
    for (uint32_t bit = 0; bit < 64; bit++) {
        sorted[bit] = (UINT64_C(1) << bit) - 1;
        sorted[DISTINCT - 1 - bit] = ~sorted[bit];
    }
    static uint64_t keys[COUNT];
    static const uint32_t ranks[] = {0,         COPIES - 1,         COPIES,   COUNT / 2 - 1,
                                     COUNT / 2, COUNT - COPIES - 1, COUNT - 1};
    for (size_t r = 0; r < LENGTH(ranks); r++) {
        for (uint32_t i = 0; i < COUNT; i++)
            keys[i] = sorted[i * 37 % DISTINCT];
        OK(impel_nth_element(NULL, ALL(keys), ranks[r], IMPEL_LESS));
        const uint64_t right = sorted[ranks[r] / COPIES];
        uint32_t wrong = 0;
        for (uint32_t i = 0; i < COUNT; i++)
            wrong += (i <= ranks[r] && keys[i] > right) || (i >= ranks[r] && keys[i] < right);
        cr_expect_eq(wrong, 0, "rank %u", ranks[r]);
    }
}

Test(edges, ranks_within_a_length_on_the_device)
{
    enum {
        CAPACITY = 40000,
        RANK = 2
    };
    static uint32_t keys[CAPACITY];
    static const uint32_t lengths[] = {0, 1, 3, 700, CAPACITY - 1};
    for (size_t i = 0; i < LENGTH(lengths); i++) {
        const uint32_t length = lengths[i];
        const impel_range live = impel_first(ALL(keys), impel_host(&lengths[i], 1));
        OK(impel_copy(NULL, impel_reversed(impel_counting(uint32_t, 0, CAPACITY)), ALL(keys)));

        uint32_t front[RANK + 1] = {0};
        uint32_t count = 99;
        OK(impel_top_k(NULL, live, ALL(front), IMPEL_LESS, impel_result(&count)));
        cr_expect_eq(count, length > RANK ? RANK + 1 : length);
        for (uint32_t j = 0; j <= RANK; j++)
            cr_expect_eq(front[j], j < length ? CAPACITY - length + j : 0);

        OK(impel_nth_element(NULL, live, RANK, IMPEL_LESS));
        cr_expect(length <= RANK || keys[RANK] == CAPACITY - length + RANK);
        cr_expect_eq(keys[length], CAPACITY - 1 - length);
    }
}

Test(edges, a_seed_keeps_its_permutation)
{
    uint32_t out[10];
    OK(impel_shuffle_copy(NULL, impel_counting(uint32_t, 0, 10), ALL(out), 1));
    HOLDS(out, 9, 0, 3, 2, 1, 5, 8, 4, 7, 6);
}

// Pearson's statistic has 23 degrees of freedom here, and exceeds 60 for 1 in 25,000 fair shuffles.
Test(edges, every_order_of_four_is_as_likely)
{
    enum {
        ORDERS = 24,
        EXPECTED = 100
    };
    uint32_t seen[256] = {0};
    for (uint64_t seed = 0; seed < (uint64_t)ORDERS * EXPECTED; seed++) {
        uint8_t order[4] = {0};
        OK(impel_shuffle_copy(NULL, impel_counting(uint8_t, 0, 4), ALL(order), seed));
        seen[(order[0] << 6 | order[1] << 4 | order[2] << 2 | order[3]) & 255]++;
    }
    uint32_t distinct = 0;
    double statistic = 0;
    for (size_t i = 0; i < LENGTH(seen); i++) {
        const double excess = (double)seen[i] - EXPECTED;
        distinct += seen[i] != 0;
        statistic += seen[i] != 0 ? excess * excess / EXPECTED : 0;
    }
    cr_expect_eq(distinct, ORDERS);
    cr_expect_lt(statistic, 60);
}

Test(edges, the_largest_element_works_where_algorithms_pair_it)
{
    static page pages[3];
    const impel_range all = ALL_OF(page, pages);
    for (uint32_t i = 0; i < 3; i++)
        pages[i].words[0] = pages[i].words[255] = i;

    uint32_t extremes[2];
    OK(impel_reverse(NULL, all));
    OK(impel_minmax_element(NULL, all, page_less, impel_result(&extremes[0]),
                            impel_result(&extremes[1])));
    HOLDS(extremes, 2, 0);
    OK(impel_inclusive_scan_by_key(NULL, LIST(int, 1, 1, 2), all, all, IMPEL_EQUAL, later_page));
    OK(impel_segmented_sort(NULL, all, LIST(int, 0, 2, 3), page_less));
    cr_expect(pages[0].words[255] == 1 && pages[1].words[255] == 2 && pages[2].words[255] == 0);
}

Test(edges, reproducible_totals_have_one_nan_in_array_fields_too)
{
    const uint32_t odd_nan = 0xffc01234;
    const uint64_t wide_odd_nan = 0xfff8000000001234;
    readings input[2] = {{.id = odd_nan, .levels = {1, 2}}, {.levels = {3, 4}}};
    memcpy(&input[0].levels[1], &odd_nan, sizeof(odd_nan));
    memcpy(&input[1].peak, &wide_odd_nan, sizeof(wide_odd_nan));

    const impel_policy *policy = &impel_par(.reproducible = true);
    const impel_range all = ALL_OF(readings, input);
    const impel_range zero = impel_value_of(readings, {0});
    readings totals[5] = {0};
    OK(impel_inclusive_scan(policy, all, impel_host_of(readings, totals, 2), add_readings));
    OK(impel_reduce(policy, all, zero, add_readings, impel_result_of(readings, &totals[2])));
    OK(impel_reduce_by_key(policy, impel_constant(0, 2), all, impel_discard(),
                           impel_result_of(readings, &totals[3]), IMPEL_EQUAL, add_readings,
                           impel_discard()));
    OK(impel_segmented_reduce(policy, all, LIST(int, 0, 2), impel_result_of(readings, &totals[4]),
                              zero, add_readings));
    for (size_t i = 1; i < LENGTH(totals); i++) {
        uint32_t words[2];
        uint64_t peak = 0;
        memcpy(words, totals[i].levels, sizeof(words));
        memcpy(&peak, &totals[i].peak, sizeof(peak));
        cr_expect(totals[i].id == odd_nan && totals[i].levels[0] == 4, "total %zu", i);
        cr_expect(words[1] == 0x7fc00000 && peak == 0x7ff8000000000000, "total %zu", i);
    }
}
