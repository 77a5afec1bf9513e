// CUB's forms of the rows that read their input once.
#include "job.h"

#include <cub/device/device_merge.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cub/device/device_transform.cuh>

cudaError_t with_cub::transform(void *scratch, size_t &bytes, Job &job)
{
    return cub::DeviceTransform::Transform(scratch, bytes, job.a, job.x, job.n, Affine{},
                                           job.stream);
}

cudaError_t with_cub::reduce(void *scratch, size_t &bytes, Job &job)
{
    return cub::DeviceReduce::Sum(scratch, bytes, job.a, job.scalar, job.n, job.stream);
}

cudaError_t with_cub::scan(void *scratch, size_t &bytes, Job &job)
{
    return cub::DeviceScan::InclusiveSum(scratch, bytes, job.a, job.x, job.n, job.stream);
}

cudaError_t with_cub::copy_if(void *scratch, size_t &bytes, Job &job)
{
    return cub::DeviceSelect::If(scratch, bytes, job.a, job.x, job.scalar, job.n, IsOdd{},
                                 job.stream);
}

cudaError_t with_cub::merge(void *scratch, size_t &bytes, Job &job)
{
    return cub::DeviceMerge::MergeKeys(scratch, bytes, job.a, job.a_count, job.b, job.b_count,
                                       job.x, cuda::std::less<>{}, job.stream);
}

cudaError_t with_cub::reduce_by_key(void *scratch, size_t &bytes, Job &job)
{
    return cub::DeviceReduce::ReduceByKey(scratch, bytes, job.a, job.x, job.b, job.y, job.scalar,
                                          cuda::std::plus<>{}, job.n, job.stream);
}
