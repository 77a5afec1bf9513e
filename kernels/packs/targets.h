// The targets in the process's packs whose kernels a device can run.
#ifndef KERNELS_PACKS_TARGETS_H
#define KERNELS_PACKS_TARGETS_H

#include "kernels/packs/packs.h"
#include "kernels/tuning/shapes.h"
#include <impel/backend.h>

typedef struct packed_target {
    const known_pack *from;
    uint32_t index; // among that pack's targets
    uint32_t rank;
    char name[sizeof((pack_target *)0)->name];
    impel_device_info info; // what to plan for
    shape_table shapes;
    struct packed_target *next;
} packed_target;

// Returns the targets that the plan's device can run, best first, or NULL if there are none. They
// last as long as the process.
const packed_target *packed_targets_of(const impel_plan *plan);

// Sets `*binary` to the kernel whose source is `key`, as add_without_places makes it, or to NULL if
// the target has none. Release it with host_release. A zero byte follows its `*bytes` bytes.
impel_status packed_target_read(const packed_target *target, const char *key, void **binary,
                                size_t *bytes);

#endif
