// What an operator's body may name is the same on every backend, the CPU included.
#include "tests/algorithms/expect.h"

#include <math.h>

enum {
    WIDTH = 4,
    BELOW = -7,
    UNSHARED = 3,
};
IMPEL_CONSTANT(WIDTH);
IMPEL_CONSTANT(BELOW);

typedef int32_t whole;
static int32_t offset = 1;

static int32_t plain_helper(int32_t x)
{
    return x;
}

IMPEL_STRUCT(pair, (int32_t, offset), (int32_t, scale));

IMPEL_FUNCTION(int32_t, row_of, (int32_t x), { return x / WIDTH; });
IMPEL_FUNCTION(int32_t, shifted, (int32_t x), { return x + offset; });
IMPEL_FUNCTION(int32_t, apply, (const pair *by, int32_t x), { return by->scale * x + by->offset; });

IMPEL_MAP(with_constants, int32_t, (int32_t, x), {
    const int32_t row[WIDTH] = {10, 20, 30, BELOW};
    switch (x) {
    case WIDTH:
        return 0;
    default:
        return row[x % WIDTH] + row_of(x);
    }
});

// NOLINTBEGIN(readability-isolate-declaration): these are the declarations under test.
IMPEL_MAP(with_declarations, int32_t, (int32_t, x), {
    int32_t pieces[2] = {x, (int32_t)sizeof(int32_t)}, *const first = pieces, (*all)[2], total;
    const pair by = {.offset = 1, .scale = 2}, other = by;
    all = &pieces;
    total = apply(&other, *first);
    for (unsigned long i = 0, end = 2; i < end; i++)
        total += (*all)[i];
    return total + (int32_t)sqrtf(fabsf(-4.0f));
});
// NOLINTEND(readability-isolate-declaration)

IMPEL_MAP(with_own_enum, int32_t, (int32_t, x), {
    enum {
        OWN = 5
    };
    return x + OWN;
});

IMPEL_MAP(with_enumerator, int32_t, (int32_t, x), { return x * UNSHARED; });
IMPEL_MAP(with_argument, int32_t, (int32_t, x), {
    const int32_t y = (int32_t)fmin(x, UNSHARED);
    return y;
});
IMPEL_MAP(with_variable, int32_t, (int32_t, x), { return shifted(x); });
IMPEL_MAP(with_function, int32_t, (int32_t, x), { return plain_helper(x); });
IMPEL_MAP(with_typedef, int32_t, (int32_t, x), { return (whole)1 + x; });

Test(dialect, a_shared_enumerator_is_a_constant_expression)
{
    int32_t out[3];
    OK(impel_transform(NULL, LIST(int32_t, 4, 7, 9), ALL(out), with_constants));
    HOLDS(out, 0, -6, 22);
}

Test(dialect, what_a_body_declares_is_its_own)
{
    int32_t out[1];
    OK(impel_transform(NULL, impel_map(with_own_enum, LIST(int32_t, 5)), ALL(out),
                       with_declarations));
    HOLDS(out, 21 + 10 + 4 + 2);
}

Test(dialect, a_name_from_outside_is_refused)
{
    int32_t x[] = {8};
    FAILS(COMPILE, "operator with_enumerator, defined at " __FILE__,
          impel_transform(NULL, ALL(x), ALL(x), with_enumerator));
    FAILS(COMPILE, "cannot see `UNSHARED`", impel_transform(NULL, ALL(x), ALL(x), with_enumerator));
    FAILS(COMPILE, "cannot see `UNSHARED`", impel_check(impel_map(with_argument, ALL(x))));
    FAILS(COMPILE, "cannot see `offset`", impel_transform(NULL, ALL(x), ALL(x), with_variable));
    FAILS(COMPILE, "`plain_helper`", impel_sort(NULL, ALL(x), impel_by(with_function, IMPEL_LESS)));
    FAILS(COMPILE, "cannot see `whole`", impel_transform(NULL, ALL(x), ALL(x), with_typedef));
    HOLDS(x, 8);
}

static impel_status apply_text(const char *body, const impel_definition *helpers, int32_t *x)
{
    const impel_parameter parameter = {"x", IMPEL_TYPE(int32_t), IMPEL_ROLE_ARGUMENT};
    const impel_op_text text = {"given", parameter.type, &parameter, 1, body, .helpers = helpers};
    const impel_op_definition *definition = NULL;
    IMPEL_TRY(impel_op_define(&text, &definition));
    return impel_transform(NULL, impel_result(x), impel_result(x), impel_op_bind(definition, NULL));
}

Test(dialect, a_variable_may_have_a_name_of_the_library_or_of_a_device)
{
    int32_t x[] = {5};
    OK(apply_text(
        "{ int exp = 2, size_t = 3, INFINITY = 4, and = 5, local = 6, class = 7, u32 = 8;"
        "  for (int round = 0; round < 2; round++) x++;"
        "  { int sqrt = 2; x += sqrt; }"
        "  return (int)round(sqrt(x)) * exp + size_t + INFINITY + and + local + class + u32; }",
        NULL, x));
    HOLDS(x, 3 * 2 + 3 + 4 + 5 + 6 + 7 + 8);
}

Test(dialect, a_helper_may_have_a_name_of_the_library)
{
    const impel_definition own = {.name = "abs", .text = "inline int abs(int y) { return y + 1; }"};
    int32_t x[] = {-5};
    OK(apply_text("{ return abs(x); }", &own, x));
    HOLDS(x, -4);
}

Test(dialect, extern_is_for_the_cpu_alone)
{
    static const char body[] = "{ extern double j0(double); return x + (int)j0(0); }";
    int32_t x[] = {5};
    if (strcmp(impel_device_describe(NULL)->backend, "cpu") != 0) {
        FAILS(COMPILE, "extern_works_on_the_cpu_alone", apply_text(body, NULL, x));
        return;
    }
    OK(apply_text(body, NULL, x));
    HOLDS(x, 6);
}

Test(dialect, an_operator_as_text_takes_constants_too)
{
    const impel_definition least = {.name = "LEAST", .constant = &(const int32_t){INT32_MIN}};
    int32_t x[] = {2};
    OK(apply_text("{ return LEAST + x; }", &least, x));
    HOLDS(x, INT32_MIN + 2);
}
