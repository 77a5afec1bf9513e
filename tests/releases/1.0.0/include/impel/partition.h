// Algorithms that split elements by a predicate. All are stable.
#ifndef IMPEL_PARTITION_H
#define IMPEL_PARTITION_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// Moves the elements for which `predicate` holds before the others, and counts them. Scratch: a
// copy of the range, and tile states.
IMPEL_CALL impel_status impel_partition(const impel_policy *policy, impel_range range,
                                        impel_op predicate, impel_range count);

// Packs the elements for which `predicate` holds, and the others, and counts the former. A short
// output is a fault. Nothing overlaps an output. Scratch: tile states.
IMPEL_CALL impel_status impel_partition_copy(const impel_policy *policy, impel_range input,
                                             impel_range accepted, impel_range rejected,
                                             impel_op predicate, impel_range count);

// The same as impel_partition.
IMPEL_CALL impel_status impel_stable_partition(const impel_policy *policy, impel_range range,
                                               impel_op predicate, impel_range count);

// The same as impel_partition_copy.
IMPEL_CALL impel_status impel_stable_partition_copy(const impel_policy *policy, impel_range input,
                                                    impel_range accepted, impel_range rejected,
                                                    impel_op predicate, impel_range count);

// The index of the first element for which `predicate` fails. `index` does not overlap `input`.
// Scratch: a few words.
IMPEL_CALL impel_status impel_partition_point(const impel_policy *policy, impel_range input,
                                              impel_op predicate, impel_range index);

// Whether no element that passes follows one that fails. `result` does not overlap `input`.
// Scratch: a few words.
IMPEL_CALL impel_status impel_is_partitioned(const impel_policy *policy, impel_range input,
                                             impel_op predicate, impel_range result);

// Packs the elements for which `in_first` holds, those of the others for which `in_second` holds,
// and the rest. A short output is a fault. Nothing overlaps an output. Scratch: tile states.
IMPEL_CALL impel_status impel_three_way_partition(const impel_policy *policy, impel_range input,
                                                  impel_range first, impel_range second,
                                                  impel_range rest, impel_op in_first,
                                                  impel_op in_second, impel_range first_count,
                                                  impel_range second_count);

IMPEL_END_DECLARATIONS

#endif
