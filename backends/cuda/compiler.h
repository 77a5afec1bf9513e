// Compiling for NVIDIA GPUs with NVRTC. It needs neither a driver nor a device.
#ifndef BACKENDS_CUDA_COMPILER_H
#define BACKENDS_CUDA_COMPILER_H

#include "backends/common/plugin.h"

// Opens an NVRTC whose output a driver of this version (13000 for 13.0) can load, and that can
// compile for `capability` (90 for sm_90).
impel_status cuda_compiler_open(int driver_version, uint32_t capability);

// Whether that NVRTC serves another of the machine's GPUs too.
impel_status cuda_compiler_check_target(uint32_t capability);

// Fills in the architecture, the compiler, and what the prelude gives.
void cuda_compiler_describe(uint32_t capability, impel_device_info *info);

// Whether the prelude makes every kernel start by waiting for the one before it.
bool cuda_kernels_await_earlier(uint32_t capability);

const char *cuda_prelude(void *device);
impel_status cuda_compile(uint32_t capability, const char *source, void **binary, size_t *bytes);

#endif
