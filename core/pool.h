// Each device has a pool that caches memory blocks, because allocating from a driver is slow. A
// block is returned together with the event that ends its use, so returning one never waits. The
// backend is never called with LOCK_POOL held.
#ifndef CORE_POOL_H
#define CORE_POOL_H

#include "core/device.h"
#include "core/host_arrays.h"
#include "core/idle_blocks.h"

// Allocates an empty pool with host_allocate. Call pool_start to set its limits once its device has
// its `info`.
struct pool *pool_allocate(void);
void pool_start(const impel_device *device);

// Takes a block of at least `bytes`, which no queued work uses.
impel_status pool_take(impel_device *device, uint64_t bytes, bool pinned, pool_block **block);

// Takes a block that is returned as soon as its call is queued. It may be far larger than `bytes`,
// if allocating a new one would push others out of the pool. `order` is a stream_order. Unless that
// is 0, earlier work in it may still be using the block, which is then only safe for later work in
// the same order.
impel_status pool_take_briefly(impel_device *device, uint64_t bytes, bool pinned, uint64_t order,
                               pool_block **block);

// If `status` says that memory ran out, releases idle blocks to the driver. Returns whether it
// released any, in which case the failed operation is worth another try. A driver's pinned blocks
// are released only with `pinned_too`.
bool pool_makes_room(impel_device *device, impel_status status, bool pinned_too);

// Returns a block that is in use until the event `done`, which was recorded in the stream_order
// `order`. If `done` is NULL, the block is as free, or as busy, as when it was taken. Ignores a
// NULL block.
void pool_return(pool_block *block, impel_event *done, uint64_t order);

// Returns a block that stays busy until the graph that the user is capturing on `queue` is gone.
impel_status pool_return_after_capture(pool_block *block, void *queue);

// Releases idle blocks that exceed the pool's limit. Those that were still busy when they were
// returned could not be released then.
void pool_release_excess(impel_device *device);

// Pageable host memory: see core/host_arrays.h.
impel_status pool_take_host_array(impel_device *device, uint64_t bytes, host_array *taken);
void pool_return_host_array(impel_device *device, host_array taken);

#endif
