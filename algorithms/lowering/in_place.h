// Adds selections that write over their own input, as impel_remove and impel_partition do.
#ifndef ALGORITHMS_LOWERING_IN_PLACE_H
#define ALGORITHMS_LOWERING_IN_PLACE_H

#include "algorithms/lowering/lowering.h"

// `select.selected` must write the same elements that `select.input` reads. `spare` is optional
// scratch: a view that can be read and written, with room for the selected elements.
void add_selection_in_place(lowering *job, impel_length length, impel_select_task select,
                            expr spare);

#endif
