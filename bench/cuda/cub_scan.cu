// CUB's forms of the scans, and of run-length decoding, which begins with one.
#include "forms.h"

#include <cub/device/device_copy.cuh>
#include <cub/device/device_scan.cuh>
#include <cuda/functional>

namespace
{

template <class T, class Plus> void offer_scan(Job &job, Plus plus)
{
    const T *in = source_of(job);
    T *out = job.x;
    offer_cub(job, "cub", [=, n = job.n](Scratch &s, cudaStream_t stream) {
        return cub::DeviceScan::InclusiveScan(s.memory, s.bytes, in, out, plus, n, stream);
    });
}

template <class T> Step exclusive_sum(const Job &job, const T *in, T *out, int32_t count)
{
    return cub_step(job, [=](Scratch &s, cudaStream_t stream) {
        return cub::DeviceScan::ExclusiveScan(s.memory, s.bytes, in, out, cuda::std::plus<>{}, T{},
                                              count, stream);
    });
}

// CUB's tuning tables know plus<>, which is what its own sums pass.
const Peer inclusive_scan("inclusive_scan", AllTypes{}, [](auto element, Job &job) {
    if (job.row.op == Op::built_in)
        offer_scan<decltype(element)>(job, cuda::std::plus<>{});
});

const Peer user_scan("inclusive_scan", SomeTypes{}, [](auto element, Job &job) {
    if (job.row.op == Op::user)
        offer_scan<decltype(element)>(job, UserPlus{});
});

const Peer exclusive_scan("exclusive_scan", TypeList<u32>{}, [](auto element, Job &job) {
    offer(job, "cub", {exclusive_sum<decltype(element)>(job, source_of(job), job.x, job.n)});
});

const Peer inclusive_by_key("inclusive_scan_by_key", RunPairs{}, [](auto keyed, Job &job) {
    using V = typename decltype(keyed)::Value;
    const typename decltype(keyed)::Key *keys = job.a;
    const V *values = job.b;
    V *out = job.y;
    offer_cub(job, "cub", [=, n = job.n](Scratch &s, cudaStream_t stream) {
        return cub::DeviceScan::InclusiveSumByKey(s.memory, s.bytes, keys, values, out, n,
                                                  cuda::std::equal_to<>{}, stream);
    });
});

const Peer exclusive_by_key("exclusive_scan_by_key", SomePairs{}, [](auto keyed, Job &job) {
    using V = typename decltype(keyed)::Value;
    const typename decltype(keyed)::Key *keys = job.a;
    const V *values = job.b;
    V *out = job.y;
    offer_cub(job, "cub", [=, n = job.n](Scratch &s, cudaStream_t stream) {
        return cub::DeviceScan::ExclusiveSumByKey(s.memory, s.bytes, keys, values, out, n,
                                                  cuda::std::equal_to<>{}, stream);
    });
});

template <class T> struct Runs {
    const T *values;
    const uint32_t *lengths;
    uint32_t *starts;
    T *out;
};

template <class T> struct RepeatedValue {
    __host__ __device__ auto operator()(const T &value) const
    {
        return cuda::constant_iterator<T>(value);
    }
};

template <class T> struct Address {
    T *out;

    __host__ __device__ T *operator()(uint32_t start) const
    {
        return out + start;
    }
};

template <class T> struct WriteRun {
    Runs<T> runs;

    __device__ void operator()(int32_t run) const
    {
        const T value = runs.values[run];
        T *out = runs.out + runs.starts[run];
        for (uint32_t i = 0, length = runs.lengths[run]; i < length; i++)
            out[i] = value;
    }
};

// CUB's manual decodes runs as a batch of copies. Short runs are better off with a thread each.
const Peer run_length_decode("run_length_decode", SomeTypes{}, [](auto element, Job &job) {
    using T = decltype(element);
    const int32_t count = job.segments;
    const Runs<T> runs{job.a, job.b, job.spare<uint32_t>(count), job.x};
    const Step find_starts = exclusive_sum(job, runs.lengths, runs.starts, count);
    const Step copy = cub_step(job, [=](Scratch &s, cudaStream_t stream) {
        return cub::DeviceCopy::Batched(s.memory, s.bytes,
                                        cuda::transform_iterator(runs.values, RepeatedValue<T>{}),
                                        cuda::transform_iterator(runs.starts, Address<T>{runs.out}),
                                        runs.lengths, count, cuda::stream_ref(stream));
    });
    offer(job, "cub/batched", {find_starts, copy});
    if (suits_one_thread(job.row))
        offer(job, "cub/thread_each", {find_starts, each_index(job, count, WriteRun<T>{runs})});
});

} // namespace
