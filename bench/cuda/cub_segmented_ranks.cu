// CUB's forms of the rows that pick the least elements of each segment.
#include "forms.h"

#include <cub/device/device_batched_topk.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>

namespace
{

using Starts = decltype(segment_starts(std::declval<Job>()));

template <class T> struct FindLeast {
    Starts starts;
    const T *in;
    uint32_t *out;

    __device__ void operator()(int32_t segment) const
    {
        const int32_t begin = starts[segment];
        T least{};
        uint32_t at = 0;
        for (int32_t i = begin, end = starts[segment + 1]; i < end; i++) {
            if (i == begin || in[i] < least) {
                least = in[i];
                at = i - begin;
            }
        }
        out[segment] = at;
    }
};

// CUB gives each index with its element, and an index of 1 for an empty segment.
template <class Pair> struct TakeIndex {
    Starts starts;
    const Pair *pairs;
    uint32_t *out;

    __device__ void operator()(int32_t segment) const
    {
        const auto [index, element] = pairs[segment];
        out[segment] = starts[segment] == starts[segment + 1] ? 0 : index;
    }
};

const Peer min_element("segmented_min_element", TypeList<f32>{}, [](auto element, Job &job) {
    using T = decltype(element);
    const T *in = job.a;
    const Starts starts = segment_starts(job);
    const int32_t segments = job.segments;
    const auto offer_pairs = [&](const char *name, auto *pairs, auto call) {
        using Pair = std::remove_pointer_t<decltype(pairs)>;
        offer(job, name, {cub_step(job, call)},
              each_index(job, segments, TakeIndex<Pair>{starts, pairs, job.y}));
    };
    auto *found = job.spare<cub::KeyValuePair<int32_t, T>>(segments);
    offer_pairs("cub/offsets", found, [=](Scratch &s, cudaStream_t stream) {
        return cub::DeviceSegmentedReduce::ArgMin(s.memory, s.bytes, in, found, segments, starts,
                                                  starts + 1, stream);
    });
    if (suits_one_thread(job.row))
        offer(job, "cub/thread_each", {each_index(job, segments, FindLeast<T>{starts, in, job.y})});
    if (job.row.spread != Spread::equal)
        return;
    auto *found_in_rows = job.spare<cuda::std::pair<int32_t, T>>(segments);
    offer_pairs("cub/fixed_size", found_in_rows,
                [=, length = int32_t(job.row.length)](Scratch &s, cudaStream_t stream) {
                    return cub::DeviceSegmentedReduce::ArgMin(s.memory, s.bytes, in, found_in_rows,
                                                              segments, length, stream);
                });
});

template <class T> struct InputOf {
    Starts starts;
    const T *in;

    __host__ __device__ const T *operator()(int32_t segment) const
    {
        return in + starts[segment];
    }
};

template <class T> struct OutputOf {
    int32_t k;
    T *out;

    __host__ __device__ T *operator()(int32_t segment) const
    {
        return out + int64_t{segment} * k;
    }
};

struct LengthOf {
    Starts starts;

    __host__ __device__ int32_t operator()(int32_t segment) const
    {
        return starts[segment + 1] - starts[segment];
    }
};

template <class T> struct TakeFirst {
    Starts starts;
    int32_t k;
    const T *sorted;
    T *out;

    __device__ void operator()(int32_t i) const
    {
        const int32_t from = starts[i / k] + i % k;
        if (from < starts[i / k + 1])
            out[i] = sorted[from];
    }
};

// DeviceBatchedTopK picks its kernel by bounds on k and on the lengths that are known at compile
// time.
constexpr int32_t greatest_k = 64;
constexpr int32_t longest_segment = 1 << 21;

template <class T, class Lengths> void offer_batched(Job &job, Lengths lengths)
{
    namespace execution = cuda::execution;
    const int32_t k = int32_t(job.row.k);
    const cuda::counting_iterator<int32_t> numbers(0);
    const auto in = cuda::transform_iterator(numbers, InputOf<T>{segment_starts(job), job.a});
    const auto out = cuda::transform_iterator(numbers, OutputOf<T>{k, job.x});
    offer_cub(job, "cub/batched", [=, segments = job.segments](Scratch &s, cudaStream_t stream) {
        const cuda::std::execution::env sorted{
            cuda::stream_ref(stream), execution::require(execution::determinism::not_guaranteed,
                                                         execution::tie_break::unspecified,
                                                         execution::output_ordering::sorted)};
        return cub::DeviceBatchedTopK::MinKeys(
            s.memory, s.bytes, in, out, lengths,
            cuda::args::immediate{k, cuda::args::bounds<1, greatest_k>()}, segments, sorted);
    });
}

template <class T, int32_t bound, int32_t... looser> void offer_batched_rows(Job &job)
{
    const int32_t length = int32_t(job.row.length);
    if (length <= bound)
        offer_batched<T>(job, cuda::args::immediate{length, cuda::args::bounds<1, bound>()});
    else if constexpr (sizeof...(looser) > 0)
        offer_batched_rows<T, looser...>(job);
}

const auto offer_top_k = [](auto element, Job &job) {
    using T = decltype(element);
    const T *in = job.a;
    T *sorted = job.spare<T>(job.n);
    const Starts starts = segment_starts(job);
    const int32_t segments = job.segments;
    const int32_t k = int32_t(job.row.k);
    const Step sort = cub_step(job, [=, n = job.n](Scratch &s, cudaStream_t stream) {
        return cub::DeviceSegmentedSort::SortKeys(s.memory, s.bytes, in, sorted, n, segments,
                                                  starts, starts + 1, stream);
    });
    offer(job, "cub/sort",
          {sort, each_index(job, segments * k, TakeFirst<T>{starts, k, sorted, job.x})});

    if (k > greatest_k)
        return;
    if (job.row.spread == Spread::equal)
        return offer_batched_rows<T, 256, 4096, longest_segment>(job);
    // No ragged segment comes near 64 times the mean.
    if (job.row.spread == Spread::ragged && job.row.length <= longest_segment / 64) {
        const auto lengths =
            cuda::transform_iterator(cuda::counting_iterator<int32_t>(0), LengthOf{starts});
        offer_batched<T>(
            job, cuda::args::deferred_sequence{lengths, cuda::args::bounds<0, longest_segment>()});
    }
};
const Peer top_k("segmented_top_k", TypeList<f32>{}, offer_top_k);
const Peer top_k_halves("segmented_top_k", TypeList<bf16>{}, offer_top_k);

} // namespace
