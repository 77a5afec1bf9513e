// Inputs for trials, drawn from the trial's element and pattern.
#ifndef CONFORM_DATA_H
#define CONFORM_DATA_H

#include "trial.h"

// Elements to compare or to move, with ties, NaNs and extremes.
array *keys(trial *t, uint64_t count);
array *sorted_keys(trial *t, uint64_t count);

// Runs of equal keys. Those of `clones` are also equal in what the element's operators ignore.
array *runs(trial *t, uint64_t count);
array *clones(trial *t, uint64_t count);

// Elements to do arithmetic on. Floats are small whole numbers, whose sums are exact in any order;
// under TWIST_REPRODUCIBLE they are such that every order rounds differently.
array *terms(trial *t, uint64_t count);

// Values to travel with keys.
array *payloads(trial *t, uint64_t count);

// One value, which stays the same when a graph is replayed.
array *key_value(trial *t);
array *term_value(trial *t);

// Overwrites some of `in` with elements that equal `value` under the built-in comparison.
void plant(trial *t, array *in, const array *value);

// Makes element i meet the predicate, or fail it.
void force(trial *t, array *in, uint64_t i, bool meeting);

// Somewhere from 0 to `count`, and often at either end.
uint64_t position(trial *t, uint64_t count);

// The bounds of segments that lie between `begin` and `end`, and reach both.
array *offsets(trial *t, uint64_t begin, uint64_t end);

// Inputs and expected outputs that are written out in full.
array *given(trial *t, const impel_type *type, const void *elements, uint64_t count);
array *wanted(trial *t, const impel_type *type, const void *elements, uint64_t count);
void append_all(array *to, const void *elements, uint64_t count);

// What the predicate tests for each element of `in`: the element, or under TWIST_STENCIL another.
array *subjects_of(trial *t, array *in);
impel_op predicate_on(const trial *t, const array *subjects);

static inline bool chosen(const trial *t, const array *subjects, uint64_t i)
{
    return meets(&t->ops.predicates[0], at(subjects, i));
}

#endif
