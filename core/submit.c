// Queues a planned call as its policy asks: after the wait list, blocking or not, and with an event
// if one is wanted. Every kind of call passes through here, so those rules are written only once.
#include "base/arithmetic.h"
#include "core/callback.h"
#include "core/queues.h"
#include "core/step.h"
#include "core/transfer.h"

// On a synchronous backend the whole call already runs in a callback of a worker queue, so
// `function` is run at once.
impel_status call_enqueue_callback(const impel_call *call, void *queue,
                                   void (*function)(void *user), void *user)
{
    if (!call->device->backend->synchronous)
        return call->device->slots->queue_callback(queue, function, user);
    callback_run(function, user);
    return IMPEL_OK;
}

static impel_status enqueue_steps(impel_call *call, void *queue, impel_memory fault)
{
    IMPEL_TRY(stages_enqueue(call, queue, true));
    for (step *each = call_steps(call); each; each = each->next) {
        each->whole.plan.fault = fault;
        IMPEL_TRY(each->slots->enqueue(&each->task, &each->whole.plan, queue));
    }
    return stages_enqueue(call, queue, false);
}

static bool copies_on_host(const impel_call *call)
{
    return call->kind == WORK_COPY && call->work.copy.on_host;
}

impel_status call_enqueue(impel_call *call, void *queue, faults *reported_to)
{
    switch (call->kind) {
    case WORK_TASKS:
        return enqueue_steps(call, queue, faults_word(reported_to));
    case WORK_COPY:
        return copies_on_host(call)
                   ? IMPEL_OK
                   : transfer_enqueue(call->device, queue, &call->work.copy.to,
                                      &call->work.copy.from, call->work.copy.bytes);
    case WORK_CALLBACK:
        return call_enqueue_callback(call, queue, call->work.callback.function,
                                     call->work.callback.user);
    case WORK_REPLAY:
        return graph_enqueue(call->work.replayed, queue, reported_to);
    case WORK_FREE: // the block goes back with the event that ends the call
        break;
    }
    return IMPEL_OK;
}

static void run_on_worker(void *user)
{
    impel_call *const call = user;
    const impel_status status =
        call->withdrawn ? IMPEL_OK : call_enqueue(call, call->device->handle, call->faults);
    if (status != IMPEL_OK)
        faults_defer(call->faults, fail(status, "%s: %s", call->name, impel_error()));
    call_drop(call);
}

static impel_status enqueue(impel_call *call, void *queue)
{
    if (!call->device->backend->synchronous)
        return call_enqueue(call, queue, call->stream->faults);

    call->faults = faults_keep(call->stream->faults);
    atomic_init(&call->references, 2); // no other thread knows the call yet
    const impel_status status = call->device->slots->queue_callback(queue, run_on_worker, call);
    if (status != IMPEL_OK)
        call->references--;
    return status;
}

static const impel_hooks *waiting_hooks(const impel_call *call)
{
    const impel_hooks *const hooks = call->policy.hooks;
    return hooks && hooks->synchronize ? hooks : NULL;
}

static ending awaited(const impel_call *call)
{
    return waiting_hooks(call) ? END_WITH_EVENT : END_AWAITED;
}

// Waits for the event, through the user's synchronize hook if there is one. If the hook fails this
// still waits, because the work may be using the caller's memory.
static impel_status wait_for(impel_call *call, impel_event *event)
{
    const impel_hooks *const hooks = waiting_hooks(call);
    impel_status hooked = IMPEL_OK;
    if (hooks) {
        const library_visit paused = library_pause();
        hooked = hooks->synchronize(hooks->user, call->stream, event);
        library_resume(paused);
    }
    if (!hooks || !event_is_complete(event))
        IMPEL_TRY(event_wait(event, call->name));
    if (hooked != IMPEL_OK)
        return fail(IMPEL_ERROR_HOOK, "the synchronize hook failed with %s",
                    impel_status_name(hooked));
    return IMPEL_OK;
}

static wait_list waits_of(const impel_call *call)
{
    return (wait_list){call->policy.waits, call->policy.wait_count, call->whole_stream};
}

// Makes the copies that the calling thread does itself before the call is queued. They too must
// follow the stream and the wait list, so this waits for those first.
static impel_status work_on_host(impel_call *call)
{
    if (!copies_on_host(call) && !stages_need_host_copy_in(call))
        return IMPEL_OK;
    impel_event *turn = NULL;
    impel_status status = stream_mark(call->stream, waits_of(call), awaited(call), &turn);
    if (status == IMPEL_OK)
        status = wait_for(call, turn);
    event_drop(turn);
    IMPEL_TRY(status);
    if (copies_on_host(call))
        return transfer(&call->work.copy.to, &call->work.copy.from, call->work.copy.bytes);
    return stages_move_on_host(call, true);
}

static ending ending_of(const impel_call *call, const call_scratch *borrowed)
{
    const bool lent =
        borrowed->pooled || borrowed->pinned || borrowed->from_hook || call->kind == WORK_FREE;
    ending end = call->blocking ? awaited(call) : END_QUIETLY;
    if (call->policy.done)
        end |= END_TIMED;
    if ((lent && !call->captured) || call->kind == WORK_REPLAY)
        end |= END_WITH_EVENT;
    return end;
}

// A native graph that the user is capturing keeps using the call's memory after the call has
// returned, so the pool must not reuse it until that graph is gone.
static void hold_for_capture(impel_call *call, call_scratch *borrowed, void *queue)
{
    pool_block *const blocks[] = {borrowed->pooled, borrowed->pinned, call_freed(call)};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        call_check(call, pool_return_after_capture(blocks[i], queue));
    borrowed->pooled = borrowed->pinned = NULL;
    // The graph also keeps using the fault word. That is too small to be worth tracking, so it is
    // never freed.
    if (call->may_fault)
        faults_keep(call->stream->faults);
}

// What a queued call needs in order to check for faults later; see faults.h.
typedef struct fault_check {
    uint64_t ticket;
    bool is_fetched;
} fault_check;

// `*done` may be set even on failure, for the part that was queued.
static void queue_call(impel_call *call, call_scratch *borrowed, fault_check *check,
                       impel_event **done)
{
    impel_stream *const stream = call->stream;
    stream_queue *claimed = NULL;
    if (!call_check(call, stream_claim(stream, waits_of(call), &claimed)))
        return;
    if (call->kind == WORK_REPLAY)
        call_check(call, graph_begin_replay(call->work.replayed, claimed->handle, stream->faults));
    if (call_ok(call))
        call_check(call, enqueue(call, claimed->handle));
    if (call->captured)
        hold_for_capture(call, borrowed, claimed->handle);
    check->ticket = stream_ticket(stream, call->may_fault);
    check->is_fetched =
        call->blocking && faults_fetch(stream->faults, check->ticket, claimed->handle);
    const impel_status ended = stream_unclaim(stream, claimed, ending_of(call, borrowed), done);
    call_check(call, ended);
    // If no event could be recorded, nothing can tell when the driver is done with the scratch. So
    // the scratch is leaked, and never reused.
    const bool is_unmarked = !*done && ended != IMPEL_OK && ended != IMPEL_ERROR_DEVICE_LOST;
    if (is_unmarked)
        *borrowed = (call_scratch){0};
    if (call->kind == WORK_REPLAY)
        graph_end_replay(call->work.replayed, *done, is_unmarked);
}

static void finish_blocking(impel_call *call, impel_event *done, fault_check check)
{
    // A worker queue refuses a wait that would deadlock. The call then cannot start until the code
    // that made it has returned, and by then its arrays may be gone. So it must not run at all.
    if (!call_check(call, wait_for(call, done))) {
        call->withdrawn = true;
        return;
    }
    if (check.is_fetched)
        faults_use_fetched(call->stream->faults, check.ticket);
    if (call_check(call, stages_move_on_host(call, false)))
        call_check(call, faults_collect(call->stream->faults, check.ticket));
}

static void hand_out(impel_call *call, impel_event *done, uint64_t ticket)
{
    done->faults = faults_keep(call->stream->faults);
    done->ticket = ticket;
    *call->policy.done = event_keep(done);
}

impel_status call_submit(impel_call *call)
{
    if (call->captured && (call->blocking || call->kind == WORK_REPLAY))
        return fail(IMPEL_ERROR_UNSUPPORTED, "the stream is being captured, which allows only "
                                             "nosync calls, and no impel_graph_launch");
    if (call->blocking)
        IMPEL_TRY(callback_check_wait(call->device));
    call_scratch borrowed;
    if (call_borrow(call, call->scratch_bytes, !call->captured, &borrowed))
        call_bind(call, &borrowed, call->ring_bytes);

    impel_event *done = NULL;
    fault_check check = {0};
    if (call_ok(call) && call_check(call, work_on_host(call)))
        queue_call(call, &borrowed, &check, &done);
    if (done && call->blocking)
        finish_blocking(call, done, check);
    if (call_ok(call) && done && call->policy.done)
        hand_out(call, done, check.ticket);

    impel_event *const in_flight = call->captured ? NULL : done;
    scratch_return(&call->policy, call->stream, &borrowed, in_flight);
    if (call_ok(call) && !call->captured)
        pool_return(call_freed(call), in_flight, 0);
    event_drop(done);
    return call->head.status;
}

impel_status impel_marker(const impel_policy *policy)
{
    impel_call *const call = call_begin("impel_marker", policy);
    if (call_ok(call))
        call->whole_stream = true;
    return call_finish(call);
}

impel_status impel_callback(const impel_policy *policy, void (*function)(void *user), void *user)
{
    impel_call *const call = call_begin("impel_callback", policy);
    if (!function)
        call_fail(call, IMPEL_ERROR_ARGUMENT, "the function is NULL");
    if (call_ok(call)) {
        call->kind = WORK_CALLBACK;
        call->work.callback.function = function;
        call->work.callback.user = user;
    }
    return call_finish(call);
}
