// The interface that a primitive's planner uses. A planner binds the views and numbers that its
// device source refers to (see binding.h), chooses a tile shape that fits the device, and gets the
// compiled kernels. A tile is the part of the input that one work-group handles at a time.
//
// The functions that return no status remember a failure in the kernel, and kernel_finish reports
// it. So a planner need not check each call.
#ifndef KERNELS_KERNEL_H
#define KERNELS_KERNEL_H

#include "kernels/binding.h"
#include "kernels/tuning/tuning.h"

#define MAILBOX_BYTES 16 // the most that a prelude's impel_mailbox takes

// How a tile's elements are divided among its work-items. A pack is a few adjacent elements that a
// work-item loads or stores together.
typedef enum layout {
    LAYOUT_PACKED,  // rows of packs, as device/tile.cl describes; every count is a power of two
    LAYOUT_STRIPED, // any number of rows, of one element
    LAYOUT_BLOCKED, // one row of an odd number of elements, which avoids bank conflicts
    LAYOUT_PAIRED,  // one row of an odd number of pairs
} layout;

// A value for `shuffled_bytes` that turns sub-groups off, so that the kernel uses only barriers.
#define NO_SUBGROUPS UINT32_MAX

// What a kernel needs in registers and local memory, in bytes, and its limits on the tile shape.
// kernel_fit turns this into a shape.
typedef struct demand {
    // The row of the tuning table, and the most elements that the input can have.
    tuned primitive;
    uint64_t capacity;
    uint32_t item_bytes;     // of registers, for each element
    uint32_t shuffled_bytes; // of a value that lanes shuffle; or NO_SUBGROUPS
    uint32_t local_per_item;
    uint32_t local_per_thread;
    uint32_t local_per_subgroup;
    uint32_t local_fixed;
    uint32_t least_local; // minimum total, for the source's other kernels
    layout layout;
    uint32_t most_group; // these three are upper limits, or 0 for none
    uint32_t most_items;
    uint32_t most_pack;
    uint32_t least_group; // overrides the tuning table, and rounds up to whole sub-groups
    uint32_t least_pack;  // elements that a work-item should load side by side, or 0
    bool passes_through;  // a work-item is done with each element soon after it is loaded
} demand;

// A planner binds a kernel for `request`, and ends by calling kernel_finish. It returns
// IMPEL_DECLINED if it does not take the request.
typedef impel_status kernel_planner(kernel *built, const void *request);

// Runs the planner. If the compiled kernel turns out too large for the device, runs it again
// without clusters or with smaller groups.
impel_status kernel_plan(impel_plan *plan, kernel_target target, kernel_planner *planner,
                         const void *request, kernel **made);

// For a task that needs kernels of several shapes: plans one more, after kernel_finish of `built`.
impel_status kernel_plan_next(kernel *built, kernel_planner *planner, const void *request);
const kernel *kernel_next(const kernel *built); // NULL if there is none

// The number of work-groups in a cluster. It is 1 if the device has no clusters, or had no room for
// the cluster of an earlier attempt to plan this task.
uint32_t kernel_cluster_groups(const kernel *built);

// Defines CLUSTER, for a source whose launch is that many groups. If the device then has no room
// for the cluster, the task is planned again without one.
void kernel_define_cluster(kernel *built, uint32_t groups);

// The most work-items that a group may have; lowered when a compiled kernel cannot run.
uint32_t kernel_group_limit(const kernel *built);

// Chooses the tile shape. Call it once, after the tiled views are bound. The device source then
// sees these macros:
//
// GROUP is the number of work-items in a group, and LANES the number in a sub-group. ITEMS is the
// number of elements for each work-item, and TILE the number for a group. A work-item's elements
// are ROWS packs of PACK adjacent elements. THIN says that a tile loads few bytes, because its
// elements are narrow or an operator has a loop.
shape kernel_fit(kernel *built, demand needs);
shape kernel_shape(const kernel *built);

// The size of the largest element that tiles move in packs, or 0 if there is none.
uint32_t kernel_widest_packed(const kernel *built);

tuning kernel_tuning(const kernel *built, tuned row, uint64_t capacity);

// The input size, in elements, at which the code path of a tuning row starts or stops being faster
// than its alternative.
uint64_t kernel_crossover(const kernel *built, tuned row, uint64_t capacity);

// The shape that kernel_fit would choose. This binds nothing.
shape kernel_shape_for(const kernel *built, demand needs);

// Whether that shape fits in local memory and has a useful number of work-items. If not, a
// high-level task runs better as its expansion.
bool kernel_is_roomy(const kernel *built, demand needs);

// Finds or compiles the program, and fills the plan. `most_groups` is the largest launch to come.
impel_status kernel_finish(kernel *built, const device_source *source, uint64_t most_groups);
const device_source *kernel_source(const kernel *built);

// Launches kernel number `entry` of the source, which sees `launch_value` as u64 p->launch_value.
// It is the one argument that a caller gives for each launch, such as a pass or a number of groups.
// If `groups` is 0, nothing is launched.
impel_status kernel_launch(const kernel *built, void *queue, uint32_t entry, uint64_t groups,
                           uint64_t launch_value);

// Enough groups to fill the device.
uint64_t kernel_filling_groups(const kernel *built);

// The number of groups to launch for a kernel in which each group loops over several of `tiles`. It
// is normally enough to fill the device. Every group gets fewer than 2^31 elements, so it can count
// them in 32 bits.
uint64_t kernel_resident_groups(const kernel *built, uint64_t tiles);

#endif
