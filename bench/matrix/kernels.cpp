// cuda/tiled.cu has the same kernels in CUDA.
#include "kernels.h"

#include "tiles.h"

IMPEL_CONSTANT(STENCIL_WIDTH);
IMPEL_CONSTANT(STENCIL_HEIGHT);
IMPEL_CONSTANT(TRANSPOSED_SIDE);

// clang-format off
// The analyser cannot see that the first phase fills what the second reads.
// NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult)
IMPEL_GROUP_KERNEL(stencil, IMPEL_CAPTURE(int32_t, width), IMPEL_CAPTURE(int32_t, height),
                   IMPEL_READS(float, from), IMPEL_WRITES(float, to), {
    IMPEL_GROUP_ARRAY(float, tile, STENCIL_HEIGHT + 2, STENCIL_WIDTH + 2);
    const int32_t left = group.x * STENCIL_WIDTH;
    const int32_t top = group.y * STENCIL_HEIGHT;
    IMPEL_EACH_2D(x, y, IMPEL_AT_MOST(STENCIL_WIDTH + 2, width - left),
                  IMPEL_AT_MOST(STENCIL_HEIGHT + 2, height - top)) {
        tile[y][x] = from[(top + y) * width + left + x];
    }
    IMPEL_EACH_2D(x, y, IMPEL_AT_MOST(STENCIL_WIDTH, width - left - 2),
                  IMPEL_AT_MOST(STENCIL_HEIGHT, height - top - 2)) {
        to[(top + y + 1) * width + left + x + 1] = SMOOTHED(
            tile[y + 1][x + 1], tile[y + 1][x], tile[y + 1][x + 2], tile[y][x + 1], tile[y + 2][x + 1]);
    }
});
// NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult)

IMPEL_GROUP_KERNEL(transpose, IMPEL_CAPTURE(int32_t, width), IMPEL_CAPTURE(int32_t, height),
                   IMPEL_READS(float, from), IMPEL_WRITES(float, to), {
    IMPEL_GROUP_ARRAY(float, tile, TRANSPOSED_SIDE, TRANSPOSED_SIDE + 1);
    const int32_t left = group.x * TRANSPOSED_SIDE;
    const int32_t top = group.y * TRANSPOSED_SIDE;
    IMPEL_EACH_2D(x, y, IMPEL_AT_MOST(TRANSPOSED_SIDE, width - left),
                  IMPEL_AT_MOST(TRANSPOSED_SIDE, height - top)) {
        tile[y][x] = from[(top + y) * width + left + x];
    }
    IMPEL_EACH_2D(y, x, IMPEL_AT_MOST(TRANSPOSED_SIDE, height - top),
                  IMPEL_AT_MOST(TRANSPOSED_SIDE, width - left)) {
        to[(left + x) * height + top + y] = tile[y][x];
    }
});
// clang-format on

namespace
{

int32_t tiles(int32_t length, int32_t tile)
{
    return (length + tile - 1) / tile;
}

} // namespace

impel_status run_stencil(const impel_policy *policy, const Operands &operands)
{
    const auto width = int32_t(operands.job.row.length);
    const int32_t height = operands.job.segments;
    return impel_for_each_group(
        policy, impel_groups(tiles(width - 2, STENCIL_WIDTH), tiles(height - 2, STENCIL_HEIGHT)),
        stencil(width, height, operands.a, operands.x));
}

impel_status run_transpose(const impel_policy *policy, const Operands &operands)
{
    const auto width = int32_t(operands.job.row.length);
    const int32_t height = operands.job.segments;
    return impel_for_each_group(
        policy, impel_groups(tiles(width, TRANSPOSED_SIDE), tiles(height, TRANSPOSED_SIDE)),
        transpose(width, height, operands.a, operands.x));
}
