// The device data of one row, and the peers' ways to process it. Nothing here depends on Impel, so
// a change to the library never recompiles CUB or Thrust.
#ifndef BENCH_CUDA_JOB_H
#define BENCH_CUDA_JOB_H

#include <cuda_runtime_api.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>

constexpr uint32_t narrow_limit = 1U << 20;
constexpr uint32_t histogram_bins = 256;
constexpr int poison_byte = 0xa5;

// What an input's keys look like.
enum class Keys {
    usual,
    sorted,
    reversed,
    all_equal,
    few_valued,
    zipf
};

struct Job {
    cudaStream_t stream;
    int n; // the peers are fastest with 32-bit sizes
    uint32_t key_bytes;
    Keys keys;

    uint32_t *a; // the inputs
    uint32_t *b;
    int a_count;
    int b_count;

    uint32_t *x; // the outputs, of n elements; work in place finds copies of a and b here
    uint32_t *y;
    uint32_t *spare_x;
    uint32_t *spare_y;

    uint32_t *scalar;                 // a count or a total, on the device
    std::optional<uint32_t> returned; // the same, where it came to the host instead
    std::function<void()> tidy;       // moves a peer's results to x and y; not timed
};

inline void check_cuda(cudaError_t error)
{
    if (error != cudaSuccess)
        throw std::runtime_error(cudaGetErrorString(error));
}

// Queues a copy, unless the elements are already there.
template <class T> void queue_copy(const Job &job, const T *from, void *to, uint64_t count)
{
    if (from != to)
        check_cuda(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, job.stream));
}

void reverse_words(const Job &job, const uint32_t *from, uint32_t *to, uint64_t count);

// Hashes each word together with its position.
uint64_t digest_words(cudaStream_t stream, const uint32_t *words, uint64_t count);

// Each fills `a`, and `b` where a row needs it.
namespace input
{
using Maker = void(Job &job);
Maker random, random_pairs, narrow, runs, two_sorted, two_sets, needles, segments, thousands;
} // namespace input

// As with CUB itself, a null `scratch` asks for its size.
namespace with_cub
{
using Call = cudaError_t(void *scratch, size_t &bytes, Job &job);
Call transform, reduce, scan, copy_if, merge, reduce_by_key;
Call sort, sort_u64, sort_by_key, sort_comparator;
Call histogram, segmented_reduce, segmented_sort, partition, unique, scan_by_key;

// Queues a sort of `keys`, for the makers of inputs.
void sort_input(const Job &job, uint32_t *keys, int count);
} // namespace with_cub

namespace with_thrust
{
using Call = void(Job &job);
Call transform, reduce, scan, copy_if, merge, reduce_by_key;
Call sort, sort_u64, sort_by_key, sort_comparator, chain;
Call set_union, set_intersection, set_difference, set_symmetric_difference, lower_bound;
} // namespace with_thrust

#ifdef __CUDACC__
struct Affine {
    __host__ __device__ uint32_t operator()(uint32_t x) const
    {
        return 3 * x + 1;
    }
};

struct IsOdd {
    __host__ __device__ bool operator()(uint32_t x) const
    {
        return (x & 1) != 0;
    }
};

// An order that no library can recognise as the built-in one.
struct Before {
    __host__ __device__ bool operator()(uint32_t a, uint32_t b) const
    {
        return a < b;
    }
};
#endif

#endif
