// Loops of the built-in sum that work on vectors. A compiler cannot make these: it may not reorder
// a sum of floats, and it leaves a running total to one element at a time.
#ifndef BACKENDS_CPU_VECTOR_SUMS_H
#define BACKENDS_CPU_VECTOR_SUMS_H

#include "backends/cpu/evaluation/program.h"

// If `combine` is the built-in sum of numbers and the processor has vectors, replaces the loops
// `reduce`, `scan` and `segments`, and returns true. These add floats in another order than a fold.
bool cpu_use_vector_sums(const cpu_compiler *compiler, const impel_view *combine,
                         impel_loops *loops);

#endif
