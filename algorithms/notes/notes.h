// Notes down which kernels a call would need on other GPUs, for `impel pack` and `impel check`.
#ifndef ALGORITHMS_NOTES_NOTES_H
#define ALGORITHMS_NOTES_NOTES_H

#include "algorithms/lowering/lowering.h"

// Plans the call's outline for each target GPU, at its own sizes and, if that is asked for, at
// others. The call itself is not changed.
void note_call(lowering *job);

#endif
