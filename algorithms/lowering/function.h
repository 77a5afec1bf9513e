// An algorithm's operator arguments, and how they are applied to expressions.
#ifndef ALGORITHMS_LOWERING_FUNCTION_H
#define ALGORITHMS_LOWERING_FUNCTION_H

#include "algorithms/lowering/operand.h"

typedef struct function {
    const char *name;               // of the parameter, for error messages
    const op_record *record;        // NULL if the call has failed
    const impel_type *operand_type; // what a built-in one works in; NULL for its operands' type
    expr stencil;                   // what a predicate tests in place of the elements, or NULL
} function;

function open_function(lowering *job, const char *name, const impel_op *op);

// A stencil's length is joined with that of `input`, and it may be where `input` may be.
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

// An operator of several arguments takes them from the fields of a single one.
expr function_apply(lowering *job, const function *op, const expr *arguments, uint32_t count);
expr function_map(lowering *job, const function *op, expr argument);
expr function_map2(lowering *job, const function *op, expr a, expr b);

// The same for an operator that may have no result.
expr function_run(lowering *job, const function *op, expr argument);
expr function_run_group(lowering *job, const function *kernel, expr group, expr groups);

// These give bool.
expr function_test(lowering *job, const function *predicate, expr element);
expr function_compare(lowering *job, const function *compare, expr a, expr b);

// A comparison of arguments 0 and 1, for a task.
expr function_comparison(lowering *job, const function *compare, const impel_type *type);

// Peels impel_by off a comparison: gives the keys of `elements`, and leaves what compares keys.
expr function_take_keys(lowering *job, function *compare, expr elements);

// Checks that impel_by_bits suits `type`, and gives the comparison inside it.
function function_inside_bits(lowering *job, const function *by_bits, const impel_type *type);

// Checks that impel_by_columns suits `type`, and gives the number of its comparisons, or else 0.
uint32_t function_compared_columns(lowering *job, const function *by_columns,
                                   const impel_type *type);
function function_for_column(const function *by_columns, uint32_t position);

// Applies one of the library's own operators.
expr function_call(lowering *job, impel_op op, const expr *arguments, uint32_t count);

#endif
