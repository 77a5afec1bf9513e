// The documented limits on types, views and operators: a call works at each, and is refused just
// past it. hooks.c has that of wait lists.
#include "support.h"

static const impel_parameter x = {"x", IMPEL_TYPE(int32_t), IMPEL_ROLE_ARGUMENT};
static char names[300][8];

static void make_names(void)
{
    for (size_t i = 0; i < LENGTH(names); i++)
        snprintf(names[i], sizeof names[i], "n%zu", i);
}

TestSuite(limits, .init = make_names);

Test(limits, of_structs)
{
    const impel_type *type = NULL;
    impel_field fields[65];
    for (size_t i = 0; i < LENGTH(fields); i++)
        fields[i] = (impel_field){.name = names[i], .type = IMPEL_TYPE(int32_t)};
    OK(impel_type_struct("wide", fields, 64, &type));
    FAILS(LIMIT, "over 64 fields", impel_type_struct("wide", fields, 65, &type));

    fields[0].length = IMPEL_MAX_ELEMENT_BYTES / 4;
    OK(impel_type_struct("large", fields, 1, &type));
    FAILS(LIMIT, "1028 bytes", impel_type_struct("large", fields, 2, &type));
    fields[0].length = UINT32_C(1) << 30; // 0 bytes, in 32 bits
    FAILS(LIMIT, "4294967296 bytes", impel_type_struct("large", fields, 1, &type));
}

Test(limits, a_struct_that_holds_itself_is_too_deep)
{
    static impel_type circle;
    static const impel_field itself = {.name = "inner", .type = &circle};
    circle = (impel_type){sizeof circle, IMPEL_KIND_STRUCT, .name = "circle", .fields = &itself,
                          .field_count = 1};
    const impel_type *type = NULL;
    FAILS(LIMIT, "nested over 16 deep", impel_type_struct("outer", &itself, 1, &type));
}

Test(limits, of_nesting_one_struct_at_a_time)
{
    impel_field field = {.name = "inner", .type = IMPEL_TYPE(int32_t)};
    for (int depth = 0; depth < 16; depth++)
        MUST(impel_type_struct(names[depth], &field, 1, &field.type));
    const impel_type *deeper = NULL;
    FAILS(LIMIT, "nested over 16 deep", impel_type_struct("deeper", &field, 1, &deeper));

    // The same for a description that is written out, as IMPEL_STRUCT does it.
    const impel_type described = {sizeof described, IMPEL_KIND_STRUCT,   .size = 4,
                                  .alignment = 4,   .name = "described", .fields = &field,
                                  .field_count = 1};
    FAILS(LIMIT, "nested over 16 deep", impel_check(impel_range_alloc(NULL, &described, 1)));

    // A zip is not a struct.
    int32_t from = 7;
    int32_t to = 0;
    OK(impel_copy(NULL, impel_zip(impel_range_host(field.type, &from, 1, false)),
                  impel_zip(impel_range_host(field.type, &to, 1, true))));
    cr_assert_eq(to, 7);
}

Test(limits, of_lengths)
{
    const uint64_t longest = INT64_MAX;
    const uint8_t element = 0;
    OK(impel_check(impel_host(&element, longest), impel_counting(uint64_t, 0, longest),
                   impel_slice(impel_discard(), 0, longest)));
    FAILS(LIMIT, "overflows", impel_check(impel_host(&element, longest + 1)));
    FAILS(LIMIT, "2^63", impel_check(impel_counting(uint64_t, 0, longest + 1)));
    FAILS(LIMIT, "2^63", impel_check(impel_slice(impel_discard(), 0, longest + 1)));
}

Test(limits, of_constants)
{
    static const uint8_t bytes[985];
    impel_field field = {.name = "bytes", .type = IMPEL_TYPE(uint8_t), .length = 984};
    const impel_type *type = NULL;
    MUST(impel_type_struct("fits", &field, 1, &type));
    OK(impel_check(impel_range_constant(type, bytes, 1)));
    field.length++;
    MUST(impel_type_struct("too_large", &field, 1, &type));
    FAILS(LIMIT, "not 985", impel_check(impel_range_constant(type, bytes, 1)));
}

Test(limits, of_view_depth)
{
    int32_t out[3] = {0};
    impel_range deep = INTS(1, 2, 3);
    for (int depth = 0; depth < 23; depth++)
        deep = impel_reversed(deep);
    OK(impel_copy(NULL, deep, ALL(out)));
    HOLDS(out, 3, 2, 1);
    FAILS(LIMIT, "too deep", impel_copy(NULL, impel_reversed(deep), ALL(out)));
}

// Adds its argument to the last word of a captured struct.
static impel_status add_last_of(uint32_t words, int32_t *sum)
{
    int32_t captured[128] = {0};
    char body[64];
    impel_parameter parameters[] = {x, {"all", NULL, IMPEL_ROLE_VALUE}};
    const impel_field field = {.name = "word", .type = x.type, .length = words};
    const impel_op_definition *definition = NULL;
    captured[words - 1] = 40;
    snprintf(body, sizeof body, "{ return x + all.word[%u]; }", words - 1);
    IMPEL_TRY(impel_type_struct(names[words], &field, 1, &parameters[1].type));
    IMPEL_TRY(
        impel_op_define(&(impel_op_text){"f", x.type, parameters, 2, .body = body}, &definition));
    return impel_transform(NULL, INTS(2), impel_host(sum, 1),
                           impel_op_bind(definition, (const void *[]){captured}));
}

Test(limits, of_captures)
{
    int32_t sum = 0;
    OK(add_last_of(496 / 4, &sum));
    cr_assert_eq(sum, 42);
    FAILS(LIMIT, "capture `all`", add_last_of(496 / 4 + 1, &sum));
}

Test(limits, of_parameters)
{
    int32_t values[IMPEL_MAX_PARAMETERS];
    const void *captures[IMPEL_MAX_PARAMETERS];
    impel_parameter parameters[IMPEL_MAX_PARAMETERS + 1] = {x};
    for (int32_t i = 0; i < IMPEL_MAX_PARAMETERS; i++) {
        values[i] = i + 1;
        captures[i] = &values[i];
        parameters[i + 1] = (impel_parameter){names[i + 1], x.type, IMPEL_ROLE_VALUE};
    }
    impel_op_text text = {"f", x.type, parameters, IMPEL_MAX_PARAMETERS,
                          .body = "{ return x + n1 * n15; }"};
    const impel_op_definition *definition = NULL;
    int32_t out[1] = {0};
    MUST(impel_op_define(&text, &definition));
    OK(impel_transform(NULL, INTS(2), ALL(out), impel_op_bind(definition, captures)));
    HOLDS(out, 17);
    text.parameter_count++;
    FAILS(LIMIT, "over 16 parameters", impel_op_define(&text, &definition));
}

static impel_status define(const char *body, const impel_definition *helpers)
{
    const impel_op_definition *definition = NULL;
    int32_t out[1] = {0};
    IMPEL_TRY(impel_op_define(&(impel_op_text){"f", x.type, &x, 1, body, .helpers = helpers},
                              &definition));
    if (!helpers) { // those here are only names
        OK(impel_transform(NULL, INTS(7), ALL(out), impel_op_bind(definition, NULL)));
        HOLDS(out, 7);
    }
    return IMPEL_OK;
}

Test(limits, of_operator_text)
{
    // The operator's name and its parameter's count too.
    static char body[IMPEL_MAX_OPERATOR_TEXT];
    snprintf(body, sizeof body, "%*s", IMPEL_MAX_OPERATOR_TEXT - 2, "{ return x; }");
    OK(define(body, NULL));
    body[IMPEL_MAX_OPERATOR_TEXT - 2] = ' ';
    FAILS(LIMIT, "operator f: its text", define(body, NULL));
}

Test(limits, of_helpers)
{
    // Each names the next.
    static impel_definition helpers[257];
    for (size_t i = 0; i < LENGTH(helpers); i++)
        helpers[i] = (impel_definition){.name = names[i],
                                        .text = names[i + 1],
                                        .next = i + 1 < LENGTH(helpers) ? &helpers[i + 1] : NULL};
    OK(define("{ return n1(x); }", helpers));
    FAILS(LIMIT, "over 256 helpers", define("{ return n0(x); }", helpers));
}

Test(limits, scratch_too_large_to_count_or_to_have_is_refused)
{
    uint8_t element = 0;
    setenv("IMPEL_BACKEND", "cpu", 1); // which takes a host array as it is
    const impel_range vast = impel_host(&element, (UINT64_C(1) << 63) - 1);
    FAILS(LIMIT, "overflows", impel_nth_element(NULL, vast, 5, IMPEL_LESS));
    FAILS(OUT_OF_MEMORY, "bytes", impel_shuffle(NULL, impel_slice(vast, 0, UINT64_C(1) << 58), 1));
    expect_usable(NULL);
}
