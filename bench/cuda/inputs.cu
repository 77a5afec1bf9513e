// Makes each row's input, and hashes its results, without leaving the device.
#include "job.h"

#include <random>

namespace
{

constexpr uint32_t blocks = 2048;
constexpr uint32_t threads = 256;

enum class Pattern {
    below,   // uniform below the parameter
    choices, // one of that many values, each of which uses all 32 bits
    runs,    // runs of that length
    zipf,    // of that many values, with exponent 1
};

// The finaliser of SplitMix64.
__device__ uint64_t mix(uint64_t x)
{
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

__device__ uint64_t draw(Pattern pattern, uint64_t parameter, uint64_t seed, uint64_t i)
{
    const uint64_t bits = mix(seed + i * 0x9e3779b97f4a7c15);
    switch (pattern) {
    case Pattern::below:
        return bits % parameter;
    case Pattern::choices:
        return mix(seed + bits % parameter);
    case Pattern::runs:
        return i / parameter;
    default:
        return mix(seed + uint64_t(pow(double(parameter), double(bits >> 11) * 0x1p-53)));
    }
}

__global__ void fill_kernel(uint32_t *out, uint64_t count, Pattern pattern, uint64_t parameter,
                            uint64_t seed)
{
    for (uint64_t i = blockIdx.x * threads + threadIdx.x; i < count; i += blocks * threads)
        out[i] = uint32_t(draw(pattern, parameter, seed, i));
}

__global__ void reverse_kernel(const uint32_t *from, uint32_t *to, uint64_t count)
{
    for (uint64_t i = blockIdx.x * threads + threadIdx.x; i < count; i += blocks * threads)
        to[i] = from[count - 1 - i];
}

__device__ unsigned long long digest_total;

__global__ void digest_kernel(const uint32_t *words, uint64_t count)
{
    uint64_t sum = 0;
    for (uint64_t i = blockIdx.x * threads + threadIdx.x; i < count; i += blocks * threads)
        sum += mix(i << 32 | words[i]);
    if (sum != 0)
        atomicAdd(&digest_total, sum);
}

void fill(const Job &job, uint32_t *out, uint64_t count, Pattern pattern = Pattern::below,
          uint64_t parameter = uint64_t(1) << 32)
{
    static std::mt19937_64 seeds{std::random_device{}()};
    fill_kernel<<<blocks, threads, 0, job.stream>>>(out, count, pattern, parameter, seeds());
    check_cuda(cudaGetLastError());
}

void fill_sorted(const Job &job, uint32_t *out, int count, uint64_t limit)
{
    fill(job, out, count, Pattern::below, limit);
    with_cub::sort_input(job, out, count);
}

void fill_halves(Job &job, uint64_t limit)
{
    job.a_count = job.n / 2;
    job.b_count = job.n - job.a_count;
    fill_sorted(job, job.a, job.a_count, limit);
    fill_sorted(job, job.b, job.b_count, limit);
}

} // namespace

void reverse_words(const Job &job, const uint32_t *from, uint32_t *to, uint64_t count)
{
    reverse_kernel<<<blocks, threads, 0, job.stream>>>(from, to, count);
    check_cuda(cudaGetLastError());
}

uint64_t digest_words(const Job &job, const uint32_t *words, uint64_t count)
{
    uint64_t total = 0;
    check_cuda(cudaMemcpyToSymbolAsync(digest_total, &total, sizeof total, 0,
                                       cudaMemcpyHostToDevice, job.stream));
    digest_kernel<<<blocks, threads, 0, job.stream>>>(words, count);
    check_cuda(cudaGetLastError());
    check_cuda(cudaMemcpyFromSymbolAsync(&total, digest_total, sizeof total, 0,
                                         cudaMemcpyDeviceToHost, job.stream));
    check_cuda(cudaStreamSynchronize(job.stream));
    return total;
}

void input::random(Job &job)
{
    fill(job, job.a, uint64_t(job.n) * job.key_bytes / sizeof(uint32_t));
}

void input::random_pairs(Job &job)
{
    job.b_count = job.n;
    fill(job, job.a, job.n);
    fill(job, job.b, job.n);
}

void input::narrow(Job &job)
{
    fill(job, job.a, job.n, Pattern::below, narrow_limit);
}

void input::runs(Job &job)
{
    job.b_count = job.n;
    fill(job, job.a, job.n, Pattern::runs, 16);
    fill(job, job.b, job.n);
}

void input::two_sorted(Job &job)
{
    fill_halves(job, uint64_t(1) << 32);
}

// Dense enough that the two have both duplicates and values in common.
void input::two_sets(Job &job)
{
    fill_halves(job, job.n);
}

void input::needles(Job &job)
{
    job.b_count = job.n;
    sorted(job);
    fill(job, job.b, job.n);
}

// Cuts at random places, 256 elements apart on average.
void input::segments(Job &job)
{
    job.b_count = job.n / 256 + 1;
    fill(job, job.a, job.n);
    fill_sorted(job, job.b, job.b_count, job.n);
    check_cuda(cudaMemsetAsync(job.b, 0, sizeof(uint32_t), job.stream));
    queue_copy(job, &job.n, job.b + job.b_count - 1, 1);
}

void input::sorted(Job &job)
{
    fill_sorted(job, job.a, job.n, uint64_t(1) << 32);
}

void input::reversed(Job &job)
{
    fill_sorted(job, job.x, job.n, uint64_t(1) << 32);
    reverse_words(job, job.x, job.a, job.n);
}

// All zero, which is within the histogram's range.
void input::all_equal(Job &job)
{
    fill(job, job.a, job.n, Pattern::runs, uint64_t(job.n) + 1);
}

void input::few_valued(Job &job)
{
    fill(job, job.a, job.n, Pattern::choices, 16);
}

void input::thousands(Job &job)
{
    fill(job, job.a, job.n, Pattern::choices, 4096);
}

void input::zipf(Job &job)
{
    fill(job, job.a, job.n, Pattern::zipf, job.n);
}
