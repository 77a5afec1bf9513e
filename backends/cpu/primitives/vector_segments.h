// The `segments` loop of the built-in sum, on vectors. A loop of one element at a time must wait
// for each total before it can choose the next.
#ifndef BACKENDS_CPU_VECTOR_SEGMENTS_H
#define BACKENDS_CPU_VECTOR_SEGMENTS_H

#include "backends/cpu/base.h"

typedef __typeof__(((impel_loops *)NULL)->segments) cpu_segments_loop;

// NULL unless there is one for this operator. It adds floats in another order than a fold.
cpu_segments_loop cpu_vector_segments(const impel_view *combine, uint32_t level);

#endif
