// The list of kernel packs, which hold precompiled kernels, that this process can use: those added
// by impel_pack_add, those that IMPEL_PACKS names, and those beside its executable.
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

// Reads a pack's file into new memory, which `opened->bytes` points to. Returns NULL on success,
// and otherwise a text that says what is wrong.
const char *pack_read_file(const char *path, pack *opened);

#endif
