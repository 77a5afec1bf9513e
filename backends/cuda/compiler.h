// Compiling for NVIDIA GPUs with NVRTC. It needs neither a driver nor a device.
#ifndef BACKENDS_CUDA_COMPILER_H
#define BACKENDS_CUDA_COMPILER_H

#include "backends/common/plugin.h"

// In place of a driver's version, where the output is for other machines.
#define ANY_DRIVER 99000

// From this capability on, the prelude makes every kernel start by waiting for the one before it.
#define FIRST_THAT_AWAITS 90

typedef struct cuda_target {
    uint32_t capability; // 90 for sm_90
    bool wants_ptx;      // which later GPUs can run too
} cuda_target;

// Opens an NVRTC whose output a driver of this version (13000 for 13.0) can load, and that can
// compile for `capability`. All but cuda_compile may be called even if that failed.
impel_status cuda_compiler_open(int driver_version, uint32_t capability);

// Fails as cuda_compiler_open did.
impel_status cuda_compiler_status(void);

// Whether that NVRTC serves another of the machine's GPUs too.
impel_status cuda_compiler_check_target(uint32_t capability);

// Whether it can compile for just this capability, and not only for an earlier one.
bool cuda_compiler_knows(uint32_t capability);

// Whether the driver can load what a compiler gave, of which `name` is the description.
impel_status cuda_compiler_check_output(const char *name);

// Fills in the architecture, the compiler, and what the prelude gives.
void cuda_compiler_describe(cuda_target target, impel_device_info *info);

const char *cuda_prelude(void *device);
impel_status cuda_compile(cuda_target target, const char *source, void **binary, size_t *bytes);

#endif
