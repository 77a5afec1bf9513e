// Each device's cache of memory blocks.
#include "core/pool.h"

#include "base/process.h"
#include "base/report.h"
#include "core/event.h"
#include <unistd.h>

#define SMALLEST_BLOCK 4096
#define LARGEST_BLOCK (UINT64_C(1) << 56)
#define PATIENCE_MS 1000

// Sixteen sizes to each doubling: a slowly growing request reuses blocks, and wastes under 7%.
static uint64_t size_class(uint64_t bytes)
{
    bytes = max_u64(bytes, SMALLEST_BLOCK);
    const uint64_t step = (UINT64_C(1) << (63 - __builtin_clzl(bytes))) / 16;
    return round_up(bytes, max_u64(step, SMALLEST_BLOCK));
}

static bool is_free(pool_block *block)
{
    return !block->captured && event_is_complete(block->busy_until);
}

static pool_block *unlink_block(pool_block **link)
{
    pool_block *const block = *link;
    *link = block->next;
    block->next = NULL;
    block->freed = false;
    block->device->ledger.counters[IMPEL_COUNTER_POOL_IDLE_BYTES] -= block->bytes;
    return block;
}

static void release_to_driver(pool_block *block)
{
    impel_device *const device = block->device;
    log_message(IMPEL_LOG_MEMORY, DEVICE_FORMAT " releases %lu bytes", DEVICE_NAME(&device->info),
                block->bytes);
    if (block->host)
        device->slots->pinned_release(device->handle, block->host, block->handle);
    else
        device->slots->memory_release(device->handle, block->handle);
    ledger_count(&device->ledger, IMPEL_COUNTER_RELEASES);
    device->ledger.counters[IMPEL_COUNTER_POOL_BYTES] -= block->bytes;
    event_drop(block->busy_until);
    host_release(block);
}

typedef enum shrinking {
    SHRANK_NOTHING,
    SHRINKS_LATER, // when queued work is done
    SHRANK,
} shrinking;

// Releases the least recently used free blocks until at most `keep` bytes are idle. Drivers wait
// for the whole device when they release pinned memory, so that is left unless it is asked for.
static shrinking shrink(impel_device *device, uint64_t keep, bool pinned_too)
{
    shrinking outcome = SHRANK_NOTHING;
    while (device->ledger.counters[IMPEL_COUNTER_POOL_IDLE_BYTES] > keep &&
           backend_check_fork(device->backend) == IMPEL_OK) {
        lock(LOCK_POOL);
        pool_block **oldest = NULL;
        for (pool_block **link = &device->idle_blocks; *link; link = &(*link)->next) {
            if ((*link)->host && !pinned_too && !device->backend->synchronous)
                continue;
            if (is_free(*link))
                oldest = link;
            else if (outcome == SHRANK_NOTHING && !(*link)->captured)
                outcome = SHRINKS_LATER;
        }
        pool_block *const block = oldest ? unlink_block(oldest) : NULL;
        unlock(LOCK_POOL);
        if (!block)
            break;
        release_to_driver(block);
        outcome = SHRANK;
    }
    return outcome;
}

// A buffer that was just freed is still in flight. Patience has an end, since the work ahead of it
// may be waiting for this very thread.
bool pool_makes_room(impel_device *device, impel_status status, bool pinned_too)
{
    for (int waited = 0; status == IMPEL_ERROR_OUT_OF_MEMORY && waited < PATIENCE_MS; waited++) {
        const shrinking outcome = shrink(device, 0, pinned_too);
        if (outcome != SHRINKS_LATER)
            return outcome == SHRANK;
        usleep(1000);
    }
    return false;
}

static pool_block *reuse(impel_device *device, uint64_t bytes, bool pinned, uint64_t order)
{
    const uint64_t wanted = size_class(bytes);
    lock(LOCK_POOL);
    pool_block **best = NULL;
    for (pool_block **link = &device->idle_blocks; *link && !(best && (*best)->bytes <= wanted);
         link = &(*link)->next) {
        pool_block *const block = *link;
        if ((block->host != NULL) == pinned && block->bytes >= bytes &&
            block->bytes / 2 <= wanted && (!best || block->bytes < (*best)->bytes) &&
            ((order && block->busy_order == order) || is_free(block)))
            best = link;
    }
    pool_block *const block = best ? unlink_block(best) : NULL;
    unlock(LOCK_POOL);
    if (block && block->busy_until && block->busy_until->complete) {
        event_drop(block->busy_until);
        block->busy_until = NULL;
        block->busy_order = 0;
    }
    return block;
}

static impel_status allocate(impel_device *device, uint64_t bytes, bool pinned, pool_block **block)
{
    pool_block *const fresh = host_allocate(sizeof *fresh);
    if (!fresh)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    fresh->device = device;
    fresh->bytes = bytes;
    const impel_status status =
        pinned ? device->slots->pinned_allocate(device->handle, bytes, &fresh->host, &fresh->handle)
               : device->slots->memory_allocate(device->handle, bytes, &fresh->handle);
    if (status != IMPEL_OK) {
        host_release(fresh);
        return status;
    }
    log_message(IMPEL_LOG_MEMORY, DEVICE_FORMAT " allocates %lu bytes", DEVICE_NAME(&device->info),
                bytes);
    ledger_count(&device->ledger, IMPEL_COUNTER_ALLOCATIONS);
    _Atomic uint64_t *const counters = device->ledger.counters;
    lock(LOCK_POOL);
    const uint64_t held = atomic_fetch_add(&counters[IMPEL_COUNTER_POOL_BYTES], bytes) + bytes;
    counters[IMPEL_COUNTER_POOL_PEAK_BYTES] =
        max_u64(counters[IMPEL_COUNTER_POOL_PEAK_BYTES], held);
    unlock(LOCK_POOL);
    *block = fresh;
    return IMPEL_OK;
}

impel_status pool_take(impel_device *device, uint64_t bytes, bool pinned, uint64_t order,
                       pool_block **block)
{
    *block = NULL;
    if (bytes > LARGEST_BLOCK)
        return fail(IMPEL_ERROR_OUT_OF_MEMORY, "no device has %lu bytes of memory", bytes);
    *block = reuse(device, bytes, pinned, order);
    impel_status status = *block ? IMPEL_OK : allocate(device, size_class(bytes), pinned, block);
    // The last try is for no more than is needed, with nothing left to give back.
    for (bool has_room = true; has_room && status == IMPEL_ERROR_OUT_OF_MEMORY;) {
        has_room = pool_makes_room(device, status, pinned);
        status = allocate(device, round_up(max_u64(bytes, 1), SMALLEST_BLOCK), pinned, block);
    }
    return status;
}

void pool_return(pool_block *block, impel_event *done, uint64_t order)
{
    if (!block)
        return;
    impel_device *const device = block->device;
    if (done) {
        event_drop(block->busy_until);
        block->busy_until = event_keep(done);
        block->busy_order = order;
    }
    lock(LOCK_POOL);
    block->freed = true;
    block->next = device->idle_blocks;
    device->idle_blocks = block;
    device->ledger.counters[IMPEL_COUNTER_POOL_IDLE_BYTES] += block->bytes;
    const uint64_t limit = device->idle_limit;
    unlock(LOCK_POOL);
    shrink(device, limit, false);
}

// Runs on a driver's thread, where the driver must not be called.
static void end_capture(void *block)
{
    ((pool_block *)block)->captured = false;
}

impel_status pool_return_after_capture(pool_block *block, void *queue)
{
    if (!block)
        return IMPEL_OK;
    block->captured = true;
    block->busy_order = 0;
    const impel_status status = block->device->slots->capture_hold(queue, end_capture, block);
    pool_return(block, NULL, 0);
    return status;
}

impel_status impel_pool_set_limit(impel_device *device, uint64_t idle_bytes)
{
    IMPEL_TRY(device_resolve(&device));
    lock(LOCK_POOL);
    device->idle_limit = idle_bytes;
    unlock(LOCK_POOL);
    shrink(device, idle_bytes, true);
    return IMPEL_OK;
}

impel_status impel_pool_trim(impel_device *device)
{
    IMPEL_TRY(device_resolve(&device));
    shrink(device, 0, true);
    if (device->slots->trim)
        device->slots->trim(device->handle);
    return IMPEL_OK;
}
