// Turns a plain copy between any two places into a call's work: one transfer, which is queued or
// made by the calling thread, or else a stage.
#include "core/ring.h"
#include "core/step.h"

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
