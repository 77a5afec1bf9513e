// Notes for `impel pack` and `impel check`, which want the kernels that a call needs on other GPUs.
#ifndef ALGORITHMS_NOTES_NOTES_H
#define ALGORITHMS_NOTES_NOTES_H

#include "algorithms/lowering/lowering.h"

// Plans the call's outline for each target, as it is and at other sizes. The call itself is left
// as it was.
void note_call(lowering *job);

#endif
