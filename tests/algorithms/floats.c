// How the floats of 16 bits convert, and what the random draws look like.
#include "tests/algorithms/expect.h"

#include <math.h>

IMPEL_MAP(squared, impel_f16, (float, x), { return impel_f32_to_f16(x * x); });

Test(halves, convert_unasked_only_where_nothing_is_lost)
{
    impel_f16 halves[3];
    impel_bf16 others[3];
    double wide[3];
    OK(impel_copy(NULL, LIST(int8_t, -128, 3, 127), ALL(halves)));
    OK(impel_transform(NULL, ALL(halves), ALL(halves), squared));
    OK(impel_copy(NULL, ALL(halves), ALL(wide)));
    HOLDS(wide, 16384, 9, 16128);
    FAILS(TYPE, "use impel_cast", impel_copy(NULL, LIST(float, 1, 2, 3), ALL(halves)));
    FAILS(TYPE, "use impel_cast", impel_copy(NULL, LIST(int16_t, 1, 2, 3), ALL(halves)));
    FAILS(TYPE, "use impel_cast", impel_copy(NULL, ALL(halves), ALL(others)));
    FAILS(TYPE, "does not work on impel_f16",
          impel_reduce(NULL, ALL(halves), impel_value(0), IMPEL_BIT_OR, impel_discard()));

    OK(impel_fill(NULL, ALL(others), impel_value(-1.5)));
    HOLDS(others, {0xbfc0});
    FAILS(TYPE, "use impel_cast", impel_fill(NULL, ALL(others), impel_value(0.1)));
    OK(impel_fill(NULL, ALL(others), impel_cast(impel_bf16, impel_value(0.1))));
    HOLDS(others, {0x3dcd});
}

Test(halves, are_numbers_inside_structs_and_zips)
{
    // 1, -0, 0 and -2.
    impel_f16 halves[] = {{0x3c00}, {0x8000}, {0}, {0xc000}};
    int32_t ranks[] = {0, 2, 1, 3};
    OK(impel_sort(NULL, impel_zip(ALL(halves), ALL(ranks)), IMPEL_LESS));
    HOLDS(ranks, 3, 1, 2, 0);
    uint32_t count = 0;
    OK(impel_count_if(NULL, ALL(halves), IMPEL_IDENTITY, impel_result(&count)));
    cr_expect_eq(count, 2);
    FAILS(TYPE, "not a struct", impel_check(impel_column(ALL(halves), 0)));
}

enum {
    DRAWS = 200000
};

// The greatest gap between the share of the draws below a number and what it should be. For right
// draws it is over 0.005 once in 10,000 seeds.
static double distance_from(impel_range draws, double (*share_below)(double))
{
    static double sorted[DRAWS];
    OK(impel_sort_copy(NULL, impel_cast(double, draws), ALL(sorted), IMPEL_LESS));
    double gap = 0;
    for (size_t i = 0; i < DRAWS; i++)
        gap = fmax(gap, fabs(share_below(sorted[i]) - (double)i / DRAWS));
    return gap;
}

static double normal_share(double x)
{
    return erfc(-x / sqrt(2)) / 2;
}

Test(random, draws_have_their_distributions)
{
    cr_expect_lt(distance_from(impel_random(float, 1, DRAWS), fabs), 0.005);
    cr_expect_lt(distance_from(impel_random(double, 2, DRAWS), fabs), 0.005);
    cr_expect_lt(distance_from(impel_normal(float, 3, DRAWS), normal_share), 0.005);
    cr_expect_lt(distance_from(impel_normal(double, 4, DRAWS), normal_share), 0.005);
    FAILS(TYPE, "draws float or double, not int32_t", impel_check(impel_normal(int32_t, 1, 1)));
    FAILS(TYPE, "not bool", impel_check(impel_random(bool, 1, 1)));
}

Test(random, normal_draws_are_as_exact_as_the_math_library)
{
    for (uint64_t i = 0; i < DRAWS; i++) {
        const impel_random_bits bits = impel_philox(5, i, 0);
        const long double u = (bits.words[0] + (bits.words[1] + 0.5L) * 0x1p-32L) * 0x1p-32L;
        const long double v = (bits.words[2] + bits.words[3] * 0x1p-32L) * 0x1p-32L;
        const double right = (double)(sqrtl(-2 * logl(u)) * sinl(v * acosl(0)));
        cr_assert_float_eq(fabs(impel_normal_f64(5, i)), right, 1e-12);
        cr_assert_float_eq(impel_normal_f32(5, i), impel_normal_f64(5, i), 1e-4);
    }
}

Test(random, a_bound_is_met_evenly)
{
    uint32_t counts[3] = {0};
    for (uint64_t i = 0; i < DRAWS; i++)
        counts[impel_random_below(6, i, 3U << 30) >> 30]++;
    for (size_t i = 0; i < LENGTH(counts); i++)
        cr_expect_float_eq(counts[i], DRAWS / 3.0, 1000);
}

Test(random, a_text_operator_can_draw)
{
    const impel_parameter index = {"i", IMPEL_TYPE(uint64_t), IMPEL_ROLE_ARGUMENT};
    const impel_op_text text = {.name = "drawn",
                                .result = IMPEL_TYPE(impel_bf16),
                                .parameters = &index,
                                .parameter_count = 1,
                                .body = "{ return impel_f32_to_bf16(impel_normal_f32(7, i)); }"};
    const impel_op_definition *definition = NULL;
    OK(impel_op_define(&text, &definition));
    impel_bf16 drawn[2];
    OK(impel_tabulate(NULL, ALL(drawn), impel_op_bind(definition, NULL)));
    HOLDS(drawn, impel_f32_to_bf16(impel_normal_f32(7, 0)),
          impel_f32_to_bf16(impel_normal_f32(7, 1)));
}
