// Finds where each rank must cut its sorted keys, so that every rank gets exactly its share.
#ifndef MPI_CUTS_H
#define MPI_CUTS_H

#include "team.h"

typedef struct sorted_keys {
    impel_range on_device;
    const char *on_host; // the same keys
    impel_op less;
} sorted_keys;

// Collective. Rank r is to get `shares[r]` of all the keys. Returns, for each r, where its part of
// this rank's keys ends; or NULL if any rank has failed.
const uint64_t *find_cuts(team *t, const sorted_keys *keys, const uint64_t *shares);

#endif
