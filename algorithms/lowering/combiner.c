// Associative operators. A scan in segments is a plain scan of (restarts, total) pairs.
#include "algorithms/lowering/combiner.h"

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/reproducible.h"

static bool is_associative(impel_builtin builtin)
{
    return builtin == IMPEL_BUILTIN_PLUS || builtin == IMPEL_BUILTIN_MULTIPLIES ||
           (builtin >= IMPEL_BUILTIN_MIN && builtin <= IMPEL_BUILTIN_BIT_XOR);
}

combiner open_combiner(lowering *job, const impel_op *op, const sink *output,
                       const impel_type *input)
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
    return combine;
}

expr combiner_apply(lowering *job, const combiner *combine, expr a, expr b)
{
    return convert_argument(job, "combine", function_map2(job, &combine->op, a, b), combine->type);
}

expr combiner_operator(lowering *job, const combiner *combine)
{
    return combiner_apply(job, combine, expr_argument(job, 0, combine->type),
                          expr_argument(job, 1, combine->type));
}

static void scan_pairs(lowering *job, impel_length length, const combiner *combine, expr pairs,
                       expr initial, expr output)
{
    expr a = expr_argument(job, 0, pairs->type);
    expr b = expr_argument(job, 1, pairs->type);
    expr a_total = expr_field(job, a, 1);
    expr b_total = expr_field(job, b, 1);
    expr b_restarts = expr_field(job, b, 0);
    expr restarts = expr_or(job, expr_field(job, a, 0), b_restarts);
    expr total =
        expr_choose(job, b_restarts, b_total, combiner_apply(job, combine, a_total, b_total));
    const totals_target totals = begin_totals(job, length, output);
    add_scan(job, length,
             (impel_scan_task){.input = pairs,
                               .combine = expr_pair(job, restarts, total),
                               .initial = initial,
                               .output = expr_store(job, a, a_total, totals.view)});
    end_totals(job, &totals);
}

void add_inclusive_scan_in_segments(lowering *job, impel_length length, const combiner *combine,
                                    expr values, expr is_head, expr output)
{
    scan_pairs(job, length, combine, expr_pair(job, is_head, values), NULL, output);
}

// No total includes the last value of a segment, so `initial` takes its place.
void add_exclusive_scan_in_segments(lowering *job, impel_length length, const combiner *combine,
                                    expr values, expr is_tail, expr initial, expr output)
{
    expr pairs = expr_pair(job, is_tail, expr_choose(job, is_tail, initial, values));
    scan_pairs(job, length, combine, pairs, expr_pair(job, expr_bool(job, true), initial), output);
}
