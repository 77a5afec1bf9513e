// The tile shapes that `impel tune` tries for one kernel and size of input.
#ifndef TUNE_CANDIDATES_H
#define TUNE_CANDIDATES_H

#include "workloads.h"

#include <stdio.h>

// The numbers of an entry; see impel/tuning.h.
typedef struct tile_shape {
    uint32_t group;
    uint32_t item_bytes;
    uint32_t resident;
    uint32_t pack_bytes;
    uint32_t ahead_kib;
    uint32_t crossover;
} tile_shape;

// Of the ways to change a shape a little.
#define CHANGES 8

// "large", "small" or "tiny", for an input of `count` elements.
const char *size_name(uint64_t count);

// Finds a kernel's entry in the text of impel_shapes_describe.
bool shape_find(const char *text, const char *kernel, const char *size, tile_shape *found);
void shape_print(FILE *to, const char *kernel, const char *size, tile_shape shape);

// Makes one of the changes. False if the result would be of no use on this device.
bool shape_change(const impel_device_info *device, const workload *of, uint32_t change,
                  tile_shape *shape);

#endif
