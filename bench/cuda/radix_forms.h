// Radix sorts as the steps of a form.
#ifndef BENCH_CUDA_RADIX_FORMS_H
#define BENCH_CUDA_RADIX_FORMS_H

#include "forms.h"
#include "radix.h"

#include <memory>

// An array that is sorted with the help of a spare one. A sort may end in either, and a peer is not
// charged for ending in the spare.
template <class T> class Sorted
{
  public:
    Sorted(const Job &job, T *data, int32_t length)
        : start{data, job.spare<T>(length)}, count(length), stream(stream_of(job))
    {
    }

    // The buffers to give to a sort, which records in them where it ended.
    Buffers<T> &begin() const
    {
        return *latest = start;
    }

    T *result() const
    {
        return latest->current;
    }

    void copy_back() const
    {
        queue_copy(stream, result(), start.current, count);
    }

  private:
    Buffers<T> start;
    std::shared_ptr<Buffers<T>> latest = std::make_shared<Buffers<T>>(start);
    int32_t count;
    cudaStream_t stream;
};

constexpr std::pair<const char *, CountWidth> count_widths[] = {{"32", CountWidth::narrow},
                                                                {"64", CountWidth::wide}};

template <class K>
RadixSort radix_sort_of(const Job &job, int32_t count, CountWidth width = CountWidth::wide)
{
    const int32_t bits = job.row.op == Op::bits ? narrow_bits : 8 * sizeof(K);
    return {count, bits, width, stream_of(job)};
}

template <class K> Step sort_step(const Job &job, RadixSort sort, const Sorted<K> &keys)
{
    return cub_step(
        job, [=](Scratch &s, cudaStream_t) { return sort.keys(s.memory, s.bytes, keys.begin()); });
}

template <class K, class V>
Step sort_step(const Job &job, RadixSort sort, const Sorted<K> &keys, const Sorted<V> &values)
{
    return cub_step(job, [=](Scratch &s, cudaStream_t) {
        return sort.pairs(s.memory, s.bytes, keys.begin(), values.begin());
    });
}

#endif
