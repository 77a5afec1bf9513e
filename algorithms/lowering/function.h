// Opens the operators that an algorithm is given, and applies them to expressions. A `function` is
// an operator that has been checked.
#ifndef ALGORITHMS_LOWERING_FUNCTION_H
#define ALGORITHMS_LOWERING_FUNCTION_H

#include "algorithms/lowering/operand.h"

typedef struct function {
    const char *name;               // of the parameter, for error messages
    const op_record *record;        // NULL if the call has failed
    const impel_type *operand_type; // what a built-in operator works in, or NULL: its operands'
    expr stencil;                   // what a predicate tests in place of the elements, or NULL
} function;

function open_function(lowering *job, const char *name, const impel_op *op);

// Like open_function, but also accepts impel_stencil. The stencil must be as long as `input` (see
// join_lengths), and follows the same rule as `input` on overlapping the outputs.
function open_predicate(lowering *job, const char *name, const impel_op *op, source *input);

// The built-in equality, for the algorithms that take a value in place of an operator.
function function_equal(const char *name);

// The type of argument `position` of a user's operator, or NULL.
const impel_type *function_argument_type(const function *op, uint32_t position);

// The type of a user's operator's result, or NULL.
const impel_type *function_result_type(const function *op);

bool function_is_builtin(const function *op, impel_builtin builtin);

// Whether it is IMPEL_LESS or IMPEL_GREATER.
bool function_is_builtin_order(const function *op);

// These apply an operator that has a result. If it takes several arguments and is given one struct
// or tuple, the fields become its arguments.
expr function_apply(lowering *job, const function *op, const expr *arguments, uint32_t count);
expr function_map(lowering *job, const function *op, expr argument);
expr function_map2(lowering *job, const function *op, expr a, expr b);

// These also accept an action, which has no result. The second is for a work-group kernel.
expr function_run(lowering *job, const function *op, expr argument);
expr function_run_group(lowering *job, const function *kernel, expr group, expr groups);

// These fail the call unless the result is a bool. As a predicate, IMPEL_IDENTITY tests whether a
// number is not zero.
expr function_test(lowering *job, const function *predicate, expr element);
expr function_compare(lowering *job, const function *compare, expr a, expr b);

// The comparison in the form that a task takes: a view that compares arguments 0 and 1.
expr function_comparison(lowering *job, const function *compare, const impel_type *type);

// Applies one of the library's own operators.
expr function_call(lowering *job, impel_op op, const expr *arguments, uint32_t count);

// The same, but quicker, for an operator without captures whose one parameter has the argument's
// type.
expr function_call_on(lowering *job, const impel_op *op, expr argument);

#endif
