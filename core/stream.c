// Creates streams, and chooses the queue that each call runs on. Most of this file is about
// out-of-order streams, which grow by a queue whenever they find no suitable one.
#include "core/stream.h"

#include "base/entry.h"
#include "base/process.h"
#include "base/report.h"
#include "core/callback.h"
#include "core/faults.h"
#include "core/pool.h"

// Once a stream has this many queues, calls share them, and so may wait for more than their wait
// lists.
#define MAX_QUEUES 1024

// How many queues a call polls for an idle one before it adds a queue. If it polled them all, the
// time to queue many calls that cannot start yet would be quadratic.
#define POLLED_QUEUES 16

static _Atomic uint64_t last_id;

impel_status device_queue(impel_device *device, impel_queue_request *request, void **queue)
{
    request->struct_size = sizeof *request;
    impel_status status = device->slots->queue_create(device->handle, request, queue);
    while (pool_makes_room(device, status, false))
        status = device->slots->queue_create(device->handle, request, queue);
    return status;
}

static void destroy(impel_stream *stream)
{
    for (stream_queue *each = &stream->first_queue, *next = NULL; each; each = next) {
        next = each->next;
        event_drop(each->tail);
        host_release(each->spare);
        if (each->handle && stream->generation == process_generation())
            stream->device->slots->queue_release(each->handle);
        if (each != &stream->first_queue)
            host_release(each);
    }
    faults_drop(stream->faults);
    pthread_mutex_destroy(&stream->lock);
    host_release(stream);
}

// Sets aside the memory that the generated kernels want to keep, which only works where calls run
// one after another. Failure is not an error: the kernels then use each call's scratch.
static void take_kept_memory(impel_stream *stream)
{
    const uint64_t bytes = generated_kernels_stream_bytes(&stream->device->info);
    if (bytes > 0 && stream->id && !stream->per_thread &&
        pool_take(stream->device, bytes, false, 0, &stream->kept_block) == IMPEL_OK)
        stream->kept.handle = stream->kept_block->handle;
}

static impel_status create(impel_device *device, impel_queue_request request, bool has_faults,
                           impel_stream **stream)
{
    LIBRARY_SCOPE();
    if (!stream)
        return fail(IMPEL_ERROR_ARGUMENT, "the place for the stream is NULL");
    *stream = NULL;
    IMPEL_TRY(device_resolve(&device));
    impel_stream *const made = host_allocate(sizeof *made);
    if (!made)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    made->device = device;
    made->generation = process_generation();
    pthread_mutex_init(&made->lock, NULL);

    void *queue = NULL;
    impel_status status = device_queue(device, &request, &queue);
    if (status == IMPEL_OK) {
        made->first_queue.handle = queue;
        made->per_thread = request.per_thread;
        made->serial = ++last_id;
        made->id = request.out_of_order ? 0 : made->serial;
        made->queue_count = 1;
        made->latest_queue = made->polled_queue = &made->first_queue;
        status = has_faults ? faults_create(device, &made->faults) : IMPEL_OK;
    }
    if (status != IMPEL_OK) {
        destroy(made);
        return status;
    }
    take_kept_memory(made);
    *stream = made;
    return IMPEL_OK;
}

impel_status impel_stream_create(impel_device *device, impel_order order, impel_stream **stream)
{
    if (order != IMPEL_IN_ORDER && order != IMPEL_OUT_OF_ORDER)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_stream_create: %d is no order", order);
    return create(device, (impel_queue_request){.out_of_order = order == IMPEL_OUT_OF_ORDER}, true,
                  stream);
}

impel_status impel_stream_wrap(impel_device *device, void *native, impel_stream **stream)
{
    return create(device, (impel_queue_request){.wrap = true, .native = native}, true, stream);
}

// Creates a device's default or transfer stream on first use, and again in a child of fork().
static impel_status own_stream(impel_device *device, _Atomic(impel_stream *) *place,
                               bool for_transfers, impel_stream **stream)
{
    impel_stream *known = *stream = *place;
    if (known && known->generation == process_generation())
        return IMPEL_OK;
    IMPEL_TRY(create(device, (impel_queue_request){.out_of_order = for_transfers}, !for_transfers,
                     stream));
    if (!atomic_compare_exchange_strong(place, &known, *stream)) {
        pool_return((*stream)->kept_block, NULL, 0);
        destroy(*stream);
        *stream = known;
    }
    return IMPEL_OK;
}

impel_status impel_stream_default(impel_device *device, impel_stream **stream)
{
    if (!stream)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_stream_default: `stream` is NULL");
    IMPEL_TRY(device_resolve(&device));
    return own_stream(device, &device->default_stream, false, stream);
}

impel_status device_transfer_stream(impel_device *device, impel_stream **stream)
{
    IMPEL_TRY(device_resolve(&device));
    return own_stream(device, &device->transfer_stream, true, stream);
}

impel_status stream_resolve(impel_device *device, impel_stream **stream)
{
    if (!*stream)
        return impel_stream_default(device, stream);
    IMPEL_TRY(check_generation("stream", (*stream)->generation));
    return device_expect("stream", (*stream)->device, device);
}

uint64_t stream_order(const impel_stream *stream)
{
    static _Thread_local uint64_t latest_stream;
    static _Thread_local uint64_t own_order;
    if (!stream->per_thread || !stream->id)
        return stream->id;
    if (latest_stream != stream->id) {
        latest_stream = stream->id;
        own_order = ++last_id;
    }
    return own_order;
}

uint64_t stream_ticket(const impel_stream *stream, bool may_fault)
{
    const uint64_t ticket = faults_ticket(stream->faults, may_fault);
    return stream->id ? ticket : 0;
}

bool stream_is_captured(const impel_stream *stream)
{
    const impel_backend *const slots = stream->device->slots;
    return slots->queue_is_captured && slots->queue_is_captured(stream->first_queue.handle);
}

static stream_queue *first_unclaimed(impel_stream *stream)
{
    stream_queue *found = &stream->first_queue;
    while (found && found->claimed)
        found = found->next;
    return found;
}

static bool is_idle(const stream_queue *candidate)
{
    return !candidate->claimed && !candidate->unmarked && event_poll(candidate->tail);
}

// Polls up to `most` queues for an idle one, round-robin from where the last search stopped.
static stream_queue *poll_queues(impel_stream *stream, uint32_t most)
{
    for (uint32_t i = 0; i < most && i < stream->queue_count; i++) {
        stream_queue *const next = stream->polled_queue->next;
        stream->polled_queue = next ? next : &stream->first_queue;
        if (stream->polled_queue != stream->latest_queue && is_idle(stream->polled_queue))
            return stream->polled_queue;
    }
    return NULL;
}

// Finds a queue that is idle, or holds only work that the call waits for anyway. May return NULL.
static stream_queue *find_queue(impel_stream *stream, wait_list waits)
{
    for (uint32_t i = 0; i < waits.count; i++) {
        const impel_event *const awaited = waits.events[i];
        stream_queue *const ended =
            awaited->stream_serial == stream->serial ? awaited->queue : NULL;
        if (ended && ended->tail == awaited && !ended->claimed && !ended->unmarked)
            return ended;
    }
    return is_idle(stream->latest_queue) ? stream->latest_queue
                                         : poll_queues(stream, POLLED_QUEUES);
}

// Finds a queue in a stream that has MAX_QUEUES. Sharing a busy queue may hold a call up for ever,
// so this first polls every queue. If none is idle, it does not poll them all again until the
// program has signalled an event or waited for something, and so has reason to expect an idle one.
// `full_at` remembers the count of signals and waits at the failed search.
static stream_queue *find_queue_at_limit(impel_stream *stream)
{
    const impel_device *const device = stream->device;
    const uint64_t progress =
        1 + device->signals + device->ledger.counters[IMPEL_COUNTER_HOST_WAITS];
    stream_queue *const idle =
        stream->full_at == progress ? NULL : poll_queues(stream, stream->queue_count);
    stream->full_at = idle ? 0 : progress;
    return idle ? idle : first_unclaimed(stream);
}

static impel_status add_queue(impel_stream *stream, stream_queue **picked)
{
    stream_queue *const added = host_allocate(sizeof *added);
    if (!added)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    impel_queue_request request = {.out_of_order = true, .sibling = stream->first_queue.handle};
    const impel_status status = device_queue(stream->device, &request, &added->handle);
    if (status != IMPEL_OK) {
        host_release(added);
        return status;
    }
    // Insert the queue at the polling position, so that the next search reaches it last.
    added->next = stream->polled_queue->next;
    *picked = stream->polled_queue = stream->polled_queue->next = added;
    stream->queue_count++;
    return IMPEL_OK;
}

static impel_status pick_queue(impel_stream *stream, wait_list waits, stream_queue **picked)
{
    *picked = waits.whole_stream ? first_unclaimed(stream) : find_queue(stream, waits);
    if (!*picked && stream->queue_count >= MAX_QUEUES)
        *picked = find_queue_at_limit(stream);
    if (!*picked)
        IMPEL_TRY(add_queue(stream, picked));
    stream->latest_queue = *picked;
    return IMPEL_OK;
}

// Allocates what is needed to record the event that ends a call, before any of its work is queued.
static impel_status prepare(impel_device *device, stream_queue *chosen)
{
    if (!chosen->spare)
        chosen->spare = event_blank(device);
    if (!chosen->spare)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    return device->slots->queue_prepare ? device->slots->queue_prepare(chosen->handle) : IMPEL_OK;
}

// Records an event on a prepared queue if `end` asks for one, and flushes the queue. `*done` gets
// the event, or NULL.
static impel_status start(const impel_backend *slots, stream_queue *started, ending end,
                          impel_event **done)
{
    impel_status status = IMPEL_OK;
    *done = NULL;
    if (end != END_QUIETLY)
        status = slots->queue_record(started->handle, end & ~(uint32_t)END_WITH_EVENT,
                                     &started->spare->handle);
    if (end != END_QUIETLY && status == IMPEL_OK) {
        *done = started->spare;
        started->spare = NULL;
    }
    const impel_status flushed =
        slots->queue_flush ? slots->queue_flush(started->handle) : IMPEL_OK;
    return status == IMPEL_OK ? flushed : status;
}

// The caller holds the stream's lock.
static void set_tail(const impel_stream *stream, stream_queue *ended, impel_event *done)
{
    ended->unmarked = !done;
    ended->follower = NULL;
    if (done) {
        done->stream_serial = stream->serial;
        done->queue = ended;
        event_drop(ended->tail);
        ended->tail = event_keep(done);
    }
}

// Makes `follower` wait for the calls that have been queued on `other`.
static impel_status follow_queue(const impel_stream *stream, const stream_queue *follower,
                                 stream_queue *other)
{
    impel_device *const device = stream->device;
    if (other->unmarked && !other->claimed) {
        impel_event *done = NULL;
        IMPEL_TRY(prepare(device, other));
        const impel_status status = start(device->slots, other, END_WITH_EVENT, &done);
        set_tail(stream, other, done);
        event_drop(done);
        IMPEL_TRY(status);
    }
    if (other->follower != follower)
        IMPEL_TRY(event_follow(other->tail, follower->handle));
    other->follower = follower;
    return IMPEL_OK;
}

impel_status stream_claim(impel_stream *stream, wait_list waits, stream_queue **claimed)
{
    pthread_mutex_lock(&stream->lock);
    *claimed = &stream->first_queue;
    impel_status status = stream->id ? IMPEL_OK : pick_queue(stream, waits, claimed);
    if (status == IMPEL_OK)
        status = prepare(stream->device, *claimed);
    if (status != IMPEL_OK) {
        pthread_mutex_unlock(&stream->lock);
        return status;
    }
    (*claimed)->claimed = true;
    for (uint32_t i = 0; i < waits.count && status == IMPEL_OK; i++)
        status = event_follow(waits.events[i], (*claimed)->handle);
    for (stream_queue *other = &stream->first_queue; other && waits.whole_stream;
         other = other->next)
        if (other != *claimed && status == IMPEL_OK)
            status = follow_queue(stream, *claimed, other);
    if (!stream->id)
        pthread_mutex_unlock(&stream->lock);
    // After a failure the queue may already be waiting for some of the events. Give it back the
    // usual way, which records that, so that it does not look idle.
    impel_event *tail = NULL;
    if (status != IMPEL_OK)
        (void)stream_unclaim(stream, *claimed, END_QUIETLY, &tail);
    event_drop(tail);
    return status;
}

impel_status stream_unclaim(impel_stream *stream, stream_queue *claimed, ending end,
                            impel_event **done)
{
    const impel_status status =
        start(stream->device->slots, claimed, stream->id ? end : end | END_WITH_EVENT, done);
    if (!stream->id) {
        pthread_mutex_lock(&stream->lock);
        set_tail(stream, claimed, *done);
    }
    claimed->claimed = false;
    pthread_mutex_unlock(&stream->lock);
    return status;
}

static void drop_event(void *event)
{
    event_drop(event);
}

// A thread in impel_stream_sync may be cancelled here.
static impel_status wait_and_drop(impel_event *event, const char *reason)
{
    impel_status status = IMPEL_OK;
    pthread_cleanup_push(drop_event, event);
    status = event_wait(event, reason);
    pthread_cleanup_pop(true);
    return status;
}

impel_status stream_finish(impel_stream *stream, stream_queue *claimed, const char *reason)
{
    impel_event *done = NULL;
    const impel_status started = stream_unclaim(stream, claimed, END_AWAITED, &done);
    if (started == IMPEL_OK)
        return wait_and_drop(done, reason);
    event_drop(done);
    return started;
}

impel_status stream_mark(impel_stream *stream, wait_list waits, ending end, impel_event **done)
{
    *done = NULL;
    stream_queue *claimed = NULL;
    IMPEL_TRY(stream_claim(stream, waits, &claimed));
    return stream_unclaim(stream, claimed, end | END_WITH_EVENT, done);
}

static impel_status sync_stream(impel_stream *stream)
{
    IMPEL_TRY(stream_resolve(NULL, &stream));
    IMPEL_TRY(callback_check_wait(stream->device));
    if (stream_is_captured(stream))
        return fail(IMPEL_ERROR_UNSUPPORTED, "impel_stream_sync: the stream is being captured");
    const uint64_t ticket = stream_ticket(stream, false);
    stream_queue *claimed = NULL;
    IMPEL_TRY(stream_claim(stream, (wait_list){.whole_stream = true}, &claimed));
    const bool is_fetched = faults_fetch(stream->faults, ticket, claimed->handle);
    IMPEL_TRY(stream_finish(stream, claimed, "impel_stream_sync"));
    if (is_fetched)
        faults_use_fetched(stream->faults, ticket);
    return faults_collect(stream->faults, ticket);
}

impel_status impel_stream_sync(impel_stream *stream)
{
    library_enter_to_wait();
    const impel_status status = sync_stream(stream);
    library_leave();
    return status;
}

void impel_stream_release(impel_stream *stream)
{
    LIBRARY_SCOPE();
    if (!stream || stream == stream->device->default_stream)
        return;
    // Queued work may still use the kept memory and, on a driver's queue, the fault word. So they
    // go back to the pool with an event for the end of that work. If no such event can be recorded,
    // they are leaked on purpose.
    const bool in_use = stream->kept_block || (!stream->device->backend->synchronous &&
                                               faults_ticket(stream->faults, false) > 0);
    impel_event *end = NULL;
    if (in_use &&
        (stream->generation != process_generation() || stream_is_captured(stream) ||
         stream_mark(stream, (wait_list){.whole_stream = true}, END_WITH_EVENT, &end) != IMPEL_OK))
        faults_keep(stream->faults);
    else
        pool_return(stream->kept_block, end, 0);
    faults_retire(stream->faults, end);
    destroy(stream);
}

impel_device *impel_stream_device(const impel_stream *stream)
{
    return stream ? stream->device : NULL;
}

impel_status impel_stream_native(impel_stream *stream, void **native)
{
    LIBRARY_SCOPE();
    IMPEL_TRY(stream_resolve(NULL, &stream));
    if (!native)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_stream_native: `native` is NULL");
    if (!stream->device->slots->queue_native)
        return no_native(stream->device->backend, "streams");
    *native = stream->device->slots->queue_native(stream->first_queue.handle);
    return IMPEL_OK;
}
