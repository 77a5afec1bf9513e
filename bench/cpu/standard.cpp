// The C++ standard library's parallel algorithms, which run on TBB.
#include "forms.h"

#include <tbb/global_control.h>

#include <algorithm>
#include <execution>
#include <numeric>

namespace
{

using std::execution::par;
using std::execution::par_unseq;

template <class T, class Call> void offer_parallel(Job &job, Call call)
{
    static const tbb::global_control limit(tbb::global_control::max_allowed_parallelism,
                                           job.threads);
    offer<T>(job, "std/par", call).threaded = true;
}

const Peer transform("transform", SomeTypes{}, [](auto element, Job &job) {
    if (job.row.op == Op::user)
        offer_parallel<decltype(element)>(
            job, [](auto d) { std::transform(par_unseq, d.in, d.in + d.n, d.x, Affine{}); });
});

const Peer reduce("reduce", Numbers{}, [](auto element, Job &job) {
    offer_parallel<decltype(element)>(
        job, [](auto d) { *d.total = std::reduce(par_unseq, d.in, d.in + d.n); });
});

// libstdc++'s parallel scan cannot work in place.
const Peer scan("inclusive_scan", TypeList<u32, f64>{}, [](auto element, Job &job) {
    if (!job.row.in_place)
        offer_parallel<decltype(element)>(
            job, [](auto d) { std::inclusive_scan(par, d.in, d.in + d.n, d.x); });
});

const Peer copy_if("copy_if", TypeList<u32, f64>{}, [](auto element, Job &job) {
    using T = decltype(element);
    if (!job.row.in_place)
        offer_parallel<T>(job, [accept = predicate<T>(job)](auto d) {
            *d.index = uint32_t(std::copy_if(par, d.in, d.in + d.n, d.x, accept) - d.x);
        });
});

} // namespace
