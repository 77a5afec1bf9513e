// Turns calls of CUB into the forms of a row.
#ifndef BENCH_CUDA_FORMS_H
#define BENCH_CUDA_FORMS_H

#include "../matrix/peer.h"
#include "halves.h"
#include "runtime.h"

#include <cub/device/device_for.cuh>
#include <cuda/iterator>
#include <cuda/std/functional>

// The two arguments with which every CUB call begins.
struct Scratch {
    void *memory;
    size_t bytes;
};

inline cudaStream_t stream_of(const Job &job)
{
    return static_cast<cudaStream_t>(job.stream);
}

// Asks call(scratch, stream) how much scratch it needs and allocates that now, outside the timing.
// The step that this returns queues the call.
template <class Call> Step cub_step(const Job &job, Call call)
{
    Scratch scratch{nullptr, 0};
    const cudaStream_t stream = stream_of(job);
    check_cuda(call(scratch, stream));
    scratch.memory = job.spare<char>(scratch.bytes + 1); // never null, which would ask again
    return [=]() mutable { check_cuda(call(scratch, stream)); };
}

// A step that runs action(i) on the device for each i below `count`.
template <class Action> Step each_index(const Job &job, int32_t count, Action action)
{
    return
        [=, stream = stream_of(job)] { check_cuda(cub::DeviceFor::Bulk(count, action, stream)); };
}

// A form that queues the steps and then waits for them.
inline void offer(
    Job &job, const std::string &name, const std::vector<Step> &steps, const Step &tidy = [] {})
{
    const auto waiting = [stream = stream_of(job)](const std::vector<Step> &queued) {
        return [=] {
            for (const Step &step : queued)
                step();
            check_cuda(cudaStreamSynchronize(stream));
        };
    };
    job.forms.push_back({name, waiting(steps), waiting({tidy})});
}

template <class Call> void offer_cub(Job &job, const std::string &name, Call call)
{
    offer(job, name, {cub_step(job, call)});
}

// Where the job's elements are read from: work in place reads its output.
inline Memory source_of(const Job &job)
{
    return job.row.in_place ? job.x : job.a;
}

template <class T> struct Gather {
    const uint32_t *indices;
    const T *from;
    T *to;

    __device__ void operator()(int32_t i) const
    {
        to[i] = from[indices[i]];
    }
};

// Whether it is worth trying a thread for each segment, as people write by hand for short ones.
inline bool suits_one_thread(const Row &row)
{
    return row.length <= 64 && row.spread != Spread::skewed;
}

// The start of each segment. Those of equal segments are computed, as they are for Impel.
struct SegmentStart {
    const uint32_t *offsets;
    uint32_t length;

    __host__ __device__ int32_t operator()(int32_t segment) const
    {
        return int32_t(offsets ? offsets[segment] : segment * length);
    }
};

inline auto segment_starts(const Job &job)
{
    const uint32_t *offsets = job.offsets;
    return cuda::transform_iterator(
        cuda::counting_iterator<int32_t>(0),
        SegmentStart{job.row.spread == Spread::equal ? nullptr : offsets, job.row.length});
}

#endif
