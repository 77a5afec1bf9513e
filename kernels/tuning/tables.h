// The tile shapes that are built in. A row that is missing from a table has a group of 0.
#ifndef KERNELS_TUNING_TABLES_H
#define KERNELS_TUNING_TABLES_H

#include "kernels/tuning/shapes.h"

// For a GPU of which little is known. It has every row.
extern const tuning cautious_shapes[TUNED_COUNT];

// For CPUs and simulators. Small tiles compile faster, and let a small test cover many tiles.
extern const tuning software_shapes[TUNED_COUNT];

// Measured on an H100, which has the resources below. There is a table for each input size, and a
// row that one lacks is taken from the table for the next larger size.
extern const tuning *const hopper_shapes[INPUT_SIZES];

#define HOPPER_UNITS 132
#define HOPPER_REGISTERS 65536 // of a compute unit

#endif
