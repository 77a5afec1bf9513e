// The memory behind the user's buffers, and plain copies between any two places.
#include "core/ring.h"
#include "core/step.h"

void *storage_address(const storage *where)
{
    if (!where->handle || (where->device && !device_has(where->device, IMPEL_FEATURE_HOST_MEMORY)))
        return NULL;
    return (char *)where->handle + where->offset;
}

impel_status storage_allocate(const impel_policy *policy, uint64_t bytes, bool pinned,
                              storage *where)
{
    LIBRARY_SCOPE();
    impel_device *device = NULL;
    impel_stream *stream = NULL;
    IMPEL_TRY(policy_resolve(policy ? policy : &(impel_policy){0}, &device, &stream));
    pool_block *block = NULL;
    IMPEL_TRY(pool_take(device, bytes, pinned, 0, &block));
    *where = (storage){pinned ? NULL : device, pinned ? block->host : block->handle, 0, block};
    return IMPEL_OK;
}

impel_status storage_release(const impel_policy *policy, const storage *where)
{
    impel_policy queued = policy ? *policy : (impel_policy){.device = where->block->device};
    queued.nosync = true;
    impel_call *const call = call_begin("impel_free", &queued);
    if (where->block->freed)
        call_fail(call, IMPEL_ERROR_ARGUMENT, "the buffer is freed already");
    if (call_ok(call) &&
        call_check(call, device_expect("buffer", where->block->device, call->device))) {
        call->kind = WORK_FREE;
        call->work.freed = where->block;
        call->whole_stream = true;
    }
    return call_finish(call);
}

impel_status storage_wrap(impel_device *device, void *handle, uint64_t bytes, storage *where)
{
    LIBRARY_SCOPE();
    IMPEL_TRY(device_resolve(&device));
    *where = (storage){.device = device, .handle = handle};
    uint64_t extent = UINT64_MAX;
    if (bytes > 0 && device->slots->memory_extent)
        IMPEL_TRY(device->slots->memory_extent(device->handle, handle, &extent));
    if (bytes > extent)
        return fail(IMPEL_ERROR_LENGTH, "a range of %lu bytes runs past its buffer of %lu", bytes,
                    extent);
    return IMPEL_OK;
}

// Describes `where` from the point of view of the call's device. Another device's memory counts as
// host memory if the host can address it. If the call's device uses host memory directly, all such
// memory counts as its own.
static storage seen_from(const impel_device *device, const storage *where)
{
    void *const address = storage_address(where);
    if (where->device == device || !address)
        return *where;
    if (device_has(device, IMPEL_FEATURE_HOST_MEMORY))
        return (storage){(impel_device *)device, address, 0, NULL};
    return (storage){.handle = address, .block = where->device ? NULL : where->block};
}

void call_copy(impel_call *call, const storage *to, const storage *from, uint64_t bytes)
{
    if (!call_ok(call) || bytes == 0)
        return;
    const impel_device *const device = call->device;
    const storage target = seen_from(device, to);
    const storage source = seen_from(device, from);
    const bool foreign =
        (target.device && target.device != device) || (source.device && source.device != device);
    // On an out-of-order stream, a blocking call copies on the calling thread, because a driver
    // whose out-of-order queue is shared may hold a queued copy behind unrelated work that is
    // waiting. A large pageable array needs no such care: staging copies it on the calling thread
    // anyway.
    const storage *const outside = target.device ? &source : &target;
    const bool is_large_and_pageable =
        !outside->device && !outside->block && bytes >= RING_MIN_ARRAY_BYTES;
    const bool on_host = call->blocking && (foreign || (!target.device && !source.device) ||
                                            (!call->stream->id && !is_large_and_pageable));
    if (foreign && !on_host) {
        call_fail(call, IMPEL_ERROR_UNSUPPORTED,
                  "a copy with another GPU's memory passes through the host, and must block");
    } else if (on_host || (target.device && source.device)) {
        call->kind = WORK_COPY;
        call->work.copy.to = target;
        call->work.copy.from = source;
        call->work.copy.bytes = bytes;
        call->work.copy.on_host = on_host;
    } else {
        stage_copy(call, &target, &source, bytes);
    }
}
