// Conditions on elements, and the questions that algorithms ask about them.
#ifndef ALGORITHMS_LOWERING_CONDITION_H
#define ALGORITHMS_LOWERING_CONDITION_H

#include "algorithms/lowering/function.h"

// Whether each element passes. A stencil's length is joined with that of `input`.
expr passes_predicate(lowering *job, source *input, const impel_op *predicate);

// Whether each element equals the argument `name`.
expr equals_value(lowering *job, expr elements, const char *name, const impel_range *value);

// Whether a run of equal keys starts at index i, whose key is `key`.
expr run_starts(lowering *job, const function *equal, expr keys, expr key);
expr run_ends(lowering *job, const function *equal, expr keys, impel_length length);

typedef enum quantifier {
    NOWHERE,
    SOMEWHERE,
} quantifier;

// These write how often `condition` holds, where it first does, and whether it holds as `asked`.
void add_count(lowering *job, impel_length length, expr condition, const sink *count);
void add_first_index(lowering *job, impel_length length, expr condition, const sink *index);
void add_test(lowering *job, impel_length length, expr condition, quantifier asked,
              const sink *result);

#endif
