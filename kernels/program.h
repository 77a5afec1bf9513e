// Finds the compiled program for a planned kernel, so that each is compiled only once.
#ifndef KERNELS_PROGRAM_H
#define KERNELS_PROGRAM_H

#include "kernels/binding.h"

// Sets `built->entries`. If the program needs more registers or local memory than the device has,
// sets `built->too_large` and fails.
impel_status program_find(kernel *built);

#endif
