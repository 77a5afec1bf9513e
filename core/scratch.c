// Borrows a call's memory from where its policy says: a workspace, the hooks, or the pool.
#include "core/step.h"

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
                             loan *borrowed)
{
    impel_block block = {.bytes = bytes};
    const impel_status status = hooks->get_temporary(hooks->user, stream, bytes, &block);
    if (status != IMPEL_OK)
        return fail(IMPEL_ERROR_HOOK, "the get_temporary hook refused %lu bytes with %s", bytes,
                    impel_status_name(status));
    borrowed->scratch = block;
    borrowed->from_hook = true;
    if (!block.handle || block.bytes < bytes || !is_aligned(stream->device, block))
        return fail(IMPEL_ERROR_HOOK,
                    "the get_temporary hook gave a block that is NULL, under %lu bytes, or not "
                    "aligned to %d",
                    bytes, IMPEL_SCRATCH_ALIGNMENT);
    return IMPEL_OK;
}

static impel_status take_scratch(const impel_policy *policy, impel_stream *stream, uint64_t bytes,
                                 uint64_t order, loan *borrowed)
{
    if (policy->workspace.handle) {
        borrowed->scratch = policy->workspace;
        return use_workspace(stream->device, policy->workspace, bytes);
    }
    if (policy->hooks && policy->hooks->get_temporary)
        return ask_hook(policy->hooks, stream, bytes, borrowed);
    IMPEL_TRY(pool_take(stream->device, bytes, false, order, &borrowed->pooled));
    borrowed->scratch = (impel_block){borrowed->pooled->handle, 0, borrowed->pooled->bytes};
    return IMPEL_OK;
}

impel_status loan_take(const impel_policy *policy, impel_stream *stream, uint64_t scratch_bytes,
                       uint64_t bounce_bytes, bool in_stream_order, loan *borrowed)
{
    *borrowed = (loan){0};
    impel_status status = IMPEL_OK;
    const uint64_t order = in_stream_order ? stream->id : 0;
    if (bounce_bytes > 0)
        status = pool_take(stream->device, bounce_bytes, true, order, &borrowed->bounce);
    if (status == IMPEL_OK && scratch_bytes > 0)
        status = take_scratch(policy, stream, scratch_bytes, order, borrowed);
    if (status == IMPEL_OK)
        return IMPEL_OK;
    char *const message = host_copy_text(impel_error()); // the hook may call Impel
    loan_return(policy, stream, borrowed, NULL);
    *borrowed = (loan){0};
    fail(status, "%s", message ? message : "out of host memory");
    host_release(message);
    return status;
}

void loan_return(const impel_policy *policy, impel_stream *stream, const loan *borrowed,
                 impel_event *done)
{
    if (borrowed->from_hook)
        policy->hooks->return_temporary(policy->hooks->user, stream, done, borrowed->scratch);
    pool_return(borrowed->pooled, done, stream ? stream->id : 0);
    pool_return(borrowed->bounce, done, stream ? stream->id : 0);
}
