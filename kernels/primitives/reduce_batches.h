// The host's half of device/reduce_batches.cl, for a segmented reduction whose views are bound.
#ifndef KERNELS_REDUCE_BATCHES_H
#define KERNELS_REDUCE_BATCHES_H

#include "kernels/primitives/primitives.h"

// What takes a batch of segments.
typedef enum batch_team {
    TEAM_SUBGROUP,
    TEAM_GROUP,
} batch_team;

// Declines, with nothing more bound, unless the device has sub-groups and look-back for the totals.
impel_status batches_plan(kernel *built, const impel_task *task, batch_team team);

bool batches_were_planned(const kernel *built);
impel_status batches_launch(kernel *built, void *queue);

#endif
