// The packs that this process has: those that it added, those that IMPEL_PACKS names, and those
// beside its executable.
#ifndef KERNELS_PACKS_H
#define KERNELS_PACKS_H

#include "packs/format.h"

typedef struct known_pack {
    pack contents;
    const struct known_pack *older;
    char origin[]; // for messages
} known_pack;

// The newest pack, or NULL. Packs are never removed. The first call looks for the files.
const known_pack *packs_newest(void);

// Reads a pack's file into memory that is never released. Otherwise returns what is wrong with it.
const char *pack_read_file(const char *path, pack *opened);

#endif
