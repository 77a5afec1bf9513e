// The `segments` loop of the built-in sum, on vectors. A loop of one element at a time must wait
// for each total before it can choose the next.
#ifndef BACKENDS_CPU_VECTOR_SEGMENTS_H
#define BACKENDS_CPU_VECTOR_SEGMENTS_H

#include "backends/cpu/base.h"

typedef __typeof__(((impel_loops *)NULL)->segments) cpu_segments_loop;

// For integers and floats, on x86-64 with AVX2.
cpu_segments_loop cpu_vector_segments(const impel_type *type, bool has_avx512);

#endif
