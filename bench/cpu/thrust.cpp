// Thrust on its TBB and OpenMP systems.
#include "peer.h"

#include <thrust/copy.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/system/omp/execution_policy.h>
#include <thrust/system/tbb/execution_policy.h>

namespace
{

template <class Policy> Peer::Rows rows(Policy)
{
    return {
        {"reduce",
         [](Job &job) { job.scalar = thrust::reduce(Policy(), job.input, job.input + job.n); }},
        {"inclusive_scan",
         [](Job &job) {
             thrust::inclusive_scan(Policy(), job.input, job.input + job.n, job.out<uint32_t>());
         }},
        {"copy_if",
         [](Job &job) {
             uint32_t *out = job.out<uint32_t>();
             job.scalar = thrust::copy_if(Policy(), job.input, job.input + job.n, out, odd) - out;
         }},
    };
}

const Peer with_tbb("thrust/tbb", as_compiled, rows(thrust::tbb::par));
const Peer with_omp("thrust/omp", as_compiled, rows(thrust::omp::par));

} // namespace
