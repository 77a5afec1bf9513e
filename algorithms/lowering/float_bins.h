// The equal bin that a float falls in, found exactly.
#ifndef ALGORITHMS_LOWERING_FLOAT_BINS_H
#define ALGORITHMS_LOWERING_FLOAT_BINS_H

#include "algorithms/lowering/lowering.h"

// Gives floor((sample - lower) * bins / (upper - lower)) as if nothing were rounded, or a bin past
// the last for a sample outside the limits. A limit has the samples' type, or is a constant number
// that a double holds. `bins` is a uint32_t.
expr float_bin(lowering *job, expr samples, expr lower, expr upper, expr bins);

#endif
