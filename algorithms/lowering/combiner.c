// Checks the operator of a reduction or a scan, and finds the type of its totals.
#include "algorithms/lowering/combiner.h"

#include "algorithms/lowering/expression.h"

static bool is_associative(impel_builtin builtin)
{
    return builtin == IMPEL_BUILTIN_PLUS || builtin == IMPEL_BUILTIN_MULTIPLIES ||
           (builtin >= IMPEL_BUILTIN_MIN && builtin <= IMPEL_BUILTIN_BIT_XOR);
}

combiner open_combiner(lowering *job, const impel_op *op, sink *output, const impel_type *input)
{
    combiner combine = {open_function(job, "combine", op), NULL};
    const op_record *record = combine.op.record;
    if (record && record->kind == OP_BUILTIN && !is_associative(record->builtin)) {
        call_fail(job->call, IMPEL_ERROR_ARGUMENT, "`combine`: %s is not an associative operator",
                  builtin_name(record->builtin));
    }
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

expr combiner_operator(lowering *job, const combiner *combine)
{
    expr combined = function_map2(job, &combine->op, expr_argument(job, 0, combine->type),
                                  expr_argument(job, 1, combine->type));
    return convert_argument(job, "combine", combined, combine->type);
}
