// CUB's forms of the rows that keep some elements, or merge two arrays.
#include "forms.h"

#include <cub/device/device_merge.cuh>
#include <cub/device/device_partition.cuh>
#include <cub/device/device_select.cuh>

namespace
{

const Peer copy_if("copy_if", AllTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    T *in = job.a;
    T *out = job.x;
    uint32_t *count = job.result;
    const Below<T> accept = predicate<T>(job);
    if (!job.row.in_place)
        offer_cub(job, "cub", [=, n = job.n](Scratch &s, cudaStream_t stream) {
            return cub::DeviceSelect::If(s.memory, s.bytes, in, out, count, n, accept, stream);
        });
});

const Peer keep_if("copy_if", SomeTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    T *data = job.x;
    uint32_t *count = job.result;
    const Below<T> accept = predicate<T>(job);
    if (job.row.in_place)
        offer_cub(job, "cub", [=, n = job.n](Scratch &s, cudaStream_t stream) {
            return cub::DeviceSelect::If(s.memory, s.bytes, data, count, n, accept, stream);
        });
});

const Peer unique("unique", SomeTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    T *in = job.a;
    T *out = job.x;
    uint32_t *count = job.result;
    if (!job.row.in_place) {
        offer_cub(job, "cub", [=, n = job.n](Scratch &s, cudaStream_t stream) {
            return cub::DeviceSelect::Unique(s.memory, s.bytes, in, out, count, n, stream);
        });
    } else if constexpr (std::is_same_v<T, u32>) {
        offer_cub(job, "cub", [=, n = job.n](Scratch &s, cudaStream_t stream) {
            return cub::DeviceSelect::Unique(s.memory, s.bytes, out, count, n, stream);
        });
    }
});

// CUB leaves the rejected elements backwards at the end of its one output. This moves both parts.
template <class T> struct Unfold {
    const T *folded;
    const uint32_t *count;
    uint32_t n;
    T *accepted;
    T *rejected; // or null, to put them after the others

    __device__ void operator()(uint32_t i) const
    {
        const uint32_t kept = *count;
        if (i < kept)
            accepted[i] = folded[i];
        else
            (rejected ? rejected[i - kept] : accepted[i]) = folded[n - 1 - (i - kept)];
    }
};

// Work in place has to pay for the move. With two outputs, CUB's own layout is let pass.
const Peer partition("partition", SomeTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    T *in = source_of(job);
    T *folded = job.spare<T>(job.n);
    uint32_t *count = job.result;
    const Below<T> accept = predicate<T>(job);
    const Step split = cub_step(job, [=, n = job.n](Scratch &s, cudaStream_t stream) {
        return cub::DevicePartition::If(s.memory, s.bytes, in, folded, count, n, accept, stream);
    });
    const Memory rejected = job.row.in_place ? Memory{} : job.y;
    const Step unfold =
        each_index(job, job.n, Unfold<T>{folded, count, uint32_t(job.n), job.x, rejected});
    if (job.row.in_place)
        offer(job, "cub", {split, unfold});
    else
        offer(job, "cub", {split}, unfold);
});

template <class T, class Less> void offer_merge(Job &job, Less less)
{
    T *in = job.a;
    T *out = job.x;
    offer_cub(job, "cub", [=, n = job.n, split = job.split](Scratch &s, cudaStream_t stream) {
        return cub::DeviceMerge::MergeKeys(s.memory, s.bytes, in, split, in + split, n - split, out,
                                           less, stream);
    });
}

const Peer merge("merge", AllTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    if (job.row.op == Op::built_in)
        offer_merge<T>(job, cuda::std::less<>{});
    else if constexpr (std::is_same_v<T, u32> || std::is_same_v<T, s16>)
        offer_merge<T>(job, UserLess{});
});

const Peer merge_by_key("merge_by_key", SomePairs{}, [](auto keyed, Job &job) {
    using K = typename decltype(keyed)::Key;
    using V = typename decltype(keyed)::Value;
    K *keys = job.a;
    V *values = job.b;
    K *keys_out = job.x;
    V *values_out = job.y;
    offer_cub(job, "cub", [=, n = job.n, split = job.split](Scratch &s, cudaStream_t stream) {
        return cub::DeviceMerge::MergePairs(s.memory, s.bytes, keys, values, split, keys + split,
                                            values + split, n - split, keys_out, values_out,
                                            cuda::std::less<>{}, stream);
    });
});

} // namespace
