// Compiling for AMD GPUs with hiprtc. It needs no device.
#ifndef BACKENDS_HIP_COMPILER_H
#define BACKENDS_HIP_COMPILER_H

#include "backends/common/plugin.h"

// HIP's version numbers are 10000000 * major + 100000 * minor + patch.
enum {
    HIP_MAJOR_UNIT = 10000000,
    HIP_MINOR_UNIT = 100000
};

typedef struct hip_target {
    char name[64]; // with its features, such as "gfx90a:sramecc+:xnack-"
    uint32_t wave_width;
} hip_target;

// Fails if loading HIP's compiler, as its runtime may, would end the process.
impel_status hip_compiler_check_clash(void);

// Opens the hiprtc that belongs to this version of the runtime.
impel_status hip_compiler_open(int runtime_version);

// Fails as hip_compiler_open did. All but hip_compile may be called even so.
impel_status hip_compiler_status(void);

// hiprtc aborts or crashes on a target that it does not know, so this comes before any compile.
impel_status hip_compiler_check_target(const hip_target *target);

// Fills in the architecture, the compiler, and what the prelude gives.
void hip_compiler_describe(const hip_target *target, impel_device_info *info);

const char *hip_prelude(void *device);
impel_status hip_compile(const hip_target *target, const char *source, void **binary,
                         size_t *bytes);

#endif
