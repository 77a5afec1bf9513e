// Compiled programs, found by signature in memory, then by source on disk, or else built.
#ifndef KERNELS_PROGRAM_H
#define KERNELS_PROGRAM_H

#include "kernels/binding.h"

// Sets the kernel's `entries`, or its `too_large` if the device cannot run it.
impel_status program_find(kernel *built);

#endif
