// CUB's radix sort of numbers. It compiles slowly and many forms use it, so radix.cu builds it
// once.
#ifndef BENCH_CUDA_RADIX_H
#define BENCH_CUDA_RADIX_H

#include "runtime.h"

// The sort alternates between two arrays, and swaps them so that `current` holds its result.
template <class T> struct Buffers {
    T *current;
    T *other;
};

// CUB picks its tuning by the width of the count, and neither is always the faster. Thrust's sort
// is this routine with the wide one.
enum class CountWidth {
    narrow,
    wide
};

struct RadixSort {
    int32_t count;
    int32_t end_bit;
    CountWidth width;
    cudaStream_t stream;

    // As with CUB itself, a null `scratch` asks for its size.
    template <class K> cudaError_t keys(void *scratch, size_t &bytes, Buffers<K> &keys) const;

    template <class K, class V>
    cudaError_t pairs(void *scratch, size_t &bytes, Buffers<K> &keys, Buffers<V> &values) const;
};

#endif
