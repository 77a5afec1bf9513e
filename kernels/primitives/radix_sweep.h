// The host code for device/radix_sweep.cl, the one-sweep radix sort of whole inputs and of long
// segments.
#ifndef KERNELS_RADIX_SWEEP_H
#define KERNELS_RADIX_SWEEP_H

#include "kernels/primitives/sorted.h"

#define SWEEP_BITS 8
#define SWEEP_DIGITS (1U << SWEEP_BITS)

// Whether the device has what the sweep needs.
bool sweep_suits(const kernel *built, uint64_t capacity);

// The needs and bindings of a kernel that uses device/radix_tile.cl, with counts of type `state`.
demand radix_tile_demand(const sort_job *sort, const impel_type *state);
void bind_radix_tile(kernel *built, const sort_job *sort, const impel_type *state,
                     spare_copy spare);

// `leading` is NULL to sort by every digit. Otherwise the sort may skip low digits, and `*leading`
// is the scratch offset of the struct in device/radix_leading.cl.
//
// A mapped key is computed again in every pass. If its function has a loop, that costs more than
// storing the keys and moving them, so such a sort gets IMPEL_DECLINED.
impel_status sweep_plan(kernel *built, const sort_job *sort, const uint64_t *leading);
bool is_sweep(const kernel *built);
impel_status sweep_launch(const kernel *built, void *queue);

#endif
