// A stream's slate.
#include "core/slate.h"

#include "core/step.h"

void slate_take(impel_stream *stream)
{
    impel_device *const device = stream->device;
    if (stream->id && !stream->per_thread && device_has(device, IMPEL_FEATURE_LOOK_BACK) &&
        device_has(device, IMPEL_FEATURE_ORDERED_GROUPS) &&
        pool_take(device, SLATE_BYTES, false, 0, &stream->slate) == IMPEL_OK)
        stream->slate->epoch = 0;
}

pool_block *plan_slate(const impel_plan *plan)
{
    const impel_call *const call = ((const step *)plan)->call;
    const impel_policy *const policy = &call->policy;
    const bool is_lent =
        policy->workspace.handle || (policy->hooks && policy->hooks->get_temporary);
    return call->stream && !call->captured && !is_lent && !policy->scratch_bytes
               ? call->stream->slate
               : NULL;
}
