// Partitions: algorithms that split elements into groups by a predicate. All are stable, so the
// elements of each group stay in their original order.
//
// The rules that all algorithms share, and terms such as "scratch" and "fault", are in impel.h.
#ifndef IMPEL_PARTITION_H
#define IMPEL_PARTITION_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// Reorders `range` in place, so that the elements for which `predicate` is true come before the
// others. `count` receives the number for which it is true. Both groups keep their order.
//
// `count` must not overlap `range`. Scratch: a copy of `range`, plus a few words per tile.
IMPEL_CALL impel_status impel_partition(const impel_policy *policy, impel_range range,
                                        impel_op predicate, impel_range count);

// Copies the elements of `input` for which `predicate` is true to `accepted`, and the others to
// `rejected`. `count` receives the number accepted. Both groups keep their order. An output that is
// too short for its group is a fault.
//
// No two of the ranges may overlap. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_partition_copy(const impel_policy *policy, impel_range input,
                                             impel_range accepted, impel_range rejected,
                                             impel_op predicate, impel_range count);

// Another name for impel_partition, which is already stable: moves the elements for which
// `predicate` is true to the front of `range`, and writes their number to `count`.
//
// `count` must not overlap `range`. Scratch: a copy of `range`, plus a few words per tile.
IMPEL_CALL impel_status impel_stable_partition(const impel_policy *policy, impel_range range,
                                               impel_op predicate, impel_range count);

// Another name for impel_partition_copy, which is already stable: copies the elements for which
// `predicate` is true to `accepted` and the others to `rejected`, and writes the number accepted to
// `count`.
//
// No two of the ranges may overlap. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_stable_partition_copy(const impel_policy *policy, impel_range input,
                                                    impel_range accepted, impel_range rejected,
                                                    impel_op predicate, impel_range count);

// Writes to `index` the position of the first element for which `predicate` is false, or the length
// of `input` if there is none. In a partitioned range, that is where the second group starts.
//
// `index` must not overlap `input`. Scratch: a few words.
IMPEL_CALL impel_status impel_partition_point(const impel_policy *policy, impel_range input,
                                              impel_op predicate, impel_range index);

// Writes to `result` whether all elements of `input` for which `predicate` is true come before all
// those for which it is false.
//
// `result` must not overlap `input`. Scratch: a few words.
IMPEL_CALL impel_status impel_is_partitioned(const impel_policy *policy, impel_range input,
                                             impel_op predicate, impel_range result);

// Splits `input` into three groups, each of which keeps its order:
//
// - `first` receives the elements for which `in_first` is true, and `first_count` their number.
// - `second` receives those of the other elements for which `in_second` is true, and `second_count`
//   their number.
// - `rest` receives the elements that remain.
//
// An output that is too short for its group is a fault.
//
// No two of the ranges may overlap. Scratch: a few words per tile.
IMPEL_CALL impel_status impel_three_way_partition(const impel_policy *policy, impel_range input,
                                                  impel_range first, impel_range second,
                                                  impel_range rest, impel_op in_first,
                                                  impel_op in_second, impel_range first_count,
                                                  impel_range second_count);

IMPEL_END_DECLARATIONS

#endif
