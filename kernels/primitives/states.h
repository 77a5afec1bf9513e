// The host code for device/tagged.cl. It provides the tile states: the tagged words in which each
// tile publishes a value, called its link, for later tiles to look back at.
//
// States in scratch must be cleared before each launch. A call that goes straight to a stream can
// use the stream's look-back buffer instead. That holds only tagged words, so a new epoch in the
// tags makes all the old ones stale, and no launch is needed to clear them.
#ifndef KERNELS_STATES_H
#define KERNELS_STATES_H

#include "kernels/kernel.h"

// A source that uses tile states has clear_states as its first kernel.
enum {
    ENTRY_CLEAR_STATES,
    STATE_ENTRIES
};

// Whether look-back can be used on this device, with this shape and links of this size.
bool states_can_pass(const kernel *built, shape fitted, uint32_t link_bytes);

// Whether the call can use the stream's look-back buffer, and that has room for every tile's link.
bool states_fit_buffer(const kernel *built, uint64_t tiles, uint32_t link_bytes);

// Defines LOOK_BACK, and binds p->states and p->epoch. p->states has room for two links for each
// tile, which device/chain.cl uses when there is no look-back.
void states_bind(kernel *built, uint64_t tiles, uint32_t link_bytes, bool looks_back);
bool states_look_back(const kernel *built);

// Makes every tile's state read as not yet published in the next launch.
impel_status states_reset(kernel *built, void *queue);

#endif
