// The pool's decisions: which idle block serves a request, how large a new block is, and when
// memory goes back to the driver. The idle blocks themselves are kept by core/idle_blocks.h.
#include "core/pool.h"

#include "base/allocate.h"
#include "base/arithmetic.h"
#include "base/entry.h"
#include "base/process.h"
#include "base/quota.h"
#include "base/report.h"
#include "core/event.h"
#include <unistd.h>

#define MAX_WAIT_FOR_ROOM_MS 1000

// Unless the user sets a limit, idle memory is at most 1 / IDLE_SHARE of all memory, and at most
// IDLE_PEAKS times the peak of memory in use.
#define IDLE_SHARE 4
#define IDLE_PEAKS 3

// A pool's memory of one kind: pinned host memory, or device memory.
typedef struct subpool {
    idle_blocks idle;
    uint64_t taken_bytes;   // the `needed_bytes` of the blocks that are not idle
    uint64_t peak_bytes;    // the most that was taken or busy at once, since the last trim
    uint64_t largest_bytes; // the largest block allocated since the last trim
} subpool;

// LOCK_POOL guards the fields from `idle_limit` on.
typedef struct pool {
    bool is_host_memory;
    uint64_t memory_bytes;         // the device's, or what the process's cgroup allows of it
    uint64_t cap_bytes;            // the most to take from the driver, not counting pinned memory
    _Atomic uint64_t capped_bytes; // how much of `cap_bytes` has been taken
    atomic_bool has_excess;        // a hint that lets most waits skip taking the lock
    uint64_t idle_limit;
    bool is_users_limit;
    subpool subpools[2]; // indexed by whether the memory is pinned
    kept_arrays host_arrays;
} pool;

typedef struct request {
    uint64_t bytes;
    bool pinned;
    bool brief; // see pool_take_briefly
    uint64_t order;
} request;

// The program may change its rlimits at any time.
static uint64_t default_limit(const pool *of)
{
    const uint64_t allowed = of->is_host_memory ? quota_rlimit_bytes() : UINT64_MAX;
    return min_u64(of->memory_bytes, allowed) / IDLE_SHARE;
}

pool *pool_allocate(void)
{
    return host_allocate(sizeof(pool));
}

void pool_start(const impel_device *device)
{
    pool *const made = device->pool;
    made->is_host_memory = device->info.kind != IMPEL_DEVICE_DISCRETE_GPU ||
                           device_has(device, IMPEL_FEATURE_HOST_MEMORY);
    made->memory_bytes = device->info.memory_bytes;
    if (made->is_host_memory)
        made->memory_bytes = min_u64(made->memory_bytes, quota_cgroup_bytes());
    made->cap_bytes = device_memory_cap(&device->info);
    made->idle_limit = default_limit(made);
}

static subpool *subpool_of(const impel_device *device, bool pinned)
{
    return &device->pool->subpools[pinned];
}

static uint64_t idle_bytes(const subpool *of)
{
    return of->idle.free_bytes + of->idle.busy_bytes;
}

// The caller holds LOCK_POOL, so a plain store is enough.
static void publish_idle_bytes(impel_device *device)
{
    atomic_store_explicit(&device->ledger.counters[IMPEL_COUNTER_POOL_IDLE_BYTES],
                          idle_bytes(subpool_of(device, false)) +
                              idle_bytes(subpool_of(device, true)),
                          memory_order_relaxed);
}

static void drop_block(pool_block *block)
{
    if (--block->references == 0)
        host_release(block);
}

// Asks the backend about a sample of the busy blocks, and returns whether any has become free. A
// query may block, so the lock is released meanwhile, and other threads may take those blocks.
static bool poll_sample(idle_blocks *idle)
{
    pool_block *sample[SAMPLE_BLOCKS];
    impel_event *events[SAMPLE_BLOCKS];
    uint32_t asked = 0;
    bool any_freed = false;
    lock(LOCK_POOL);
    const uint32_t count = idle_sample_busy(idle, sample);
    for (uint32_t i = 0; i < count; i++) {
        pool_block *const block = sample[i];
        any_freed |= idle_update(idle, block);
        if (block->state == BLOCK_BUSY && !block->captured) {
            block->references++;
            sample[asked] = block;
            events[asked++] = event_keep(block->busy_until);
        }
    }
    unlock(LOCK_POOL);
    if (asked == 0)
        return any_freed;

    for (uint32_t i = 0; i < asked; i++) {
        (void)event_poll(events[i]); // the event remembers the answer
        event_drop(events[i]);
    }
    lock(LOCK_POOL);
    for (uint32_t i = 0; i < asked; i++) {
        any_freed |= idle_update(idle, sample[i]);
        drop_block(sample[i]);
    }
    unlock(LOCK_POOL);
    return any_freed;
}

// Polls until a sample frees nothing. Stopping there keeps a new call cheap even when many earlier
// calls are still waiting to run.
static void poll_some(idle_blocks *idle)
{
    while (poll_sample(idle))
        continue;
}

// Polls every busy block. Returns whether any is still busy with queued work, rather than held by a
// captured graph.
static bool poll_all(idle_blocks *idle)
{
    lock(LOCK_POOL);
    const uint64_t samples = divide_up(idle->busy_count, SAMPLE_BLOCKS / 2);
    unlock(LOCK_POOL);
    for (uint64_t i = 0; i < samples; i++)
        (void)poll_sample(idle);
    lock(LOCK_POOL);
    list_link *busy = idle->busy.oldest;
    while (busy && CONTAINER_OF(busy, pool_block, by_age)->captured)
        busy = busy->newer;
    unlock(LOCK_POOL);
    return busy != NULL;
}

static void release_to_driver(pool_block *block)
{
    impel_device *const device = block->device;
    log_message(IMPEL_LOG_MEMORY, DEVICE_FORMAT " releases %lu bytes", DEVICE_NAME(&device->info),
                block->bytes);
    if (block->host) {
        device->slots->pinned_release(device->handle, block->host, block->handle);
    } else {
        device->slots->memory_release(device->handle, block->handle);
        device->pool->capped_bytes -= block->bytes;
    }
    ledger_count(&device->ledger, IMPEL_COUNTER_RELEASES);
    device->ledger.counters[IMPEL_COUNTER_POOL_BYTES] -= block->bytes;
    event_drop(block->busy_until);
    drop_block(block);
}

// Drivers wait for the whole device when they release pinned memory, so that is done only when the
// user asks for it, or pinned memory has run out.
static bool may_release(const impel_device *device, bool pinned, bool pinned_too)
{
    return (!pinned || pinned_too || device->backend->synchronous) &&
           backend_check_fork(device->backend) == IMPEL_OK;
}

// The caller holds LOCK_POOL.
static bool has_excess(const pool *of, const subpool *kind)
{
    return idle_bytes(&of->subpools[false]) + idle_bytes(&of->subpools[true]) > of->idle_limit ||
           (!of->is_users_limit && idle_bytes(kind) > IDLE_PEAKS * kind->peak_bytes);
}

// Releases free blocks, the least recently used first, and returns whether there were any.
static bool release_free(impel_device *device, subpool *kind, bool only_excess)
{
    for (bool released = false;; released = true) {
        lock(LOCK_POOL);
        const bool wanted = !only_excess || has_excess(device->pool, kind);
        pool_block *const block = wanted ? idle_oldest_free(&kind->idle) : NULL;
        if (block) {
            idle_remove(&kind->idle, block);
            publish_idle_bytes(device);
        } else if (wanted && only_excess) {
            device->pool->has_excess = true;
        }
        unlock(LOCK_POOL);
        if (!block)
            return released;
        release_to_driver(block);
    }
}

void pool_release_excess(impel_device *device)
{
    if (!device->pool->has_excess)
        return;
    device->pool->has_excess = false;
    for (uint32_t pinned = 0; pinned < 2 && may_release(device, pinned, false); pinned++) {
        poll_some(&subpool_of(device, pinned)->idle);
        release_free(device, subpool_of(device, pinned), true);
    }
}

typedef enum shrinking {
    SHRANK_NOTHING,
    SHRINKS_LATER, // when queued work is done
    SHRANK,
} shrinking;

// Releases all free blocks, or only those over the limit. Unlike pool_release_excess, this first
// polls every busy block, so it overlooks none.
static shrinking shrink(impel_device *device, bool only_excess, bool pinned_too)
{
    bool any_busy = false;
    bool any_released = false;
    for (uint32_t pinned = 0; pinned < 2 && may_release(device, pinned, pinned_too); pinned++) {
        any_busy |= poll_all(&subpool_of(device, pinned)->idle);
        any_released |= release_free(device, subpool_of(device, pinned), only_excess);
    }
    if (any_released)
        return SHRANK;
    return any_busy ? SHRINKS_LATER : SHRANK_NOTHING;
}

// A buffer that the user has just freed stays busy until the work before it ends, so this waits for
// busy blocks. The wait has a time limit, since that work may be waiting for this very thread.
bool pool_makes_room(impel_device *device, impel_status status, bool pinned_too)
{
    for (int waited = 0; status == IMPEL_ERROR_OUT_OF_MEMORY && waited < MAX_WAIT_FOR_ROOM_MS;
         waited++) {
        const shrinking outcome = shrink(device, false, pinned_too);
        if (outcome != SHRINKS_LATER)
            return outcome == SHRANK;
        usleep(1000);
    }
    return false;
}

// The caller holds LOCK_POOL.
static void count_as_taken(subpool *kind, pool_block *block, uint64_t bytes)
{
    block->freed = false;
    block->needed_bytes = min_u64(size_class(bytes), block->bytes);
    kind->taken_bytes += block->needed_bytes;
    kind->peak_bytes = max_u64(kind->peak_bytes, kind->taken_bytes);
}

// Takes a free block of at most `most` bytes, or a busy one of at most `most_if_busy` from the
// request's own stream. A busy block is preferred, since no other stream can use it yet.
static pool_block *take_idle(impel_device *device, const request *asked, uint64_t most,
                             uint64_t most_if_busy)
{
    subpool *const kind = subpool_of(device, asked->pinned);
    lock(LOCK_POOL);
    pool_block *block = idle_find_busy(&kind->idle, asked->order, asked->bytes, most_if_busy);
    if (!block)
        block = idle_find_free(&kind->idle, asked->bytes, most);
    if (block) {
        idle_remove(&kind->idle, block);
        publish_idle_bytes(device);
        count_as_taken(kind, block, asked->bytes);
    }
    unlock(LOCK_POOL);
    if (block && block->busy_until && block->busy_until->complete) {
        event_drop(block->busy_until);
        block->busy_until = NULL;
        block->busy_order = 0;
    }
    return block;
}

// Whether the pool is so near its limit that it may have released blocks, or soon will. If calls of
// many sizes then each allocated a block of their own, they would keep evicting each other's.
static bool is_crowded(const impel_device *device, bool pinned)
{
    const subpool *const kind = subpool_of(device, pinned);
    lock(LOCK_POOL);
    const bool crowded =
        idle_bytes(kind) + kind->taken_bytes > (IDLE_PEAKS - 1) * kind->peak_bytes ||
        idle_bytes(kind) > device->pool->idle_limit / 2;
    unlock(LOCK_POOL);
    return crowded;
}

static pool_block *reuse(impel_device *device, const request *asked)
{
    const uint64_t wanted = size_class(asked->bytes);
    pool_block *block = take_idle(device, asked, wanted, 2 * wanted);
    if (block)
        return block;
    poll_some(&subpool_of(device, asked->pinned)->idle);
    const uint64_t most =
        asked->brief && is_crowded(device, asked->pinned) ? LARGEST_BLOCK : 2 * wanted;
    return take_idle(device, asked, most, most);
}

// The pool seldom releases a driver's pinned blocks; see may_release. So when requests keep
// outgrowing them, the next block is made twice as large as needed, which bounds their total size.
static uint64_t new_block_size(const impel_device *device, const request *asked)
{
    const uint64_t wanted = size_class(asked->bytes);
    if (may_release(device, asked->pinned, false))
        return wanted;
    subpool *const kind = subpool_of(device, asked->pinned);
    lock(LOCK_POOL);
    const bool outgrows =
        wanted > kind->largest_bytes &&
        kind->idle.free_bytes + idle_busy_bytes(&kind->idle, asked->order) >= wanted;
    unlock(LOCK_POOL);
    return outgrows ? 2 * wanted : wanted;
}

static void count_as_new(pool_block *block, const request *asked)
{
    impel_device *const device = block->device;
    subpool *const kind = subpool_of(device, asked->pinned);
    _Atomic uint64_t *const counters = device->ledger.counters;
    const uint64_t limit = default_limit(device->pool);
    ledger_count(&device->ledger, IMPEL_COUNTER_ALLOCATIONS);
    lock(LOCK_POOL);
    counters[IMPEL_COUNTER_POOL_BYTES] += block->bytes;
    counters[IMPEL_COUNTER_POOL_PEAK_BYTES] =
        max_u64(counters[IMPEL_COUNTER_POOL_PEAK_BYTES], counters[IMPEL_COUNTER_POOL_BYTES]);
    if (!device->pool->is_users_limit)
        device->pool->idle_limit = limit;
    count_as_taken(kind, block, asked->bytes);
    // The busy blocks have just been polled, so they are in use. Those of the request's own stream
    // do not count: their work ends before this block's begins.
    const uint64_t in_flight = kind->idle.busy_bytes - idle_busy_bytes(&kind->idle, asked->order);
    kind->peak_bytes = max_u64(kind->peak_bytes, kind->taken_bytes + in_flight);
    kind->largest_bytes = max_u64(kind->largest_bytes, block->bytes);
    unlock(LOCK_POOL);
}

static impel_status allocate_within_cap(const impel_device *device, uint64_t bytes, void **handle)
{
    pool *const of = device->pool;
    const uint64_t held = atomic_fetch_add(&of->capped_bytes, bytes);
    const impel_status status =
        held + bytes > of->cap_bytes
            ? fail(IMPEL_ERROR_OUT_OF_MEMORY,
                   "IMPEL_MEMORY_MIB allows %lu bytes, of which %lu are in use", of->cap_bytes,
                   held)
            : device->slots->memory_allocate(device->handle, bytes, handle);
    if (status != IMPEL_OK)
        of->capped_bytes -= bytes;
    return status;
}

static impel_status allocate(impel_device *device, const request *asked, uint64_t bytes,
                             pool_block **block)
{
    pool_block *const fresh = host_allocate(sizeof *fresh);
    if (!fresh)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    fresh->references = 1;
    fresh->device = device;
    fresh->bytes = bytes;
    fresh->class_index = class_index(bytes);
    const impel_status status =
        asked->pinned
            ? device->slots->pinned_allocate(device->handle, bytes, &fresh->host, &fresh->handle)
            : allocate_within_cap(device, bytes, &fresh->handle);
    if (status != IMPEL_OK) {
        host_release(fresh);
        return status;
    }
    log_message(IMPEL_LOG_MEMORY, DEVICE_FORMAT " allocates %lu bytes", DEVICE_NAME(&device->info),
                bytes);
    count_as_new(fresh, asked);
    *block = fresh;
    return IMPEL_OK;
}

static impel_status take(impel_device *device, const request *asked, pool_block **block)
{
    *block = NULL;
    if (asked->bytes > LARGEST_BLOCK)
        return fail(IMPEL_ERROR_OUT_OF_MEMORY, "no device has %lu bytes of memory", asked->bytes);
    *block = reuse(device, asked);
    if (*block)
        return IMPEL_OK;
    impel_status status = allocate(device, asked, new_block_size(device, asked), block);
    // If memory ran out, release idle blocks and ask for no more than is needed. The last try comes
    // after the pool has nothing left to release.
    for (bool has_room = true; has_room && status == IMPEL_ERROR_OUT_OF_MEMORY;) {
        has_room = pool_makes_room(device, status, asked->pinned);
        status = allocate(device, asked, round_up(max_u64(asked->bytes, 1), SMALLEST_BLOCK), block);
    }
    return status;
}

impel_status pool_take(impel_device *device, uint64_t bytes, bool pinned, pool_block **block)
{
    return take(device, &(request){.bytes = bytes, .pinned = pinned}, block);
}

impel_status pool_take_briefly(impel_device *device, uint64_t bytes, bool pinned, uint64_t order,
                               pool_block **block)
{
    return take(device, &(request){bytes, pinned, .brief = true, .order = order}, block);
}

void pool_return(pool_block *block, impel_event *done, uint64_t order)
{
    if (!block)
        return;
    impel_device *const device = block->device;
    subpool *const kind = subpool_of(device, block->host != NULL);
    if (done) {
        event_drop(block->busy_until);
        block->busy_until = done->complete ? NULL : event_keep(done);
        block->busy_order = block->busy_until ? order : 0;
    }
    lock(LOCK_POOL);
    block->freed = true;
    kind->taken_bytes -= block->needed_bytes;
    idle_add(&kind->idle, block);
    publish_idle_bytes(device);
    if (has_excess(device->pool, device->backend->synchronous ? kind : subpool_of(device, false)))
        device->pool->has_excess = true;
    unlock(LOCK_POOL);
    pool_release_excess(device);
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

impel_status pool_take_host_array(impel_device *device, uint64_t bytes, host_array *taken)
{
    return host_array_take(&device->pool->host_arrays, bytes, taken);
}

void pool_return_host_array(impel_device *device, host_array taken)
{
    // Finding the limit reads several files, which a small array can do without.
    if (taken.bytes < LEAST_KEPT_BYTES) {
        host_release(taken.memory);
        return;
    }
    const uint64_t installed = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    pool *const of = device->pool;
    lock(LOCK_POOL);
    const uint64_t users_limit = of->is_users_limit ? of->idle_limit : UINT64_MAX;
    unlock(LOCK_POOL);
    const uint64_t allowed =
        min_u64(installed, min_u64(quota_cgroup_bytes(), quota_rlimit_bytes()));
    host_array_return(&of->host_arrays, taken, min_u64(users_limit, allowed / IDLE_SHARE));
}

impel_status impel_pool_set_limit(impel_device *device, uint64_t idle_bytes)
{
    LIBRARY_SCOPE();
    IMPEL_TRY(device_resolve(&device));
    lock(LOCK_POOL);
    device->pool->idle_limit = idle_bytes;
    device->pool->is_users_limit = true;
    unlock(LOCK_POOL);
    shrink(device, true, true);
    host_arrays_release(&device->pool->host_arrays);
    return IMPEL_OK;
}

impel_status impel_pool_trim(impel_device *device)
{
    LIBRARY_SCOPE();
    IMPEL_TRY(device_resolve(&device));
    shrink(device, false, true);
    host_arrays_release(&device->pool->host_arrays);
    lock(LOCK_POOL);
    for (uint32_t pinned = 0; pinned < 2; pinned++) {
        subpool *const kind = subpool_of(device, pinned);
        kind->peak_bytes = kind->taken_bytes + kind->idle.busy_bytes;
        kind->largest_bytes = 0;
    }
    unlock(LOCK_POOL);
    if (device->slots->trim)
        device->slots->trim(device->handle);
    return IMPEL_OK;
}
