// The bins of integer samples, for impel_histogram_even.
#ifndef ALGORITHMS_LOWERING_INTEGER_BINS_H
#define ALGORITHMS_LOWERING_INTEGER_BINS_H

#include "algorithms/lowering/lowering.h"

// Gives uint32_t: at least `bins` for a sample that is outside the limits. `lower` and `upper` have
// one type, to which the samples convert. Constant limits are in order.
expr integer_bin(lowering *job, expr samples, expr lower, expr upper, expr bins);

#endif
