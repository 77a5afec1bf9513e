// A device that is not there: it has a vendor's real prelude and compiler, and launches nothing.
#ifndef TESTS_BACKENDS_OFFLINE_H
#define TESTS_BACKENDS_OFFLINE_H

#include "backends/common/plugin.h"

// What the compiler gave one kernel.
typedef struct kernel_usage {
    char name[64];
    uint32_t registers;
    uint32_t spilled; // in bytes for each work-item, like the stack
    uint32_t stack;
    uint32_t static_local;
} kernel_usage;

enum {
    MAX_KERNELS = 32
};

typedef struct program_usage {
    uint32_t kernel_count;
    kernel_usage kernels[MAX_KERNELS];
} program_usage;

// Each vendor's file defines these.
extern const uint32_t vendor_stack_limit; // in bytes, beside spills
impel_status vendor_open(const char *target, impel_device_info *info);
const char *vendor_prelude(void *device);
impel_status vendor_compile(const char *source, program_usage *usage);

// Warms up calls that reach every primitive, at `count` elements, and tells `report` of each. Only
// those whose text contains `only` are made.
impel_status warm_every_primitive(uint64_t count, const char *only,
                                  void (*report)(const char *call, impel_status));

#endif
