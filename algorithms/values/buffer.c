// Ranges over a device's memory: buffers that Impel allocates, and the vendor's own.
#include <impel/buffer.h>

#include "algorithms/values/record.h"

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

static impel_status allocate(const impel_policy *policy, const impel_type *type, uint64_t count,
                             bool pinned, impel_range *buffer)
{
    const char *name = pinned ? "impel_alloc_pinned" : "impel_alloc";
    if (!buffer)
        return fail(IMPEL_ERROR_ARGUMENT, "%s: `buffer` is NULL", name);

    const impel_status status = make_buffer(buffer, policy, type, count, pinned);
    if (status != IMPEL_OK) {
        (void)range_or_failure(fail(status, "%s: %s", name, impel_error()), buffer);
        ((range_record *)buffer->opaque)->flags = RANGE_OWNED;
    }
    return status;
}

impel_status impel_buffer_alloc(const impel_policy *policy, const impel_type *type, uint64_t count,
                                impel_range *buffer)
{
    return allocate(policy, type, count, false, buffer);
}

impel_status impel_buffer_alloc_pinned(const impel_policy *policy, const impel_type *type,
                                       uint64_t count, impel_range *buffer)
{
    return allocate(policy, type, count, true, buffer);
}

impel_status impel_free(const impel_policy *policy, impel_range buffer)
{
    const range_record *record = (const range_record *)buffer.opaque;
    if (record->kind == RANGE_ZEROED)
        return IMPEL_OK;
    if (!(record->flags & RANGE_OWNED)) {
        return fail(IMPEL_ERROR_ARGUMENT,
                    "impel_free: the range is a view, a slice or foreign memory, not a buffer from "
                    "impel_alloc");
    }
    return record->kind == RANGE_FAILED ? IMPEL_OK : storage_release(policy, range_storage(record));
}

void *impel_data(impel_range range)
{
    const range_record *record = (const range_record *)range.opaque;
    return record->kind == RANGE_MEMORY ? storage_address(range_storage(record)) : NULL;
}

static impel_status make_wrapped(impel_range *range, impel_device *device, const impel_type *type,
                                 void *handle, uint64_t count)
{
    uint64_t bytes = 0;
    storage where = {0};
    IMPEL_TRY(range_measure(&type, count, &bytes));
    if (!handle && count != 0)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_wrap: the handle is NULL");
    if ((uintptr_t)handle % type->alignment != 0)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_wrap: the memory is misaligned for %s",
                    type->name);
    IMPEL_TRY(storage_wrap(device, handle, bytes, &where));
    return range_start(range, RANGE_MEMORY, type, count, RANGE_READABLE | RANGE_WRITABLE, &where,
                       sizeof(where));
}

impel_range impel_range_wrap(impel_device *device, const impel_type *type, void *handle,
                             uint64_t count)
{
    impel_range range;
    return range_or_failure(make_wrapped(&range, device, type, handle, count), &range);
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
