// CUB's forms of the rows on bins, segments and runs.
#include "job.h"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_partition.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cub/device/device_select.cuh>

namespace
{

// CUB leaves the rejected elements backwards at the end of its one output.
void move_rejected(Job &job)
{
    uint32_t kept = 0;
    check_cuda(cudaMemcpy(&kept, job.scalar, sizeof kept, cudaMemcpyDeviceToHost));
    reverse_words(job, job.x + kept, job.y, job.n - kept);
    check_cuda(
        cudaMemsetAsync(job.x + kept, poison_byte, (job.n - kept) * sizeof(uint32_t), job.stream));
}

} // namespace

cudaError_t with_cub::histogram(void *scratch, size_t &bytes, Job &job)
{
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, job.a, job.x, histogram_bins + 1, 0U,
                                               narrow_limit, job.n, job.stream);
}

cudaError_t with_cub::segmented_reduce(void *scratch, size_t &bytes, Job &job)
{
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, job.a, job.x, job.b_count - 1, job.b,
                                           job.b + 1, job.stream);
}

cudaError_t with_cub::segmented_sort(void *scratch, size_t &bytes, Job &job)
{
    cub::DoubleBuffer<uint32_t> keys(job.x, job.spare_x);
    const cudaError_t error = cub::DeviceSegmentedSort::SortKeys(
        scratch, bytes, keys, job.n, job.b_count - 1, job.b, job.b + 1, job.stream);
    job.tidy = [&job, sorted = keys.Current()] { queue_copy(job, sorted, job.x, job.n); };
    return error;
}

cudaError_t with_cub::partition(void *scratch, size_t &bytes, Job &job)
{
    job.tidy = [&job] { move_rejected(job); };
    return cub::DevicePartition::If(scratch, bytes, job.a, job.x, job.scalar, job.n, IsOdd{},
                                    job.stream);
}

cudaError_t with_cub::unique(void *scratch, size_t &bytes, Job &job)
{
    return cub::DeviceSelect::Unique(scratch, bytes, job.a, job.x, job.scalar, job.n, job.stream);
}

cudaError_t with_cub::scan_by_key(void *scratch, size_t &bytes, Job &job)
{
    return cub::DeviceScan::InclusiveSumByKey(scratch, bytes, job.a, job.b, job.x, job.n,
                                              cuda::std::equal_to<>{}, job.stream);
}
