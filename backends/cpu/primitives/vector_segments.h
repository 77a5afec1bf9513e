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

// Whether a vector holds a row of `length` numbers of `size` bytes, and cpu_scan_tiny_rows takes
// it.
static inline bool cpu_rows_are_tiny(uint64_t size, uint64_t length)
{
    return size >= sizeof(uint32_t) && length <= 32 / size;
}

// Writes the inclusive sums within each row, for some of the `count` elements. Returns how many it
// has done, which are whole rows. It needs AVX2.
uint64_t cpu_scan_tiny_rows(const impel_type *type, uint64_t length, uint64_t count,
                            const void *input, void *output);

#endif
