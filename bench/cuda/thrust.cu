// Thrust's forms. Most of its calls are CUB's routines with more work on the host, so beyond the
// set operations, which CUB lacks, it is entered for 32-bit integers alone.
#include "../matrix/peer.h"
#include "thrust_policy.h"

#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/merge.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

namespace
{

using Words = TypeList<u32>;
using WordPairs = TypeList<Keyed<u32, u32>>;

// Offers call(policy, a, x). One that returns a value has waited already.
template <class T, class Call> void offer(Job &job, Call call)
{
    const auto stream = static_cast<cudaStream_t>(job.stream);
    T *in = job.row.in_place ? job.x : job.a;
    T *out = job.x;
    job.forms.push_back(
        {"thrust", [=, &job] {
             if constexpr (std::is_void_v<decltype(call(policy(stream), in, out))>) {
                 call(policy(stream), in, out);
                 check_cuda(cudaStreamSynchronize(stream));
             } else {
                 job.hand_back(uint32_t(call(policy(stream), in, out)));
             }
         }});
}

const Peer transform("transform", Words{}, [](u32, Job &job) {
    if (job.row.op == Op::user)
        offer<u32>(job, [n = job.n](auto on, u32 *in, u32 *out) {
            thrust::transform(on, in, in + n, out, Affine{});
        });
});

const Peer reduce("reduce", Words{}, [](u32, Job &job) {
    if (job.row.op == Op::built_in)
        offer<u32>(job,
                   [n = job.n](auto on, u32 *in, u32 *) { return thrust::reduce(on, in, in + n); });
});

const Peer scan("inclusive_scan", Words{}, [](u32, Job &job) {
    if (job.row.op == Op::built_in)
        offer<u32>(job, [n = job.n](auto on, u32 *in, u32 *out) {
            thrust::inclusive_scan(on, in, in + n, out);
        });
});

const Peer copy_if("copy_if", Words{}, [](u32, Job &job) {
    if (!job.row.in_place)
        offer<u32>(job, [n = job.n, accept = predicate<u32>(job)](auto on, u32 *in, u32 *out) {
            return thrust::copy_if(on, in, in + n, out, accept) - out;
        });
});

const Peer merge("merge", Words{}, [](u32, Job &job) {
    if (job.row.op == Op::built_in)
        offer<u32>(job, [n = job.n, split = job.split](auto on, u32 *in, u32 *out) {
            thrust::merge(on, in, in + split, in + split, in + n, out);
        });
});

const Peer reduce_by_key("reduce_by_key", WordPairs{}, [](auto, Job &job) {
    u32 *values = job.b;
    u32 *totals = job.y;
    offer<u32>(job, [=, n = job.n](auto on, u32 *keys, u32 *keys_out) {
        return thrust::reduce_by_key(on, keys, keys + n, values, keys_out, totals).first - keys_out;
    });
});

const Peer sort("sort", Words{}, [](u32, Job &job) {
    if (job.row.op == Op::built_in)
        offer<u32>(job,
                   [n = job.n](auto on, u32 *, u32 *keys) { thrust::sort(on, keys, keys + n); });
});

const Peer lower_bound("lower_bound", AllTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    T *needles = job.b;
    u32 *out = job.y;
    offer<T>(job, [=, n = job.n, haystack = job.haystack](auto on, T *sorted, T *) {
        thrust::lower_bound(on, sorted, sorted + haystack, needles, needles + n, out);
    });
});

// `operation` takes the arguments of thrust::set_union.
template <class Operation> auto set_form(Operation operation)
{
    return [=](auto element, Job &job) {
        using T = decltype(element);
        offer<T>(job, [=, n = job.n, split = job.split](auto on, T *in, T *out) {
            return operation(on, in, in + split, in + split, in + n, out) - out;
        });
    };
}

const Peer set_union("set_union", SomeTypes{},
                     set_form([](auto... all) { return thrust::set_union(all...); }));
const Peer set_intersection("set_intersection", Words{},
                            set_form([](auto... all) { return thrust::set_intersection(all...); }));
const Peer set_difference("set_difference", Words{},
                          set_form([](auto... all) { return thrust::set_difference(all...); }));
const Peer set_symmetric_difference("set_symmetric_difference", Words{}, set_form([](auto... all) {
                                        return thrust::set_symmetric_difference(all...);
                                    }));

} // namespace
