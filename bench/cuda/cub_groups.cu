// CUB has no call for totals by index or down columns. These are the ways to build them from it.
#include "radix_forms.h"

#include <cub/device/device_reduce.cuh>
#include <cuda/atomic>
#include <cuda/cmath>

namespace
{

template <class T> __device__ void add_atomically(T &total, const T &value)
{
    if constexpr (is_number<T>) {
        cuda::atomic_ref<T, cuda::thread_scope_device>(total).fetch_add(
            value, cuda::std::memory_order_relaxed);
    } else {
        for (uint32_t i = 0; i < sizeof value.field / sizeof value.field[0]; i++)
            add_atomically(total.field[i], value.field[i]);
    }
}

template <class V> struct AddToBin {
    const uint32_t *indices;
    const V *values;
    V *bins;

    __device__ void operator()(int32_t i) const
    {
        add_atomically(bins[indices[i]], values[i]);
    }
};

template <class V> struct PlaceTotal {
    const uint32_t *count;
    const uint32_t *indices;
    const V *totals;
    V *bins;

    __device__ void operator()(uint32_t i) const
    {
        if (i < *count)
            bins[indices[i]] = totals[i];
    }
};

using BinPairs = TypeList<Keyed<u32, u32>, Keyed<u32, f32>, Keyed<u32, s16>>;

const Peer by_index("reduce_by_index", BinPairs{}, [](auto keyed, Job &job) {
    using V = typename decltype(keyed)::Value;
    // The sort only moves the values, so the one for integers serves floats too.
    using Moved = std::conditional_t<is_number<V>, u32, V>;
    const int32_t n = job.n;
    const uint32_t bin_count = job.row.bins;
    V *bins = job.y;
    const Step clear = [=, &job] {
        check_cuda(cudaMemsetAsync(bins, 0, bin_count * sizeof(V), stream_of(job)));
    };
    offer(job, "cub/atomics", {clear, each_index(job, n, AddToBin<V>{job.a, job.b, bins})});

    u32 *own_indices = job.spare<u32>(n);
    Moved *own_values = job.spare<Moved>(n);
    const Sorted<u32> indices(job, own_indices, n);
    const Sorted<Moved> values(job, own_values, n);
    RadixSort sort = radix_sort_of<u32>(job, n);
    sort.end_bit = cuda::ceil_ilog2(bin_count);
    u32 *count = job.spare<u32>(1);
    u32 *found = job.spare<u32>(bin_count);
    V *totals = job.spare<V>(bin_count);
    const Step reduce = cub_step(job, [=](Scratch &s, cudaStream_t stream) {
        return cub::DeviceReduce::ReduceByKey(s.memory, s.bytes, indices.result(), found,
                                              reinterpret_cast<V *>(values.result()), totals, count,
                                              cuda::std::plus<>{}, n, stream);
    });
    offer(job, "cub/sort",
          {clear, sort_step(job, sort, indices, values), reduce,
           each_index(job, int32_t(bin_count), PlaceTotal<V>{count, found, totals, bins})});
    job.forms.back().prepare = [=, &job] {
        queue_copy<u32>(stream_of(job), job.a, own_indices, n);
        queue_copy<Moved>(stream_of(job), job.b, own_values, n);
        check_cuda(cudaStreamSynchronize(stream_of(job)));
    };
});

// A matrix is cut into bands of rows, and each column of each band gets a thread. Neighbouring
// threads then read neighbouring elements.
template <class T> struct Bands {
    const T *in;
    int32_t rows;
    int32_t columns;
    int32_t height;

    int32_t count() const
    {
        return cuda::ceil_div(rows, height);
    }

    // Calls visit(i) for each element of the thread's column and band, from the top.
    template <class Visit> __device__ void walk(int32_t thread, Visit visit) const
    {
        const int32_t top = thread / columns * height;
        const int32_t bottom = min(rows, top + height);
#pragma unroll 8
        for (int32_t row = top; row < bottom; row++)
            visit(row * columns + thread % columns);
    }
};

constexpr int32_t band_height = 64;

template <class T> struct SumBand {
    Bands<T> bands;
    T *totals;

    __device__ void operator()(int32_t thread) const
    {
        T total{};
        bands.walk(thread, [&](int32_t i) { total += bands.in[i]; });
        totals[thread] = total;
    }
};

template <class T> struct ScanBand {
    Bands<T> bands;
    const T *scanned_totals; // of the bands
    T *out;

    __device__ void operator()(int32_t thread) const
    {
        T total = thread < bands.columns ? T{} : scanned_totals[thread - bands.columns];
        bands.walk(thread, [&](int32_t i) { out[i] = total += bands.in[i]; });
    }
};

// The bands' totals are a shorter matrix, which is treated in the same way.
template <class T> void add_sum_steps(Job &job, Bands<T> bands, T *out, std::vector<Step> &steps)
{
    const int32_t threads = bands.count() * bands.columns;
    T *totals = bands.count() > 1 ? job.spare<T>(threads) : out;
    steps.push_back(each_index(job, threads, SumBand<T>{bands, totals}));
    if (bands.count() > 1)
        add_sum_steps<T>(job, {totals, bands.count(), bands.columns, band_height}, out, steps);
}

template <class T> void add_scan_steps(Job &job, Bands<T> bands, T *out, std::vector<Step> &steps)
{
    const int32_t threads = bands.count() * bands.columns;
    T *totals = job.spare<T>(threads);
    if (bands.count() > 1) {
        steps.push_back(each_index(job, threads, SumBand<T>{bands, totals}));
        add_scan_steps<T>(job, {totals, bands.count(), bands.columns, band_height}, totals, steps);
    }
    steps.push_back(each_index(job, threads, ScanBand<T>{bands, totals, out}));
}

template <class T, class AddSteps> void offer_bands(Job &job, AddSteps add_steps)
{
    std::vector<Step> steps;
    add_steps(job, Bands<T>{job.a, job.segments, int32_t(job.row.length), band_height}, job.x,
              steps);
    offer(job, "cub/bands", steps);
}

const Peer reduce_columns("reduce_columns", TypeList<f32>{},
                          [](f32, Job &job) { offer_bands<f32>(job, add_sum_steps<f32>); });

const Peer scan_columns("scan_columns", TypeList<f32>{},
                        [](f32, Job &job) { offer_bands<f32>(job, add_scan_steps<f32>); });

} // namespace
