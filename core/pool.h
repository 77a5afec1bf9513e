// Each device's cache of memory blocks. A block goes back with the event that ends its use, so
// returning one never waits.
#ifndef CORE_POOL_H
#define CORE_POOL_H

#include "core/device.h"

typedef struct pool_block {
    impel_device *device;
    void *handle;
    void *host; // of a pinned block; else NULL
    uint64_t bytes;
    bool freed;              // it is idle, or a graph will free it
    impel_event *busy_until; // or NULL
    uint64_t busy_order;     // the stream_order of that event, or 0
    atomic_bool captured;    // a user's native graph holds it
    struct pool_block *next;
} pool_block;

// The block is free now, or else for the next work in the stream_order `order`, if that is not 0.
impel_status pool_take(impel_device *device, uint64_t bytes, bool pinned, uint64_t order,
                       pool_block **block);

// Whether what ended in `status` is worth another try: memory ran out, and the pool gave some back.
bool pool_makes_room(impel_device *device, impel_status status, bool pinned_too);

// Ignores NULL. Without `done`, the block is as free as when it was taken.
void pool_return(pool_block *block, impel_event *done, uint64_t order);

// Returns the block once the graph that the user is capturing on `queue` is gone.
impel_status pool_return_after_capture(pool_block *block, void *queue);

#endif
