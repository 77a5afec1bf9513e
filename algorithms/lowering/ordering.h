// The sort tasks take only plain memory, with small values. These functions sort any views with
// them, and describe a user's comparison in the terms that tasks use.
#ifndef ALGORITHMS_LOWERING_ORDERING_H
#define ALGORITHMS_LOWERING_ORDERING_H

#include "algorithms/lowering/adapters.h"
#include "algorithms/lowering/function.h"
#include "algorithms/lowering/table.h"

// The largest value that a sort task can move along with its key.
enum {
    MAX_CARRIED_BYTES = 16
};

// Rows in the form that tasks take, where `order` compares the keys directly, with no impel_by.
typedef struct keyed_rows {
    rows columns;
    impel_comparison order;
    bool has_derived_keys; // the keys were computed from the user's; the user's whole rows are then
                           // the values
} keyed_rows;

// The ascending order of unsigned numbers of `type`, none above `maximum`. A radix sort can then
// skip the higher bits.
impel_comparison comparison_up_to(lowering *job, const impel_type *type, uint64_t maximum);

// Like function_take_keys, but halves in a built-in order become their ranks, since integers
// compare faster.
expr compared_keys(lowering *job, function *compare, expr elements);

keyed_rows open_keyed_rows(lowering *job, const function *less, rows given);

// Like open_keyed_rows, but for add_sort, which takes halves as they are. A radix sort without
// segments does not use `order.less`, so that is left NULL for it.
keyed_rows open_sorted_rows(lowering *job, const function *less, rows given, bool has_segments);

// Adapts the user's `targets` so that they accept the columns of `keyed`. Derived keys are
// discarded.
rows keyed_targets(lowering *job, const keyed_rows *keyed, rows targets);

// One sort: of how many rows, in which order, and whether each segment is sorted on its own.
typedef struct sorting {
    impel_length length;
    impel_comparison order;
    const impel_segments *segments; // or NULL
} sorting;

// Adds the task that sorts `memory` in place. Each value may have at most MAX_CARRIED_BYTES.
void add_sort(lowering *job, sorting how, rows memory);

// Element indices[i] of `elements`. If `is_overwritten`, this reads a copy that it makes now.
expr gathered_by(lowering *job, impel_length length, expr elements, expr indices,
                 bool is_overwritten);

// How rows pass through add_sort. Values that are too large for the task stay where they are: their
// indices are sorted instead, and `sorted` gathers by those.
typedef struct sort_layout {
    rows carried; // to be copied into `memory`
    rows memory;  // for add_sort
    rows sorted;  // reads the result
} sort_layout;

// A column is sorted in its `home` if that is plain memory, and otherwise in a temporary. `home`
// may be NULL. `is_overwritten` says that `unsorted` may change while `sorted` is read.
sort_layout lay_out_sort(lowering *job, impel_length length, rows unsorted, const rows *home,
                         bool is_overwritten);

// Gives views of the rows in sorted order. They may read `unsorted`, which is left alone.
rows sorted_copy(lowering *job, sorting how, rows unsorted);

// Like sorted_copy, but a column is sorted in its `home` if that is plain memory. Each result is
// either that home or independent of `unsorted`, so it is safe to copy home.
rows sorted_at(lowering *job, sorting how, rows unsorted, rows home);

// The same, where the rows' home is `unsorted` itself.
rows sorted_in_place(lowering *job, sorting how, rows unsorted);

#endif
