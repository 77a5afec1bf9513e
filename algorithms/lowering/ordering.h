// Sorting any views with the two sort tasks, which work on plain memory with small values.
#ifndef ALGORITHMS_LOWERING_ORDERING_H
#define ALGORITHMS_LOWERING_ORDERING_H

#include "algorithms/lowering/function.h"
#include "algorithms/lowering/table.h"

// Gives views of the rows in sorted order. They may read `unsorted`, which is left alone.
rows sorted_copy(lowering *job, impel_length length, const function *less, rows unsorted);

// The same, but the results share nothing with `unsorted` unless they are its views, sorted.
rows sorted_in_place(lowering *job, impel_length length, const function *less, rows unsorted);

// The values alone, sorted by their keys. They are put in `home` if that is memory that can sort.
expr sorted_values(lowering *job, impel_length length, const function *less, rows unsorted,
                   expr home);

// The rows, sorted stably by `numbers`, which are unsigned and none above `maximum`.
rows sorted_by_number(lowering *job, impel_length length, expr numbers, uint64_t maximum,
                      rows unsorted);

#endif
