// The slots for kernel packs. "sm_90" is machine code for that kind of GPU, and "compute_90" is
// PTX, which the driver compiles for that kind or any later one.
#ifndef BACKENDS_CUDA_TARGETS_H
#define BACKENDS_CUDA_TARGETS_H

#include "backends/common/plugin.h"

impel_status cuda_target_describe(const char *name, impel_device_info *info);
impel_status cuda_target_compile(const char *name, const char *source, void **binary,
                                 size_t *bytes);
impel_status cuda_target_rank(uint32_t capability, const impel_device_info *target, uint32_t *rank);

#endif
