// Impel's side of the rows that are work-group kernels. Each takes a matrix of floats.
#ifndef BENCH_MATRIX_KERNELS_H
#define BENCH_MATRIX_KERNELS_H

#include "families.h"

// Leaves the outermost rows and columns alone.
impel_status run_stencil(const impel_policy *policy, const Operands &operands);
impel_status run_transpose(const impel_policy *policy, const Operands &operands);

#endif
