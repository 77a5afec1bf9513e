// Staging lets a device that cannot use host memory work on host arrays. They are copied to the
// device before a call's steps, and back after them.
//
// Host memory is either pinned (page-locked, so that a device can copy it in the background) or
// pageable. A bounce buffer is a piece of the call's pinned block that pageable data passes
// through.
#include "base/allocate.h"
#include "base/arithmetic.h"
#include "core/ring.h"
#include "core/step.h"
#include "core/transfer.h"

// A blocking call uses a bounce buffer for this many bytes or fewer, which saves it a second wait.
#define SMALL_BYTES 4096

// How a host array reaches the device. Drivers block while they copy pageable memory, so such a
// copy is never queued on the user's stream.
typedef enum route {
    ROUTE_DIRECT,  // queued as it is: the array is pinned, or the backend is synchronous
    ROUTE_CALLER,  // a blocking call copies it on the calling thread
    ROUTE_RING,    // through core/ring.h: on the calling thread if the call blocks, else queued
    ROUTE_BOUNCED, // copied to or from a bounce buffer, whose transfer is queued
    ROUTE_MAPPED,  // only copied to or from a bounce buffer, which kernels use in place
} route;

// A range of host memory that the device works on a copy of. A call's stages do not overlap.
//
// A plain copy that needs staging is a stage whose other end is known from the start. In a copy
// between host arrays `bounce` is the target, and otherwise `place` is the end on the device.
struct stage {
    char *host;
    uint64_t bytes;
    storage_use use;
    bool pinned;
    bool single; // it is one element
    route route;
    uint64_t bounce_at;
    uint64_t scratch_at;
    char *bounce;              // the address of its bounce buffer
    storage place;             // where the device's copy is
    struct host_copy *headers; // if the call is replayed; indexed by `to_device`
    char *ring;
    ring_state *ring_states[2]; // if the call is replayed; indexed by `to_device`
    stage *next;
};

// The arguments of a callback that copies between an array and its bounce buffer. A graph runs its
// callbacks many times, so it keeps these in its pinned block, as a header before the data.
typedef struct host_copy {
    void *to;
    const void *from;
    uint64_t bytes;
} host_copy;

#define HEADER_BYTES 64
_Static_assert(2 * sizeof(host_copy) <= HEADER_BYTES, "a copy each way precedes the data");

static bool overlap(const stage *a, const stage *b)
{
    return (uintptr_t)a->host < (uintptr_t)b->host + b->bytes &&
           (uintptr_t)b->host < (uintptr_t)a->host + a->bytes;
}

static void absorb(stage *into, const stage *other)
{
    char *const start = into->host < other->host ? into->host : other->host;
    const uint64_t bytes = max_u64((uint64_t)(into->host - start) + into->bytes,
                                   (uint64_t)(other->host - start) + other->bytes);
    // Unless the two ranges are the same, no part of the merged one is known to be overwritten, so
    // it must be copied in.
    const bool same = bytes == into->bytes && bytes == other->bytes;
    into->use |= other->use | (same ? 0 : USE_READ);
    into->pinned = into->pinned && other->pinned;
    into->single = false;
    into->bytes = bytes;
    into->host = start;
}

stage *stage_add(impel_call *call, const storage *where, uint64_t bytes, storage_use use,
                 bool single)
{
    stage *const added = call_allocate(call, sizeof *added);
    if (!added)
        return NULL;
    *added = (stage){storage_address(where), bytes, use, .single = single};
    added->pinned = where->block && where->block->device == call->device;
    stage **link = &call->stages;
    while (*link) {
        if (overlap(added, *link)) {
            absorb(added, *link);
            *link = (*link)->next;
        } else {
            link = &(*link)->next;
        }
    }
    return *link = added;
}

void stage_copy(impel_call *call, const storage *to, const storage *from, uint64_t bytes)
{
    stage *const added = from->device ? stage_add(call, to, bytes, USE_OVERWRITE, false)
                                      : stage_add(call, from, bytes, USE_READ, false);
    if (added && (to->device || from->device))
        added->place = from->device ? *from : *to;
    else if (added)
        added->bounce = storage_address(to);
}

// `pageable_bytes` is the total size of the call's pageable arrays.
static route route_for(const impel_call *call, const stage *moved, uint64_t pageable_bytes)
{
    if (moved->bounce)
        return ROUTE_MAPPED;
    if (moved->pinned || call->device->backend->synchronous)
        return ROUTE_DIRECT;
    if (!call->blocking && moved->bytes >= RING_MIN_ARRAY_BYTES)
        return ROUTE_RING;
    // Only a GPU gains from the ring. A CPU's driver copies pageable memory as fast as pinned.
    if (call->blocking && moved->bytes > SMALL_BYTES)
        return pageable_bytes >= RING_MIN_ARRAY_BYTES && call_is_on_gpu(call) ? ROUTE_RING
                                                                              : ROUTE_CALLER;
    const bool is_result = moved->single && moved->use == USE_OVERWRITE;
    return is_result && device_has(call->device, IMPEL_FEATURE_MAPS_PINNED) ? ROUTE_MAPPED
                                                                            : ROUTE_BOUNCED;
}

// The offset that gives the copy the same alignment as the host array. That matters because a
// merged stage may hold arrays of different types.
static uint64_t misalignment(const impel_call *call, const stage *moved)
{
    return (uintptr_t)moved->host %
           (call->aligns_widely ? IMPEL_MAX_ALIGNMENT : IMPEL_SCRATCH_ALIGNMENT);
}

static bool is_replayed(const impel_call *call)
{
    return call->captured || call->policy.graph;
}

static ring_transfer ring_transfer_of(const impel_call *call, const stage *moved, bool to_device)
{
    return (ring_transfer){moved->place, moved->host, moved->bytes,
                           to_device,    moved->ring, call->ring_bytes / 2};
}

static void lay_out_ring(impel_call *call, stage *moved, uint64_t pageable_bytes)
{
    call->ring_bytes = 2 * ring_slot_bytes(pageable_bytes);
    const ring_transfer array = ring_transfer_of(call, moved, true);
    if (is_replayed(call))
        moved->bounce_at = call_reserve(call, &call->bounce_bytes, 2 * ring_state_bytes(&array));
}

void stages_lay_out(impel_call *call)
{
    uint64_t pageable_bytes = 0;
    for (const stage *each = call->stages; each; each = each->next)
        pageable_bytes += each->pinned ? 0 : each->bytes;
    for (stage *each = call->stages; each; each = each->next) {
        const uint64_t bytes = each->bounce ? 0 : misalignment(call, each) + each->bytes;
        each->route = route_for(call, each, pageable_bytes);
        if (each->route == ROUTE_RING)
            lay_out_ring(call, each, pageable_bytes);
        if (each->route >= ROUTE_BOUNCED)
            each->bounce_at = call_reserve(call, &call->bounce_bytes, HEADER_BYTES + bytes);
        if (each->route != ROUTE_MAPPED && !each->place.device)
            each->scratch_at = call_reserve(call, &call->scratch_bytes, bytes);
    }
}

static host_copy bounce_copy(const stage *moved, bool to_device)
{
    return to_device ? (host_copy){moved->bounce, moved->host, moved->bytes}
                     : (host_copy){moved->host, moved->bounce, moved->bytes};
}

static void bind_bounce(const impel_call *call, stage *moved, const pool_block *pinned, uint64_t at)
{
    const uint64_t data_at = at + HEADER_BYTES + misalignment(call, moved);
    if (!moved->bounce)
        moved->bounce = (char *)pinned->host + data_at;
    if (moved->route == ROUTE_MAPPED)
        moved->place = (storage){call->device, pinned->handle, .offset = data_at};
    if (is_replayed(call)) {
        moved->headers = (void *)((char *)pinned->host + at);
        moved->headers[false] = bounce_copy(moved, false);
        moved->headers[true] = bounce_copy(moved, true);
    }
}

static void bind_ring(const impel_call *call, stage *moved, const pool_block *pinned, uint64_t at)
{
    moved->ring = pinned->host;
    for (uint32_t to_device = 0; to_device < 2 && is_replayed(call); to_device++) {
        const ring_transfer array = ring_transfer_of(call, moved, to_device);
        char *const state = moved->ring + at + to_device * ring_state_bytes(&array);
        moved->ring_states[to_device] = ring_state_init(state, &array);
    }
}

void stages_bind(impel_call *call, impel_memory scratch, const pool_block *pinned,
                 uint64_t bounce_at)
{
    for (stage *each = call->stages; each; each = each->next) {
        if (each->route >= ROUTE_BOUNCED)
            bind_bounce(call, each, pinned, bounce_at + each->bounce_at);
        if (!each->place.device)
            each->place =
                (storage){call->device, scratch.handle,
                          .offset = scratch.offset + each->scratch_at + misalignment(call, each)};
        if (each->route == ROUTE_RING)
            bind_ring(call, each, pinned, bounce_at + each->bounce_at);
    }
}

impel_memory stages_find(const impel_call *call, const char *host)
{
    const stage *found = call->stages;
    while ((uintptr_t)host - (uintptr_t)found->host >= found->bytes)
        found = found->next;
    return (impel_memory){found->place.handle,
                          found->place.offset + (uint64_t)(host - found->host)};
}

static bool is_copied(const stage *moved, bool to_device)
{
    return (moved->use & (to_device ? USE_READ | USE_WRITE : USE_WRITE | USE_OVERWRITE)) != 0;
}

bool stages_hold_array(const impel_call *call)
{
    const stage *each = call->stages;
    while (each && each->single)
        each = each->next;
    return each != NULL;
}

bool stages_need_host_copy_in(const impel_call *call)
{
    for (const stage *each = call->stages; each && call->blocking; each = each->next)
        if (is_copied(each, true) && each->route != ROUTE_DIRECT)
            return true;
    return false;
}

static void run_host_copy(void *user)
{
    const host_copy *const copy = user;
    memmove(copy->to, copy->from, copy->bytes);
}

static void run_host_copy_once(void *user)
{
    run_host_copy(user);
    host_release(user);
}

impel_status stages_move_on_host(const impel_call *call, bool to_device)
{
    ring_pipeline pipeline = {0};
    impel_status status = IMPEL_OK;
    for (const stage *each = call->stages; each && status == IMPEL_OK; each = each->next) {
        const storage host = {.handle = each->host};
        const ring_transfer array = ring_transfer_of(call, each, to_device);
        host_copy copy = bounce_copy(each, to_device);
        if (!is_copied(each, to_device))
            continue;
        if (each->route >= ROUTE_BOUNCED)
            run_host_copy(&copy);
        else if (each->route == ROUTE_RING)
            ring_move(&pipeline, &array);
        else if (each->route == ROUTE_CALLER)
            status = transfer(to_device ? &each->place : &host, to_device ? &host : &each->place,
                              each->bytes);
    }
    const impel_status moved = ring_finish(&pipeline);
    return status == IMPEL_OK ? moved : status;
}

// Queues the copy between an array and its bounce buffer. A blocking call makes that copy on the
// calling thread instead, in stages_move_on_host.
static impel_status enqueue_bounce(const impel_call *call, const stage *moved, void *queue,
                                   bool to_device)
{
    if (call->blocking || moved->route < ROUTE_BOUNCED)
        return IMPEL_OK;
    if (moved->headers)
        return call_enqueue_callback(call, queue, run_host_copy, &moved->headers[to_device]);
    host_copy *const copy = host_allocate(sizeof *copy);
    if (!copy)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    *copy = bounce_copy(moved, to_device);
    const impel_status status = call_enqueue_callback(call, queue, run_host_copy_once, copy);
    if (status != IMPEL_OK)
        host_release(copy);
    return status;
}

static impel_status enqueue_stage(const impel_call *call, const stage *moved, void *queue,
                                  bool to_device)
{
    if (moved->route == ROUTE_RING) {
        const ring_transfer array = ring_transfer_of(call, moved, to_device);
        return call->blocking ? IMPEL_OK
                              : ring_enqueue(&array, moved->ring_states[to_device], queue);
    }
    const storage host = {.handle = moved->bounce ? moved->bounce : moved->host};
    if (to_device)
        IMPEL_TRY(enqueue_bounce(call, moved, queue, true));
    if (moved->route != ROUTE_MAPPED)
        IMPEL_TRY(transfer_enqueue(call->device, queue, to_device ? &moved->place : &host,
                                   to_device ? &host : &moved->place, moved->bytes));
    return to_device ? IMPEL_OK : enqueue_bounce(call, moved, queue, false);
}

impel_status stages_enqueue(const impel_call *call, void *queue, bool to_device)
{
    for (const stage *each = call->stages; each; each = each->next)
        if (is_copied(each, to_device) && each->route != ROUTE_CALLER)
            IMPEL_TRY(enqueue_stage(call, each, queue, to_device));
    return IMPEL_OK;
}
