// The bins of floating-point samples, for impel_histogram_even. They are exact on every device.
#ifndef ALGORITHMS_LOWERING_FLOAT_BINS_H
#define ALGORITHMS_LOWERING_FLOAT_BINS_H

#include "algorithms/lowering/lowering.h"

// Gives floor((sample - lower) * bins / (upper - lower)) as if nothing were rounded, or a bin past
// the last for a sample outside the limits. `lower` and `upper` each have the samples' type, or are
// a constant that a double can hold. `bins` is a uint32_t.
expr float_bin(lowering *job, expr samples, expr lower, expr upper, expr bins);

#endif
