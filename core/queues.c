// Most of this file is about out-of-order streams, which grow by a queue whenever they find no
// suitable one.
#include "core/queues.h"

#include "base/allocate.h"
#include "core/pool.h"

// Once a stream has this many queues, calls share them, and so may wait for more than their wait
// lists.
#define MAX_QUEUES 1024

// How many queues a call polls for an idle one before it adds a queue. If it polled them all, the
// time to queue many calls that cannot start yet would be quadratic.
#define POLLED_QUEUES 16

impel_status device_queue(impel_device *device, impel_queue_request *request, void **queue)
{
    request->struct_size = sizeof *request;
    impel_status status = device->slots->queue_create(device->handle, request, queue);
    while (pool_makes_room(device, status, false))
        status = device->slots->queue_create(device->handle, request, queue);
    return status;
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
