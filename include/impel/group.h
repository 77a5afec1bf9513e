// Work-group kernels, for the work that no algorithm expresses, such as a tiled stencil.
//
// A kernel's body runs once for each group of a grid. It is written in phases:
//
//     IMPEL_GROUP_KERNEL(reverse_blocks, IMPEL_WRITES(float, data), {
//         IMPEL_GROUP_ARRAY(float, block, 256);
//         IMPEL_EACH(i, 256) { block[i] = data[group.x * 256 + i]; }
//         IMPEL_EACH(i, 256) { data[group.x * 256 + i] = block[255 - i]; }
//     });
//     impel_for_each_group(NULL, impel_groups(count / 256), reverse_blocks(data));
//
// On a GPU, a phase's turns are shared among the group's work-items, and it ends in a barrier. On
// the CPU it is a plain loop. So the turns of one phase run in any order or all at once, and a turn
// must not read or write what another turn of the same phase writes, except through atomics.
//
// The code between phases runs in every work-item, which must all do the same. It may compute,
// branch, loop around phases and read memory, but only a phase writes memory. A phase in turn
// assigns to no variable from outside it. docs/kernels.md has the rules in full.
#ifndef IMPEL_GROUP_H
#define IMPEL_GROUP_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// The most that a kernel's group arrays may take together. A GPU's `local_bytes` may be less.
#define IMPEL_MAX_GROUP_BYTES 262144

// Defines a kernel, with 1 to 14 captures as for any operator and then a body in braces. The body
// sees two values of type impel_xyz: `group`, its own place in the grid, and `groups`, the grid's
// size.
#define IMPEL_GROUP_KERNEL(name, ...) \
    IMPEL__OPERATOR(ACTION, name, void, (impel_xyz, group), (impel_xyz, groups), __VA_ARGS__)

// In a kernel's body, outside its phases: declares an uninitialised array that the group shares. It
// has one to three lengths, each made of numbers, IMPEL_CONSTANTs and arithmetic.
#define IMPEL_GROUP_ARRAY(T, name, ...) IMPEL__GROUP_ARRAY(T, name, __VA_ARGS__)

// A phase: runs the braces that follow for each `int32_t i` from 0 to `count` - 1.
#define IMPEL_EACH(i, count) IMPEL__TURNS(i, impel__turns, count)

// A phase for each `x` below `width` and `y` below `height`. Neighbouring work-items get
// neighbouring values of `x`, and the CPU's inner loop is over `x`.
#define IMPEL_EACH_2D(x, y, width, height) \
    IMPEL__TURNS(y, impel__rows, height) IMPEL__TURNS(x, impel__turns, width)

// The lesser of the constant `most` and `count`. As a phase's count, it cuts a tile off at the edge
// of the data. That is faster than a test inside the phase, which keeps the CPU from using vectors.
#define IMPEL_AT_MOST(most, count) impel__at_most(most, (int32_t)(count))

// Qualifies a pointer into a group array, as IMPEL_GLOBAL does one into a captured buffer.
#define IMPEL_IN_GROUP __attribute__((, ))

// How many groups there are in each dimension. Together they are fewer than 2^31.
typedef struct impel_grid {
    uint64_t x;
    uint64_t y;
    uint64_t z;
} impel_grid;

// A grid of one, two or three dimensions: impel_groups(x), impel_groups(x, y) or impel_groups(x, y,
// z).
#define impel_groups(...) IMPEL__GRID(__VA_ARGS__, 1, 1, ~)

// Runs `kernel` once for each group of `grid`, in any order. It acts through the buffers that it
// captures. If its group arrays do not fit the device, the call fails with IMPEL_ERROR_LIMIT and
// names the kernel. No scratch.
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
