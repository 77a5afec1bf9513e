// The CUDA driver, opened at run time.
#ifndef BACKENDS_CUDA_DRIVER_H
#define BACKENDS_CUDA_DRIVER_H

#include "backends/common/gpu/gpu.h"

extern gpu_driver cuda_driver;

// Fills `cuda_driver` and initialises the driver.
impel_status cuda_driver_open(void);

// The context that the runtime API uses too. It is never released.
impel_status cuda_primary_context(int ordinal, void **context);

impel_status cuda_context_device(void *context, int *ordinal);

#endif
