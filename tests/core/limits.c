// The limits on types and operators that a program makes at run time, at and just past each.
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

static impel_status define(const char *body, const impel_definition *helpers)
{
    const impel_op_definition *definition = NULL;
    return impel_op_define(&(impel_op_text){"f", x.type, &x, 1, body, .helpers = helpers},
                           &definition);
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
    const impel_range vast = impel_host(&element, (UINT64_C(1) << 63) - 1);
    FAILS(LIMIT, "overflows", impel_nth_element(NULL, vast, 5, IMPEL_LESS));
    FAILS(OUT_OF_MEMORY, "bytes", impel_shuffle(NULL, impel_slice(vast, 0, UINT64_C(1) << 58), 1));
    expect_usable(NULL);
}
