// Moves host arrays to the device before a call's steps, and back after them.
//
// Drivers block on pageable memory. A blocking call therefore moves it on the calling thread,
// outside the stream. Any other call bounces it through pinned memory, with a host callback in the
// stream's order.
#include "core/step.h"
#include "core/transfer.h"

// A blocking call bounces this much or less, which spares it a second wait.
#define SMALL_BYTES 4096

// A graph runs its callbacks many times, so their arguments lie in its pinned block.
typedef struct host_copy {
    void *to;
    const void *from;
    uint64_t bytes;
} host_copy;

#define HEADER_BYTES 64
_Static_assert(2 * sizeof(host_copy) <= HEADER_BYTES, "a copy each way precedes the data");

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

static bool goes(const stage *moved, bool inward)
{
    return !moved->merged &&
           (moved->use & (inward ? USE_READ | USE_WRITE : USE_WRITE | USE_OVERWRITE)) != 0;
}

static bool is_pageable(const stage *moved)
{
    return !moved->pinned && !moved->bounced;
}

static void absorb(stage *into, stage *other)
{
    char *const start = into->host < other->host ? into->host : other->host;
    const uint64_t bytes = max_u64((uint64_t)(into->host - start) + into->bytes,
                                   (uint64_t)(other->host - start) + other->bytes);
    // Once merged, no part is known to be overwritten unless the two are the same.
    const bool same = bytes == into->bytes && bytes == other->bytes;
    into->use |= other->use | (same ? 0 : USE_READ);
    into->pinned = into->pinned && other->pinned;
    into->single = false;
    other->merged = into;
    into->bytes = bytes;
    into->host = start;
}

stage *stage_add(impel_call *call, const storage *where, uint64_t bytes, storage_use use)
{
    stage *const added = call_allocate(call, sizeof *added);
    if (!added)
        return NULL;
    *added = (stage){storage_address(where), bytes, use, .next = call->stages};
    added->pinned = where->block && where->block->device == call->device;
    call->stages = added;
    return added;
}

static bool overlap(const stage *a, const stage *b)
{
    return (uintptr_t)a->host < (uintptr_t)b->host + b->bytes &&
           (uintptr_t)b->host < (uintptr_t)a->host + a->bytes;
}

// A new stage takes over, so that each view's own stage keeps the address that the view had.
static void merge_overlapping(impel_call *call)
{
    for (stage *a = call->stages; a; a = a->next) {
        for (stage *b = a->next; b && !a->merged; b = b->next) {
            if (b->merged || !overlap(a, b))
                continue;
            stage *const both = call_allocate(call, sizeof *both);
            if (!both)
                return;
            *both = *a;
            a->next = a->merged = both;
            absorb(both, b);
        }
    }
}

// The copy keeps the array's alignment, since merged arrays may have different types.
static uint64_t skew(const stage *moved)
{
    return (uintptr_t)moved->host % IMPEL_SCRATCH_ALIGNMENT;
}

void stages_lay_out(impel_call *call)
{
    merge_overlapping(call);
    for (stage *each = call->stages; each; each = each->next) {
        if (each->merged)
            continue;
        each->bounced = !each->pinned && !call->device->backend->synchronous &&
                        (!call->blocking || each->bytes <= SMALL_BYTES);
        each->mapped = each->bounced && each->single && each->use == USE_OVERWRITE &&
                       device_has(call->device, IMPEL_FEATURE_MAPS_PINNED);
        if (each->bounced)
            each->bounce_at =
                call_reserve(call, &call->bounce_bytes, HEADER_BYTES + skew(each) + each->bytes);
        if (!each->mapped && !each->place.device && !each->shares)
            each->scratch_at = call_reserve(call, &call->scratch_bytes, skew(each) + each->bytes);
    }
}

static storage host_side(const impel_call *call, const stage *moved)
{
    if (!moved->bounced)
        return (storage){.handle = moved->host};
    return (storage){.handle = call->bounce + moved->bounce_at + HEADER_BYTES + skew(moved)};
}

static host_copy bounce_copy(const impel_call *call, const stage *moved, bool inward)
{
    void *const bounce = host_side(call, moved).handle;
    return (host_copy){inward ? bounce : moved->host, inward ? moved->host : bounce, moved->bytes};
}

static host_copy *header(const impel_call *call, const stage *moved, bool inward)
{
    return (host_copy *)(void *)(call->bounce + moved->bounce_at) + inward;
}

static bool is_replayed(const impel_call *call)
{
    return call->captured || call->policy.graph;
}

void stages_bind(impel_call *call, const loan *borrowed, uint64_t bounce_at)
{
    const pool_block *const pinned = borrowed->bounce;
    call->bounce = pinned ? (char *)pinned->host + bounce_at : NULL;
    for (stage *each = call->stages; each; each = each->next) {
        if (each->merged)
            continue;
        if (each->shares)
            each->place = each->shares->place;
        else if (pinned && each->mapped)
            each->place =
                (storage){call->device, pinned->handle,
                          .offset = bounce_at + each->bounce_at + HEADER_BYTES + skew(each)};
        else if (!each->place.device)
            each->place =
                (storage){call->device, borrowed->scratch.handle,
                          .offset = borrowed->scratch.offset + each->scratch_at + skew(each)};
        if (pinned && each->bounced && is_replayed(call)) {
            *header(call, each, true) = bounce_copy(call, each, true);
            *header(call, each, false) = bounce_copy(call, each, false);
        }
    }
}

impel_memory stage_memory(const stage *of)
{
    const stage *whole = of;
    while (whole->merged)
        whole = whole->merged;
    return (impel_memory){whole->place.handle,
                          whole->place.offset + (uint64_t)(of->host - whole->host)};
}

// Whether the calling thread moves it, before or after the queued work.
static bool moves_on_host(const impel_call *call, const stage *moved, bool inward)
{
    return call->blocking && goes(moved, inward) && !moved->pinned &&
           !call->device->backend->synchronous;
}

bool stages_need_fetch(const impel_call *call)
{
    for (const stage *each = call->stages; each; each = each->next)
        if (moves_on_host(call, each, true))
            return true;
    return false;
}

static impel_status move_on_host(const impel_call *call, bool inward)
{
    for (const stage *each = call->stages; each; each = each->next) {
        if (!moves_on_host(call, each, inward))
            continue;
        const storage host = host_side(call, each);
        host_copy copy = bounce_copy(call, each, inward);
        if (each->bounced)
            run_host_copy(&copy);
        else
            IMPEL_TRY(transfer(inward ? &each->place : &host, inward ? &host : &each->place,
                               each->bytes));
    }
    return IMPEL_OK;
}

impel_status stages_fetch(const impel_call *call)
{
    return move_on_host(call, true);
}

impel_status stages_deliver(const impel_call *call)
{
    return move_on_host(call, false);
}

static impel_status enqueue_bounce(const impel_call *call, const stage *moved, void *queue,
                                   bool inward)
{
    const impel_backend *const slots = call->device->slots;
    if (is_replayed(call))
        return slots->queue_callback(queue, run_host_copy, header(call, moved, inward));
    host_copy *const copy = host_allocate(sizeof *copy);
    if (!copy)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    *copy = bounce_copy(call, moved, inward);
    const impel_status status = slots->queue_callback(queue, run_host_copy_once, copy);
    if (status != IMPEL_OK)
        host_release(copy);
    return status;
}

static impel_status enqueue_stage(const impel_call *call, const stage *moved, void *queue,
                                  bool inward)
{
    const impel_device *const device = call->device;
    const bool by_callback = moved->bounced && !call->blocking;
    const storage host = host_side(call, moved);
    if (by_callback && inward)
        IMPEL_TRY(enqueue_bounce(call, moved, queue, true));
    if (!moved->mapped)
        IMPEL_TRY(transfer_enqueue(device, queue, inward ? &moved->place : &host,
                                   inward ? &host : &moved->place, moved->bytes));
    if (by_callback && !inward)
        IMPEL_TRY(enqueue_bounce(call, moved, queue, false));
    return IMPEL_OK;
}

impel_status stages_enqueue(const impel_call *call, void *queue, bool inward)
{
    for (const stage *each = call->stages; each; each = each->next)
        if (goes(each, inward) && !(is_pageable(each) && moves_on_host(call, each, inward)))
            IMPEL_TRY(enqueue_stage(call, each, queue, inward));
    return IMPEL_OK;
}
