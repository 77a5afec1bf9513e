// Makes each row's input, and hashes its results, without leaving the device.
#include "job.h"

#include <random>

namespace
{

constexpr uint32_t blocks = 2048;
constexpr uint32_t threads = 256;
constexpr uint64_t unlimited = UINT64_MAX;

enum class Pattern {
    uniform,
    choices, // one of `parameter` values, each of which uses all bits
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
    case Pattern::uniform:
        return bits;
    case Pattern::choices:
        return mix(seed + bits % parameter);
    case Pattern::runs:
        return i / parameter;
    default:
        return mix(seed + uint64_t(pow(double(parameter), double(bits >> 11) * 0x1p-53)));
    }
}

template <class T>
__global__ void fill_kernel(T *out, uint64_t count, Pattern pattern, uint64_t parameter,
                            uint64_t limit, uint64_t seed)
{
    for (uint64_t i = blockIdx.x * threads + threadIdx.x; i < count; i += blocks * threads)
        out[i] = T(draw(pattern, parameter, seed, i) % limit);
}

template <class T> __global__ void reverse_kernel(const T *from, T *to, uint64_t count)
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

template <class T>
void fill(const Job &job, T *out, uint64_t count, Pattern pattern = Pattern::uniform,
          uint64_t parameter = 0, uint64_t limit = unlimited)
{
    static std::mt19937_64 seeds{std::random_device{}()};
    fill_kernel<<<blocks, threads, 0, job.stream>>>(out, count, pattern, parameter, limit, seeds());
    check_cuda(cudaGetLastError());
}

template <class T> void reverse(const Job &job, const T *from, T *to, uint64_t count)
{
    reverse_kernel<<<blocks, threads, 0, job.stream>>>(from, to, count);
    check_cuda(cudaGetLastError());
}

template <class Key> void fill_typed_keys(const Job &job, Key *out, int count, uint64_t limit)
{
    switch (job.keys) {
    case Keys::all_equal:
        return fill(job, out, count, Pattern::choices, 1, limit);
    case Keys::few_valued:
        return fill(job, out, count, Pattern::choices, 16, limit);
    case Keys::zipf:
        return fill(job, out, count, Pattern::zipf, count, limit);
    case Keys::usual:
        return fill(job, out, count, Pattern::uniform, 0, limit);
    case Keys::sorted:
        fill(job, out, count, Pattern::uniform, 0, limit);
        return with_cub::sort_input(job, reinterpret_cast<uint32_t *>(out), count);
    case Keys::reversed:
        fill(job, reinterpret_cast<Key *>(job.x), count, Pattern::uniform, 0, limit);
        with_cub::sort_input(job, job.x, count);
        return reverse(job, reinterpret_cast<const Key *>(job.x), out, count);
    }
}

// Keys below `limit`, of the job's width and kind.
void fill_keys(const Job &job, uint32_t *out, int count, uint64_t limit = unlimited)
{
    if (job.key_bytes == sizeof(uint64_t))
        fill_typed_keys(job, reinterpret_cast<uint64_t *>(out), count, limit);
    else
        fill_typed_keys(job, out, count, limit);
}

// The two are drawn together, so that they choose among the same values.
void fill_halves(Job &job, uint64_t limit)
{
    job.a_count = job.n / 2;
    job.b_count = job.n - job.a_count;
    fill_keys(job, job.a, job.n, limit);
    queue_copy(job, job.a + job.a_count, job.b, job.b_count);
    with_cub::sort_input(job, job.a, job.a_count);
    with_cub::sort_input(job, job.b, job.b_count);
}

} // namespace

void reverse_words(const Job &job, const uint32_t *from, uint32_t *to, uint64_t count)
{
    reverse(job, from, to, count);
}

uint64_t digest_words(cudaStream_t stream, const uint32_t *words, uint64_t count)
{
    uint64_t total = 0;
    check_cuda(cudaMemcpyToSymbolAsync(digest_total, &total, sizeof total, 0,
                                       cudaMemcpyHostToDevice, stream));
    digest_kernel<<<blocks, threads, 0, stream>>>(words, count);
    check_cuda(cudaGetLastError());
    check_cuda(cudaMemcpyFromSymbolAsync(&total, digest_total, sizeof total, 0,
                                         cudaMemcpyDeviceToHost, stream));
    check_cuda(cudaStreamSynchronize(stream));
    return total;
}

void input::random(Job &job)
{
    fill_keys(job, job.a, job.n);
}

void input::random_pairs(Job &job)
{
    job.b_count = job.n;
    fill_keys(job, job.a, job.n);
    fill(job, job.b, job.n);
}

void input::narrow(Job &job)
{
    fill_keys(job, job.a, job.n, narrow_limit);
}

void input::runs(Job &job)
{
    random_pairs(job);
    if (job.keys == Keys::usual)
        fill(job, job.a, job.n, Pattern::runs, 16);
}

void input::two_sorted(Job &job)
{
    fill_halves(job, unlimited);
}

// Dense enough that the two have both duplicates and values in common.
void input::two_sets(Job &job)
{
    fill_halves(job, job.n);
}

void input::needles(Job &job)
{
    random_pairs(job);
    with_cub::sort_input(job, job.a, job.n);
}

// Cuts at random places, 256 elements apart on average.
void input::segments(Job &job)
{
    job.b_count = job.n / 256 + 1;
    fill_keys(job, job.a, job.n);
    fill(job, job.b, job.b_count, Pattern::uniform, 0, job.n);
    with_cub::sort_input(job, job.b, job.b_count);
    check_cuda(cudaMemsetAsync(job.b, 0, sizeof(uint32_t), job.stream));
    queue_copy(job, &job.n, job.b + job.b_count - 1, 1);
}

void input::thousands(Job &job)
{
    fill(job, job.a, job.n, Pattern::choices, 4096);
}
