// Finds the names in an operator's text that come from outside it: enumerators, variables, types
// and functions. The CPU would run such an operator, and only a GPU would then fail to compile it.
//
// This is no parser. It follows plain declarations, and passes any text that has others.
#include "dialect/check.h"

#include "base/report.h"
#include "base/token.h"
#include <stdatomic.h>

static const char type_words[] =
    " _Bool bool char double float int long short signed unsigned void size_t ptrdiff_t int8_t"
    " int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t ";
static const char qualifiers[] = " const volatile restrict __restrict __restrict__ ";
static const char unfollowed[] =
    " auto enum goto struct typedef typeof union __auto_type __typeof __typeof__ ";

// printf is for debugging on the CPU.
static const char other_words[] =
    " break case continue default do else extern false for if inline register return sizeof static"
    " switch true while abs labs llabs isfinite isinf isnan signbit printf ";

// Each also with an f at its end.
static const char math_functions[] =
    " acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 expm1"
    " fabs fdim floor fma fmax fmin fmod hypot ldexp lgamma log log10 log1p log2 logb lrint lround"
    " nearbyint nextafter pow remainder rint round sin sinh sqrt tan tanh tgamma trunc ";

typedef struct name {
    const char *start;
    size_t length;
} name;

typedef struct scanner {
    const canonical_op *op;
    const char *rest;
    uint64_t
        declaring; // a bit for each open bracket, the innermost lowest: is it in a declaration?
    bool wants_declarator;
    bool wants_member;
} scanner;

static bool is_listed(const char *words, name word)
{
    for (const char *at = words; at[1] != '\0'; at = strchr(at + 1, ' ')) {
        if (strncmp(at + 1, word.start, word.length) == 0 && at[1 + word.length] == ' ')
            return true;
    }
    return false;
}

static const impel_definition *definition_named(const canonical_op *op, name word)
{
    const impel_definition *each = op->definitions;
    while (each && !token_is(word.start, word.length, each->name))
        each = each->next;
    return each;
}

static void pass_symbol(scanner *scan, const char *symbol)
{
    if (strchr(" \t\r\n", *symbol))
        return;
    if (strchr("([{", *symbol))
        scan->declaring <<= 1;
    else if (strchr(")]}", *symbol))
        scan->declaring >>= 1;
    else if (*symbol == ';')
        scan->declaring &= ~UINT64_C(1);
    if (!strchr("*(", *symbol))
        scan->wants_declarator = *symbol == ',' && (scan->declaring & 1);
    scan->wants_member =
        (*symbol == '.' && !starts_number(symbol)) || (*symbol == '>' && symbol[-1] == '-');
}

// Moves to the next name that is no type, qualifier or member. Returns false at the end.
static bool next_name(scanner *scan, name *found, bool *is_declarator)
{
    while (*scan->rest != '\0') {
        const name word = {scan->rest, token_length(scan->rest)};
        scan->rest += word.length;
        if (!starts_name(*word.start)) {
            pass_symbol(scan, word.start);
            continue;
        }
        const bool is_member = scan->wants_member;
        const impel_definition *definition = definition_named(scan->op, word);
        scan->wants_member = false;
        if (is_member || is_listed(qualifiers, word))
            continue;
        if (is_listed(type_words, word) || (definition && definition->type)) {
            scan->wants_declarator = true;
            scan->declaring |= 1;
            continue;
        }
        *found = word;
        *is_declarator = scan->wants_declarator;
        scan->wants_declarator = false;
        return true;
    }
    return false;
}

static bool declares(const canonical_op *op, const char *text, name word)
{
    scanner scan = {.op = op, .rest = text};
    name each;
    for (bool is_declarator = false; next_name(&scan, &each, &is_declarator);) {
        if (is_listed(unfollowed, each) || (is_declarator && each.length == word.length &&
                                            memcmp(each.start, word.start, word.length) == 0))
            return true;
    }
    return false;
}

static bool is_in_dialect(name word)
{
    static const char atomic[] = "impel_atomic_";
    const name as_double = {word.start, word.length - (word.start[word.length - 1] == 'f')};
    return *word.start == '_' || strncmp(word.start, atomic, strlen(atomic)) == 0 ||
           is_listed(other_words, word) || is_listed(math_functions, word) ||
           is_listed(math_functions, as_double);
}

static bool is_parameter(const impel_op_definition *op, name word)
{
    for (uint32_t i = 0; i < op->parameter_count; i++) {
        if (token_is(word.start, word.length, op->parameters[i].name))
            return true;
    }
    return false;
}

static impel_status check_text(const canonical_op *op, const char *text, const char *file,
                               uint32_t line)
{
    const bool is_body = text == op->definition.body;
    scanner scan = {.op = op, .rest = text};
    name word;
    for (bool is_declarator = false; next_name(&scan, &word, &is_declarator);) {
        if (is_declarator || (is_body && is_parameter(&op->definition, word)) ||
            definition_named(op, word) || is_in_dialect(word) || declares(op, text, word))
            continue;
        return fail(
            IMPEL_ERROR_COMPILE,
            "operator %s, defined at %s:%u: a device cannot see `%.*s`. Share an enumerator with "
            "IMPEL_CONSTANT, a variable with IMPEL_CAPTURE, a function with IMPEL_FUNCTION "
            "and a type with IMPEL_STRUCT.",
            op->definition.name, file, line, (int)word.length, word.start);
    }
    return IMPEL_OK;
}

impel_status dialect_check(const canonical_op *op)
{
    // Canonical operators last as long as the process, so a warm call reads no text.
    static _Atomic(const canonical_op *) passed[4096];
    _Atomic(const canonical_op *) *const slot = &passed[op->hash % COUNT_OF(passed)];
    if (atomic_load_explicit(slot, memory_order_relaxed) == op)
        return IMPEL_OK;

    for (const impel_definition *each = op->definitions; each; each = each->next) {
        if (each->text)
            IMPEL_TRY(check_text(op, each->text, each->file, each->line));
    }
    IMPEL_TRY(check_text(op, op->definition.body, op->definition.file, op->definition.line));
    atomic_store_explicit(slot, op, memory_order_relaxed);
    return IMPEL_OK;
}
