// Selections that write over their own input.
#ifndef ALGORITHMS_LOWERING_IN_PLACE_H
#define ALGORITHMS_LOWERING_IN_PLACE_H

#include "algorithms/lowering/lowering.h"

// `select.selected` writes the elements that `select.input` reads. `spare` is NULL, or has room for
// the selected ones and can be read and written.
void add_selection_in_place(lowering *job, impel_length length, impel_select_task select,
                            expr spare);

#endif
