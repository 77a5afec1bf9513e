// Builds the views of task.h, folding what it can. The callers see to it that types agree.
#ifndef ALGORITHMS_LOWERING_EXPRESSION_H
#define ALGORITHMS_LOWERING_EXPRESSION_H

#include "algorithms/lowering/lowering.h"

// What every builder gives once the call has failed: a number that no task will see.
expr expr_failed(void);

// A copy of `view` and of its list of children.
expr expr_make(lowering *job, impel_view view);

// Leaves.

expr expr_storage(lowering *job, const storage *where, const impel_type *type, uint64_t count,
                  storage_use use);
expr expr_temporary(lowering *job, const impel_type *type, uint64_t count);
expr expr_reinterpret(lowering *job, expr memory, uint64_t bytes, const impel_type *type);
// Of zero bytes if `value` is NULL.
expr expr_constant(lowering *job, const impel_type *type, const void *value);
expr expr_integer(lowering *job, const impel_type *type, uint64_t value);
expr expr_u64(lowering *job, uint64_t value);
expr expr_bool(lowering *job, bool value);
expr expr_index(lowering *job);
expr expr_argument(lowering *job, uint32_t position, const impel_type *type);
expr expr_discard(lowering *job, const impel_type *type);

// Moving the index.

expr expr_affine(lowering *job, expr elements, uint64_t start, uint64_t stride);
// Element 0 at every index.
expr expr_broadcast(lowering *job, expr elements);
// Element i + distance, for use under a condition that keeps it in bounds.
expr expr_neighbor(lowering *job, expr elements, int64_t distance);
expr expr_gather(lowering *job, expr elements, expr index, uint64_t bound);
// The first j below `count` where `goes_on` is false at j, with `needle` as its argument 2.
expr expr_search(lowering *job, expr needle, expr count, expr goes_on);

// Whether a view may read elements that are far from its own index.
bool expr_has_random_access(expr view);

// Structs and tuples.

// Room for `count` fields; NULL, which expr_zip then takes, if the call has failed.
expr *expr_list(lowering *job, uint32_t count);
expr expr_zip(lowering *job, const impel_type *type, const expr *fields);
expr expr_pair(lowering *job, expr first, expr second);
expr expr_field(lowering *job, expr elements, uint32_t position);
// The same field, in a form that can be written and that touches no other.
expr expr_column(lowering *job, expr elements, uint32_t position);
// The same field, for reading.
expr expr_read_column(lowering *job, expr elements, uint32_t position);

// Arithmetic on numbers.

expr expr_cast(lowering *job, expr number, const impel_type *type);
expr expr_unary(lowering *job, impel_builtin builtin, expr operand);
expr expr_binary(lowering *job, impel_builtin builtin, expr a, expr b);
expr expr_plus(lowering *job, expr a, expr b);
expr expr_minus(lowering *job, expr a, expr b);
expr expr_times(lowering *job, expr a, expr b);
expr expr_less(lowering *job, expr a, expr b);
expr expr_equal(lowering *job, expr a, expr b);
// The sum of arguments 0 and 1.
expr sum_operator(lowering *job, const impel_type *type);
// These two evaluate both conditions.
expr expr_and(lowering *job, expr a, expr b);
expr expr_or(lowering *job, expr a, expr b);
expr expr_not(lowering *job, expr condition);
expr expr_choose(lowering *job, expr condition, expr yes, expr no);
// `index` if it is below `bound`; otherwise 0, and a fault.
expr expr_checked(lowering *job, expr index, uint64_t bound);
// `at_zero` at index 0, where `later` is not evaluated, and `later` elsewhere.
expr expr_first_or(lowering *job, expr at_zero, expr later);

// What `op`, a task's operator, gives with `a` and `b` as its arguments 0 and 1.
expr expr_apply(lowering *job, expr op, expr a, expr b);

// Implicit conversion.

bool expr_converts(expr value, const impel_type *type);
// The value must convert.
expr expr_convert(lowering *job, expr value, const impel_type *type);
// The one of their types that holds both, or NULL.
const impel_type *expr_common_type(expr a, expr b);

// Outputs. `value` and `condition` may use `written`, which is argument 0.

expr expr_store(lowering *job, expr written, expr value, expr target);
expr expr_store_if(lowering *job, expr condition, expr target);
// Writes each value to both targets.
expr expr_tee(lowering *job, expr first, expr second);

// The narrower of uint32_t and uint64_t that holds `maximum`.
const impel_type *type_for_count(uint64_t maximum);

#endif
