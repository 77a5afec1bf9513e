// Kernel packs: kernels that the command `impel pack` has compiled ahead of time. With a pack, a
// program starts without compiling, and needs no compiler on the machine that it runs on.
//
// The library itself finds the packs that the environment variable `IMPEL_PACKS` names, and those
// beside the executable. This header is only for a pack that is embedded in the program. The C file
// that `impel pack --embed` writes uses it.
#ifndef IMPEL_PACK_H
#define IMPEL_PACK_H

#include "status.h"

IMPEL_BEGIN_DECLARATIONS

// Makes the kernels of a pack available to every later call. `pack` points to the contents of the
// pack's file, at any alignment, and `bytes` is their size. They are not copied, so they must last
// until the process ends.
//
// Call this before any device is opened. If a backend has no compiler, and no pack has kernels for
// it by then, the backend stays unusable for the rest of the process.
//
// A pack that is damaged, or that comes from another release of Impel, gives IMPEL_ERROR_ARGUMENT
// and changes nothing.
IMPEL_CALL impel_status impel_pack_add(const void *pack, size_t bytes);

IMPEL_END_DECLARATIONS

#endif
