// Thrust on its TBB and OpenMP systems.
#include "forms.h"

#include <omp.h>
#include <tbb/global_control.h>
#include <thrust/copy.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/system/omp/execution_policy.h>
#include <thrust/system/tbb/execution_policy.h>

namespace
{

using Types = TypeList<u32, f64>;

// Offers call(system, arrays) on each system.
template <class T, class Call> void offer_both(Job &job, Call call)
{
    static const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                           job.threads);
    omp_set_num_threads(int(job.threads));
    offer<T>(job, "thrust/tbb", [=](auto d) { call(thrust::tbb::par, d); }).threaded = true;
    offer<T>(job, "thrust/omp", [=](auto d) { call(thrust::omp::par, d); }).threaded = true;
}

const Peer reduce("reduce", Types{}, [](auto element, Job &job) {
    offer_both<decltype(element)>(
        job, [](auto on, auto d) { *d.total = thrust::reduce(on, d.in, d.in + d.n); });
});

const Peer scan("inclusive_scan", Types{}, [](auto element, Job &job) {
    offer_both<decltype(element)>(
        job, [](auto on, auto d) { thrust::inclusive_scan(on, d.in, d.in + d.n, d.x); });
});

const Peer copy_if("copy_if", Types{}, [](auto element, Job &job) {
    using T = decltype(element);
    if (!job.row.in_place)
        offer_both<T>(job, [accept = predicate<T>(job)](auto on, auto d) {
            *d.index = uint32_t(thrust::copy_if(on, d.in, d.in + d.n, d.x, accept) - d.x);
        });
});

} // namespace
