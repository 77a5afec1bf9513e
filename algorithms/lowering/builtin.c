// Expands built-in operators on structs and zips into operators on their numbers.
#include "algorithms/lowering/builtin.h"

#include "algorithms/lowering/arrays.h"
#include "algorithms/lowering/expression.h"

static bool is_bitwise(impel_builtin builtin)
{
    return builtin >= IMPEL_BUILTIN_BIT_AND && builtin <= IMPEL_BUILTIN_BIT_XOR;
}

static bool is_arithmetic(impel_builtin builtin)
{
    return builtin == IMPEL_BUILTIN_NEGATE ||
           (builtin >= IMPEL_BUILTIN_PLUS && builtin <= IMPEL_BUILTIN_DIVIDES);
}

static bool works_on(impel_builtin builtin, const impel_type *type)
{
    if (type_is_float(type) || type_is_half(type))
        return !is_bitwise(builtin);
    if (type_is_number(type))
        return type->kind != IMPEL_KIND_BOOL || !is_arithmetic(builtin);
    const bool only_compares = builtin >= IMPEL_BUILTIN_EQUAL || builtin == IMPEL_BUILTIN_MIN ||
                               builtin == IMPEL_BUILTIN_MAX;
    return only_compares || (builtin != IMPEL_BUILTIN_LOGICAL_NOT && !type_has_array_field(type));
}

static expr on_field(lowering *job, const char *name, impel_builtin builtin, expr a, expr b,
                     uint32_t position)
{
    return builtin_apply(job, name, builtin, expr_field(job, a, position),
                         expr_field(job, b, position));
}

static expr field_by_field(lowering *job, const char *name, impel_builtin builtin, expr a, expr b)
{
    const uint32_t count = a->type->field_count;
    expr *fields = expr_list(job, count);
    for (uint32_t i = 0; fields && i < count; i++)
        fields[i] = on_field(job, name, builtin, a, b, i);
    return expr_zip(job, a->type, fields);
}

static expr all_equal(lowering *job, const char *name, expr a, expr b)
{
    expr all = NULL;
    for (uint32_t field = 0; field < a->type->field_count; field++) {
        const column_pieces left = pieces_of_column(job, a, field);
        const column_pieces right = pieces_of_column(job, b, field);
        for (uint32_t i = 0; i < right.count && call_ok(job->call); i++) {
            expr next = builtin_apply(job, name, IMPEL_BUILTIN_EQUAL, left.each[i], right.each[i]);
            all = all ? expr_and(job, all, next) : next;
        }
    }
    return all ? all : expr_failed();
}

static expr lexicographic_less(lowering *job, const char *name, expr a, expr b)
{
    expr less = NULL;
    for (uint32_t field = a->type->field_count; field-- > 0;) {
        const column_pieces left = pieces_of_column(job, a, field);
        const column_pieces right = pieces_of_column(job, b, field);
        for (uint32_t i = right.count; i-- > 0 && call_ok(job->call);) {
            expr wins = builtin_apply(job, name, IMPEL_BUILTIN_LESS, left.each[i], right.each[i]);
            if (less) {
                expr ties =
                    builtin_apply(job, name, IMPEL_BUILTIN_EQUAL, left.each[i], right.each[i]);
                wins = expr_or(job, wins, expr_and(job, ties, less));
            }
            less = wins;
        }
    }
    return less ? less : expr_failed();
}

static expr on_structs(lowering *job, const char *name, impel_builtin builtin, expr a, expr b)
{
    switch (builtin) {
    case IMPEL_BUILTIN_EQUAL:
        return all_equal(job, name, a, b);
    case IMPEL_BUILTIN_NOT_EQUAL:
        return expr_not(job, all_equal(job, name, a, b));
    case IMPEL_BUILTIN_LESS:
        return lexicographic_less(job, name, a, b);
    case IMPEL_BUILTIN_GREATER:
        return lexicographic_less(job, name, b, a);
    case IMPEL_BUILTIN_MIN:
        return expr_choose(job, lexicographic_less(job, name, b, a), b, a);
    case IMPEL_BUILTIN_MAX:
        return expr_choose(job, lexicographic_less(job, name, a, b), b, a);
    default:
        return field_by_field(job, name, builtin, a, b);
    }
}

expr builtin_apply(lowering *job, const char *name, impel_builtin builtin, expr a, expr b)
{
    if (builtin == IMPEL_BUILTIN_IDENTITY)
        return a;
    if (!works_on(builtin, a->type)) {
        call_fail(job->call, IMPEL_ERROR_TYPE, "`%s`: %s does not work on %s%s", name,
                  builtin_name(builtin), a->type->name,
                  type_has_array_field(a->type) ? ", which has an array field" : "");
    }
    if (!call_ok(job->call))
        return expr_failed();
    if (!type_is_number_or_half(a->type))
        return on_structs(job, name, builtin, a, builtin_is_unary(builtin) ? a : b);
    return builtin_is_unary(builtin) ? expr_unary(job, builtin, a)
                                     : expr_binary(job, builtin, a, b);
}
