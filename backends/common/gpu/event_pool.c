// Keeps events for reuse, so that a warm call creates none.
#include "event.h"

static void destroy_natives(gpu_event *event)
{
    const gpu_driver *driver = event->device->driver;
    if (event->native)
        (void)driver->event_destroy(event->native);
    if (event->twin)
        (void)driver->event_destroy(event->twin);
    event->native = event->twin = NULL;
}

// A stream waits for what an event marked when the wait was queued, so neither recording the event
// again nor destroying it disturbs the stream.
gpu_result gpu_make_recordable(gpu_event *event)
{
    const gpu_driver *driver = event->device->driver;
    if (event->native && driver->tolerates_busy)
        return GPU_SUCCESS;
    gpu_visit visit = gpu_enter_relaxed(event->device);
    destroy_natives(event);
    const bool is_timed = event->kind == GPU_EVENT_TIMED;
    const unsigned flags = is_timed || driver->must_poll_events ? 0 : GPU_EVENT_DISABLE_TIMING;
    gpu_result result = driver->event_create(&event->native, flags);
    if (result == GPU_SUCCESS && is_timed && driver->must_poll_events)
        result = driver->event_create(&event->twin, flags);
    gpu_leave(&visit);
    return result;
}

static impel_status make_event(gpu_device *device, gpu_event_kind kind, gpu_event **event)
{
    gpu_event *made = core->allocate(sizeof *made);
    if (!made)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    made->device = device;
    made->kind = kind;

    gpu_visit visit = gpu_enter_relaxed(device);
    const gpu_result result = kind == GPU_EVENT_USER ? gpu_take_word(device, made) : GPU_SUCCESS;
    if (result == GPU_SUCCESS)
        *event = made;
    else
        core->release(made);
    return gpu_finish(&visit, result, "create an event");
}

impel_status gpu_take_event(gpu_device *device, gpu_event_kind kind, gpu_event **event)
{
    *event = NULL;
    if (kind != GPU_EVENT_WRAPPED) {
        pthread_mutex_lock(&device->lock);
        *event = device->idle_events[kind];
        if (*event)
            device->idle_events[kind] = (*event)->next_idle;
        pthread_mutex_unlock(&device->lock);
    }
    if (!*event)
        IMPEL_TRY(make_event(device, kind, event));
    atomic_init(&(*event)->references, 1);
    return IMPEL_OK;
}

static void add_idle(gpu_event *event)
{
    gpu_device *device = event->device;
    pthread_mutex_lock(&device->lock);
    event->next_idle = device->idle_events[event->kind];
    device->idle_events[event->kind] = event;
    pthread_mutex_unlock(&device->lock);
}

// It calls no driver function, so it is safe as a user object's destructor and at exit.
void gpu_event_release(void *opaque)
{
    gpu_event *event = opaque;
    if (atomic_fetch_sub(&event->references, 1) != 1)
        return;
    // The vendors compare differently past INT32_MAX, so a word retires there.
    if (event->kind == GPU_EVENT_WRAPPED || event->target == INT32_MAX)
        core->release(event);
    else
        add_idle(event);
}

// A user event stays in the pool, because its word cannot be released.
static void trim_event(gpu_event *event)
{
    destroy_natives(event);
    if (event->mirror_stream)
        gpu_discard_stream(event->device, event->mirror_stream);
    event->mirror_stream = NULL;
    if (event->kind == GPU_EVENT_USER)
        add_idle(event);
    else
        core->release(event);
}

void gpu_trim_events(gpu_device *device)
{
    for (gpu_event_kind kind = 0; kind < GPU_EVENT_WRAPPED; kind++) {
        pthread_mutex_lock(&device->lock);
        gpu_event *idle = device->idle_events[kind];
        device->idle_events[kind] = NULL;
        pthread_mutex_unlock(&device->lock);
        while (idle) {
            gpu_event *next = idle->next_idle;
            trim_event(idle);
            idle = next;
        }
    }
}
