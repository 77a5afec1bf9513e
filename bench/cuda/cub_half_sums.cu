// CUB's forms of the sums of 16-bit floats. Like Impel and PyTorch, they add in float.
#include "forms.h"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>

namespace
{

struct FloatPlus {
    __host__ __device__ float operator()(float a, float b) const
    {
        return a + b;
    }
};

const Peer reduce("reduce", Halves{}, [](auto element, Job &job) {
    using T = decltype(element);
    const T *in = job.a;
    T *total = job.result;
    offer_cub(job, "cub", [=, n = job.n](Scratch &s, cudaStream_t stream) {
        return cub::DeviceReduce::Reduce(s.memory, s.bytes, in, total, n, FloatPlus{}, 0.0F,
                                         stream);
    });
});

const Peer segmented_reduce("segmented_reduce", Halves{}, [](auto element, Job &job) {
    using T = decltype(element);
    const T *in = job.a;
    T *out = job.x;
    const auto starts = segment_starts(job);
    const int32_t segments = job.segments;
    offer_cub(job, "cub/offsets", [=](Scratch &s, cudaStream_t stream) {
        return cub::DeviceSegmentedReduce::Reduce(s.memory, s.bytes, in, out, segments, starts,
                                                  starts + 1, FloatPlus{}, 0.0F, stream);
    });
    if (job.row.spread != Spread::equal)
        return;
    offer_cub(job, "cub/fixed_size",
              [=, length = int32_t(job.row.length)](Scratch &s, cudaStream_t stream) {
                  return cub::DeviceSegmentedReduce::Reduce(s.memory, s.bytes, in, out, segments,
                                                            length, FloatPlus{}, 0.0F, stream);
              });
});

} // namespace
