// Builds expressions, which are the views of impel/task.h, and simplifies them where it can. These
// functions do not check types: the caller must make them agree.
#ifndef ALGORITHMS_LOWERING_EXPRESSION_H
#define ALGORITHMS_LOWERING_EXPRESSION_H

#include "algorithms/lowering/lowering.h"

// The placeholder that builders return once the call has failed. It is a valid uint64_t view, so it
// is safe to pass on, but no task will see it.
expr expr_failed(void);

// Copies `view` and its list of children into the call's memory.
expr expr_make(lowering *job, impel_view view);

// Leaves.

expr expr_storage(lowering *job, const storage *where, const impel_type *type, uint64_t count,
                  storage_use use);
expr expr_temporary(lowering *job, const impel_type *type, uint64_t count);
// The MEMORY view `memory` from `bytes` on, as elements of `type`.
expr expr_reinterpret(lowering *job, expr memory, uint64_t bytes, const impel_type *type);
// Copies `*value`. If `value` is NULL, every byte of the constant is zero.
expr expr_constant(lowering *job, const impel_type *type, const void *value);
expr expr_integer(lowering *job, const impel_type *type, uint64_t value);
expr expr_u64(lowering *job, uint64_t value);
expr expr_bool(lowering *job, bool value);
expr expr_index(lowering *job);
// The index, as type_for_count(count).
expr expr_narrow_index(lowering *job, uint64_t count);
expr expr_argument(lowering *job, uint32_t position, const impel_type *type);
expr expr_discard(lowering *job, const impel_type *type);

// Moving the index.

// Element start + i * stride, modulo 2^64.
expr expr_affine(lowering *job, expr elements, uint64_t start, uint64_t stride);
// Element 0 at every index.
expr expr_broadcast(lowering *job, expr elements);
// Element i + distance. Nothing checks the bounds, so use it under a condition that does.
expr expr_neighbor(lowering *job, expr elements, int64_t distance);
expr expr_gather(lowering *job, expr elements, expr index, uint64_t bound);
// A binary search: the first j below `count` at which `goes_on` is false, or else `count`.
// `goes_on` is read at index j, with `needle` as its argument 2.
expr expr_search(lowering *job, expr needle, expr count, expr goes_on);

// Whether a view may read elements far from its own index: by a gather, a search or an operator's
// captured buffer.
bool expr_has_random_access(expr view);

// Structs and tuples.

// Allocates an array of `count` expressions. Returns NULL if the call has failed; expr_zip accepts
// that.
expr *expr_list(lowering *job, uint32_t count);
expr expr_zip(lowering *job, const impel_type *type, const expr *fields);
expr expr_pair(lowering *job, expr first, expr second);
expr expr_field(lowering *job, expr elements, uint32_t position);
// Like expr_field, but the result can be written, and it touches no other field.
expr expr_column(lowering *job, expr elements, uint32_t position);
// Like expr_column, for a field that is only read.
expr expr_read_column(lowering *job, expr elements, uint32_t position);

// Arithmetic on numbers.

// The value of a CONSTANT view.
long double expr_number(expr constant);
expr expr_cast(lowering *job, expr number, const impel_type *type);
expr expr_unary(lowering *job, impel_builtin builtin, expr operand);
expr expr_binary(lowering *job, impel_builtin builtin, expr a, expr b);
expr expr_plus(lowering *job, expr a, expr b);
expr expr_minus(lowering *job, expr a, expr b);
expr expr_times(lowering *job, expr a, expr b);
expr expr_less(lowering *job, expr a, expr b);
expr expr_equal(lowering *job, expr a, expr b);
// Addition as a task's operator: the sum of arguments 0 and 1.
expr sum_operator(lowering *job, const impel_type *type);
// expr_and and expr_or do not short-circuit. For that, use expr_choose.
expr expr_and(lowering *job, expr a, expr b);
expr expr_or(lowering *job, expr a, expr b);
expr expr_not(lowering *job, expr condition);
expr expr_choose(lowering *job, expr condition, expr yes, expr no);
// `index` if it is below `bound`; otherwise 0, and a fault.
expr expr_checked(lowering *job, expr index, uint64_t bound);
// `at_zero` at index 0, where `later` is not evaluated, and `later` elsewhere.
expr expr_first_or(lowering *job, expr at_zero, expr later);

// Applies `op`, a task's operator, by substituting `a` and `b` for its arguments 0 and 1.
expr expr_apply(lowering *job, expr op, expr a, expr b);

// Implicit conversion.

bool expr_converts(expr value, const impel_type *type);
// The caller must have checked expr_converts.
expr expr_convert(lowering *job, expr value, const impel_type *type);
// Whichever of the two types can hold both values, or NULL if neither can.
const impel_type *expr_common_type(expr a, expr b);

// Outputs. The element that is being written is argument 0, which `value` and `condition` may use.

// An output that stores `value` in `target`. `written` is the view of argument 0, and its type is
// the one that the output takes.
expr expr_store(lowering *job, expr written, expr value, expr target);
// An output that writes to `target` where `condition` holds, and discards elsewhere.
expr expr_store_if(lowering *job, expr condition, expr target);
// Writes each value to both targets.
expr expr_tee(lowering *job, expr first, expr second);

// The narrower of uint32_t and uint64_t that holds `maximum`.
const impel_type *type_for_count(uint64_t maximum);

#endif
