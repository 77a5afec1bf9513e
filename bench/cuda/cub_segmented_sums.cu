// CUB's forms of the sums and scans of segments. Its segmented calls give each segment a block,
// which suits neither very short nor very long ones, so the usual ways round that are tried too.
#include "forms.h"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_scan.cuh>
#include <cuda/cmath>

namespace
{

using Starts = decltype(segment_starts(std::declval<Job>()));

template <class T> struct SumSegment {
    Starts starts;
    const T *in;
    T *out;

    __device__ void operator()(int32_t segment) const
    {
        T total{};
        for (int32_t i = starts[segment], end = starts[segment + 1]; i < end; i++)
            total = total + in[i];
        out[segment] = total;
    }
};

template <class T> struct ScanSegment {
    Starts starts;
    const T *in;
    T *out;

    __device__ void operator()(int32_t segment) const
    {
        T total{};
        for (int32_t i = starts[segment], end = starts[segment + 1]; i < end; i++)
            out[i] = total = total + in[i];
    }
};

struct RowOf {
    cuda::fast_mod_div<uint32_t> length;

    __host__ __device__ uint32_t operator()(uint32_t i) const
    {
        return i / length;
    }
};

// The number of each element's row, as a key.
auto row_numbers(const Job &job)
{
    return cuda::transform_iterator(cuda::counting_iterator<uint32_t>(0),
                                    RowOf{cuda::fast_mod_div<uint32_t>(job.row.length)});
}

const Peer reduce("segmented_reduce", RowTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    const T *in = job.a;
    T *out = job.x;
    const Starts starts = segment_starts(job);
    const int32_t segments = job.segments;
    const cuda::std::plus<> plus;
    offer_cub(job, "cub/offsets", [=](Scratch &s, cudaStream_t stream) {
        return cub::DeviceSegmentedReduce::Reduce(s.memory, s.bytes, in, out, segments, starts,
                                                  starts + 1, plus, T{}, stream);
    });
    if (suits_one_thread(job.row))
        offer(job, "cub/thread_each", {each_index(job, segments, SumSegment<T>{starts, in, out})});
    if (job.row.spread != Spread::equal)
        return;

    const int32_t length = int32_t(job.row.length);
    offer_cub(job, "cub/fixed_size", [=](Scratch &s, cudaStream_t stream) {
        return cub::DeviceSegmentedReduce::Reduce(s.memory, s.bytes, in, out, segments, length,
                                                  plus, T{}, stream);
    });
    const auto keys = row_numbers(job);
    uint32_t *keys_out = job.spare<uint32_t>(segments + 1);
    offer_cub(job, "cub/by_key", [=, n = job.n](Scratch &s, cudaStream_t stream) {
        return cub::DeviceReduce::ReduceByKey(s.memory, s.bytes, keys, keys_out, in, out,
                                              keys_out + segments, plus, n, stream);
    });
});

struct MarkStart {
    Starts starts;
    int32_t n;
    uint8_t *marks;

    __device__ void operator()(int32_t segment) const
    {
        if (starts[segment] < n)
            marks[starts[segment]] = 1;
    }
};

// With marks for keys, an element continues its predecessor's segment unless it is marked.
struct Continues {
    __device__ bool operator()(uint8_t, uint8_t mark) const
    {
        return mark == 0;
    }
};

const Peer scan("segmented_scan", RowTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    const T *in = source_of(job);
    T *out = job.x;
    const Starts starts = segment_starts(job);
    const int32_t n = job.n;
    const int32_t segments = job.segments;
    offer_cub(job, "cub/offsets", [=](Scratch &s, cudaStream_t stream) {
        return cub::DeviceSegmentedScan::InclusiveSegmentedSum(s.memory, s.bytes, in, out, starts,
                                                               starts + 1, segments, stream);
    });
    if (suits_one_thread(job.row))
        offer(job, "cub/thread_each", {each_index(job, segments, ScanSegment<T>{starts, in, out})});
    if (job.row.spread == Spread::equal) {
        const auto keys = row_numbers(job);
        return offer_cub(job, "cub/by_key", [=](Scratch &s, cudaStream_t stream) {
            return cub::DeviceScan::InclusiveSumByKey(s.memory, s.bytes, keys, in, out, n,
                                                      cuda::std::equal_to<>{}, stream);
        });
    }
    uint8_t *marks = job.spare<uint8_t>(n);
    const Step clear = [=, &job] { check_cuda(cudaMemsetAsync(marks, 0, n, stream_of(job))); };
    const Step scan_marked = cub_step(job, [=](Scratch &s, cudaStream_t stream) {
        return cub::DeviceScan::InclusiveSumByKey(s.memory, s.bytes, marks, in, out, n, Continues{},
                                                  stream);
    });
    offer(job, "cub/by_key",
          {clear, each_index(job, segments, MarkStart{starts, n, marks}), scan_marked});
});

} // namespace
