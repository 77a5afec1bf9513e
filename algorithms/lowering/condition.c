// Counting where a condition holds is a reduce task. The other questions are find tasks, which stop
// at the first match.
#include "algorithms/lowering/condition.h"

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/tasks.h"

expr passes_predicate(lowering *job, source *input, const impel_op *predicate)
{
    const function test = open_predicate(job, "predicate", predicate, input);
    return function_test(job, &test, input->elements);
}

expr equals_value(lowering *job, expr elements, const char *name, const impel_range *value)
{
    const function equal = function_equal(name);
    return function_compare(job, &equal, elements, open_value_as(job, name, value, elements->type));
}

expr run_starts(lowering *job, const function *equal, expr keys, expr key)
{
    expr goes_on = function_compare(job, equal, expr_neighbor(job, keys, -1), key);
    return expr_first_or(job, expr_bool(job, true), expr_not(job, goes_on));
}

expr run_ends(lowering *job, const function *equal, expr keys, impel_length length)
{
    expr goes_on = function_compare(job, equal, keys, expr_neighbor(job, keys, 1));
    return expr_choose(job, index_is_last(job, length), expr_bool(job, true),
                       expr_not(job, goes_on));
}

static void add_count_in(lowering *job, const impel_type *type, impel_length length, expr condition,
                         const sink *count)
{
    const impel_type *wanted = sink_count_type(job, count, length.capacity);
    expr total = expr_argument(job, 0, type);
    expr output =
        expr_store(job, total, expr_cast(job, total, wanted), write_result(job, count, wanted));
    add_reduce_task(job, length,
                    (impel_reduce_task){expr_cast(job, condition, type), sum_operator(job, type),
                                        NULL, output});
}

void add_count(lowering *job, impel_length length, expr condition, const sink *count)
{
    // The counter has 32 or 64 bits, depending on the length. A kernel pack needs both kernels, so
    // also add an empty count with the other type.
    if (call_is_noted(job->call))
        add_count_in(job, length.capacity <= UINT32_MAX ? type_u64() : type_u32(), length_fixed(0),
                     condition, count);
    add_count_in(job, type_for_count(length.capacity), length, condition, count);
}

void add_first_index(lowering *job, impel_length length, expr condition, const sink *index)
{
    add_find_task(job, length,
                  (impel_find_task){condition, write_count(job, index, length.capacity)});
}

void add_test(lowering *job, impel_length length, expr condition, quantifier asked,
              const sink *result)
{
    expr index = expr_argument(job, 0, type_u64());
    expr nowhere = expr_equal(job, index, length_value(job, length));
    expr answer = asked == NOWHERE ? nowhere : expr_not(job, nowhere);
    expr target = expr_store(job, index, answer, write_result(job, result, type_bool()));
    add_find_task(job, length, (impel_find_task){condition, target});
}
