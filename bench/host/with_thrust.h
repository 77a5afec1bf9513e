// Thrust on host arrays: a copy to a device_vector that it keeps, the algorithm, and a copy back.
#ifndef BENCH_HOST_WITH_THRUST_H
#define BENCH_HOST_WITH_THRUST_H

#include <cstdint>

// Each works on the `n` words at `data`. Only `reduce` sets the total.
namespace with_thrust
{
void reduce(uint32_t *data, uint64_t n, uint32_t *total);
void transform(uint32_t *data, uint64_t n, uint32_t *total);
void sort(uint32_t *data, uint64_t n, uint32_t *total);

// The copies alone.
void copy(uint32_t *data, uint64_t n, bool and_back);
} // namespace with_thrust

#endif
