// The host's half of device/radix_sweep.cl, for whole inputs and for long segments.
#ifndef KERNELS_RADIX_SWEEP_H
#define KERNELS_RADIX_SWEEP_H

#include "kernels/primitives/sorted.h"

#define SWEEP_BITS 8
#define SWEEP_DIGITS (1U << SWEEP_BITS)

// Whether the device has what the sweep needs.
bool sweep_suits(const kernel *built, uint64_t capacity);

// For device/radix_tile.cl, whose counts are of type `state`.
demand radix_tile_demand(const sort_job *sort, const impel_type *state);
void bind_radix_tile(kernel *built, const sort_job *sort, const impel_type *state,
                     spare_copy spare);

// `leading` is where in the scratch a sort that leaves out low digits keeps what it learns, or
// NULL.
impel_status sweep_plan(kernel *built, const sort_job *sort, const uint64_t *leading);
bool is_sweep(const kernel *built);
impel_status sweep_launch(const kernel *built, void *queue);

#endif
