// The host code for device/reduce_batches.cl. segmented_reduce.c binds the task's views first.
#ifndef KERNELS_REDUCE_BATCHES_H
#define KERNELS_REDUCE_BATCHES_H

#include "kernels/primitives/primitives.h"

// Whether a sub-group or a whole work-group reduces each batch of segments.
typedef enum batch_team {
    TEAM_SUBGROUP,
    TEAM_GROUP,
} batch_team;

// Returns IMPEL_DECLINED, and binds nothing, unless the device has sub-groups and can use look-back
// for totals of this size.
impel_status batches_plan(kernel *built, const impel_task *task, batch_team team);

bool batches_were_planned(const kernel *built);
impel_status batches_launch(kernel *built, void *queue);

#endif
