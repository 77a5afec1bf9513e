// Structs in operators given as text. A binding may describe many under one name, and under any
// name at all.
#include "tests/algorithms/expect.h"

#include <stdio.h>

static const impel_type *struct_of(const char *name, const impel_field *fields, uint32_t count)
{
    const impel_type *type = NULL;
    OK(impel_type_struct(name, fields, count, &type));
    return type;
}

// A struct with one field, `v`.
static const impel_type *holder(const char *name, const impel_type *held)
{
    return struct_of(name, &(impel_field){.name = "v", .type = held}, 1);
}

static const impel_type *pair_of(const impel_type *a, const impel_type *b)
{
    const impel_field fields[] = {{.name = "a", .type = a}, {.name = "b", .type = b}};
    return struct_of("both", fields, 2);
}

// Applies a body to one `x` of this type, and gives its result, which starts with an int32_t.
static impel_status apply(const impel_type *result, const char *body, const impel_type *type,
                          const void *x, int32_t *output)
{
    const impel_parameter parameter = {"x", type, IMPEL_ROLE_ARGUMENT};
    const impel_op_text text = {"given", result, &parameter, 1, .body = body};
    const impel_op_definition *definition = NULL;
    IMPEL_TRY(impel_op_define(&text, &definition));
    return impel_transform(NULL, impel_range_host(type, x, 1, false),
                           impel_range_host(result, output, 1, true),
                           impel_op_bind(definition, NULL));
}

static const struct {
    int32_t a;
    float b;
} one_and_two = {1, 2};

Test(structs, fields_keep_their_own_types)
{
    const impel_type *const whole = holder("rec", IMPEL_TYPE(int32_t));
    const impel_type *const both = pair_of(whole, holder("rec", IMPEL_TYPE(float)));
    int32_t out[1];
    OK(apply(IMPEL_TYPE(int32_t), "{ return x.a.v + x.b.v; }", both, &one_and_two, out));
    HOLDS(out, 3);
}

Test(structs, one_may_hold_another_of_its_name)
{
    const impel_type *const outer = holder("rec", holder("rec", IMPEL_TYPE(float)));
    int32_t out[1];
    OK(apply(IMPEL_TYPE(int32_t), "{ return x.v.v; }", outer, &one_and_two.b, out));
    HOLDS(out, 2);
}

Test(structs, an_argument_and_a_capture_keep_their_own_types)
{
    const impel_type *const whole = holder("rec", IMPEL_TYPE(int32_t));
    const impel_parameter parameters[] = {
        {"x", whole, IMPEL_ROLE_ARGUMENT},
        {"y", holder("rec", IMPEL_TYPE(float)), IMPEL_ROLE_VALUE},
        {"z", holder("rec", IMPEL_TYPE(double)), IMPEL_ROLE_VALUE}};
    const impel_op_text text = {"sum", IMPEL_TYPE(int32_t), parameters, 3,
                                .body = "{ return x.v + y.v + z.v; }"};
    const impel_op_definition *definition = NULL;
    int32_t out[1];
    OK(impel_op_define(&text, &definition));
    OK(impel_transform(NULL, impel_range_host(whole, &one_and_two.a, 1, false), ALL(out),
                       impel_op_bind(definition, (const void *[]){&one_and_two.b, &(double){4}})));
    HOLDS(out, 7);
}

Test(structs, a_body_cannot_use_a_name_that_two_have)
{
    const impel_type *const whole = holder("rec", IMPEL_TYPE(int32_t));
    int32_t out[1];
    FAILS(COMPILE, "cannot see `rec`. Several",
          apply(whole, "{ rec r = {x.v}; return r; }", holder("rec", IMPEL_TYPE(float)),
                &one_and_two.b, out));
}

Test(structs, any_name_will_do)
{
    static const char *const names[] = {"gamma", "y1", "sqrt", "NAN", "half", "u32"};
    impel_field fields[LENGTH(names)];
    char body[1024] = "{ int sum = 0;";
    for (size_t i = 0; i < LENGTH(names); i++) {
        fields[i] = (impel_field){.name = names[i], .type = holder(names[i], IMPEL_TYPE(int32_t))};
        const size_t used = strlen(body);
        snprintf(body + used, sizeof body - used, "{ %s r = x.%s; sum += r.v; } %s", names[i],
                 names[i], i + 1 < LENGTH(names) ? "" : "return sum; }");
    }
    const int32_t values[LENGTH(names)] = {1, 2, 4, 8, 16, 32};
    int32_t out[1];
    OK(apply(IMPEL_TYPE(int32_t), body, struct_of("index", fields, LENGTH(names)), values, out));
    HOLDS(out, 63);
}

// On NVIDIA's OpenCL, a struct with padding has an extra member, which must not get in the way.
Test(structs, an_initialiser_may_leave_out_the_inner_braces)
{
    const impel_type *const padded = pair_of(IMPEL_TYPE(int32_t), IMPEL_TYPE(uint8_t));
    const struct {
        int32_t a;
        uint8_t b;
    } x = {1, 2};
    int32_t out[1];
    OK(apply(IMPEL_TYPE(int32_t),
             "{ both two[2] = {x.a, x.b, 30, 40}; return two[0].b + two[x.a].a + two[x.a].b; }",
             padded, &x, out));
    HOLDS(out, 72);
}
