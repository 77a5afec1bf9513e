// Backends and devices: finding, choosing and inspecting them. Any thread may call these functions.
#ifndef IMPEL_DEVICE_H
#define IMPEL_DEVICE_H

#include "status.h"

IMPEL_BEGIN_DECLARATIONS

// An open device. It stays open until the process ends. Where a function takes a device, NULL means
// the default device.
typedef struct impel_device impel_device;

// The kinds of device, in the order in which Impel prefers them as the default device.
typedef enum impel_device_kind {
    IMPEL_DEVICE_DISCRETE_GPU = 1,
    IMPEL_DEVICE_INTEGRATED_GPU = 2,
    IMPEL_DEVICE_CPU = 3,
    IMPEL_DEVICE_SOFTWARE = 4, // an OpenCL CPU device or a simulator; used only when named
} impel_device_kind;

// What a device can do. These are the bits of `features` in impel_device_info.
typedef enum impel_feature {
    // Memory handles are addresses, so an offset can be added to them.
    IMPEL_FEATURE_ADDRESSES = 1 << 0,

    // Works on any host memory in place, with no copy.
    IMPEL_FEATURE_HOST_MEMORY = 1 << 1,

    // Kernels can read and write pinned host memory.
    IMPEL_FEATURE_MAPS_PINNED = 1 << 2,

    // Supports `double`.
    IMPEL_FEATURE_F64 = 1 << 3,

    // Floats follow IEEE 754: there are subnormals and NaNs, and basic arithmetic is correctly
    // rounded.
    IMPEL_FEATURE_IEEE = 1 << 4,

    // Has 64-bit atomics in device memory.
    IMPEL_FEATURE_ATOMICS_64 = 1 << 5,

    // Has shuffles and ballots within a sub-group (a warp) of `subgroup_width` work-items.
    IMPEL_FEATURE_SUBGROUPS = 1 << 6,

    // A work-group may wait for another that has already started, as decoupled look-back needs.
    IMPEL_FEATURE_LOOK_BACK = 1 << 7,

    // Work-groups start in the order of their index.
    IMPEL_FEATURE_ORDERED_GROUPS = 1 << 8,

    // The CPU backend uses AVX2.
    IMPEL_FEATURE_AVX2 = 1 << 9,

    // The CPU backend uses AVX-512.
    IMPEL_FEATURE_AVX512 = 1 << 10,

    // A cluster of `cluster_groups` work-groups can share their local memory.
    IMPEL_FEATURE_CLUSTERS = 1 << 11,
} impel_feature;

// The description of a device. The library owns it, and later releases may add fields at the end.
//
// The fields use OpenCL's terms. In CUDA's, a compute unit is a multiprocessor, a work-group is a
// thread block, a work-item is a thread, a sub-group is a warp, and local memory is shared memory.
typedef struct impel_device_info {
    uint32_t struct_size; // the size of this struct in the library that made it
    uint32_t index;       // its position among the devices of its backend
    const char *backend;  // the name of its backend, such as "cuda"
    char name[128];
    char architecture[32]; // such as "sm_90"
    char compiler[256];    // the compiler, its options and the driver; in the kernel cache's key
    impel_device_kind kind;
    uint32_t features; // impel_feature bits
    uint64_t memory_bytes;
    uint32_t compute_units;
    uint32_t max_group_size; // the most work-items in one work-group
    uint32_t local_bytes;    // the most local memory that one work-group can use
    uint32_t argument_bytes; // the most bytes of arguments that one kernel can take
    uint32_t subgroup_width; // the work-items in one sub-group
    uint32_t device_count;   // how many devices its backend has
    uint32_t cluster_groups; // the work-groups in a cluster; see IMPEL_FEATURE_CLUSTERS
    uint32_t reserved;       // zero

    // The number of 32-bit registers in one compute unit.
    //
    // Impel derives its tile shapes from this field and the four after it. Each is 0 or NULL if it
    // is not known. A library older than 1.1 has none of the five, so a plugin must check
    // `struct_size` before it fills them.
    uint32_t unit_registers;

    // The most work-items that one compute unit holds at once.
    uint32_t unit_work_items;

    // The local memory of one compute unit, which all of its work-groups share.
    uint32_t unit_local_bytes;

    // The size of the cache that all compute units share.
    uint32_t cache_bytes;

    // The plugin's own tile shapes, in the format of tuning.h. The text lasts as long as the
    // process.
    const char *tile_shapes;
} impel_device_info;

// The description of a backend. The library owns it, and later releases may add fields at the end.
typedef struct impel_backend_info {
    uint32_t struct_size;
    const char *name;
    const char *path; // the plugin's file; NULL if the backend is linked in or registered
    bool usable;
    const char *reason; // why the backend is not usable; "" if it is usable
    uint32_t device_count;
    const impel_device_info *const *devices; // `device_count` descriptions
} impel_backend_info;

// Opens the first usable device in `list`, and stores it in `*device`. The list names backends,
// each with an optional device index, such as "cuda", "opencl:1" or "hip,cpu".
//
// A NULL list gives the default device. That comes from the list in the environment variable
// `IMPEL_BACKEND` if it is set, and is otherwise the best device present. Opening a device again
// gives the same handle.
IMPEL_CALL impel_status impel_device_open(const char *list, impel_device **device);

// Returns the description of `device`. Returns NULL if `device` is NULL and there is no default
// device.
IMPEL_API const impel_device_info *impel_device_describe(impel_device *device);

// Returns the name of one feature in lower case, such as "look_back", or NULL for an unknown bit.
IMPEL_API const char *impel_feature_name(impel_feature feature);

// Returns the description of the backend at position `index`, in order of priority, or NULL if
// `index` is past the last one. This loads the backend's vendor libraries, unless the environment
// variable `IMPEL_BACKEND` leaves that backend out.
IMPEL_API const impel_backend_info *impel_backend_describe(uint32_t index);

// The statistics that impel_device_counter gives. Counts of events are totals since the device was
// opened.
typedef enum impel_counter {
    IMPEL_COUNTER_CALLS = 0,            // calls made on the device
    IMPEL_COUNTER_LAUNCHES = 1,         // launches of generated kernels
    IMPEL_COUNTER_HOST_WAITS = 2,       // times that a calling thread waited for the device
    IMPEL_COUNTER_ALLOCATIONS = 3,      // blocks of memory taken from the driver
    IMPEL_COUNTER_RELEASES = 4,         // blocks of memory returned to the driver
    IMPEL_COUNTER_SOURCES = 5,          // kernel sources generated
    IMPEL_COUNTER_COMPILES = 6,         // generated sources that were compiled
    IMPEL_COUNTER_DISK_HITS = 7,        // generated sources that were found in the disk cache
    IMPEL_COUNTER_POOL_BYTES = 8,       // bytes that the pool holds now, in use or not
    IMPEL_COUNTER_POOL_IDLE_BYTES = 9,  // bytes that the pool holds now only for reuse
    IMPEL_COUNTER_POOL_PEAK_BYTES = 10, // the most bytes that the pool has held at once
    IMPEL_COUNTER_PACK_HITS = 11,       // generated sources that were found in a kernel pack
} impel_counter;

// Returns the current value of one statistic of `device`. Returns 0 for an unknown counter, or if
// `device` is NULL and there is no default device.
IMPEL_API uint64_t impel_device_counter(impel_device *device, impel_counter counter);

// Sets how many bytes of idle memory the pool of `device` may keep for reuse. The pool is where
// buffers and scratch come from.
//
// Until this is called, the pool keeps at most three times the most memory that has been in use at
// once, and at most a quarter of the memory that the process may have.
IMPEL_CALL impel_status impel_pool_set_limit(impel_device *device, uint64_t idle_bytes);

// Returns the idle memory in the pool of `device` to the driver. That is every block that has been
// freed and that no queued work still uses.
IMPEL_CALL impel_status impel_pool_trim(impel_device *device);

IMPEL_END_DECLARATIONS

#endif
