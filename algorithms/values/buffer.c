// Ranges over a device's memory: buffers that Impel allocates, and the vendor's own.
#include <impel/buffer.h>

#include "algorithms/values/record.h"
#include <impel/copy.h>

static impel_status make_buffer(impel_range *buffer, const impel_policy *policy,
                                const impel_type *type, uint64_t count, bool pinned)
{
    uint64_t bytes = 0;
    storage where = {0};
    IMPEL_TRY(range_measure(&type, count, &bytes));
    IMPEL_TRY(storage_allocate(policy, bytes, pinned, &where));
    return range_start(buffer, RANGE_MEMORY, type, count,
                       RANGE_READABLE | RANGE_WRITABLE | RANGE_OWNED, &where, sizeof(where));
}

// A buffer that carries the thread's error, and that impel_free accepts.
static impel_range failed_buffer(const char *name, impel_status status)
{
    impel_range buffer;
    (void)range_or_failure(fail(status, "%s: %s", name, impel_error()), &buffer);
    ((range_record *)buffer.opaque)->flags = RANGE_OWNED;
    return buffer;
}

impel_range impel_range_alloc(const impel_policy *policy, const impel_type *type, uint64_t count)
{
    impel_range buffer;
    const impel_status status = make_buffer(&buffer, policy, type, count, false);
    return status == IMPEL_OK ? buffer : failed_buffer("impel_alloc", status);
}

impel_range impel_range_alloc_pinned(const impel_policy *policy, const impel_type *type,
                                     uint64_t count)
{
    impel_range buffer;
    const impel_status status = make_buffer(&buffer, policy, type, count, true);
    return status == IMPEL_OK ? buffer : failed_buffer("impel_alloc_pinned", status);
}

static impel_status release(const impel_policy *policy, const impel_range *buffer)
{
    const range_record *record = (const range_record *)buffer->opaque;
    if (record->kind == RANGE_ZEROED)
        return IMPEL_OK;
    if (!(record->flags & RANGE_OWNED)) {
        return fail(IMPEL_ERROR_ARGUMENT,
                    "impel_free: the range is a view, a slice or foreign memory, not a buffer from "
                    "impel_alloc");
    }
    return record->kind == RANGE_FAILED ? IMPEL_OK : storage_release(policy, range_storage(record));
}

impel_status impel_range_free(const impel_policy *policy, const impel_range *buffers,
                              uint32_t buffer_count)
{
    if (!buffers && buffer_count != 0)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_free: `buffers` is NULL");

    // A warm-up or a scratch query still allocates buffers, so it must free them too. The caller
    // gets one event, from the marker below, however many buffers there are.
    impel_policy queued = policy ? *policy : (impel_policy){0};
    queued.nosync = true;
    queued.warm_up = false;
    queued.scratch_bytes = NULL;
    queued.done = NULL;
    impel_status status = IMPEL_OK;
    for (uint32_t i = 0; i < buffer_count; i++) {
        const impel_status released = release(policy ? &queued : NULL, &buffers[i]);
        status = released == IMPEL_OK ? status : released;
    }
    if (!policy || !policy->done)
        return status;
    if (status != IMPEL_OK) {
        *policy->done = NULL;
        return status;
    }
    queued.done = policy->done;
    return impel_marker(&queued);
}

static impel_status make_buffer_like(impel_range *buffer, const impel_policy *policy,
                                     const impel_range *input)
{
    const range_record *record = NULL;
    IMPEL_TRY(range_open(input, &record));
    if (!(record->flags & RANGE_READABLE))
        return fail(IMPEL_ERROR_ARGUMENT, "`input` is read, but can only be written");
    return make_buffer(buffer, policy, record->type, record->count, false);
}

impel_range impel_alloc_copy(const impel_policy *policy, impel_range input)
{
    impel_range buffer = {0};
    impel_status status = make_buffer_like(&buffer, policy, &input);
    if (status == IMPEL_OK)
        status = impel_copy(policy, input, buffer);
    if (status == IMPEL_OK)
        return buffer;

    const impel_range failed = failed_buffer(__func__, status);
    const impel_policy all = policy ? *policy : (impel_policy){0};
    (void)release(&impel_par(.device = all.device, .stream = all.stream, .hooks = all.hooks,
                             .graph = all.graph),
                  &buffer);
    if (all.done)
        *all.done = NULL;
    return failed;
}

void *impel_data(impel_range range)
{
    const range_record *record = (const range_record *)range.opaque;
    return record->kind == RANGE_MEMORY ? storage_address(range_storage(record)) : NULL;
}

IMPEL__ADDRESS_ONLY(4)
static impel_status make_wrapped(impel_range *range, impel_device *device, const impel_type *type,
                                 const void *handle, uint64_t count, bool writable)
{
    uint64_t bytes = 0;
    storage where = {0};
    IMPEL_TRY(range_measure(&type, count, &bytes));
    if (!handle && count != 0)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_wrap: the handle is NULL");
    if ((uintptr_t)handle % type->alignment != 0)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_wrap: the memory is misaligned for %s",
                    type->name);
    IMPEL_TRY(storage_wrap(device, (void *)handle, bytes, &where));
    const uint32_t flags = RANGE_READABLE | (writable ? RANGE_WRITABLE : 0);
    return range_start(range, RANGE_MEMORY, type, count, flags, &where, sizeof(where));
}

impel_range impel_range_wrap(impel_device *device, const impel_type *type, const void *handle,
                             uint64_t count, bool writable)
{
    impel_range range;
    return range_or_failure(make_wrapped(&range, device, type, handle, count, writable), &range);
}

impel_status impel_range_native(impel_range range, impel_block *native)
{
    const range_record *record = NULL;
    IMPEL_TRY(range_open(&range, &record));
    if (!native)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_range_native: `native` is NULL");
    if (record->kind != RANGE_MEMORY || !range_storage(record)->device) {
        return fail(IMPEL_ERROR_ARGUMENT,
                    "impel_range_native: the range is a view or host memory, not a buffer");
    }
    const storage *where = range_storage(record);
    *native = (impel_block){where->handle, where->offset, record->count * record->type->size};
    if (where->offset && (impel_device_describe(where->device)->features & IMPEL_FEATURE_ADDRESSES))
        *native = (impel_block){(char *)where->handle + where->offset, 0, native->bytes};
    return IMPEL_OK;
}
