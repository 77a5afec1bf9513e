// Each device's cache of memory blocks. A block goes back with the event that ends its use, so
// returning one never waits. The backend is never called with LOCK_POOL held.
#ifndef CORE_POOL_H
#define CORE_POOL_H

#include "core/device.h"
#include "core/idle_blocks.h"

// An empty pool, from host_allocate. pool_start sets its limit, once its device has its `info`.
struct pool *pool_allocate(void);
void pool_start(const impel_device *device);

// The block is free now, or else for the next work in the stream_order `order`, if that is not 0.
impel_status pool_take(impel_device *device, uint64_t bytes, bool pinned, uint64_t order,
                       pool_block **block);

// The same for a block that goes back as soon as its call is queued. It may be far larger than
// `bytes`, where a new one would crowd others out of the pool.
impel_status pool_take_briefly(impel_device *device, uint64_t bytes, bool pinned, uint64_t order,
                               pool_block **block);

// Whether what ended in `status` is worth another try: memory ran out, and the pool gave some back.
bool pool_makes_room(impel_device *device, impel_status status, bool pinned_too);

// Ignores NULL. Without `done`, the block is as free as when it was taken.
void pool_return(pool_block *block, impel_event *done, uint64_t order);

// Returns the block once the graph that the user is capturing on `queue` is gone.
impel_status pool_return_after_capture(pool_block *block, void *queue);

// Releases blocks that were over the pool's limit when they came back, but still busy.
void pool_release_excess(impel_device *device);

#endif
