// The floats of 16 bits, which only the GPU's peers have.
#ifndef BENCH_CUDA_HALVES_H
#define BENCH_CUDA_HALVES_H

#include "../matrix/peer_types.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

using f16 = __half;
using bf16 = __nv_bfloat16;
using Halves = TypeList<f16, bf16>;

inline std::string type_name(f16)
{
    return "f16";
}

inline std::string type_name(bf16)
{
    return "bf16";
}

#endif
