// The CPU backend's work on segments, columns and bins, at the lengths that steer it down each of
// its paths, and with each kind of operator: built in, from today's macros, and from those of 1.0.
#include "tests/backends/support.h"

enum {
    COUNT = 200003,
    UNTOUCHED = 0x55555555,
    INITIAL = 0x30007,
};

static uint32_t keys[COUNT];
static uint32_t order[COUNT];
static uint32_t results[COUNT];
static uint32_t offsets[2 * COUNT];

// Composes x -> high * x + low on 16 bits, so the order of operands matters.
IMPEL_FUNCTION(uint32_t, composed, (uint32_t a, uint32_t b),
               { return (a >> 16) * (b >> 16) << 16 | ((a * (b >> 16) + b) & 0xffff); });
IMPEL_COMBINE(compose, uint32_t, { return composed(a, b); });
IMPEL_COMBINE(add, uint32_t, { return a + b; });
IMPEL_COMPARE(before, uint32_t, { return a < b; });
IMPEL_COMPARE(at_random, uint32_t, { return (a * 0x9e3779b9U ^ b * 0x85ebca6bU) >> 13 & 1; });
IMPEL_COMPARE(not_after, uint32_t, { return a <= b; });

typedef struct old_operator {
    impel_op_definition definition;
    impel_loops loops;
    const void *memo;
} old_operator;

// The macros of 1.0 left the later loops NULL. Another name keeps the two operators apart.
static impel_op as_in_1_0(old_operator *old, const impel_op_definition *today, const char *name)
{
    const impel_loops *loops = today->loops;
    old->loops = (impel_loops){loops->map,
                               loops->reduce,
                               loops->scan,
                               loops->merge,
                               loops->pair,
                               loops->spread,
                               .segments = loops->segments};
    old->definition = *today;
    old->definition.name = name;
    old->definition.loops = &old->loops;
    old->definition.level_count = 1;
    old->definition.memo = &old->memo;
    return impel_op_bind(&old->definition, NULL);
}

static impel_op ascending(uint32_t choice)
{
    static old_operator old;
    if (choice % 3 == 0)
        return IMPEL_LESS;
    return choice % 3 == 1 ? before : as_in_1_0(&old, &impel__op_before, "old_before");
}

static impel_op composition(uint32_t choice)
{
    static old_operator old;
    return choice % 2 ? compose : as_in_1_0(&old, &impel__op_compose, "old_compose");
}

static void make_keys(uint32_t distinct)
{
    for (uint32_t i = 0; i < COUNT; i++) {
        keys[i] = (uint32_t)lrand48() % distinct * 70001 | 1 << 16;
        results[i] = UNTOUCHED;
    }
}

static const uint32_t lengths[] = {1, 2, 3, 4, 12, 32, 33, 96, 300, 5000, 20000, 150000};
enum {
    SHAPES = 2 * sizeof lengths / sizeof lengths[0]
};

// Even shapes are equal rows, and odd ones ragged segments of the same mean length.
static impel_range make_shape(uint32_t shape, uint32_t *segments)
{
    const uint32_t length = lengths[shape / 2];
    srand48(shape);
    make_keys(shape % 3 ? 1000000 : 5);
    uint32_t count = 0;
    for (offsets[0] = shape % 2 * 5; offsets[count] + length <= COUNT; count++) {
        const uint32_t end =
            offsets[count] + (shape % 2 ? (uint32_t)lrand48() % (2 * length + 1) : length);
        offsets[count + 1] = end < COUNT ? end : COUNT;
    }
    *segments = count;
    return shape % 2 ? impel_host(offsets, count + 1) : impel_rows(count, length);
}

static int compare_indices(const void *a, const void *b)
{
    const uint64_t x = (uint64_t)keys[*(const uint32_t *)a] << 32 | *(const uint32_t *)a;
    const uint64_t y = (uint64_t)keys[*(const uint32_t *)b] << 32 | *(const uint32_t *)b;
    return (x > y) - (x < y);
}

static void order_each_segment(uint32_t segments)
{
    for (uint32_t i = 0; i < COUNT; i++)
        order[i] = i;
    for (uint32_t s = 0; s < segments; s++)
        qsort(order + offsets[s], offsets[s + 1] - offsets[s], sizeof *order, compare_indices);
}

static uint32_t wrong_top_k(impel_range bounds, uint32_t segments, uint32_t k, impel_op less)
{
    const uint64_t places = (uint64_t)segments * k;
    uint32_t *top = calloc(2 * places + 1, sizeof *top);
    cr_assert_not_null(top);
    assert_ok(impel_segmented_top_k_by_key(
        NULL, impel_host(keys, COUNT), impel_counting(uint32_t, 1, COUNT), bounds, k,
        impel_host(top, places), impel_host(top + places, places), less));
    uint32_t wrong = 0;
    for (uint64_t i = 0; i < places; i++) {
        const uint64_t at = offsets[i / k] + i % k;
        const bool is_filled = at < offsets[i / k + 1];
        wrong += top[i] != (is_filled ? keys[order[at]] : 0);
        wrong += top[places + i] != (is_filled ? order[at] + 1 : 0);
    }
    free(top);
    return wrong;
}

static uint32_t wrong_extremes(impel_range bounds, uint32_t segments, impel_op less)
{
    static uint32_t least[2 * COUNT];
    static uint32_t greatest[2 * COUNT];
    const impel_range in = impel_host(keys, COUNT);
    assert_ok(impel_segmented_min_element(NULL, in, bounds, impel_host(least, segments), less));
    assert_ok(impel_segmented_max_element(NULL, in, bounds, impel_host(greatest, segments), less));
    uint32_t wrong = 0;
    for (uint32_t s = 0; s < segments; s++) {
        uint32_t best = offsets[s];
        for (uint32_t i = best; i < offsets[s + 1]; i++)
            best = keys[i] > keys[best] ? i : best;
        wrong += greatest[s] != best - offsets[s];
        wrong += least[s] != (offsets[s] < offsets[s + 1] ? order[offsets[s]] - offsets[s] : 0);
    }
    return wrong;
}

Test(segments, give_their_order_and_their_best_keys)
{
    for (uint32_t shape = 0; shape < SHAPES; shape++) {
        uint32_t segments = 0;
        const impel_range bounds = make_shape(shape, &segments);
        order_each_segment(segments);
        for (uint32_t choice = 0; choice < 3; choice++) {
            const impel_op less = ascending(choice);
            assert_ok(impel_segmented_argsort(NULL, impel_host(keys, COUNT), bounds,
                                              impel_host(results, COUNT), less));
            uint32_t wrong = wrong_extremes(bounds, segments, less);
            for (uint32_t s = 0; s < segments; s++) {
                for (uint32_t i = offsets[s]; i < offsets[s + 1]; i++)
                    wrong += results[i] != order[i] - offsets[s];
            }
            for (uint32_t k = 1; k <= 3 * lengths[shape / 2] && k < 2000; k *= 6)
                wrong += wrong_top_k(bounds, segments, k, less);
            cr_expect_eq(wrong, 0, "shape %u, order %u", shape, choice);
        }
    }
}

Test(segments, give_their_totals)
{
    static uint32_t totals[2][2 * COUNT];
    static uint32_t exclusive[COUNT];
    for (uint32_t turn = 0; turn < 2 * SHAPES; turn++) {
        uint32_t segments = 0;
        const impel_range bounds = make_shape(turn / 2, &segments);
        const impel_range in = impel_host(keys, COUNT);
        const impel_range initial = impel_value((uint32_t)INITIAL);
        const impel_op combine = composition(turn);
        memcpy(exclusive, keys, sizeof keys);
        const impel_range in_place = impel_host(exclusive, COUNT);
        assert_ok(impel_segmented_reduce(NULL, in, bounds, impel_host(totals[0], segments), initial,
                                         combine));
        assert_ok(impel_segmented_reduce(NULL, in, bounds, impel_host(totals[1], segments), initial,
                                         IMPEL_PLUS));
        assert_ok(
            impel_segmented_inclusive_scan(NULL, in, bounds, impel_host(results, COUNT), combine));
        assert_ok(
            impel_segmented_exclusive_scan(NULL, in_place, bounds, in_place, initial, combine));
        uint32_t wrong = 0;
        for (uint32_t s = 0; s < segments; s++) {
            uint32_t total = 1 << 16;
            uint32_t sum = INITIAL;
            for (uint32_t i = offsets[s]; i < offsets[s + 1]; sum += keys[i++]) {
                wrong += exclusive[i] != composed(INITIAL, total);
                total = composed(total, keys[i]);
                wrong += results[i] != total;
            }
            wrong += totals[0][s] != composed(INITIAL, total) || totals[1][s] != sum;
        }
        cr_expect_eq(wrong, 0, "turn %u", turn);
    }
}

// The sum does not depend on the order of the elements, and any that is lost changes it.
static uint64_t fingerprint(const uint32_t *elements, uint32_t count)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += (uint64_t)elements[i] * elements[i] ^ elements[i] >> 7;
    return sum;
}

Test(orders, that_contradict_themselves_lose_nothing)
{
    for (uint32_t shape = 0; shape < SHAPES; shape++) {
        uint32_t segments = 0;
        const impel_range bounds = make_shape(shape, &segments);
        const impel_op less = shape % 4 < 2 ? at_random : not_after;
        memcpy(results, keys, sizeof keys);
        assert_ok(impel_segmented_sort(NULL, impel_host(results, COUNT), bounds, less));
        uint32_t wrong = 0;
        for (uint32_t s = 0; s < segments; s++) {
            const uint32_t length = offsets[s + 1] - offsets[s];
            wrong +=
                fingerprint(results + offsets[s], length) != fingerprint(keys + offsets[s], length);
        }
        const uint32_t length = lengths[shape / 2];
        memcpy(results, keys, sizeof keys);
        assert_ok(impel_nth_element(NULL, impel_host(results, length), length / 3, less));
        wrong += fingerprint(results, COUNT) != fingerprint(keys, COUNT);
        cr_expect_eq(wrong, 0, "shape %u", shape);
    }
}

IMPEL_STRUCT(entry, (uint32_t, key), (uint32_t, index), (uint32_t, unused));
IMPEL_COMPARE(by_key, entry, { return a.key < b.key; });
IMPEL_MAP(key_of, uint32_t, (entry, whole), { return whole.key; });

Test(nth_element, parts_as_a_stable_sort_would)
{
    static entry entries[COUNT];
    for (uint32_t turn = 0; turn < 3 * SHAPES; turn++) {
        const uint32_t count = lengths[turn / 6];
        make_keys((uint32_t[]){1, 7, 1000000}[turn % 3]);
        offsets[0] = 0;
        offsets[1] = count;
        order_each_segment(1);
        for (uint32_t i = 0; i < count; i++)
            entries[i] = (entry){keys[i], i, 0};
        const uint32_t nth = (uint32_t)lrand48() % count;
        assert_ok(impel_nth_element(NULL, impel_host_of(entry, entries, count), nth,
                                    turn % 2 ? by_key : impel_by(key_of, IMPEL_LESS)));
        uint32_t wrong = entries[nth].index != order[nth];
        for (uint32_t i = 0; i < count; i++) {
            wrong += compare_indices(&entries[i].index, &order[nth]) != (i > nth) - (i < nth);
            results[i] = entries[i].index;
        }
        wrong += fingerprint(results, count) != fingerprint(order, count);
        cr_expect_eq(wrong, 0, "turn %u", turn);
    }
}

Test(columns, are_totalled_in_order_whatever_the_width)
{
    static uint32_t totals[2][COUNT];
    static uint32_t exclusive[COUNT];
    const uint32_t widths[] = {1, 3, 13, 64, 700, 2049, 70000};
    for (uint32_t turn = 0; turn < sizeof widths / sizeof widths[0]; turn++) {
        const uint32_t width = widths[turn];
        const uint32_t count = COUNT / width * width;
        make_keys(1000000);
        memcpy(exclusive, keys, sizeof keys);
        const impel_range in = impel_host(keys, count);
        const impel_range in_place = impel_host(exclusive, count);
        const impel_range initial = impel_value((uint32_t)INITIAL);
        assert_ok(
            impel_reduce_columns(NULL, in, width, impel_host(totals[0], width), initial, compose));
        assert_ok(impel_reduce_columns(NULL, in, width, impel_host(totals[1], width), initial,
                                       IMPEL_PLUS));
        assert_ok(impel_inclusive_scan_columns(NULL, in, width, impel_host(results, count),
                                               composition(turn)));
        assert_ok(impel_exclusive_scan_columns(NULL, in_place, width, in_place, initial, compose));
        uint32_t wrong = 0;
        for (uint32_t column = 0; column < width; column++) {
            uint32_t total = 1 << 16;
            uint32_t sum = INITIAL;
            for (uint32_t i = column; i < count; sum += keys[i], i += width) {
                wrong += exclusive[i] != composed(INITIAL, total);
                total = composed(total, keys[i]);
                wrong += results[i] != total;
            }
            wrong += totals[0][column] != composed(INITIAL, total) || totals[1][column] != sum;
        }
        cr_expect_eq(wrong, 0, "width %u", width);
    }
}

// Small integers add up exactly as floats, in any order.
Test(columns, of_floats_carry_their_totals_across_groups_of_rows)
{
    static float totals[2][COUNT];
    for (uint32_t width = 1; width < 40; width = 3 * width + 1) {
        const uint32_t count = COUNT / width * width;
        for (uint32_t i = 0; i < count; i++)
            totals[1][i] = (float)(keys[i] = (uint32_t)lrand48() % 9);
        const impel_range in = impel_host(totals[1], count);
        assert_ok(impel_inclusive_scan_columns(NULL, in, width, impel_host(totals[0], count),
                                               IMPEL_PLUS));
        assert_ok(impel_exclusive_scan_columns(NULL, in, width, in, impel_value(5.0F), IMPEL_PLUS));
        uint32_t wrong = 0;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t above = i < width ? 0 : results[i - width];
            results[i] = above + keys[i];
            wrong += totals[0][i] != (float)results[i] || totals[1][i] != (float)(above + 5);
        }
        cr_expect_eq(wrong, 0, "width %u", width);
    }
}

// Some bins get nothing, some get values only late, and some values are left out.
Test(bins, take_the_initial_value_once)
{
    static float as_floats[COUNT];
    static old_operator old;
    const impel_op sums[] = {IMPEL_PLUS, add, as_in_1_0(&old, &impel__op_add, "old_add")};
    for (uint32_t bins = 1, turn = 0; bins < COUNT; bins *= 7, turn++) {
        for (uint32_t bin = 0; bin < bins; bin++)
            order[bin] = 5;
        for (uint32_t i = 0; i < COUNT; i++) {
            keys[i] = (uint32_t)lrand48() % (i < COUNT / 2 ? bins / 2 + 1 : bins + 3);
            keys[i] += turn % 2 == 1 && keys[i] == 3;
            offsets[i] = (uint32_t)lrand48() % 9;
            order[keys[i] < bins ? keys[i] : bins] += offsets[i];
        }
        const impel_range indices = impel_host(keys, COUNT);
        const impel_range values = impel_host(offsets, COUNT);
        assert_ok(impel_reduce_by_index(NULL, indices, values, impel_host(results, bins),
                                        impel_value(5U), sums[turn % 3]));
        assert_ok(impel_reduce_by_index(NULL, indices, impel_cast(float, values),
                                        impel_host(as_floats, bins), impel_value(5.0F),
                                        IMPEL_PLUS));
        uint32_t wrong = 0;
        for (uint32_t bin = 0; bin < bins; bin++)
            wrong += results[bin] != order[bin] || as_floats[bin] != (float)order[bin];
        cr_expect_eq(wrong, 0, "%u bins", bins);
    }
}
