// Work-group kernels, for work that no algorithm expresses, such as a tiled stencil.
//
// A kernel's body runs once for each work-group (in CUDA's terms, thread block) of a grid. The body
// is written as a series of phases, each of which is a parallel loop:
//
//     IMPEL_GROUP_KERNEL(reverse_blocks, IMPEL_WRITES(float, data), {
//         IMPEL_GROUP_ARRAY(float, block, 256);
//         IMPEL_EACH(i, 256) { block[i] = data[group.x * 256 + i]; }
//         IMPEL_EACH(i, 256) { data[group.x * 256 + i] = block[255 - i]; }
//     });
//     impel_for_each_group(NULL, impel_groups(count / 256), reverse_blocks(data));
//
// On a GPU, the iterations of a phase are shared among the group's work-items, and the phase ends
// with a barrier. On the CPU, a phase is a plain loop. So the iterations of one phase may run in
// any order or all at once. An iteration must not read or write what another iteration of the same
// phase writes, except through atomics.
//
// The code between phases runs in every work-item, and all of them must do the same thing. That
// code may compute, branch, loop around phases and read memory, but only a phase may write memory.
// A phase must not assign to a variable that is declared outside it. docs/kernels.md has the full
// rules.
#ifndef IMPEL_GROUP_H
#define IMPEL_GROUP_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// The most bytes that a kernel's group arrays may take together. A GPU may allow less: see
// `local_bytes` in impel_device_info.
#define IMPEL_MAX_GROUP_BYTES 262144

// Defines the kernel `name`. After the name come 1 to 14 captures, written as for any operator in
// operator.h, and then a body in braces. The body sees two values of type `impel_xyz`: `group` is
// its own position in the grid, and `groups` is the size of the grid.
#define IMPEL_GROUP_KERNEL(name, ...) \
    IMPEL__OPERATOR(ACTION, name, void, (impel_xyz, group), (impel_xyz, groups), __VA_ARGS__)

// Declares an uninitialised array of T that the whole work-group shares (in CUDA's terms, shared
// memory). Use it in a kernel's body, outside the phases. After the name come one to three lengths,
// each an expression of numbers, IMPEL_CONSTANT names and arithmetic.
#define IMPEL_GROUP_ARRAY(T, name, ...) IMPEL__GROUP_ARRAY(T, name, __VA_ARGS__)

// Starts a phase: runs the block that follows once for each `int32_t i` from 0 to `count` - 1.
#define IMPEL_EACH(i, count) IMPEL__TURNS(i, impel__turns, count)

// Starts a phase in two dimensions: runs the block that follows once for each `x` below `width` and
// each `y` below `height`. Neighbouring work-items get neighbouring values of `x`, and the CPU's
// inner loop is over `x`.
#define IMPEL_EACH_2D(x, y, width, height) \
    IMPEL__TURNS(y, impel__rows, height) IMPEL__TURNS(x, impel__turns, width)

// Gives the smaller of the constant `most` and `count`. Use it as a phase's count to cut a tile off
// at the edge of the data. That is faster than a test inside the phase, which would keep the CPU
// from vectorising the loop.
#define IMPEL_AT_MOST(most, count) impel__at_most(most, (int32_t)(count))

// Qualifies a pointer into a group array, as in `IMPEL_IN_GROUP float *row`. A pointer into a
// captured buffer takes IMPEL_GLOBAL instead.
#define IMPEL_IN_GROUP __attribute__((, ))

// The number of work-groups in each dimension. The product of the three must be below 2^31.
typedef struct impel_grid {
    uint64_t x;
    uint64_t y;
    uint64_t z;
} impel_grid;

// Makes an impel_grid of one, two or three dimensions. A dimension that is left out is 1:
//
//     impel_groups(x)
//     impel_groups(x, y)
//     impel_groups(x, y, z)
#define impel_groups(...) IMPEL__GRID(__VA_ARGS__, 1, 1, ~)

// Runs `kernel` once for each work-group of `grid`, in any order. The kernel comes from
// IMPEL_GROUP_KERNEL, and takes effect by writing to the buffers that it captures. If its group
// arrays do not fit the device, the call fails with IMPEL_ERROR_LIMIT, and the message names the
// kernel.
//
// No scratch.
IMPEL_CALL impel_status impel_for_each_group(const impel_policy *policy, impel_grid grid,
                                             impel_op kernel);

static inline impel_grid impel__grid(uint64_t x, uint64_t y, uint64_t z)
{
    const impel_grid grid = {x, y, z};
    return grid;
}
#define IMPEL__GRID(x, y, z, ...) impel__grid((uint64_t)(x), (uint64_t)(y), (uint64_t)(z))

IMPEL_END_DECLARATIONS

#endif
