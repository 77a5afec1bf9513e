// What happens to a call whose host arrays do not fit the device: it works by chunks if it can, and
// is otherwise refused.
#include "base/allocate.h"
#include "base/arithmetic.h"
#include "base/words.h"
#include "core/pool.h"
#include "core/step.h"
#include <stdlib.h>

static bool chunks_are_forced;

// IMPEL_DISABLE=whole_arrays forces work by chunks, so that it can be tested with small arrays.
static void read_environment(void)
{
    chunks_are_forced = list_has_word(secure_getenv("IMPEL_DISABLE"), "whole_arrays");
}

bool call_may_need_chunks(const impel_call *call)
{
    return call_ok(call) && call->blocking && !call->policy.scratch_bytes &&
           !device_has(call->device, IMPEL_FEATURE_HOST_MEMORY) &&
           !policy_lends_scratch(&call->policy);
}

void call_offer_chunks(impel_call *call, chunked_work *work, void *user)
{
    call->by_chunks = work;
    call->chunks_user = user;
}

bool call_take_host_array(impel_call *call, uint64_t bytes, host_array *taken)
{
    return call_check(call, pool_take_host_array(call->device, bytes, taken));
}

void call_return_host_array(impel_call *call, host_array taken)
{
    pool_return_host_array(call->device, taken);
}

static bool try_chunks(impel_call *call, bool is_forced)
{
    if (!call->by_chunks || !stages_hold_array(call))
        return false;
    const uint64_t needed = call->scratch_bytes;
    const uint64_t memory = call->device->info.memory_bytes;
    chunk_terms terms = {call->policy, is_forced ? memory : min_u64(memory, needed - 1), is_forced};
    terms.policy.stream = call->stream;
    terms.policy.done = NULL;

    // The work by chunks may add steps and temporaries to this call. They must not join its plan,
    // so the steps go to a list that is thrown away, and the scratch size is restored.
    step *unplanned = NULL;
    call->work.steps.end = &unplanned;
    const bool is_done = call->by_chunks(call->chunks_user, &terms);
    call->work.steps.end = NULL;
    call->scratch_bytes = needed;
    if (is_done) {
        call->work.steps.first = NULL;
        call->views = NULL;
        call->stages = NULL;
    }
    return is_done;
}

static const char *why_not_by_chunks(const impel_call *call)
{
    return call->blocking ? "this call cannot be divided into chunks that fit"
                          : "only a blocking call can work by chunks";
}

bool call_borrow(impel_call *call, uint64_t scratch_bytes, bool in_stream_order,
                 call_scratch *borrowed)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_environment);
    *borrowed = (call_scratch){0};
    if (chunks_are_forced && try_chunks(call, true))
        return call_ok(call);

    const uint64_t pinned_bytes = call->ring_bytes + call->bounce_bytes;
    const impel_status status = scratch_borrow(&call->policy, call->stream, scratch_bytes,
                                               pinned_bytes, in_stream_order, borrowed);
    const bool lacks_device_memory = status == IMPEL_ERROR_OUT_OF_MEMORY &&
                                     (pinned_bytes == 0 || borrowed->pinned) &&
                                     !policy_lends_scratch(&call->policy);
    if (!lacks_device_memory || !stages_hold_array(call))
        return call_check(call, status);

    scratch_return(&call->policy, call->stream, borrowed, NULL);
    *borrowed = (call_scratch){0};
    char *const cause = host_copy_text(impel_error());
    if (!try_chunks(call, false))
        call_fail(call, status, "it needs %lu bytes on a device that has %lu, and %s (%s)",
                  scratch_bytes, call->device->info.memory_bytes, why_not_by_chunks(call),
                  cause ? cause : "out of memory");
    host_release(cause);
    return call_ok(call);
}
