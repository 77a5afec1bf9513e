// Tile shapes: how the kernels for a GPU share their work among work-items. They change how fast a
// call is, and never what it promises. Most programs need none of this; `impel tune` is built on
// it.
//
// As text, shapes are a list of entries with commas between them:
//
//     KERNEL[/SIZE]:GROUP:ITEM_BYTES:RESIDENT:PACK_BYTES:AHEAD_KIB:CROSSOVER
//
// The manual's tuning.md explains the parts. An entry that is not understood is passed over.
#ifndef IMPEL_TUNING_H
#define IMPEL_TUNING_H

#include "device.h"

IMPEL_BEGIN_DECLARATIONS

typedef struct impel_shapes {
    char origin[256]; // where they come from, in words
    char text[16384]; // an entry for every kernel and size
} impel_shapes;

// Gives the shapes that a program would use on `device` if it started now. A device that runs no
// generated kernels, such as the CPU, gives IMPEL_ERROR_UNSUPPORTED.
IMPEL_CALL impel_status impel_shapes_describe(impel_device *device, impel_shapes *shapes);

// Keeps the entries of `text` in the user's kernel cache, for the programs that start later on a
// device of this model. Entries that were saved before stay, unless `text` has one for the same
// kernel and size. NULL removes them all.
IMPEL_CALL impel_status impel_shapes_save(impel_device *device, const char *text);

IMPEL_END_DECLARATIONS

#endif
