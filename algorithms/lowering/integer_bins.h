// The bins of integer samples, for impel_histogram_even.
#ifndef ALGORITHMS_LOWERING_INTEGER_BINS_H
#define ALGORITHMS_LOWERING_INTEGER_BINS_H

#include "algorithms/lowering/lowering.h"

// Gives each sample's bin as a uint32_t, which is at least `bins` for a sample outside the limits.
// `lower` and `upper` must have the same type, and the samples must convert to it. If both are
// constants, `lower` must be below `upper`.
expr integer_bin(lowering *job, expr samples, expr lower, expr upper, expr bins);

#endif
