// The high-level tasks that the CPU backend takes itself, over many tiles and workers.
#include "tests/backends/support.h"

enum {
    COUNT = 300007
};

static uint32_t keys[COUNT];
static uint32_t values[COUNT];
static uint32_t totals[COUNT];

// Composes x -> high * x + low on 16 bits, so the order of operands matters.
IMPEL_FUNCTION(uint32_t, composed, (uint32_t a, uint32_t b),
               { return (a >> 16) * (b >> 16) << 16 | ((a * (b >> 16) + b) & 0xffff); });
IMPEL_COMBINE(compose, uint32_t, { return composed(a, b); });

// Runs from one element to several tiles long, some of which end where a tile does.
static void make_runs(void)
{
    for (uint32_t i = 0; i < COUNT; i++) {
        const bool starts = i % (1 << 16) == 0 || (i < 5000 && mrand48() % 3 == 0) || i == 200000;
        keys[i] = i == 0 ? 0 : keys[i - 1] + starts;
        values[i] = (uint32_t)mrand48() | 1 << 16;
    }
}

static uint32_t wrong_totals(const uint32_t *initial)
{
    uint32_t wrong = 0;
    uint32_t total = 0;
    for (uint32_t i = 0; i < COUNT; i++) {
        if (i == 0 || keys[i] != keys[i - 1])
            total = initial ? *initial : 1 << 16;
        const uint32_t after = composed(total, values[i]);
        wrong += totals[i] != (initial ? total : after);
        total = after;
    }
    return wrong;
}

Test(segments, carry_their_totals_across_tiles)
{
    make_runs();
    const impel_range out = impel_host(totals, COUNT);
    assert_ok(impel_inclusive_scan_by_key(NULL, impel_host(keys, COUNT), impel_host(values, COUNT),
                                          out, IMPEL_EQUAL, compose));
    cr_expect_eq(wrong_totals(NULL), 0);

    const uint32_t initial = 0x30007;
    memcpy(totals, values, sizeof totals);
    assert_ok(impel_exclusive_scan_by_key(NULL, impel_host(keys, COUNT), out, out,
                                          impel_value(initial), IMPEL_EQUAL, compose));
    cr_expect_eq(wrong_totals(&initial), 0);
}

Test(extremes, are_found_in_any_tile_and_the_first_wins)
{
    for (uint32_t least = 0; least < COUNT; least += 9973) {
        const uint32_t greatest = (least + COUNT / 3) % COUNT;
        for (uint32_t i = 0; i < COUNT; i++)
            values[i] = i >= least && (i - least) % 1500 == 0 ? 1 : 5;
        values[COUNT - 1] = values[greatest] = 9;
        uint64_t found[3] = {0};
        const impel_range in = impel_host(values, COUNT);
        assert_ok(impel_min_element(NULL, in, IMPEL_LESS, impel_result(&found[0])));
        assert_ok(impel_minmax_element(NULL, in, IMPEL_LESS, impel_result(&found[1]),
                                       impel_result(&found[2])));
        cr_expect(found[0] == least && found[1] == least && found[2] == greatest, "least at %u",
                  least);
    }
}

typedef struct aligned_row {
    _Alignas(16) uint32_t words[4];
} aligned_row;
IMPEL_ADOPT_STRUCT(aligned_row, (uint32_t, words, 4));

// To index a row, the compiler copies it with a vector load, which traps unless the row is aligned.
IMPEL_COMPARE(by_word, aligned_row, IMPEL_CAPTURE(uint32_t, word),
              { return a.words[word] < b.words[word]; });

Test(extremes, keep_the_alignment_of_their_keys)
{
    static aligned_row rows[1000];
    for (uint32_t i = 0; i < 1000; i++)
        rows[i].words[0] = (i + 300) % 1000;
    uint64_t least = 0;
    uint64_t greatest = 0;
    assert_ok(impel_minmax_element(NULL, impel_host_of(aligned_row, rows, 1000), by_word(0),
                                   impel_result(&least), impel_result(&greatest)));
    cr_expect(least == 700 && greatest == 699);
}

IMPEL_STRUCT(couple, (uint32_t, first), (uint32_t, second));
IMPEL_COMPARE(by_second, couple, { return a.second < b.second; });

Test(zips, reach_an_operator_on_structs_field_for_field)
{
    for (uint32_t i = 0; i < COUNT; i++) {
        keys[i] = i;
        values[i] = totals[i] = (uint32_t)mrand48() % 1000;
    }
    assert_ok(
        impel_sort(NULL, impel_zip(impel_host(keys, COUNT), impel_host(values, COUNT)), by_second));
    uint32_t wrong = 0;
    for (uint32_t i = 1; i < COUNT; i++) {
        wrong += values[i] != totals[keys[i]] || values[i] < values[i - 1] ||
                 (values[i] == values[i - 1] && keys[i] <= keys[i - 1]);
    }
    cr_expect_eq(wrong, 0);
}

static uint32_t offsets[COUNT];

// Stretches of empty, short and long segments, one giant one, and some that end where a tile does.
// Elements at both ends are in no segment. Gives the number of offsets.
static uint32_t make_segments(uint32_t seed)
{
    srand48(seed);
    uint32_t count = 1;
    offsets[0] = seed % 2 ? 0 : 77;
    for (uint32_t at = offsets[0]; at < COUNT - 150000;) {
        const uint32_t longest = (uint32_t[]){1, 3, 40, 700, 20000}[lrand48() % 5];
        for (uint32_t left = longest < 100 ? 1500 : 2; left > 0; left--)
            offsets[count++] = at += (uint32_t)lrand48() % longest;
        offsets[count++] = at += 16384 - (at - offsets[0]) % 16384;
    }
    offsets[count++] = COUNT - 5;
    offsets[count++] = COUNT - 5;
    for (uint32_t i = 0; i < COUNT; i++)
        values[i] = (uint32_t)mrand48() | 1 << 16;
    return count;
}

Test(segments, are_reduced_and_scanned_whatever_their_lengths)
{
    static uint32_t inclusive[COUNT];
    static uint32_t exclusive[COUNT];
    for (uint32_t seed = 0; seed < 12; seed++) {
        const uint32_t count = make_segments(seed);
        const impel_range in = impel_host(values, COUNT);
        const impel_range bounds = impel_host(offsets, count);
        const uint32_t initial = 0x30007;
        memcpy(exclusive, values, sizeof values);
        const impel_range in_place = impel_host(exclusive, COUNT);
        assert_ok(impel_segmented_reduce(NULL, in, bounds, impel_host(totals, count - 1),
                                         impel_value(initial), compose));
        assert_ok(impel_segmented_inclusive_scan(NULL, in, bounds, impel_host(inclusive, COUNT),
                                                 compose));
        assert_ok(impel_segmented_exclusive_scan(NULL, in_place, bounds, in_place,
                                                 impel_value(initial), compose));
        uint32_t wrong = exclusive[COUNT - 5] != values[COUNT - 5];
        wrong += offsets[0] > 0 && exclusive[offsets[0] - 1] != values[offsets[0] - 1];
        for (uint32_t s = 0; s + 1 < count; s++) {
            uint32_t total = 1 << 16;
            for (uint32_t i = offsets[s]; i < offsets[s + 1]; i++) {
                wrong += exclusive[i] != composed(initial, total);
                total = composed(total, values[i]);
                wrong += inclusive[i] != total;
            }
            wrong += totals[s] != composed(initial, total);
        }
        cr_expect_eq(wrong, 0, "seed %u", seed);
    }
}

IMPEL_COMPARE(before, uint32_t, { return a < b; });

Test(segments, are_sorted_stably_whatever_their_lengths)
{
    for (uint32_t seed = 0; seed < 8; seed++) {
        const uint32_t count = make_segments(seed);
        for (uint32_t i = 0; i < COUNT; i++) {
            keys[i] = values[i] = values[i] % 5000 * 70001;
            totals[i] = i;
        }
        assert_ok(impel_segmented_sort_by_key(NULL, impel_host(keys, COUNT),
                                              impel_host(totals, COUNT), impel_host(offsets, count),
                                              seed & 2 ? IMPEL_LESS : before));
        uint32_t wrong = totals[COUNT - 5] != COUNT - 5;
        for (uint32_t s = 0; s + 1 < count; s++) {
            for (uint32_t i = offsets[s]; i < offsets[s + 1]; i++) {
                wrong += totals[i] < offsets[s] || totals[i] >= offsets[s + 1] ||
                         keys[i] != values[totals[i]];
                wrong += i > offsets[s] && (keys[i] < keys[i - 1] ||
                                            (keys[i] == keys[i - 1] && totals[i] <= totals[i - 1]));
            }
        }
        cr_expect_eq(wrong, 0, "seed %u", seed);
    }
}

static uint32_t key_of_pattern(uint32_t pattern, uint32_t i)
{
    const uint32_t choices[] = {
        (uint32_t)mrand48(),    COUNT - i, i, 0, (COUNT - i) / 1000, i % 1024 == 5 ? 1 : 2,
        abs((int)i - COUNT / 2)};
    return choices[pattern];
}

Test(top_k, is_the_front_of_a_stable_sort_for_each_pattern)
{
    for (uint32_t pattern = 0; pattern < 7; pattern++) {
        for (uint32_t i = 0; i < COUNT; i++)
            keys[i] = key_of_pattern(pattern, i);
        const impel_range in = impel_host(keys, COUNT);
        assert_ok(impel_argsort(NULL, in, impel_host(values, COUNT), IMPEL_LESS));
        for (uint32_t k = 1; k < 1500; k = 5 * k + 2) {
            uint64_t count = 0;
            assert_ok(impel_top_k_by_key(NULL, in, impel_counting(uint32_t, 0, COUNT),
                                         impel_discard(), impel_host(totals, k),
                                         k % 2 ? IMPEL_LESS : before, impel_result(&count)));
            cr_expect(count == k && memcmp(totals, values, k * sizeof *values) == 0,
                      "pattern %u, k %u", pattern, k);
        }
    }
}

Test(runs, are_decoded_whatever_their_lengths)
{
    const uint32_t runs = make_segments(1) - 1;
    for (uint32_t r = 0; r < runs; r++)
        keys[r] = offsets[r + 1] - offsets[r];
    uint64_t count = 0;
    assert_ok(impel_run_length_decode(NULL, impel_host(values, runs), impel_host(keys, runs),
                                      impel_host(totals, COUNT), impel_result(&count)));
    uint32_t wrong = count != offsets[runs] || totals[count] != 0;
    for (uint32_t r = 0; r < runs; r++) {
        for (uint32_t i = offsets[r]; i < offsets[r + 1]; i++)
            wrong += totals[i] != values[r];
    }
    cr_expect_eq(wrong, 0);
}

Test(segments, of_negative_zeros_stay_negative)
{
    float zeros[100];
    for (uint32_t i = 0; i < 100; i++) {
        zeros[i] = -0.0F;
        keys[i] = i / 5;
    }
    const impel_range all = impel_host(zeros, 100);
    assert_ok(impel_inclusive_scan_by_key(NULL, impel_host(keys, 100), all, all, IMPEL_EQUAL,
                                          IMPEL_PLUS));
    for (uint32_t i = 0; i < 100; i++)
        cr_expect(__builtin_signbit(zeros[i]), "%u", i);
}

// Both inputs have one key, in runs that are many tiles long. The values say which ones are kept.
Test(sets, match_equal_keys_across_many_tiles)
{
    const uint32_t lengths[] = {1, 9000, 20000, 20001, 50000, 90000};
    for (uint32_t pair = 0; pair < 36; pair++) {
        const uint32_t first = lengths[pair / 6];
        const uint32_t second = lengths[pair % 6];
        uint32_t kept = 0;
        assert_ok(impel_set_symmetric_difference_by_key(
            NULL, impel_constant(7U, first), impel_constant(7U, second),
            impel_counting(uint32_t, 0, first), impel_counting(uint32_t, 0, second),
            impel_discard(), impel_host(values, COUNT), IMPEL_LESS, impel_result(&kept)));
        const uint32_t matched = first < second ? first : second;
        cr_assert_eq(kept, first + second - 2 * matched, "%u and %u", first, second);
        for (uint32_t i = 0; i < kept; i++)
            cr_assert_eq(values[i], matched + i, "%u and %u", first, second);
    }
}

// Indices of 32 bits have loops of their own, which must treat a bad one as the general way does.
Test(high_level, narrow_indices_out_of_bounds_fault_and_move_nothing)
{
    int32_t indices[] = {2, -1, 0, 3, INT32_MIN, 1};
    const impel_range as_signed = impel_host(indices, 6);
    const impel_range forms[] = {as_signed, impel_reinterpret(uint32_t, as_signed),
                                 impel_cast(int64_t, as_signed)};
    for (size_t i = 0; i < sizeof forms / sizeof forms[0]; i++) {
        int16_t three[] = {10, 11, 12, 13};
        int16_t six[] = {7, 7, 7, 7, 7, 7};
        cr_expect_neq(impel_gather(NULL, forms[i], impel_host(three, 3), impel_host(six, 6)),
                      IMPEL_OK);
        cr_expect_arr_eq(six, ((int16_t[]){12, 0, 10, 0, 0, 11}), sizeof six);
        memcpy(six, (int16_t[]){1, 2, 3, 4, 5, 6}, sizeof six);
        cr_expect_neq(impel_scatter(NULL, impel_host(six, 6), forms[i], impel_host(three, 3)),
                      IMPEL_OK);
        cr_expect_arr_eq(three, ((int16_t[]){3, 6, 1, 13}), sizeof three);
    }
}
