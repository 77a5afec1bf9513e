// Arithmetic on lengths. An impel_length is a capacity that the host knows, and perhaps a count
// that only the device knows.
//
// A count above its capacity is a fault. Any length that is derived from such a count is a fault
// too.
#ifndef ALGORITHMS_LOWERING_LENGTH_H
#define ALGORITHMS_LOWERING_LENGTH_H

#include "algorithms/lowering/lowering.h"

static inline impel_length length_fixed(uint64_t count)
{
    return (impel_length){count, NULL};
}

// The length as a value, the same at every index. It is clamped to the capacity, just as a task
// clamps its own length.
expr length_value(lowering *job, impel_length length);

// Like length_value, but a count above the capacity is a fault. Use it for a length that is not
// also some task's length, since nothing else would report that fault.
expr length_checked(lowering *job, impel_length length);

// Merges two lengths that have the same capacity. It is a fault if both have counts and those
// differ.
impel_length length_joined(lowering *job, impel_length a, impel_length b);

// The length of the first `count` elements. A `count` above `length` is a fault.
impel_length length_shortened(lowering *job, impel_length length, expr count);

// The length of a strided slice: how many of the `capacity` indices start, start + stride and so on
// are below `length`.
impel_length length_strided(lowering *job, impel_length length, affine indices, uint64_t capacity);

// `factor` times the length.
impel_length length_multiplied(lowering *job, impel_length length, uint64_t factor);

// `length`, checked as that of a matrix with `columns` columns. A count that ends in the middle of
// a row is a fault.
impel_length length_of_whole_rows(lowering *job, impel_length length, uint64_t columns);

// The shorter of two lengths of any capacities.
impel_length length_shorter(lowering *job, impel_length a, impel_length b);

// Element `index` of `elements`, which has `length`. An index out of bounds is a fault.
expr element_at(lowering *job, expr elements, impel_length length, expr index);

// The last element at every index, or zero if there is none.
expr element_last(lowering *job, expr elements, impel_length length);

expr elements_reversed(lowering *job, expr elements, impel_length length);

// Whether index i is the last one.
expr index_is_last(lowering *job, impel_length length);

#endif
