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
    bool idle;
    impel_event *busy_until; // or NULL
    uint64_t busy_stream;    // the in-order stream of that event, or 0
    atomic_bool captured;    // a user's native graph holds it
    struct pool_block *next;
} pool_block;

// The block is free now, unless `stream` is not 0: then it may still have a `busy_until` on that
// in-order stream.
impel_status pool_take(impel_device *device, uint64_t bytes, bool pinned, uint64_t stream,
                       pool_block **block);

// Ignores NULL. Without `done`, the block is as free as when it was taken.
void pool_return(pool_block *block, impel_event *done, uint64_t stream);

// Returns the block once the graph that the user is capturing on `queue` is gone.
impel_status pool_return_after_capture(pool_block *block, void *queue);

#endif
