// Moves a large pageable array to or from a device in portions, through a ring of two pinned slots.
// While the device copies one slot, the threads of core/copiers.h fill or empty the other.
#ifndef CORE_RING_H
#define CORE_RING_H

#include "core/call.h"
#include "core/copiers.h"

// Below this, waking the threads costs more than they save.
#define RING_MIN_ARRAY_BYTES ((uint64_t)4 << 20)

typedef struct ring_transfer {
    storage place; // on the device
    char *host;
    uint64_t bytes;
    bool to_device; // from the host to the device
    char *ring;     // two slots of the device's pinned memory, which the next trip may use again
    uint64_t slot_bytes;
} ring_transfer;

// For a call whose trips move this much in all. At most 16 MiB, however much that is.
uint64_t ring_slot_bytes(uint64_t total_bytes);

// A part of a trip that fits a slot.
typedef struct ring_portion {
    storage on_device;
    storage slot;
    char *in_array;
    uint64_t bytes;
} ring_portion;

// Trips in one direction that the calling thread makes, as transfer() would. Each overlaps the one
// before, so many short ones take no longer than a long one. All zeros is a convoy of none.
typedef struct ring_pipeline {
    shared_copy running;
    ring_portion filling; // on the way in, what the threads are at; otherwise it has no bytes
    uint64_t portion_count;
    impel_status status;
} ring_pipeline;

void ring_move(ring_pipeline *pipeline, const ring_transfer *array);

// Waits for the trips, and returns the first failure.
impel_status ring_finish(ring_pipeline *pipeline);

// What the callbacks of a queued trip share. A graph runs them many times, so it keeps that in
// ring_state_bytes of memory that lasts as long as its scratch.
typedef struct ring_state ring_state;
uint64_t ring_state_bytes(const ring_transfer *array);
ring_state *ring_state_init(void *memory, const ring_transfer *array);

// Queues a trip. `lasting` is its state if it is part of a graph, and otherwise NULL.
impel_status ring_enqueue(const ring_transfer *array, ring_state *lasting, void *queue);

#endif
