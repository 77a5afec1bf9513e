// Allocates, frees and wraps the memory behind the user's buffers.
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
    IMPEL_TRY(pool_take(device, bytes, pinned, &block));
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
