// Sorting any views with the sort tasks, which work on plain memory with small values.
#ifndef ALGORITHMS_LOWERING_ORDERING_H
#define ALGORITHMS_LOWERING_ORDERING_H

#include "algorithms/lowering/function.h"
#include "algorithms/lowering/table.h"

enum {
    MAX_CARRIED_BYTES = 16
};

// Rows in the form that the tasks take, where the order compares the keys themselves.
typedef struct keyed_rows {
    rows columns;
    impel_comparison order;
    bool has_derived_keys; // the keys were made from the user's, and the user's whole rows are the
                           // values
} keyed_rows;

// Orders unsigned numbers of `type` of which none is above `maximum`.
impel_comparison comparison_up_to(lowering *job, const impel_type *type, uint64_t maximum);

// As function_take_keys, but halves in the built-in order become integers, which compare faster.
expr compared_keys(lowering *job, function *compare, expr elements);

keyed_rows open_keyed_rows(lowering *job, const function *less, rows given);

// The same for add_sort, which takes halves as they are. A radix sort without segments needs no
// `less`, so none is made for it.
keyed_rows open_sorted_rows(lowering *job, const function *less, rows given, bool has_segments);

// For where results go: the targets that take columns in the form of `keyed`.
rows keyed_targets(lowering *job, const keyed_rows *keyed, rows targets);

// One sort: of how many rows, in which order, and whether each segment is sorted on its own.
typedef struct sorting {
    impel_length length;
    impel_comparison order;
    const impel_segments *segments; // or NULL
} sorting;

// Adds the task that sorts `memory` in place. Its values have at most MAX_CARRIED_BYTES.
void add_sort(lowering *job, sorting how, rows memory);

// Gives views of the rows in sorted order. They may read `unsorted`, which is left alone.
rows sorted_copy(lowering *job, sorting how, rows unsorted);

// The same, but the results share nothing with `unsorted` unless they are its views, sorted.
rows sorted_in_place(lowering *job, sorting how, rows unsorted);

#endif
