// The `segments` loop of the built-in sum, on vectors. A loop of one element at a time must wait
// for each total before it can choose the next.
#ifndef BACKENDS_CPU_VECTOR_SEGMENTS_H
#define BACKENDS_CPU_VECTOR_SEGMENTS_H

#include "backends/cpu/base.h"

typedef __typeof__(((impel_loops *)NULL)->segments) cpu_segments_loop;

typedef struct cpu_segment_loops {
    cpu_segments_loop inclusive;

    // Its flags mark the last element of each segment, and captures[0] is the initial value from
    // which the next segment starts. It writes the total before each element.
    cpu_segments_loop exclusive;
} cpu_segment_loops;

// For integers and floats, on x86-64 with AVX2.
cpu_segment_loops cpu_vector_segments(const impel_type *type, bool has_avx512);

#endif
