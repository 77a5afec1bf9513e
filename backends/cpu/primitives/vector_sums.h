// Loops of the built-in sum that work on vectors. A compiler cannot make these: it may not reorder
// a sum of floats, and it leaves a running total to one element at a time.
#ifndef BACKENDS_CPU_VECTOR_SUMS_H
#define BACKENDS_CPU_VECTOR_SUMS_H

#include "backends/cpu/evaluation/moves.h"
#include "backends/cpu/evaluation/program.h"
#include "backends/cpu/primitives/vector_segments.h"

// If `combine` is the built-in sum of numbers and the processor has vectors, replaces the loops
// `reduce`, `scan` and `segments`, sets `*exclusive` as in cpu_segment_loops, and returns true.
// These loops add floats in another order than a fold.
bool cpu_use_vector_sums(const cpu_compiler *compiler, const impel_view *combine,
                         impel_loops *loops, cpu_segments_loop *exclusive);

// Writes the number that changes no sum: 0, or -0 for a float, since adding +0 turns -0 into +0.
static inline void cpu_write_sum_identity(uint32_t size, bool is_float, void *number)
{
    const uint64_t bits = is_float ? UINT64_C(1) << (8 * size - 1) : 0;
    cpu_copy_element(size, number, &bits);
}

#endif
