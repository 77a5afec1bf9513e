// The host's half of device/tagged.cl: the words through which tiles pass values on.
//
// In scratch they are cleared before each launch. A call that goes straight to a stream can use the
// stream's look-back buffer instead. That holds nothing but tagged words, so counting up the epoch
// in the tags makes them all stale, and no launch is needed to clear them.
#ifndef KERNELS_STATES_H
#define KERNELS_STATES_H

#include "kernels/kernel.h"

// The first entry of a source that uses them.
enum {
    ENTRY_CLEAR_STATES,
    STATE_ENTRIES
};

// Whether tiles may wait for links of this size.
bool states_can_pass(const kernel *built, shape fitted, uint32_t link_bytes);

// Whether the stream's look-back buffer is there to use, and holds a link for each tile.
bool states_fit_buffer(const kernel *built, uint64_t tiles, uint32_t link_bytes);

// Defines LOOK_BACK, and binds p->states and p->epoch. Scratch holds two links for each tile.
void states_bind(kernel *built, uint64_t tiles, uint32_t link_bytes, bool looks_back);
bool states_look_back(const kernel *built);

// Makes every tile's state read as nothing in the next launch.
impel_status states_reset(kernel *built, void *queue);

#endif
