// What every CUDA peer needs of the runtime API.
#ifndef BENCH_CUDA_RUNTIME_H
#define BENCH_CUDA_RUNTIME_H

#include <cuda_runtime_api.h>

#include <cstdint>
#include <stdexcept>

inline void check_cuda(cudaError_t error)
{
    if (error != cudaSuccess)
        throw std::runtime_error(cudaGetErrorString(error));
}

// Queues a copy, unless the elements are already there.
template <class T> void queue_copy(cudaStream_t stream, const T *from, T *to, uint64_t count)
{
    if (from != to)
        check_cuda(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, stream));
}

#endif
