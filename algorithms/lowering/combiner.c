// Checks the operator of a reduction or a scan, and finds the type of its totals.
#include "algorithms/lowering/combiner.h"

#include "algorithms/lowering/adapters.h"
#include "algorithms/lowering/expression.h"
#include <inttypes.h>

static bool is_associative(impel_builtin builtin)
{
    return builtin == IMPEL_BUILTIN_PLUS || builtin == IMPEL_BUILTIN_MULTIPLIES ||
           (builtin >= IMPEL_BUILTIN_MIN && builtin <= IMPEL_BUILTIN_BIT_XOR);
}

static void check_associative(lowering *job, const function *op)
{
    const op_record *record = op->record;
    if (record && record->kind == OP_BUILTIN && !is_associative(record->builtin)) {
        call_fail(job->call, IMPEL_ERROR_ARGUMENT, "`combine`: %s is not an associative operator",
                  builtin_name(record->builtin));
    }
}

combiner open_combiner(lowering *job, const impel_op *op, sink *output, const impel_type *input)
{
    combiner combine = {open_function(job, "combine", op), NULL};
    check_associative(job, &combine.op);
    combine.type = function_result_type(&combine.op);
    if (!combine.type)
        combine.type = sink_type(job, output, input);
    if (type_is_half(combine.type) &&
        (function_is_builtin(&combine.op, IMPEL_BUILTIN_PLUS) ||
         function_is_builtin(&combine.op, IMPEL_BUILTIN_MULTIPLIES))) {
        output->rounds_to = combine.type;
        combine.type = type_f32();
    }
    return combine;
}

static expr combined(lowering *job, const function *op, expr a, expr b);

static expr combined_by_columns(lowering *job, const function *op, expr a, expr b)
{
    const impel_type *type = a->type;
    const uint32_t count = function_column_count(op);
    if (type_is_number_or_half(type) || type_has_array_field(type) || count != type->field_count) {
        call_fail(job->call, IMPEL_ERROR_TYPE,
                  "`combine`: impel_by_columns needs one operator for each column of the totals, "
                  "none of which may be an array; it has %" PRIu32 ", and the totals are %s",
                  count, type->name);
    }
    expr *columns = expr_list(job, count);
    for (uint32_t i = 0; columns && i < count; i++) {
        const function own = function_for_column(op, i);
        check_associative(job, &own);
        columns[i] = combined(job, &own, expr_field(job, a, i), expr_field(job, b, i));
    }
    return expr_zip(job, type, columns);
}

static expr combined(lowering *job, const function *op, expr a, expr b)
{
    if (op->record && op->record->kind == OP_BY_COLUMNS)
        return combined_by_columns(job, op, a, b);
    return convert_argument(job, "combine", function_map2(job, op, a, b), a->type);
}

expr combiner_operator(lowering *job, const combiner *combine)
{
    return combined(job, &combine->op, expr_argument(job, 0, combine->type),
                    expr_argument(job, 1, combine->type));
}
