// Chooses a device's tile shapes.
#ifndef KERNELS_TUNING_H
#define KERNELS_TUNING_H

#include "kernels/tuning/shapes.h"
#include <impel/backend.h>

// Works out a device's table. Each of these replaces rows of those before it: the built-in shapes,
// the plugin's, those that `impel tune` has saved, and IMPEL_TUNE.
void shape_table_build(const impel_device_info *device, shape_table *table);

// The same without the last two. It is the same on every machine, so packs have these shapes.
void shape_table_build_untuned(const impel_device_info *device, shape_table *table);

// The table of the plan's device, which is built on first use. NULL if memory ran out.
const shape_table *shape_table_of(const impel_plan *plan);

#endif
