// Builds the conditions that algorithms test elements by, and the tasks that count or find where a
// condition holds.
#ifndef ALGORITHMS_LOWERING_CONDITION_H
#define ALGORITHMS_LOWERING_CONDITION_H

#include "algorithms/lowering/function.h"

// Whether each element of `input` passes. If the predicate has a stencil, that must be as long as
// `input`; see join_lengths.
expr passes_predicate(lowering *job, source *input, const impel_op *predicate);

// Whether each element equals `value`. `name` is the name of that parameter, for error messages.
expr equals_value(lowering *job, expr elements, const char *name, const impel_range *value);

// Whether a run of equal keys starts, or ends, at index i. `key` is the key at i, which a selection
// passes as argument 0.
expr run_starts(lowering *job, const function *equal, expr keys, expr key);
expr run_ends(lowering *job, const function *equal, expr keys, impel_length length);

typedef enum quantifier {
    NOWHERE,
    SOMEWHERE,
} quantifier;

// These add a task each. add_count writes how many times `condition` holds, and add_first_index the
// first index at which it does. add_test writes whether it holds NOWHERE or SOMEWHERE, as `asked`.
void add_count(lowering *job, impel_length length, expr condition, const sink *count);
void add_first_index(lowering *job, impel_length length, expr condition, const sink *index);
void add_test(lowering *job, impel_length length, expr condition, quantifier asked,
              const sink *result);

#endif
