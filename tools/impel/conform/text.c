// An element whose operators are given as text at run time, as a language binding gives them.
#include "element.h"

enum {
    FACTOR = 77
};

static void serial_map(const void *a, const void *b, void *result)
{
    (void)b;
    *(uint32_t *)result = *(const uint32_t *)a * FACTOR + 2;
}

// Chains two functions x -> scale * x + shift, each held in the halves of a word.
static void serial_combine(const void *a, const void *b, void *result)
{
    const uint32_t first = *(const uint32_t *)a;
    const uint32_t second = *(const uint32_t *)b;
    const uint16_t scale = (uint16_t)((first | 1) * (second | 1));
    const uint16_t shift = (uint16_t)((first >> 16) * (second | 1) + (second >> 16));
    *(uint32_t *)result = (uint32_t)shift << 16 | scale;
}

// This multiplies the odd numbers 2a + 1 and 2b + 1, and gives the product in the same form. So it
// is commutative as well as associative.
static void serial_compound(const void *a, const void *b, void *result)
{
    const uint32_t first = *(const uint32_t *)a;
    const uint32_t second = *(const uint32_t *)b;
    *(uint32_t *)result = first + second + 2 * first * second;
}

static bool serial_less(const void *a, const void *b)
{
    return *(const uint32_t *)a % 1009 < *(const uint32_t *)b % 1009;
}

static bool serial_equal(const void *a, const void *b)
{
    return *(const uint32_t *)a % 1009 == *(const uint32_t *)b % 1009;
}

static bool serial_holds(const void *x, uint32_t variant)
{
    return *(const uint32_t *)x % (variant + 2) == 0;
}

// An operator of `a` and `b`, where `b` is an argument unless `captured` gives its value.
static impel_status define(const char *name, const impel_type *result, const uint32_t *captured,
                           const char *body, impel_op *op)
{
    static const impel_definition residue = {
        .name = "residue",
        .text = "uint32_t residue(uint32_t x) { return x % 1009; }",
    };
    const impel_parameter parameters[] = {
        {"a", IMPEL_TYPE(uint32_t), IMPEL_ROLE_ARGUMENT},
        {"b", IMPEL_TYPE(uint32_t), captured != NULL ? IMPEL_ROLE_VALUE : IMPEL_ROLE_ARGUMENT},
    };
    const impel_op_text text = {
        .name = name,
        .result = result,
        .parameters = parameters,
        .parameter_count = COUNT_OF(parameters),
        .body = body,
        .helpers = &residue,
    };
    const impel_op_definition *definition = NULL;
    IMPEL_TRY(impel_op_define(&text, &definition));
    const void *const captures[] = {captured};
    *op = impel_op_bind(definition, captures);
    return IMPEL_OK;
}

static impel_status define_operators(operators *ops)
{
    const impel_type *word = IMPEL_TYPE(uint32_t);
    const impel_type *truth = IMPEL_TYPE(bool);
    const uint32_t factor = FACTOR;
    IMPEL_TRY(define("stretch", word, &factor, "{ return a * b + 2; }", &ops->map.op));
    IMPEL_TRY(define("chain", word, NULL,
                     "{\n"
                     "    uint32_t scale = (b & 0xffff) | 1;\n"
                     "    uint32_t shift = (a & 0xffff0000) * scale + (b & 0xffff0000);\n"
                     "    return shift | ((a | 1) * scale & 0xffff);\n"
                     "}",
                     &ops->combine.op));
    IMPEL_TRY(define("compound", word, NULL, "{ return a + b + 2 * a * b; }", &ops->commuting.op));
    IMPEL_TRY(define("before", truth, NULL, "{ return residue(a) < residue(b); }", &ops->less.op));
    IMPEL_TRY(define("alike", truth, NULL, "{ return residue(a) == residue(b); }", &ops->equal.op));
    for (uint32_t i = 0; i < COUNT_OF(ops->predicates); i++)
        IMPEL_TRY(
            define("divides", truth, &i, "{ return a % (b + 2) == 0; }", &ops->predicates[i].op));
    ops->map.serial = serial_map;
    ops->combine.serial = serial_combine;
    ops->commuting.serial = serial_compound;
    ops->binary = ops->combine;
    ops->less.serial = serial_less;
    ops->equal.serial = serial_equal;
    return IMPEL_OK;
}

const element text_elements[] = {
    {
        .name = "text",
        .type = IMPEL_TYPE(uint32_t),
        .payload = IMPEL_TYPE(uint32_t),
        .index = IMPEL_TYPE(uint32_t),
        .make = make_integer,
        .holds = serial_holds,
        .customize = define_operators,
    },
    {0},
};
