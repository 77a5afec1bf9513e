// CUB's forms of the rows that fold an array, or each run of it.
#include "forms.h"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>

namespace
{

template <class T, class Plus> void offer_reduce(Job &job, Plus plus)
{
    const T *in = job.a;
    T *total = job.result;
    offer_cub(job, "cub", [=, n = job.n](Scratch &s, cudaStream_t stream) {
        return cub::DeviceReduce::Reduce(s.memory, s.bytes, in, total, n, plus, T{}, stream);
    });
}

const Peer reduce("reduce", AllTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    if (job.row.op == Op::built_in)
        offer_reduce<T>(job, cuda::std::plus<>{});
});

const Peer user_reduce("reduce", SomeTypes{}, [](auto element, Job &job) {
    if (job.row.op == Op::user)
        offer_reduce<decltype(element)>(job, UserPlus{});
});

template <class T> struct OneIf {
    Below<T> accept;

    __device__ uint32_t operator()(const T &element) const
    {
        return accept(element);
    }
};

const Peer count_if("count_if", SomeTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    const T *in = job.a;
    uint32_t *count = job.result;
    const OneIf<T> one_if{predicate<T>(job)};
    offer_cub(job, "cub", [=, n = job.n](Scratch &s, cudaStream_t stream) {
        return cub::DeviceReduce::TransformReduce(s.memory, s.bytes, in, count, n,
                                                  cuda::std::plus<>{}, one_if, 0U, stream);
    });
});

const Peer min_element("min_element", AllTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    const T *in = job.a;
    T *least = job.spare<T>(1);
    uint32_t *index = job.result;
    offer_cub(job, "cub", [=, n = job.n](Scratch &s, cudaStream_t stream) {
        return cub::DeviceReduce::ArgMin(s.memory, s.bytes, in, least, index, n,
                                         cuda::std::less<>{}, cuda::stream_ref(stream));
    });
});

const Peer minmax_element("minmax_element", SomeTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    const T *in = job.a;
    T *extremes = job.spare<T>(2);
    uint32_t *indices = job.result;
    offer_cub(job, "cub", [=, n = job.n](Scratch &s, cudaStream_t stream) {
        return cub::DeviceReduce::ArgMinMax(s.memory, s.bytes, in, extremes, indices, extremes + 1,
                                            indices + 1, n, cuda::std::less<>{},
                                            cuda::stream_ref(stream));
    });
});

const Peer reduce_by_key("reduce_by_key", RunPairs{}, [](auto keyed, Job &job) {
    using K = typename decltype(keyed)::Key;
    using V = typename decltype(keyed)::Value;
    const K *keys = job.a;
    const V *values = job.b;
    K *keys_out = job.x;
    V *totals = job.y;
    uint32_t *count = job.result;
    offer_cub(job, "cub", [=, n = job.n](Scratch &s, cudaStream_t stream) {
        return cub::DeviceReduce::ReduceByKey(s.memory, s.bytes, keys, keys_out, values, totals,
                                              count, cuda::std::plus<>{}, n, stream);
    });
});

const Peer run_length_encode("run_length_encode", SomeTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    const T *in = job.a;
    T *values = job.x;
    uint32_t *lengths = job.y;
    uint32_t *count = job.result;
    offer_cub(job, "cub", [=, n = job.n](Scratch &s, cudaStream_t stream) {
        return cub::DeviceRunLengthEncode::Encode(s.memory, s.bytes, in, values, lengths, count, n,
                                                  stream);
    });
});

} // namespace
