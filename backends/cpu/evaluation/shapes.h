// Shapes of view that have a quicker way than the general one.
#ifndef BACKENDS_CPU_SHAPES_H
#define BACKENDS_CPU_SHAPES_H

#include "backends/cpu/evaluation/program.h"

// If `view` only gives another type to the same bytes, as when a zip is passed to an operator on
// structs, gives the view of those. Otherwise NULL.
const impel_view *cpu_same_bytes(const impel_view *view);

// If `scan` is of (restarts, total) pairs under an operator with a `segments` loop, makes it the
// scan of the totals alone, and gives the view of where it restarts. Otherwise NULL.
const impel_view *cpu_take_segments(cpu_compiler *compiler, impel_scan_task *scan);

// If the operator mostly keeps what it has, as a search for the least element does, gives a view of
// whether element i could change the total, which is argument 0. Otherwise NULL.
const impel_view *cpu_changes_total(cpu_compiler *compiler, const impel_reduce_task *reduce);

#endif
