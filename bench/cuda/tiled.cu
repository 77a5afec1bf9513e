// The kernels of matrix/kernels.cpp as they are written in CUDA, each with several shapes of block.
#include "../matrix/tiles.h"
#include "forms.h"

namespace
{

// Runs turn(x, y) for a tile, with the block's threads laid over it as a rectangle.
template <int32_t columns, int32_t rows, int32_t width, int32_t height, class Turn>
__device__ void each_in_tile(Turn turn)
{
#pragma unroll
    for (int32_t top = 0; top < height; top += rows) {
#pragma unroll
        for (int32_t left = 0; left < width; left += columns) {
            const int32_t x = left + int32_t(threadIdx.x);
            const int32_t y = top + int32_t(threadIdx.y);
            if ((width % columns == 0 || x < width) && (height % rows == 0 || y < height))
                turn(x, y);
        }
    }
}

template <int32_t columns, int32_t rows>
__global__ void __launch_bounds__(columns *rows)
    stencil(int32_t width, int32_t height, const float *__restrict__ from, float *__restrict__ to)
{
    __shared__ float tile[STENCIL_HEIGHT + 2][STENCIL_WIDTH + 2];
    const int32_t left = int32_t(blockIdx.x) * STENCIL_WIDTH;
    const int32_t top = int32_t(blockIdx.y) * STENCIL_HEIGHT;
    each_in_tile<columns, rows, STENCIL_WIDTH + 2, STENCIL_HEIGHT + 2>([&](int32_t x, int32_t y) {
        if (left + x < width && top + y < height)
            tile[y][x] = from[(top + y) * width + left + x];
    });
    __syncthreads();
    each_in_tile<columns, rows, STENCIL_WIDTH, STENCIL_HEIGHT>([&](int32_t x, int32_t y) {
        if (left + x + 2 < width && top + y + 2 < height)
            to[(top + y + 1) * width + left + x + 1] =
                SMOOTHED(tile[y + 1][x + 1], tile[y + 1][x], tile[y + 1][x + 2], tile[y][x + 1],
                         tile[y + 2][x + 1]);
    });
}

template <int32_t rows>
__global__ void __launch_bounds__(TRANSPOSED_SIDE *rows)
    transpose(int32_t width, int32_t height, const float *__restrict__ from, float *__restrict__ to)
{
    constexpr int32_t side = TRANSPOSED_SIDE;
    __shared__ float tile[side][side + 1];
    const int32_t left = int32_t(blockIdx.x) * side;
    const int32_t top = int32_t(blockIdx.y) * side;
    each_in_tile<side, rows, side, side>([&](int32_t x, int32_t y) {
        if (left + x < width && top + y < height)
            tile[y][x] = from[(top + y) * width + left + x];
    });
    __syncthreads();
    each_in_tile<side, rows, side, side>([&](int32_t y, int32_t x) {
        if (left + x < width && top + y < height)
            to[(left + x) * height + top + y] = tile[y][x];
    });
}

using Kernel = void(int32_t width, int32_t height, const float *from, float *to);

// The tiles cover all but a `margin` of rows and of columns.
void offer_kernel(Job &job, Kernel *kernel, dim3 block, dim3 tile, uint32_t margin)
{
    const uint32_t width = job.row.length;
    const uint32_t height = job.segments;
    const dim3 grid((width - margin + tile.x - 1) / tile.x,
                    (height - margin + tile.y - 1) / tile.y);
    const float *from = job.a;
    float *to = job.x;
    offer(job, "cuda/" + std::to_string(block.x) + "x" + std::to_string(block.y),
          {[=, stream = stream_of(job)] {
              kernel<<<grid, block, 0, stream>>>(width, height, from, to);
              check_cuda(cudaGetLastError());
          }});
}

const Peer stencils("stencil", TypeList<f32>{}, [](auto, Job &job) {
    const dim3 tile(STENCIL_WIDTH, STENCIL_HEIGHT);
    offer_kernel(job, stencil<32, 8>, {32, 8}, tile, 2);
    offer_kernel(job, stencil<64, 4>, {64, 4}, tile, 2);
    offer_kernel(job, stencil<128, 2>, {128, 2}, tile, 2);
    offer_kernel(job, stencil<256, 1>, {256, 1}, tile, 2);
});

const Peer transposes("transpose", TypeList<f32>{}, [](auto, Job &job) {
    const dim3 tile(TRANSPOSED_SIDE, TRANSPOSED_SIDE);
    offer_kernel(job, transpose<4>, {TRANSPOSED_SIDE, 4}, tile, 0);
    offer_kernel(job, transpose<8>, {TRANSPOSED_SIDE, 8}, tile, 0);
});

} // namespace
