// Moves a large pageable array to or from a device in portions, through a ring of two pinned slots.
// While the device copies one slot, the threads of core/copiers.h fill or empty the other.
#ifndef CORE_RING_H
#define CORE_RING_H

#include "core/call.h"

// Below this, waking the threads costs more than they save.
#define RING_MIN_ARRAY_BYTES ((uint64_t)4 << 20)

typedef struct ring_trip {
    storage place; // on the device
    char *host;
    uint64_t bytes;
    bool inward; // from the host to the device
    char *ring;  // ring_bytes of the device's pinned memory, which the next trip may use again
} ring_trip;

// At most 32 MiB, however large the array is.
uint64_t ring_bytes(uint64_t array_bytes);

// Makes the trip on the calling thread, as transfer() would.
impel_status ring_move(const ring_trip *trip);

// What the callbacks of a queued trip share. A graph runs them many times, so it keeps that in
// ring_state_bytes of memory that lasts as long as its scratch.
typedef struct ring_state ring_state;
uint64_t ring_state_bytes(uint64_t array_bytes);
ring_state *ring_state_init(void *memory, const ring_trip *trip);

// Queues a trip. `lasting` is its state if it is part of a graph, and otherwise NULL.
impel_status ring_enqueue(const ring_trip *trip, ring_state *lasting, void *queue);

#endif
