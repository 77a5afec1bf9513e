// Thrust at its best: par_nosync, and temporaries that never go back to the driver.
#ifndef BENCH_CUDA_THRUST_POLICY_H
#define BENCH_CUDA_THRUST_POLICY_H

#include "runtime.h"

#include <thrust/system/cuda/execution_policy.h>

#include <vector>

// All work is on one stream, so a block can be lent again as soon as it is returned.
class CachingAllocator
{
  public:
    using value_type = char;

    char *allocate(std::ptrdiff_t wanted)
    {
        Block *best = nullptr;
        for (Block &block : blocks)
            if (!block.lent && block.bytes >= wanted && (!best || block.bytes < best->bytes))
                best = &block;
        if (!best) {
            void *memory = nullptr;
            check_cuda(cudaMalloc(&memory, wanted));
            best = &blocks.emplace_back(Block{static_cast<char *>(memory), wanted, false});
        }
        best->lent = true;
        return best->memory;
    }

    void deallocate(char *memory, size_t)
    {
        for (Block &block : blocks)
            if (block.memory == memory)
                block.lent = false;
    }

  private:
    struct Block {
        char *memory;
        std::ptrdiff_t bytes;
        bool lent;
    };
    std::vector<Block> blocks;
};

inline auto policy(cudaStream_t stream)
{
    static CachingAllocator allocator;
    return thrust::cuda::par_nosync(allocator).on(stream);
}

#endif
