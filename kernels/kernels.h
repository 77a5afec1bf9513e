// The primitives for any device that can compile and launch.
#ifndef KERNELS_KERNELS_H
#define KERNELS_KERNELS_H

#include <impel/backend.h>

const impel_primitive_slots *kernel_primitive(impel_primitive primitive);

#endif
