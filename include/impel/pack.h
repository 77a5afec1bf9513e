// Kernel packs: kernels that `impel pack` has compiled ahead of time. With one, a program starts at
// once, and needs no compiler on the machine that it runs on.
//
// The library finds the packs that IMPEL_PACKS names, and those beside the executable. This header
// is for a pack that is part of the program. `impel pack --embed` writes a C file that uses it.
#ifndef IMPEL_PACK_H
#define IMPEL_PACK_H

#include "status.h"

IMPEL_BEGIN_DECLARATIONS

// Makes the kernels of a pack available to every later call. `pack` is the contents of its file,
// at any alignment. It is not copied, so it must last until the process ends.
//
// Call this before a device is opened: a backend that has no compiler is given up for good if no
// pack serves it by then. A pack that is damaged, or from another release of Impel, gives
// IMPEL_ERROR_ARGUMENT and changes nothing.
IMPEL_CALL impel_status impel_pack_add(const void *pack, size_t bytes);

IMPEL_END_DECLARATIONS

#endif
