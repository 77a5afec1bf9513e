// CUB's sorts. The radix sorts use its double buffers, and are not charged for ending in the spare.
#include "job.h"

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>

namespace
{

template <class Key> cudaError_t sort_keys(void *scratch, size_t &bytes, Job &job)
{
    cub::DoubleBuffer<Key> keys(reinterpret_cast<Key *>(job.x),
                                reinterpret_cast<Key *>(job.spare_x));
    const cudaError_t error =
        cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, job.n, 0, 8 * sizeof(Key), job.stream);
    job.tidy = [&job, sorted = keys.Current()] { queue_copy(job, sorted, job.x, job.n); };
    return error;
}

} // namespace

cudaError_t with_cub::sort(void *scratch, size_t &bytes, Job &job)
{
    return sort_keys<uint32_t>(scratch, bytes, job);
}

cudaError_t with_cub::sort_u64(void *scratch, size_t &bytes, Job &job)
{
    return sort_keys<uint64_t>(scratch, bytes, job);
}

cudaError_t with_cub::sort_by_key(void *scratch, size_t &bytes, Job &job)
{
    cub::DoubleBuffer<uint32_t> keys(job.x, job.spare_x);
    cub::DoubleBuffer<uint32_t> values(job.y, job.spare_y);
    const cudaError_t error =
        cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, values, job.n, 0, 32, job.stream);
    job.tidy = [&job, sorted = keys.Current(), moved = values.Current()] {
        queue_copy(job, sorted, job.x, job.n);
        queue_copy(job, moved, job.y, job.n);
    };
    return error;
}

cudaError_t with_cub::sort_comparator(void *scratch, size_t &bytes, Job &job)
{
    return cub::DeviceMergeSort::StableSortKeys(scratch, bytes, job.x, job.n, Before{}, job.stream);
}

void with_cub::sort_input(const Job &job, uint32_t *keys, int count)
{
    Job sorting = job;
    sorting.x = keys;
    sorting.n = count;

    Call *const call = job.key_bytes == sizeof(uint64_t) ? sort_u64 : sort;
    void *scratch = nullptr;
    size_t bytes = 0;
    check_cuda(call(scratch, bytes, sorting));
    check_cuda(cudaMallocAsync(&scratch, bytes, job.stream));
    check_cuda(call(scratch, bytes, sorting));
    sorting.tidy();
    check_cuda(cudaFreeAsync(scratch, job.stream));
}
