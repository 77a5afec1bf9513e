// CUB's forms of the sorts of a whole array. A sort also does the work of nth_element.
#include "radix_forms.h"

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>

namespace
{

using Structs = TypeList<s8, s12, s16, s32>;

template <class T, class Less> void offer_merge_sort(Job &job, Less less)
{
    T *data = job.x;
    offer_cub(job, "cub/merge", [=, n = job.n](Scratch &s, cudaStream_t stream) {
        return cub::DeviceMergeSort::StableSortKeys(s.memory, s.bytes, data, n, less, stream);
    });
}

// Tells CUB's radix sort which fields of a struct make up its key.
template <uint32_t... index> struct Fields {
    template <class T> __host__ __device__ auto operator()(T &element) const
    {
        return cuda::std::tie(element.field[index]...);
    }
};

template <class T, class Decomposer>
Step decomposer_step(const Job &job, const Sorted<T> &data, Decomposer decomposer)
{
    return cub_step(job, [=, n = int64_t{job.n}](Scratch &s, cudaStream_t stream) {
        Buffers<T> &buffers = data.begin();
        cub::DoubleBuffer<T> both(buffers.current, buffers.other);
        const cudaError_t error =
            cub::DeviceRadixSort::SortKeys(s.memory, s.bytes, both, n, decomposer, stream);
        buffers.current = both.Current();
        return error;
    });
}

template <class T, class Decomposer> void offer_decomposer(Job &job, Decomposer decomposer)
{
    const Sorted<T> data(job, job.x, job.n);
    offer(job, "cub/decomposer", {decomposer_step(job, data, decomposer)},
          [=] { data.copy_back(); });
}

template <class T, class K> struct KeyAndIndex {
    const T *elements;
    K *keys;
    uint32_t *indices;

    __device__ void operator()(int32_t i) const
    {
        keys[i] = key_of(elements[i]);
        indices[i] = i;
    }
};

// Sorts keys with their indices, and then moves each large element only once.
template <class T> void offer_indirect_sort(Job &job)
{
    using K = decltype(key_of(T{}));
    const int32_t n = job.n;
    T *data = job.x;
    T *out = job.spare<T>(n);
    const KeyAndIndex<T, K> split{data, job.spare<K>(n), job.spare<uint32_t>(n)};
    const Sorted<uint32_t> order(job, split.indices, n);
    offer(job, "cub/indices",
          {each_index(job, n, split),
           sort_step(job, radix_sort_of<K>(job, n), Sorted<K>(job, split.keys, n), order),
           [=, &job] {
               each_index(job, n, Gather<T>{order.result(), data, out})();
           }},
          [=, &job] { queue_copy(stream_of(job), out, data, n); });
}

const auto offer_radix_sorts = [](auto element, Job &job) {
    using T = decltype(element);
    const Sorted<T> keys(job, job.x, job.n);
    for (const auto &[bits, width] : count_widths)
        offer(job, std::string("cub/radix") + bits,
              {sort_step(job, radix_sort_of<T>(job, job.n, width), keys)},
              [=] { keys.copy_back(); });
};

const auto offer_number_sorts = [](auto element, Job &job) {
    if (job.row.op == Op::user)
        offer_merge_sort<decltype(element)>(job, UserLess{});
    else
        offer_radix_sorts(element, job);
};
const Peer sort_numbers("sort", Numbers{}, offer_number_sorts);
const Peer nth_by_sorting("nth_element", Numbers{}, offer_number_sorts);
const Peer sort_halves("sort", Halves{}, offer_radix_sorts);

const Peer sort_by_all_fields("sort", Structs{}, [](auto element, Job &job) {
    using T = decltype(element);
    if (job.row.op != Op::built_in)
        return;
    offer_merge_sort<T>(job, cuda::std::less<>{});
    // A radix sort of s32 would take 32 passes, which is more than a merge sort does.
    if constexpr (std::is_same_v<T, s12>)
        offer_decomposer<T>(job, Fields<0, 1, 2>{});
    else if constexpr (!std::is_same_v<T, s32>)
        offer_decomposer<T>(job, Fields<0, 1>{});
});

const Peer sort_by_one_field("sort", TypeList<s12, s16, s32>{}, [](auto element, Job &job) {
    using T = decltype(element);
    if (job.row.op != Op::built_in)
        offer_merge_sort<T>(job, UserLess{});
    if (job.row.op == Op::by_key) {
        offer_decomposer<T>(job, Fields<0>{});
        offer_indirect_sort<T>(job);
    }
});

const auto offer_pair_sorts = [](auto keyed, Job &job) {
    using K = typename decltype(keyed)::Key;
    using V = typename decltype(keyed)::Value;
    const Sorted<K> keys(job, job.x, job.n);
    const Sorted<V> values(job, job.y, job.n);
    for (const auto &[bits, width] : count_widths)
        offer(job, std::string("cub/radix") + bits,
              {sort_step(job, radix_sort_of<K>(job, job.n, width), keys, values)}, [=] {
                  keys.copy_back();
                  values.copy_back();
              });
};
const Peer sort_by_key("sort_by_key", SortPairs{}, offer_pair_sorts);
const Peer sort_by_key_halves("sort_by_key", TypeList<Keyed<bf16, u32>>{}, offer_pair_sorts);

struct Columns {
    u32 *first;
    u32 *second;
};

struct JoinColumns {
    Columns columns;
    s8 *rows;

    __device__ void operator()(int32_t i) const
    {
        rows[i] = {{columns.first[i], columns.second[i]}};
    }
};

struct PartColumns {
    const s8 *rows;
    Columns columns;

    __device__ void operator()(int32_t i) const
    {
        const s8 row = rows[i];
        columns.first[i] = row.field[0];
        columns.second[i] = row.field[1];
    }
};

// CUB's radix sort takes no zip. Either the columns become structs and are parted again, or they
// are sorted by one after the other, the less significant first.
const Peer sort_zip("sort_zip", TypeList<Keyed<u32, u32>>{}, [](auto, Job &job) {
    const Columns columns{job.x, job.y};
    s8 *joined = job.spare<s8>(job.n);
    const Sorted<s8> rows(job, joined, job.n);
    offer(job, "cub/decomposer",
          {each_index(job, job.n, JoinColumns{columns, joined}),
           decomposer_step(job, rows, Fields<0, 1>{}), [=, &job] {
               each_index(job, job.n, PartColumns{rows.result(), columns})();
           }});

    const Sorted<u32> first(job, columns.first, job.n);
    const Sorted<u32> second(job, columns.second, job.n);
    const RadixSort sort = radix_sort_of<u32>(job, job.n);
    const Step sort_twice = cub_step(job, [=](Scratch &s, cudaStream_t) {
        Buffers<u32> &major = first.begin();
        Buffers<u32> &minor = second.begin();
        check_cuda(sort.pairs(s.memory, s.bytes, minor, major));
        return sort.pairs(s.memory, s.bytes, major, minor);
    });
    offer(job, "cub/two_sorts", {sort_twice}, [=] {
        first.copy_back();
        second.copy_back();
    });
});

// CUB's segmented sorts give a segment one block at most, so a few long rows are better sorted one
// after another. All take as many passes, and so end in the same array.
const auto offer_row_by_row = [](auto element, Job &job) {
    using T = decltype(element);
    if (job.row.spread != Spread::equal || job.segments > 1024)
        return;
    const Sorted<T> keys(job, job.x, job.n);
    const RadixSort sort = radix_sort_of<T>(job, int32_t(job.row.length));
    const Step sort_rows = cub_step(job, [=, rows = job.segments](Scratch &s, cudaStream_t) {
        Buffers<T> &all = keys.begin();
        const Buffers<T> start = all;
        for (int64_t row = rows - 1; row >= 0; row--) {
            all = {start.current + row * sort.count, start.other + row * sort.count};
            check_cuda(sort.keys(s.memory, s.bytes, all));
        }
        return cudaSuccess;
    });
    offer(job, "cub/row_by_row", {sort_rows}, [=] { keys.copy_back(); });
};
const Peer sort_each_row("segmented_sort", RowSortTypes{}, offer_row_by_row);
const Peer sort_each_row_halves("segmented_sort", Halves{}, offer_row_by_row);

} // namespace
