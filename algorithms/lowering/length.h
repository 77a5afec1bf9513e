// Arithmetic on lengths that may be on the device.
//
// A count above its capacity is a fault, and every length made from such a count is one too.
#ifndef ALGORITHMS_LOWERING_LENGTH_H
#define ALGORITHMS_LOWERING_LENGTH_H

#include "algorithms/lowering/lowering.h"

static inline impel_length length_fixed(uint64_t count)
{
    return (impel_length){count, NULL};
}

// The length at every index. It never exceeds the capacity, so it matches a task of that length.
expr length_value(lowering *job, impel_length length);

// The same for a length that no task has, so that a bad count must fault here.
expr length_checked(lowering *job, impel_length length);

// Two lengths of one capacity that must be equal.
impel_length length_joined(lowering *job, impel_length a, impel_length b);

// The first `count` of `length` elements.
impel_length length_shortened(lowering *job, impel_length length, expr count);

// How many of `capacity` indices start, start + stride and so on are below `length`.
impel_length length_strided(lowering *job, impel_length length, affine indices, uint64_t capacity);

// `factor` times the length.
impel_length length_multiplied(lowering *job, impel_length length, uint64_t factor);

// The same length, for a matrix with rows of `columns`. A count that leaves part of a row is a
// fault.
impel_length length_of_whole_rows(lowering *job, impel_length length, uint64_t columns);

// The shorter of two lengths of any capacities.
impel_length length_shorter(lowering *job, impel_length a, impel_length b);

// Element `index` of a range of that length; an index past it is a fault.
expr element_at(lowering *job, expr elements, impel_length length, expr index);

// The last element at every index, or zero if there is none.
expr element_last(lowering *job, expr elements, impel_length length);

expr elements_reversed(lowering *job, expr elements, impel_length length);

// Whether index i is the last one.
expr index_is_last(lowering *job, impel_length length);

#endif
