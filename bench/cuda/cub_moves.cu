// CUB's forms of the rows that treat each element on its own.
#include "forms.h"

#include <cub/device/device_find.cuh>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_transform.cuh>

namespace
{

template <class T> struct Lookup {
    const T *from;

    __device__ T operator()(uint32_t index) const
    {
        return from[index];
    }
};

template <class T> struct Scatter {
    const uint32_t *indices;
    const T *from;
    T *to;

    __device__ void operator()(int32_t i) const
    {
        to[indices[i]] = from[i];
    }
};

template <class In, class Out, class Function>
void offer_transform(Job &job, const char *name, const In *in, Out *out, Function function)
{
    offer(job, name, {[=, n = job.n, stream = stream_of(job)] {
              check_cuda(cub::DeviceTransform::Transform(in, out, n, function, stream));
          }});
}

const Peer transform("transform", AllTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    const T *in = source_of(job);
    T *out = job.x;
    if (job.row.op == Op::built_in)
        offer_transform(job, "cub", in, out, Negate{});
    else if (job.row.op == Op::user)
        offer_transform(job, "cub", in, out, Affine{});
    else if constexpr (std::is_same_v<T, u32>)
        offer_transform(job, "cub", in, out, ThreeRounds{});
});

const Peer gather("gather", AllTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    offer_transform<uint32_t, T>(job, "cub/transform", job.b, job.x, Lookup<T>{job.a});
    offer(job, "cub/for", {each_index(job, job.n, Gather<T>{job.b, job.a, job.x})});
});

const Peer scatter("scatter", SomeTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    offer(job, "cub", {each_index(job, job.n, Scatter<T>{job.b, job.a, job.x})});
});

const Peer find_if("find_if", AllTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    const T *in = job.a;
    uint32_t *index = job.result;
    const Below<T> accept = predicate<T>(job);
    offer_cub(job, "cub", [=, n = job.n](Scratch &s, cudaStream_t stream) {
        return cub::DeviceFind::FindIf(s.memory, s.bytes, in, index, accept, n, stream);
    });
});

const Peer lower_bound("lower_bound", AllTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    const T *sorted = job.a;
    const T *needles = job.b;
    uint32_t *out = job.y;
    const int32_t n = job.n;
    const int32_t haystack = job.haystack;
    offer_cub(job, "cub", [=](Scratch &s, cudaStream_t stream) {
        return cub::DeviceFind::LowerBound(s.memory, s.bytes, sorted, haystack, needles, n, out,
                                           cuda::std::less<>{}, stream);
    });
    // Impel has no way to be told that the needles are sorted, but it could find that out.
    if constexpr (std::is_same_v<T, u32>) {
        if (job.row.keys == Keys::sorted)
            offer_cub(job, "cub/sorted_needles", [=](Scratch &s, cudaStream_t stream) {
                return cub::DeviceFind::LowerBoundSortedValues(s.memory, s.bytes, sorted, haystack,
                                                               needles, n, out, cuda::std::less<>{},
                                                               stream);
            });
    }
});

const Peer histogram_even("histogram_even", Numbers{}, [](auto element, Job &job) {
    using T = decltype(element);
    using Level = decltype(+element); // a byte could not hold the upper end, 256
    const T *samples = job.a;
    uint32_t *counts = job.y;
    const int32_t levels = int32_t(job.row.bins) + 1;
    const Level upper = Level(job.row.bins * job.bin_width);
    offer_cub(job, "cub", [=, n = job.n](Scratch &s, cudaStream_t stream) {
        return cub::DeviceHistogram::HistogramEven(s.memory, s.bytes, samples, counts, levels,
                                                   Level(0), upper, n, stream);
    });
});

const Peer histogram_range("histogram_range", TypeList<f32>{}, [](auto element, Job &job) {
    using T = decltype(element);
    const T *samples = job.a;
    const T *edges = job.b;
    uint32_t *counts = job.y;
    const int32_t levels = int32_t(job.row.bins) + 1;
    offer_cub(job, "cub", [=, n = job.n](Scratch &s, cudaStream_t stream) {
        return cub::DeviceHistogram::HistogramRange(s.memory, s.bytes, samples, counts, levels,
                                                    edges, n, stream);
    });
});

} // namespace
