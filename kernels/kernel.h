// What a primitive's planner works with: it binds the views and numbers that its device source uses
// (see binding.h), fits the tiles to the device, and gets the compiled kernels.
//
// Failure is sticky, and kernel_finish reports it.
#ifndef KERNELS_KERNEL_H
#define KERNELS_KERNEL_H

#include "kernels/binding.h"
#include "kernels/tuning/tuning.h"

#define MAILBOX_BYTES 16 // the most that a prelude's impel_mailbox takes

// Which of a tile's elements a work-item holds.
typedef enum layout {
    LAYOUT_PACKED,  // rows of packs, as device/tile.cl describes; every count is a power of two
    LAYOUT_STRIPED, // any number of rows, of one element
    LAYOUT_BLOCKED, // one row of an odd number of elements, which avoids bank conflicts
    LAYOUT_PAIRED,  // one row of an odd number of pairs
} layout;

#define NO_SUBGROUPS UINT32_MAX

// What an element costs, in bytes, which decides how many fit.
typedef struct demand {
    tuned primitive;
    uint64_t capacity;
    uint32_t item_bytes;     // in registers
    uint32_t shuffled_bytes; // of the values that pass between work-items; or NO_SUBGROUPS
    uint32_t local_per_item;
    uint32_t local_per_thread;
    uint32_t local_per_subgroup;
    uint32_t local_fixed;
    uint32_t least_local; // for the source's other kernels
    layout layout;
    uint32_t most_group; // these three are 0 if there is no limit
    uint32_t most_items;
    uint32_t most_pack;
    uint32_t least_group; // whatever a table asks for; the group is then made of whole sub-groups
    uint32_t least_pack;  // elements that a work-item should load side by side, or 0
    bool passes_through;  // a work-item is done with each element soon after it is loaded
} demand;

// Binds a kernel for `request`, and ends with kernel_finish. Or else it returns IMPEL_DECLINED.
typedef impel_status kernel_planner(kernel *built, const void *request);

// Runs the planner, and again with smaller groups if the kernel turns out too large for the device.
impel_status kernel_plan(impel_plan *plan, kernel_target target, kernel_planner *planner,
                         const void *request, kernel **made);

// For a task that needs kernels of several shapes: plans one more, after kernel_finish of `built`.
impel_status kernel_plan_next(kernel *built, kernel_planner *planner, const void *request);
const kernel *kernel_next(const kernel *built); // NULL if there is none

// 1 on a device without clusters, or with no room for the one that was planned first.
uint32_t kernel_cluster_groups(const kernel *built);

// Defines CLUSTER, for a source whose launch is that many groups. If the device then has no room
// for the cluster, the task is planned again without one.
void kernel_define_cluster(kernel *built, uint32_t groups);

// The most work-items that a group may have; lowered when a compiled kernel cannot run.
uint32_t kernel_group_limit(const kernel *built);

// Call once, after the tiled views are bound. Defines GROUP, LANES, ITEMS, TILE, and PACK and ROWS:
// a work-item holds ROWS runs of PACK adjacent elements. THIN says that a tile loads few bytes,
// since its elements are narrow or an operator has a loop.
shape kernel_fit(kernel *built, demand needs);
shape kernel_shape(const kernel *built);

// The size of the largest element that tiles move in packs, or 0 if there is none.
uint32_t kernel_widest_packed(const kernel *built);

tuning kernel_tuning(const kernel *built, tuned row, uint64_t capacity);

// The number of elements at which a path starts or stops being the better one.
uint64_t kernel_crossover(const kernel *built, tuned row, uint64_t capacity);

// What kernel_fit would choose.
shape kernel_shape_for(const kernel *built, demand needs);

// Whether that fits with a useful number of work-items. If not, a high-level task is better
// expanded.
bool kernel_is_roomy(const kernel *built, demand needs);

// Finds or compiles the program, and fills the plan. `most_groups` is the largest launch to come.
impel_status kernel_finish(kernel *built, const device_source *source, uint64_t most_groups);
const device_source *kernel_source(const kernel *built);

// Launches one of the source's entries with u64 p->launch_value. No groups is no launch.
impel_status kernel_launch(const kernel *built, void *queue, uint32_t entry, uint64_t groups,
                           uint64_t launch_value);

// Enough groups to fill the device.
uint64_t kernel_filling_groups(const kernel *built);

// The same for a kernel that loops over `tiles`. None gets 2^31
// elements, so they can count in 32 bits.
uint64_t kernel_resident_groups(const kernel *built, uint64_t tiles);

#endif
