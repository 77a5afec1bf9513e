// One call for each primitive, on int32_t, for the checks that must reach them all.
#ifndef TESTS_CORE_WORKLOAD_H
#define TESTS_CORE_WORKLOAD_H

#include <impel/impel.h>

typedef enum workload {
    WORKLOAD_MAP,
    WORKLOAD_REDUCE,
    WORKLOAD_SCAN,
    WORKLOAD_SELECT,
    WORKLOAD_REDUCE_BY_KEY,
    WORKLOAD_RADIX_SORT,
    WORKLOAD_MERGE_SORT,
    WORKLOAD_MERGE,
    WORKLOAD_SET,
    WORKLOAD_FIND,
    WORKLOAD_HISTOGRAM,
    WORKLOAD_COUNT,
} workload;

// Elements of the output for an input of `count`, which is at least 16.
#define WORKLOAD_ROOM(count) (2 * (count) + 1)

const char *workload_name(workload which);

// What the arrays hold before a call. The sorts work on the output.
void workload_fill_input(int32_t *input, uint64_t count);
void workload_fill_output(int32_t *output, uint64_t count);

// The merge sort's comparison.
impel_op workload_descending(void);

impel_status workload_call(workload which, const impel_policy *policy, impel_range input,
                           impel_range output);

// Whether all of the output is as the call should leave it.
bool workload_is_right(workload which, const int32_t *output, uint64_t count);

#endif
