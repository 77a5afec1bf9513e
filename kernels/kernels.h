// The primitives for any device that can compile and launch.
#ifndef KERNELS_KERNELS_H
#define KERNELS_KERNELS_H

#include <impel/backend.h>

// Serves every primitive.
extern const impel_primitive_slots generated_kernels;

#endif
