// The host code for device/merge_sort.cl, the comparison sort of whole inputs and of long segments.
#ifndef KERNELS_MERGE_SORT_H
#define KERNELS_MERGE_SORT_H

#include "kernels/primitives/sorted.h"

impel_status merge_sort_plan(kernel *built, const sort_job *sort);
impel_status merge_sort_launch(const kernel *built, void *queue);

#endif
