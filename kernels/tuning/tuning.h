// Chooses a device's tile shapes.
#ifndef KERNELS_TUNING_H
#define KERNELS_TUNING_H

#include "kernels/tuning/shapes.h"
#include <impel/backend.h>

// Builds a device's table from four sources, each of which overrides those before it: the built-in
// shapes, the plugin's, those that `impel tune` has saved, and IMPEL_TUNE.
void shape_table_build(const impel_device_info *device, shape_table *table);

// Builds the table from only the built-in shapes and the plugin's. The result does not depend on a
// user's settings, so packs are compiled with these shapes.
void shape_table_build_untuned(const impel_device_info *device, shape_table *table);

// The table of the plan's device, which is built on first use. NULL if memory ran out.
const shape_table *shape_table_of(const impel_plan *plan);

#endif
