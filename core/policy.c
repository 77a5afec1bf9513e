// Checks the user's policy, and gets from it what a call needs: a stream, and scratch from the
// user's workspace, the user's hooks or the pool.
#include "core/step.h"

#include "base/arithmetic.h"

static impel_status check_policy(const impel_policy *policy, const impel_device *device)
{
    const impel_hooks *const hooks = policy->hooks;
    IMPEL_TRY(check_reserved("policy", policy->reserved, COUNT_OF(policy->reserved)));
    if (hooks)
        IMPEL_TRY(check_reserved("hooks", hooks->reserved, COUNT_OF(hooks->reserved)));
    if (hooks && !hooks->get_temporary != !hooks->return_temporary)
        return fail(IMPEL_ERROR_ARGUMENT, "get_temporary and return_temporary come as a pair");
    if (policy->wait_count > IMPEL_MAX_WAITS)
        return fail(IMPEL_ERROR_LIMIT, "the wait list has %u events; the limit is %d",
                    policy->wait_count, IMPEL_MAX_WAITS);
    for (uint32_t i = 0; i < policy->wait_count; i++) {
        const impel_status status = event_check(policy->waits ? policy->waits[i] : NULL, device);
        if (status != IMPEL_OK)
            return fail(status, "entry %u of the wait list: %s", i, impel_error());
    }
    if (policy->graph && (policy->wait_count || policy->done))
        return fail(IMPEL_ERROR_ARGUMENT, "a recorded call takes no events; give them to "
                                          "impel_graph_launch");
    return IMPEL_OK;
}

impel_status policy_resolve(const impel_policy *policy, impel_device **device,
                            impel_stream **stream)
{
    *stream = policy->graph ? NULL : policy->stream;
    if (policy->graph) {
        IMPEL_TRY(graph_device(policy->graph, device));
    } else {
        if (!*stream && policy->hooks && policy->hooks->get_stream) {
            const library_visit paused = library_pause();
            *stream = policy->hooks->get_stream(policy->hooks->user);
            library_resume(paused);
        }
        IMPEL_TRY(stream_resolve(policy->device, stream));
        *device = (*stream)->device;
    }
    return check_policy(policy, *device);
}

bool policy_lends_scratch(const impel_policy *policy)
{
    return policy->workspace.handle || (policy->hooks && policy->hooks->get_temporary);
}

static bool is_aligned(const impel_device *device, impel_block block)
{
    const uint64_t base = device_has(device, IMPEL_FEATURE_ADDRESSES) ? (uintptr_t)block.handle : 0;
    return (base + block.offset) % IMPEL_SCRATCH_ALIGNMENT == 0;
}

static impel_status use_workspace(const impel_device *device, impel_block workspace, uint64_t bytes)
{
    if (workspace.bytes < bytes)
        return fail(IMPEL_ERROR_OUT_OF_MEMORY,
                    "the workspace is too small: it has %lu bytes, and the call needs %lu",
                    workspace.bytes, bytes);
    if (!is_aligned(device, workspace))
        return fail(IMPEL_ERROR_ARGUMENT, "the workspace is not aligned to %d bytes",
                    IMPEL_SCRATCH_ALIGNMENT);
    return IMPEL_OK;
}

static impel_status ask_hook(const impel_hooks *hooks, impel_stream *stream, uint64_t bytes,
                             call_scratch *borrowed)
{
    impel_block block = {.bytes = bytes};
    const library_visit paused = library_pause();
    const impel_status status = hooks->get_temporary(hooks->user, stream, bytes, &block);
    library_resume(paused);
    if (status != IMPEL_OK)
        return fail(IMPEL_ERROR_HOOK, "the get_temporary hook refused %lu bytes with %s", bytes,
                    impel_status_name(status));
    borrowed->block = block;
    borrowed->from_hook = true;
    if (!block.handle || block.bytes < bytes || !is_aligned(stream->device, block))
        return fail(IMPEL_ERROR_HOOK,
                    "the get_temporary hook gave a block that is NULL, under %lu bytes, or not "
                    "aligned to %d",
                    bytes, IMPEL_SCRATCH_ALIGNMENT);
    return IMPEL_OK;
}

static impel_status ask_pool(impel_stream *stream, uint64_t bytes, bool pinned,
                             bool in_stream_order, pool_block **block)
{
    return in_stream_order
               ? pool_take_briefly(stream->device, bytes, pinned, stream_order(stream), block)
               : pool_take(stream->device, bytes, pinned, block);
}

impel_status scratch_borrow(const impel_policy *policy, impel_stream *stream,
                            uint64_t scratch_bytes, uint64_t pinned_bytes, bool in_stream_order,
                            call_scratch *borrowed)
{
    *borrowed = (call_scratch){0};
    if (pinned_bytes > 0)
        IMPEL_TRY(ask_pool(stream, pinned_bytes, true, in_stream_order, &borrowed->pinned));
    if (scratch_bytes == 0)
        return IMPEL_OK;
    if (policy->workspace.handle) {
        borrowed->block = policy->workspace;
        return use_workspace(stream->device, policy->workspace, scratch_bytes);
    }
    if (policy->hooks && policy->hooks->get_temporary)
        return ask_hook(policy->hooks, stream, scratch_bytes, borrowed);
    IMPEL_TRY(ask_pool(stream, scratch_bytes, false, in_stream_order, &borrowed->pooled));
    borrowed->block = (impel_block){borrowed->pooled->handle, 0, borrowed->pooled->bytes};
    return IMPEL_OK;
}

void scratch_return(const impel_policy *policy, impel_stream *stream, const call_scratch *borrowed,
                    impel_event *done)
{
    if (borrowed->from_hook) {
        const library_visit paused = library_pause();
        policy->hooks->return_temporary(policy->hooks->user, stream, done, borrowed->block);
        library_resume(paused);
    }
    const uint64_t order = stream ? stream_order(stream) : 0;
    pool_return(borrowed->pooled, done, order);
    pool_return(borrowed->pinned, done, order);
}
