// Tile shapes: how the kernels for a GPU share their work among work-items. Shapes change how fast
// a call is, but never what it promises. Most programs do not need this header. The command
// `impel tune` is built on it.
//
// As text, shapes are a comma-separated list of entries of this form:
//
//     KERNEL[/SIZE]:GROUP:ITEM_BYTES:RESIDENT:PACK_BYTES:AHEAD_KIB:CROSSOVER
//
// docs/tuning.md explains each part. An entry that the library does not understand is ignored.
#ifndef IMPEL_TUNING_H
#define IMPEL_TUNING_H

#include "device.h"

IMPEL_BEGIN_DECLARATIONS

// The tile shapes of one device.
typedef struct impel_shapes {
    uint32_t struct_size; // set this to sizeof(impel_shapes) before the call
    char origin[252];     // a description of where the shapes come from
    char text[16384];     // the shapes as text, with an entry for every kernel and size
} impel_shapes;

// Fills `*shapes` with the shapes that a program would use on `device` if it started now. A device
// that runs no generated kernels, such as the CPU, gives IMPEL_ERROR_UNSUPPORTED.
IMPEL_CALL impel_status impel_shapes_describe(impel_device *device, impel_shapes *shapes);

// Saves the entries of `text` in the user's kernel cache. Programs that start later use them on any
// device of the same model as `device`.
//
// Entries that were saved earlier stay, unless `text` has an entry for the same kernel and size. A
// NULL `text` removes all the saved entries for that model.
IMPEL_CALL impel_status impel_shapes_save(impel_device *device, const char *text);

IMPEL_END_DECLARATIONS

#endif
