// Sorting any views with the sort tasks, which work on plain memory with small values.
#ifndef ALGORITHMS_LOWERING_ORDERING_H
#define ALGORITHMS_LOWERING_ORDERING_H

#include "algorithms/lowering/function.h"
#include "algorithms/lowering/table.h"

// Rows in the form that the tasks take, where the order compares the keys themselves.
typedef struct keyed_rows {
    rows columns;
    impel_comparison order;
    bool has_own_keys; // impel_by extracted the keys, and the user's whole rows are the values
} keyed_rows;

// Describes `less`, which has no impel_by around it, on keys of `type`.
impel_comparison comparison_of(lowering *job, const function *less, const impel_type *type);

// Orders unsigned numbers of `type` of which none is above `maximum`.
impel_comparison comparison_up_to(lowering *job, const impel_type *type, uint64_t maximum);

keyed_rows open_keyed_rows(lowering *job, const function *less, rows given);

// Turns columns in the form of `keyed` back into rows `like` those that it was opened with.
rows unkeyed(lowering *job, const keyed_rows *keyed, rows columns, rows like);

// The other way, for where results go: the targets that take columns in the form of `keyed`.
rows keyed_targets(lowering *job, const keyed_rows *keyed, rows targets);

// One sort: of how many rows, in which order, and whether each segment is sorted on its own.
typedef struct sorting {
    impel_length length;
    impel_comparison order;
    const impel_segments *segments; // or NULL
} sorting;

// Gives views of the rows in sorted order. They may read `unsorted`, which is left alone.
rows sorted_copy(lowering *job, sorting how, rows unsorted);

// The same, but the results share nothing with `unsorted` unless they are its views, sorted.
rows sorted_in_place(lowering *job, sorting how, rows unsorted);

// The values alone, sorted by their keys. They are put in `home` if that is memory that can sort.
expr sorted_values(lowering *job, sorting how, rows unsorted, expr home);

#endif
