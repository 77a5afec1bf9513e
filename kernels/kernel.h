// What a primitive's planner works with: it names the views and numbers that its device source
// uses, and gets the compiled kernels.
//
// Each binding below says what the device source then sees, where `p` is the launch's parameters.
// Failure is sticky, and kernel_finish reports it.
#ifndef KERNELS_KERNEL_H
#define KERNELS_KERNEL_H

#include "base/report.h"
#include "kernels/tuning.h"

#define MAX_SOURCE_FILES 8
#define MAX_ENTRIES 6
#define MAILBOX_BYTES 16 // the most that a prelude's impel_mailbox takes

typedef struct device_source {
    const char *name;
    const char *files[MAX_SOURCE_FILES]; // their text, in order
    const char *entries[MAX_ENTRIES];    // the kernels' names
} device_source;

// A work-group's share of a task. Each work-item holds `items` elements.
typedef struct shape {
    uint32_t group;
    uint32_t lanes; // of a sub-group; 1 on the barrier-only path
    uint32_t items;
    uint32_t tile;
} shape;

// Which of a tile's elements a work-item holds.
typedef enum layout {
    LAYOUT_PACKED,  // rows of packs, as device/tile.cl describes; every count is a power of two
    LAYOUT_STRIPED, // any number of rows, of one element
    LAYOUT_BLOCKED, // one row of an odd number of elements, which avoids bank conflicts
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
} demand;

typedef struct kernel kernel;

const impel_device_info *kernel_device(const kernel *built);
bool kernel_has(const kernel *built, impel_feature feature);

// Whether a view or an operator that is bound so far has a loop.
bool kernel_iterates(const kernel *built);

// 1 on a device without clusters.
uint32_t kernel_cluster_groups(const kernel *built);

// The most work-items that a group may have; lowered when a compiled kernel cannot run.
uint32_t kernel_group_limit(const kernel *built);

// Call once, after the tiled views are bound. Defines GROUP, LANES, ITEMS, TILE, and PACK and ROWS:
// a work-item holds ROWS runs of PACK adjacent elements.
shape kernel_fit(kernel *built, demand needs);
shape kernel_shape(const kernel *built);

// What kernel_fit would choose.
shape kernel_shape_for(const kernel *built, demand needs);

// #define name value. Each value is a kernel of its own.
void kernel_define(kernel *built, const char *name, uint64_t value);

// typedef ... name;
void kernel_type(kernel *built, const char *name, const impel_type *type);

// u64 p->name
void kernel_scalar(kernel *built, const char *name, uint64_t value);

// The same for the room in an output, which faults if it has less than the most that it may need.
void kernel_capacity(kernel *built, const char *name, uint64_t capacity, uint64_t most_needed);

// IMPEL_GLOBAL element *p->name, for new scratch or for `memory` as it is at the launch.
// NULL gives no memory.
void kernel_scratch(kernel *built, const char *name, const char *element, uint64_t count,
                    uint32_t element_bytes);
void kernel_pointer(kernel *built, const char *name, const char *element,
                    const impel_memory *memory);

// u64 name(p)
void kernel_length(kernel *built, const char *name, impel_length length);

typedef enum access_form {
    ONE_BY_ONE,
    TILED, // also the functions of device/reader.cl or device/writer.cl, with wide accesses
} access_form;

// name_t name_at(p, i). NULL binds nothing; `has_name` is defined as 0 or 1.
void kernel_reader(kernel *built, const char *name, const impel_view *view, access_form form);

// bool name_at(p, i, argument), which is always tiled: see device/tester.cl.
void kernel_tester(kernel *built, const char *name, const impel_view *view,
                   const impel_type *argument);

// void name_put(p, i, name_t value). NULL is as for a reader.
void kernel_writer(kernel *built, const char *name, const impel_view *view, access_form form);

// name(p, a, b), for arguments of `type`.
void kernel_operator(kernel *built, const char *name, const impel_view *view,
                     const impel_type *type);

// Finds or compiles the program, and fills the plan. `most_groups` is the largest launch to come.
impel_status kernel_finish(kernel *built, const device_source *source, uint64_t most_groups);
const device_source *kernel_source(const kernel *built);

// Launches one of the source's entries with u64 p->step. No groups is no launch.
impel_status kernel_launch(const kernel *built, void *queue, uint32_t entry, uint64_t groups,
                           uint64_t step_value);

// Enough groups to fill the device, for a kernel that loops over `tiles`. None gets 2^31
// elements, so they can count in 32 bits.
uint64_t kernel_resident_groups(const kernel *built, uint64_t tiles);

#endif
