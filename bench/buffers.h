// Data on the default device.
#ifndef BENCH_BUFFERS_H
#define BENCH_BUFFERS_H

#include <impel/impel.h>

// A buffer that is released with its scope.
struct Buffer : impel_range {
    Buffer(const impel_type *element, uint64_t length);
    Buffer(const Buffer &) = delete;
    Buffer &operator=(const Buffer &) = delete;
    ~Buffer();
};

// The words of `range`, by a function of their index alone.
void fill_with_noise(const impel_range &range);

// 1 and -1 a quarter of the time each, and otherwise 0. Sums of these are exact even as floats.
void fill_with_steps(const impel_range &range);

// Hashes each word together with its position.
uint64_t digest_range(const impel_range &range);

#endif
