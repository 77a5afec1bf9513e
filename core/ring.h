// Copies a large pageable array to or from a device in portions, through a ring buffer of two
// pinned slots. While the device copies one slot, the threads of core/copiers.h fill or empty the
// other, so the two kinds of copy overlap.
#ifndef CORE_RING_H
#define CORE_RING_H

#include "core/call.h"
#include "core/copiers.h"

// Below this, waking the threads costs more than they save.
#define RING_MIN_ARRAY_BYTES ((uint64_t)4 << 20)

// One array to copy, in one direction.
typedef struct ring_transfer {
    storage place; // on the device
    char *host;
    uint64_t bytes;
    bool to_device; // rather than from it
    char *ring;     // two slots of pinned memory, which the next transfer may use again
    uint64_t slot_bytes;
} ring_transfer;

// The size of a slot, for a call that copies `total_bytes` in all. It is at most 16 MiB.
uint64_t ring_slot_bytes(uint64_t total_bytes);

// A part of a transfer that fits in one slot.
typedef struct ring_portion {
    storage on_device;
    storage slot;
    char *in_array;
    uint64_t bytes;
} ring_portion;

// A series of transfers in one direction that the calling thread makes with transfer(). Each
// overlaps the one before, so many short ones take no longer than one long one. All zeros is an
// empty pipeline.
typedef struct ring_pipeline {
    shared_copy running;
    ring_portion filling; // the portion that the threads are copying into a slot; or 0 bytes
    uint64_t portion_count;
    impel_status status;
} ring_pipeline;

void ring_move(ring_pipeline *pipeline, const ring_transfer *array);

// Completes the pipeline's transfers, and returns the first failure.
impel_status ring_finish(ring_pipeline *pipeline);

// The state that the callbacks of a queued transfer share. A graph runs them many times, so it
// keeps the state in ring_state_bytes of memory that lasts as long as its scratch.
typedef struct ring_state ring_state;
uint64_t ring_state_bytes(const ring_transfer *array);
ring_state *ring_state_init(void *memory, const ring_transfer *array);

// Queues a transfer. `lasting` is its state if it is part of a graph, and otherwise NULL.
impel_status ring_enqueue(const ring_transfer *array, ring_state *lasting, void *queue);

#endif
