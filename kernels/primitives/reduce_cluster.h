// Reductions by one cluster: a single launch of device/reduce_cluster.cl, and no scratch.
#ifndef KERNELS_REDUCE_CLUSTER_H
#define KERNELS_REDUCE_CLUSTER_H

#include "kernels/kernel.h"

bool reduce_cluster_suits(const kernel *built, const impel_task *task);

// Takes over once the task's length and views are bound.
impel_status reduce_cluster_plan(kernel *built, const impel_task *task);

#endif
