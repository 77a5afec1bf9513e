// Backends and devices: finding, choosing and inspecting them. Any thread may call these.
#ifndef IMPEL_DEVICE_H
#define IMPEL_DEVICE_H

#include "status.h"

IMPEL_BEGIN_DECLARATIONS

// An open device. It stays open until the process ends. Where a function takes one, NULL means the
// default device.
typedef struct impel_device impel_device;

// In order of preference.
typedef enum impel_device_kind {
    IMPEL_DEVICE_DISCRETE_GPU = 1,
    IMPEL_DEVICE_INTEGRATED_GPU = 2,
    IMPEL_DEVICE_CPU = 3,
    IMPEL_DEVICE_SOFTWARE = 4, // an OpenCL CPU device or a simulator; used only when named
} impel_device_kind;

typedef enum impel_feature {
    IMPEL_FEATURE_ADDRESSES = 1 << 0,      // memory handles are addresses
    IMPEL_FEATURE_HOST_MEMORY = 1 << 1,    // works on any host memory in place
    IMPEL_FEATURE_MAPS_PINNED = 1 << 2,    // kernels can read and write pinned host memory
    IMPEL_FEATURE_F64 = 1 << 3,            // has `double`
    IMPEL_FEATURE_IEEE = 1 << 4,           // denormals, NaNs and correctly rounded basics
    IMPEL_FEATURE_ATOMICS_64 = 1 << 5,     // 64-bit atomics in device memory
    IMPEL_FEATURE_SUBGROUPS = 1 << 6,      // shuffles and ballots over `subgroup_width` lanes
    IMPEL_FEATURE_LOOK_BACK = 1 << 7,      // a work-group may wait for one that has started
    IMPEL_FEATURE_ORDERED_GROUPS = 1 << 8, // work-groups start in the order of their index
    IMPEL_FEATURE_AVX2 = 1 << 9,
    IMPEL_FEATURE_AVX512 = 1 << 10,
    IMPEL_FEATURE_CLUSTERS = 1 << 11, // `cluster_groups` work-groups can share their local memory
} impel_feature;

// The library owns the next two structs, and later releases may add fields at the end.
typedef struct impel_device_info {
    uint32_t struct_size;
    uint32_t index; // among its backend's devices
    const char *backend;
    char name[128];
    char architecture[32]; // such as "sm_90"
    char compiler[256];    // compiler, options and driver; part of the kernel cache's key
    impel_device_kind kind;
    uint32_t features; // impel_feature bits
    uint64_t memory_bytes;
    uint32_t compute_units;
    uint32_t max_group_size;
    uint32_t local_bytes;    // the most that one work-group can use
    uint32_t argument_bytes; // the most that one kernel can take
    uint32_t subgroup_width;
    uint32_t device_count; // of its backend
    uint32_t cluster_groups;
    uint32_t reserved; // 0

    // Tile shapes are derived from these. Each is 0 or NULL if it is not known. A library before
    // 1.1 has none of them, so a plugin looks at `struct_size` before it fills them.
    uint32_t unit_registers;   // of 32 bits, in one compute unit
    uint32_t unit_work_items;  // the most that a compute unit holds at once
    uint32_t unit_local_bytes; // that all of its work-groups share
    uint32_t cache_bytes;      // of the cache that all compute units share
    const char *tile_shapes;   // the plugin's own, as in tuning.h; lasts as long as the process
} impel_device_info;

typedef struct impel_backend_info {
    uint32_t struct_size;
    const char *name;
    const char *path; // of the plugin; NULL for one linked in or registered
    bool usable;
    const char *reason; // why it is not usable; "" if it is
    uint32_t device_count;
    const impel_device_info *const *devices;
} impel_backend_info;

// Opens the first usable device of a list such as "cuda", "opencl:1" or "hip,cpu". NULL gives the
// default device: the list in IMPEL_BACKEND, or else the best device present. Opening a device
// again gives the same handle.
IMPEL_CALL impel_status impel_device_open(const char *list, impel_device **device);

// NULL if `device` is NULL and there is no default device.
IMPEL_API const impel_device_info *impel_device_describe(impel_device *device);

// The feature's name in lower case, such as "look_back"; NULL for an unknown bit.
IMPEL_API const char *impel_feature_name(impel_feature feature);

// The backend at `index` in order of priority, or NULL past the last. This opens its vendor's
// libraries, unless IMPEL_BACKEND leaves it out.
IMPEL_API const impel_backend_info *impel_backend_describe(uint32_t index);

// Totals since the device was opened.
typedef enum impel_counter {
    IMPEL_COUNTER_CALLS = 0,
    IMPEL_COUNTER_LAUNCHES = 1,        // of generated kernels
    IMPEL_COUNTER_HOST_WAITS = 2,      // times that a calling thread waited for the device
    IMPEL_COUNTER_ALLOCATIONS = 3,     // blocks of memory taken from the driver
    IMPEL_COUNTER_RELEASES = 4,        // and returned to it
    IMPEL_COUNTER_SOURCES = 5,         // kernel sources generated
    IMPEL_COUNTER_COMPILES = 6,        // of those, compiled
    IMPEL_COUNTER_DISK_HITS = 7,       // of those, found in the disk cache
    IMPEL_COUNTER_POOL_BYTES = 8,      // now held from the driver, in use or not
    IMPEL_COUNTER_POOL_IDLE_BYTES = 9, // of those, kept for reuse
    IMPEL_COUNTER_POOL_PEAK_BYTES = 10,
    IMPEL_COUNTER_PACK_HITS = 11, // of the kernel sources generated, those found in a pack
} impel_counter;

IMPEL_API uint64_t impel_device_counter(impel_device *device, impel_counter counter);

// Sets how many idle bytes the pool may keep. Until then it keeps at most three times the most that
// has been in use at once, and at most a quarter of the memory that the process may have.
IMPEL_CALL impel_status impel_pool_set_limit(impel_device *device, uint64_t idle_bytes);

// Returns every block that no queued work uses to the driver.
IMPEL_CALL impel_status impel_pool_trim(impel_device *device);

IMPEL_END_DECLARATIONS

#endif
