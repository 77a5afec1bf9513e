// Recording the vendor's events, and waiting for events of every kind.
#include "event.h"

void gpu_release_next_events(gpu_queue *queue)
{
    for (gpu_event_kind kind = 0; kind < GPU_EVENT_USER; kind++)
        if (queue->next_events[kind])
            gpu_event_release(queue->next_events[kind]);
}

static impel_status take_next_event(gpu_queue *queue, gpu_event_kind kind)
{
    if (queue->next_events[kind])
        return IMPEL_OK;
    gpu_event *taken = NULL;
    IMPEL_TRY(gpu_take_event(queue->device, kind, &taken));
    const gpu_result result = gpu_make_recordable(taken);
    if (result == GPU_SUCCESS)
        queue->next_events[kind] = taken;
    else
        gpu_event_release(taken);
    return gpu_check(queue->device->driver, result, "create an event");
}

// Such a runtime may run a kernel there and then, and leave it out of the graph.
static impel_status refuse_unsupported_capture(const gpu_queue *queue)
{
    const gpu_driver *driver = queue->device->driver;
    if (driver->has_graphs)
        return IMPEL_OK;
    gpu_visit visit = gpu_enter(queue->device);
    const bool captured = gpu_is_capturing(queue);
    gpu_leave(&visit);
    return captured ? core->fail(IMPEL_ERROR_UNSUPPORTED,
                                 "this version of %s cannot capture Impel's calls", driver->title)
                    : IMPEL_OK;
}

static impel_status queue_prepare(void *queue)
{
    IMPEL_TRY(refuse_unsupported_capture(queue));
    gpu_step_back(queue);
    IMPEL_TRY(take_next_event(queue, GPU_EVENT_UNTIMED));
    return take_next_event(queue, GPU_EVENT_TIMED);
}

impel_status gpu_record(void *opaque, uint32_t flags, void **event)
{
    gpu_queue *queue = opaque;
    const gpu_event_kind kind = flags & IMPEL_RECORD_TIMED ? GPU_EVENT_TIMED : GPU_EVENT_UNTIMED;
    IMPEL_TRY(take_next_event(queue, kind)); // a graph's launch may have used the prepared one
    gpu_event *taken = queue->next_events[kind];
    queue->next_events[kind] = NULL;
    gpu_visit visit = gpu_enter(queue->device);
    taken->captured = gpu_is_capturing(queue);
    taken->is_behind_gate = queue->is_behind_gate;
    const gpu_driver *driver = queue->device->driver;
    gpu_result result = driver->event_record(taken->native, queue->stream);
    if (result == GPU_SUCCESS && taken->twin)
        result = driver->event_record(taken->twin, queue->stream);
    if (result == GPU_SUCCESS)
        *event = taken;
    else
        gpu_event_release(taken);
    return gpu_finish(&visit, result, "record an event");
}

static impel_status event_wrap(void *device, void *native, void **event)
{
    gpu_event *taken = NULL;
    IMPEL_TRY(gpu_take_event(device, GPU_EVENT_WRAPPED, &taken));
    taken->native = native;
    *event = taken;
    return IMPEL_OK;
}

// A graph can follow an event from outside its capture only through a node that names the event,
// which must then stay as it is for as long as the graph lasts.
static gpu_result wait_outside_capture(const gpu_queue *queue, gpu_event *event)
{
    const gpu_driver *driver = queue->device->driver;
    gpu_visit visit = gpu_enter_relaxed(queue->device);
    gpu_result result = gpu_query(event);
    if (result == GPU_NOT_READY && !driver->graphs_can_wait)
        result = GPU_CAPTURE_UNSUPPORTED;
    if (result == GPU_NOT_READY) {
        result = gpu_capture_hold(queue, gpu_event_release, event);
        if (result == GPU_SUCCESS) {
            atomic_fetch_add(&event->references, 1);
            result = driver->stream_wait(queue->stream, event->native, GPU_EVENT_WAIT_EXTERNAL);
        }
    }
    gpu_leave(&visit);
    return result;
}

// HIP's wait reads the stream that recorded the event, which by now may be captured or gone. That
// is spared where the event is complete.
static gpu_result wait_if_pending(gpu_queue *queue, const gpu_event *event)
{
    gpu_visit visit = gpu_enter_relaxed(queue->device);
    gpu_result result = gpu_query(event);
    if (result == GPU_NOT_READY) {
        result = event->is_behind_gate ? gpu_step_aside(queue) : GPU_SUCCESS;
        if (result == GPU_SUCCESS)
            result = queue->device->driver->stream_wait(queue->stream, event->native, 0);
    }
    gpu_leave(&visit);
    return result;
}

static gpu_result enqueue_wait(gpu_queue *queue, gpu_event *event)
{
    const gpu_driver *driver = queue->device->driver;
    if (event->kind == GPU_EVENT_USER)
        return gpu_wait_for_word(queue, event);
    const bool marks_real_work = event->kind != GPU_EVENT_WRAPPED && !event->captured;
    if (marks_real_work && gpu_is_capturing(queue))
        return wait_outside_capture(queue, event);
    if (marks_real_work && driver->must_poll_events)
        return wait_if_pending(queue, event);
    return driver->stream_wait(queue->stream, event->native, 0);
}

static impel_status queue_wait(void *queue, void *event)
{
    gpu_visit visit = gpu_enter(((gpu_queue *)queue)->device);
    return gpu_finish(&visit, enqueue_wait(queue, event), "make a stream wait");
}

// Asking the driver about such an event would ruin the capture.
static impel_status refuse_captured(const gpu_event *event)
{
    if (event->captured)
        return core->fail(IMPEL_ERROR_UNSUPPORTED,
                          "the event was recorded in a capture, so the host cannot wait for it");
    return IMPEL_OK;
}

static impel_status event_query(void *opaque, bool *complete)
{
    const gpu_event *event = opaque;
    if (event->kind == GPU_EVENT_USER) {
        *complete = gpu_is_signalled(event);
        return IMPEL_OK;
    }
    IMPEL_TRY(refuse_captured(event));
    gpu_visit visit = gpu_enter_relaxed(event->device);
    const gpu_result result = gpu_query(event);
    *complete = result == GPU_SUCCESS;
    return gpu_finish(&visit, result == GPU_NOT_READY ? GPU_SUCCESS : result, "query an event");
}

bool gpu_has_ended(void *event)
{
    bool complete = false;
    return event_query(event, &complete) != IMPEL_OK || complete;
}

static impel_status event_wait(void *opaque)
{
    const gpu_event *event = opaque;
    gpu_device *device = event->device;
    if (event->kind == GPU_EVENT_USER) {
        gpu_await_signal(event);
        return IMPEL_OK;
    }
    IMPEL_TRY(refuse_captured(event));
    gpu_visit visit = gpu_enter_relaxed(device);
    return gpu_finish(&visit, gpu_await(event), "finish its work");
}

static impel_status event_elapsed(void *opaque_from, void *opaque_to, double *seconds)
{
    const gpu_event *from = opaque_from;
    const gpu_event *to = opaque_to;
    if (from->kind == GPU_EVENT_USER || to->kind == GPU_EVENT_USER)
        return core->fail(IMPEL_ERROR_ARGUMENT, "a user event has no time on the device");
    IMPEL_TRY(refuse_captured(from));
    IMPEL_TRY(refuse_captured(to));
    float milliseconds = 0;
    gpu_visit visit = gpu_enter_relaxed(from->device);
    const gpu_result result =
        from->device->driver->event_elapsed(&milliseconds, from->native, to->native);
    *seconds = (double)milliseconds / 1e3;
    return gpu_finish(&visit, result, "time two events");
}

void gpu_fill_event_slots(impel_backend *backend)
{
    backend->queue_prepare = queue_prepare;
    backend->queue_record = gpu_record;
    backend->queue_wait = queue_wait;
    backend->event_query = event_query;
    backend->event_wait = event_wait;
    backend->event_elapsed = event_elapsed;
    backend->event_release = gpu_event_release;
    backend->event_wrap = event_wrap;
}
