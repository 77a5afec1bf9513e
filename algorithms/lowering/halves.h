// Floats of 16 bits. To a backend they are structs, so every cast and built-in operator on them
// becomes operators on their bits or on floats.
#ifndef ALGORITHMS_LOWERING_HALVES_H
#define ALGORITHMS_LOWERING_HALVES_H

#include "algorithms/lowering/lowering.h"

// A uint16_t that sorts as the half does. Both zeros give one number, and so do all NaNs.
expr half_rank(lowering *job, expr half);

// A half as a float. Anything else stays as it is.
expr half_widened(lowering *job, expr value);

// The number or the `type` is a half. The result is rounded once, to the nearest even.
expr half_cast(lowering *job, expr number, const impel_type *type);

// `b` is `a` for an operator of one argument.
expr half_builtin(lowering *job, impel_builtin builtin, expr a, expr b);

#endif
