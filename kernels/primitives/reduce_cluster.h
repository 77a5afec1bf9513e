// Small and medium integer reductions on a device with clusters. They take a single launch of
// device/reduce_cluster.cl, and no scratch.
#ifndef KERNELS_REDUCE_CLUSTER_H
#define KERNELS_REDUCE_CLUSTER_H

#include "kernels/kernel.h"

bool reduce_cluster_suits(const kernel *built, const impel_task *task);

// Finishes the planning. The task's length and views must already be bound.
impel_status reduce_cluster_plan(kernel *built, const impel_task *task);

#endif
