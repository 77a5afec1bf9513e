// The HIP runtime, opened at run time. One build serves HIP 5, 6 and 7.
#ifndef BACKENDS_HIP_DRIVER_H
#define BACKENDS_HIP_DRIVER_H

#include "backends/common/gpu/gpu.h"

extern gpu_driver hip_driver;

// Fills `hip_driver` and initialises the runtime.
impel_status hip_driver_open(int *version);

// HIP has a current device where CUDA has a current context.
void *hip_context(int ordinal);

// Such as "gfx90a:sramecc+:xnack-".
impel_status hip_architecture(int ordinal, char *name, size_t size);

#endif
