// Picks the way to copy between two places: memmove, one of the backend's copy slots or, between
// two devices, a relay through the host.
#include "core/transfer.h"

#include "base/allocate.h"
#include "base/arithmetic.h"
#include "core/queues.h"

#define RELAY_BYTES ((uint64_t)32 << 20)

impel_status transfer_enqueue(const impel_device *device, void *queue, const storage *to,
                              const storage *from, uint64_t bytes)
{
    const impel_memory target = {to->handle, to->offset};
    const impel_memory source = {from->handle, from->offset};
    if (to->device != device)
        return device->slots->download(queue, storage_address(to), source, bytes);
    if (from->device != device)
        return device->slots->upload(queue, target, storage_address(from), bytes);
    return device->slots->copy(queue, target, source, bytes);
}

static impel_status transfer_on(impel_device *device, const storage *to, const storage *from,
                                uint64_t bytes)
{
    if (device->backend->synchronous)
        return transfer_enqueue(device, device->handle, to, from, bytes);
    impel_stream *stream = NULL;
    stream_queue *claimed = NULL;
    IMPEL_TRY(device_transfer_stream(device, &stream));
    IMPEL_TRY(stream_claim(stream, (wait_list){0}, &claimed));
    const impel_status queued = transfer_enqueue(device, claimed->handle, to, from, bytes);
    const impel_status status = stream_finish(stream, claimed, "a copy to or from the host");
    return queued == IMPEL_OK ? status : queued;
}

// Copies between two devices through a host buffer, the only memory that both can reach.
static impel_status relay(storage to, storage from, uint64_t bytes)
{
    const storage between = {.handle = host_allocate(min_u64(bytes, RELAY_BYTES))};
    impel_status status = between.handle ? IMPEL_OK : IMPEL_ERROR_OUT_OF_MEMORY;
    while (bytes > 0 && status == IMPEL_OK) {
        const uint64_t piece = min_u64(bytes, RELAY_BYTES);
        status = transfer_on(from.device, &between, &from, piece);
        if (status == IMPEL_OK)
            status = transfer_on(to.device, &to, &between, piece);
        from.offset += piece;
        to.offset += piece;
        bytes -= piece;
    }
    host_release(between.handle);
    return status;
}

impel_status transfer(const storage *to, const storage *from, uint64_t bytes)
{
    void *const target = storage_address(to);
    const void *const source = storage_address(from);
    if (target && source) {
        memmove(target, source, bytes);
        return IMPEL_OK;
    }
    if (!target && !source && to->device != from->device)
        return relay(*to, *from, bytes);
    return transfer_on(target ? from->device : to->device, to, from, bytes);
}
