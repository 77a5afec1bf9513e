// CUB's two segmented sorts.
#include "radix_forms.h"

#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

namespace
{

// DeviceSegmentedRadixSort spends a block on each segment. With shorter ones it takes seconds.
bool suits_radix_sort(const Row &row)
{
    return row.length >= 32;
}

template <class T> cub::DoubleBuffer<T> double_buffer(const Sorted<T> &array)
{
    const Buffers<T> &buffers = array.begin();
    return {buffers.current, buffers.other};
}

// Offers sort(scratch, keys, stream), which gets CUB's double buffer.
template <class K, class Sort> void offer_keys(Job &job, const char *name, Sort sort)
{
    const Sorted<K> keys(job, job.x, job.n);
    const Step step = cub_step(job, [=](Scratch &s, cudaStream_t stream) {
        cub::DoubleBuffer<K> both = double_buffer(keys);
        const cudaError_t error = sort(s, both, stream);
        keys.begin().current = both.Current();
        return error;
    });
    offer(job, name, {step}, [=] { keys.copy_back(); });
}

template <class K, class V, class Sort> void offer_pairs(Job &job, const char *name, Sort sort)
{
    const Sorted<K> keys(job, job.x, job.n);
    const Sorted<V> values(job, job.y, job.n);
    const Step step = cub_step(job, [=](Scratch &s, cudaStream_t stream) {
        cub::DoubleBuffer<K> both_keys = double_buffer(keys);
        cub::DoubleBuffer<V> both_values = double_buffer(values);
        const cudaError_t error = sort(s, both_keys, both_values, stream);
        keys.begin().current = both_keys.Current();
        values.begin().current = both_values.Current();
        return error;
    });
    offer(job, name, {step}, [=] {
        keys.copy_back();
        values.copy_back();
    });
}

const auto offer_sorts = [](auto element, Job &job) {
    using K = decltype(element);
    const auto starts = segment_starts(job);
    const int32_t n = job.n;
    const int32_t segments = job.segments;
    offer_keys<K>(job, "cub/segmented", [=](Scratch &s, auto &keys, cudaStream_t stream) {
        return cub::DeviceSegmentedSort::SortKeys(s.memory, s.bytes, keys, n, segments, starts,
                                                  starts + 1, stream);
    });
    if (suits_radix_sort(job.row))
        offer_keys<K>(job, "cub/radix", [=](Scratch &s, auto &keys, cudaStream_t stream) {
            return cub::DeviceSegmentedRadixSort::SortKeys(
                s.memory, s.bytes, keys, n, segments, starts, starts + 1, 0, 8 * sizeof(K), stream);
        });
};
const Peer sort("segmented_sort", RowSortTypes{}, offer_sorts);
const Peer sort_halves("segmented_sort", TypeList<f16>{}, offer_sorts);

const Peer by_key("segmented_sort_by_key", TypeList<Keyed<f32, u32>>{}, [](auto keyed, Job &job) {
    using K = typename decltype(keyed)::Key;
    using V = typename decltype(keyed)::Value;
    const auto starts = segment_starts(job);
    const int32_t n = job.n;
    const int32_t segments = job.segments;
    offer_pairs<K, V>(
        job, "cub/segmented", [=](Scratch &s, auto &keys, auto &values, cudaStream_t stream) {
            return cub::DeviceSegmentedSort::SortPairs(s.memory, s.bytes, keys, values, n, segments,
                                                       starts, starts + 1, stream);
        });
    if (suits_radix_sort(job.row))
        offer_pairs<K, V>(
            job, "cub/radix", [=](Scratch &s, auto &keys, auto &values, cudaStream_t stream) {
                return cub::DeviceSegmentedRadixSort::SortPairs(s.memory, s.bytes, keys, values, n,
                                                                segments, starts, starts + 1, 0,
                                                                8 * sizeof(K), stream);
            });
});

} // namespace
