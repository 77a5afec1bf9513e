// Finds where the ranges of one call share memory.
//
// The check looks through every kind of view, but not at the buffers that an operator captures.
#ifndef ALGORITHMS_LOWERING_OVERLAP_H
#define ALGORITHMS_LOWERING_OVERLAP_H

#include "algorithms/lowering/lowering.h"

typedef enum overlap_kind {
    OVERLAP_NONE,
    OVERLAP_POSSIBLE, // it depends on data, such as a permutation's indices
    OVERLAP_EXACT,    // element i of one overlaps only element i of the other
    OVERLAP_OTHER,
} overlap_kind;

typedef struct overlap {
    overlap_kind kind;
    const char *output; // the name of the output that is overlapped
} overlap;

// The worst overlap between `range` and the outputs added so far.
overlap overlap_find(lowering *job, const range_record *range);

// Adds the first `count` elements of `range` to the outputs. Fails the call if outputs overlap.
void overlap_add_output(lowering *job, const char *name, const range_record *range, uint64_t count);

#endif
