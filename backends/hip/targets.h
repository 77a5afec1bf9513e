// The slots for kernel packs. A target is a processor's name, such as "gfx90a".
#ifndef BACKENDS_HIP_TARGETS_H
#define BACKENDS_HIP_TARGETS_H

#include "compiler.h"

impel_status hip_target_describe(const char *name, impel_device_info *info);
impel_status hip_target_compile(const char *name, const char *source, void **binary, size_t *bytes);

// Fails unless the GPU `own` runs the code for `target`.
impel_status hip_target_check(const hip_target *own, const impel_device_info *target);

#endif
