// Structs under the built-in orders, which the CPU backend compares with loops of its own. Each is
// checked against a comparison that is written out by hand.
#include "tests/backends/support.h"

#include <math.h>

enum {
    COUNT = 3000,
    ROW = 50,
};

IMPEL_FUNCTION(int32_t, order_of, (double a, double b),
               { return (a > b) - (a < b) + (a != a) - (b != b); });

IMPEL_STRUCT(small, (int8_t, x), (uint16_t, y));
IMPEL_STRUCT(integers, (int32_t, x), (int16_t, y), (float, z));
IMPEL_STRUCT(single, (int16_t, x), (float, y));
IMPEL_STRUCT(floats, (float, x), (bool, y), (double, z));
IMPEL_STRUCT(nested, (double, x), (integers, y));
IMPEL_STRUCT(name, (uint8_t, letters, 11), (int8_t, age));

#define THEN(first, later) ((first) != 0 ? (first) : (later))
IMPEL_COMPARE(small_less, small, { return THEN(order_of(a.x, b.x), order_of(a.y, b.y)) < 0; });
IMPEL_COMPARE(small_mixed, small, { return THEN(order_of(b.x, a.x), order_of(a.y, b.y)) < 0; });
IMPEL_FUNCTION(int32_t, order_of_integers, (integers a, integers b),
               { return THEN(order_of(a.x, b.x), THEN(order_of(a.y, b.y), order_of(a.z, b.z))); });
IMPEL_COMPARE(integers_greater, integers, { return order_of_integers(a, b) > 0; });
IMPEL_COMPARE(integers_mixed, integers,
              { return THEN(order_of(a.x, b.x), order_of(b.y, a.y)) < 0; });
IMPEL_COMPARE(single_greater, single, { return THEN(order_of(a.x, b.x), order_of(a.y, b.y)) > 0; });
IMPEL_COMPARE(floats_greater, floats, {
    return THEN(order_of(a.x, b.x), THEN(order_of(a.y, b.y), order_of(a.z, b.z))) > 0;
});
IMPEL_COMPARE(nested_less, nested,
              { return THEN(order_of(a.x, b.x), order_of_integers(a.y, b.y)) < 0; });
IMPEL_COMPARE(nested_mixed, nested,
              { return THEN(order_of(b.x, a.x), order_of_integers(a.y, b.y)) < 0; });
IMPEL_COMPARE(name_less, name, {
    for (uint32_t i = 0; i < 11; i++) {
        if (a.letters[i] != b.letters[i])
            return a.letters[i] < b.letters[i];
    }
    return a.age < b.age;
});

static int8_t any_integer(void)
{
    return (int8_t)(lrand48() % 5 * 60 - 120);
}

static float any_float(void)
{
    return (float[]){-NAN, -INFINITY, -1.5F, -0.0F, 0, 2, INFINITY, NAN}[lrand48() % 8];
}

static integers any_integers(void)
{
    return (integers){any_integer() * 70000, (int16_t)(any_integer() * 3), any_float()};
}

typedef impel_status set_call(const impel_policy *, impel_range, impel_range, impel_range, impel_op,
                              impel_range);

// The inputs repeat the keys unequally often, so that groups of equal ones cross many tiles.
static void expect_same_sets(const char *title, impel_range keys, impel_op built_in,
                             impel_op by_hand)
{
    static set_call *const calls[] = {impel_set_union, impel_set_intersection, impel_set_difference,
                                      impel_set_symmetric_difference};
    static _Alignas(8) char inputs[2][20 * COUNT * 32];
    static _Alignas(8) char outputs[2][40 * COUNT * 32];
    const impel_type *type = keys.type;
    const impel_range first = impel_range_host(type, inputs[0], 20UL * COUNT, true);
    const impel_range second = impel_range_host(type, inputs[1], 20 * COUNT / 3, true);
    assert_ok(impel_sort_copy(NULL, impel_tiled(keys, 20), first, by_hand));
    assert_ok(impel_sort_copy(NULL, impel_repeated(impel_slice(keys, 0, COUNT / 300), 2000), second,
                              by_hand));
    for (size_t call = 0; call < sizeof calls / sizeof *calls; call++) {
        uint64_t kept[2] = {0, 0};
        for (uint32_t i = 0; i < 2; i++) {
            assert_ok(calls[call](NULL, first, second,
                                  impel_range_host(type, outputs[i], 40UL * COUNT, true),
                                  i == 0 ? built_in : by_hand, impel_result(&kept[i])));
        }
        cr_assert_eq(kept[0], kept[1], "%s, operation %zu", title, call);
        // IMPEL_EQUAL cannot tell 0 from -0, so the first field's bits are compared too.
        uint64_t wrong = 0;
        for (uint64_t i = 0; i < kept[0] * type->size; i += type->size) {
            const size_t compared = type->field_count > 0 ? type->fields[0].type->size : type->size;
            wrong += memcmp(outputs[0] + i, outputs[1] + i, compared) != 0;
        }
        bool are_equal = false;
        assert_ok(impel_equal(NULL, impel_range_host(type, outputs[0], kept[0], true),
                              impel_range_host(type, outputs[1], kept[0], true), IMPEL_EQUAL,
                              impel_result(&are_equal)));
        cr_expect(wrong == 0 && are_equal, "%s, operation %zu", title, call);
    }
}

static void expect_same_order(const char *title, impel_range keys, impel_op built_in,
                              impel_op by_hand)
{
    static uint32_t found[2][COUNT + 2 * COUNT / ROW + 2];
    const impel_range rows = impel_rows(COUNT / ROW, ROW);
    for (uint32_t i = 0; i < 2; i++) {
        const impel_op less = i == 0 ? built_in : by_hand;
        uint32_t *extremes = found[i] + COUNT;
        assert_ok(impel_segmented_argsort(NULL, keys, rows, impel_host(found[i], COUNT), less));
        assert_ok(
            impel_segmented_min_element(NULL, keys, rows, impel_host(extremes, COUNT / ROW), less));
        assert_ok(impel_segmented_max_element(
            NULL, keys, rows, impel_host(extremes + COUNT / ROW, COUNT / ROW), less));
        uint32_t *overall = extremes + 2 * COUNT / ROW;
        assert_ok(impel_minmax_element(NULL, keys, less, impel_result(&overall[0]),
                                       impel_result(&overall[1])));
    }
    expect_same_sets(title, keys, built_in, by_hand);
    cr_expect_arr_eq(found[0], found[1], sizeof found[0], "%s", title);
}

#define EXPECT_SAME_ORDER(T, built_in, by_hand) \
    expect_same_order(#by_hand, impel_host_of(T, all_##T, COUNT), built_in, by_hand)

Test(fields, are_compared_in_turn_and_in_their_own_direction)
{
    static small all_small[COUNT];
    static integers all_integers[COUNT];
    static single all_single[COUNT];
    static floats all_floats[COUNT];
    static nested all_nested[COUNT];
    static name all_name[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        memset(&all_small[i], (int)i, sizeof(small)); // padding must not count
        all_small[i].x = any_integer();
        all_small[i].y = (uint16_t)any_integer();
        all_integers[i] = any_integers();
        all_single[i] = (single){any_integer(), any_float()};
        all_floats[i] = (floats){any_float(), any_integer() > 0, any_float()};
        all_nested[i] = (nested){any_float(), any_integers()};
        all_name[i].letters[lrand48() % 11] = (uint8_t)any_integer();
        all_name[i].age = any_integer();
    }
    EXPECT_SAME_ORDER(small, IMPEL_LESS, small_less);
    EXPECT_SAME_ORDER(small, impel_by_columns(IMPEL_GREATER, IMPEL_LESS), small_mixed);
    EXPECT_SAME_ORDER(integers, IMPEL_GREATER, integers_greater);
    EXPECT_SAME_ORDER(integers, impel_by_columns(IMPEL_LESS, IMPEL_GREATER), integers_mixed);
    EXPECT_SAME_ORDER(single, IMPEL_GREATER, single_greater);
    EXPECT_SAME_ORDER(floats, IMPEL_GREATER, floats_greater);
    EXPECT_SAME_ORDER(nested, IMPEL_LESS, nested_less);
    EXPECT_SAME_ORDER(nested, impel_by_columns(IMPEL_GREATER, IMPEL_LESS), nested_mixed);
    EXPECT_SAME_ORDER(name, IMPEL_LESS, name_less);
}

IMPEL_COMPARE(float_less, float, { return order_of(a, b) < 0; });
IMPEL_COMPARE(float_greater, float, { return order_of(a, b) > 0; });

// Floats with no NaN near them take quicker loops, so one NaN anywhere must be noticed.
Test(floats, put_a_lone_nan_last)
{
    static float all_float[COUNT];
    for (uint32_t place = 0; place < COUNT; place += place < 3 ? 1 : 499) {
        for (uint32_t i = 0; i < COUNT; i++)
            all_float[i] = i == COUNT - 1 - place ? -NAN : (float)any_integer();
        EXPECT_SAME_ORDER(float, IMPEL_LESS, float_less);
        EXPECT_SAME_ORDER(float, IMPEL_GREATER, float_greater);
    }
}
