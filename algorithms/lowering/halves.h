// Casts and built-in operators for halves, the 16-bit floats impel_f16 and impel_bf16. A backend
// sees a half as a struct, so these become ordinary operators on its bits or on floats.
#ifndef ALGORITHMS_LOWERING_HALVES_H
#define ALGORITHMS_LOWERING_HALVES_H

#include "algorithms/lowering/lowering.h"

// The half's rank: a uint16_t that sorts as the half does. +0 and -0 have the same rank, and so do
// all NaNs.
expr half_rank(lowering *job, expr half);

// Converts a half to float. A value of any other type is returned unchanged.
expr half_widened(lowering *job, expr value);

// A cast from or to a half. The result is rounded only once: to nearest, with ties to even.
expr half_cast(lowering *job, expr number, const impel_type *type);

// A built-in operator on halves. For a unary one, pass the operand as both `a` and `b`.
expr half_builtin(lowering *job, impel_builtin builtin, expr a, expr b);

#endif
