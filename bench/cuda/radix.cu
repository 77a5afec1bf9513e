// The radix sorts that the forms and the pipelines use.
#include "halves.h"
#include "radix.h"

#include <cub/device/device_radix_sort.cuh>

template <class K> cudaError_t RadixSort::keys(void *scratch, size_t &bytes, Buffers<K> &keys) const
{
    cub::DoubleBuffer<K> both(keys.current, keys.other);
    const auto sort = [&](auto n) {
        return cub::DeviceRadixSort::SortKeys(scratch, bytes, both, n, 0, end_bit, stream);
    };
    const cudaError_t error = width == CountWidth::wide ? sort(int64_t{count}) : sort(count);
    keys = {both.Current(), both.Alternate()};
    return error;
}

template <class K, class V>
cudaError_t RadixSort::pairs(void *scratch, size_t &bytes, Buffers<K> &keys,
                             Buffers<V> &values) const
{
    cub::DoubleBuffer<K> both_keys(keys.current, keys.other);
    cub::DoubleBuffer<V> both_values(values.current, values.other);
    const auto sort = [&](auto n) {
        return cub::DeviceRadixSort::SortPairs(scratch, bytes, both_keys, both_values, n, 0,
                                               end_bit, stream);
    };
    const cudaError_t error = width == CountWidth::wide ? sort(int64_t{count}) : sort(count);
    keys = {both_keys.Current(), both_keys.Alternate()};
    values = {both_values.Current(), both_values.Alternate()};
    return error;
}

#define KEYS(K) template cudaError_t RadixSort::keys(void *, size_t &, Buffers<K> &) const
#define PAIRS(K, V) \
    template cudaError_t RadixSort::pairs(void *, size_t &, Buffers<K> &, Buffers<V> &) const

KEYS(u8);
KEYS(i16);
KEYS(u32);
KEYS(u64);
KEYS(f32);
KEYS(f64);
KEYS(f16);
KEYS(bf16);
PAIRS(bf16, u32);
PAIRS(u32, u32);
PAIRS(f32, u32);
PAIRS(u64, u32);
PAIRS(u64, u64);
PAIRS(u32, s16);
