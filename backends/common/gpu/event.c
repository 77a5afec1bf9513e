// Events. The vendor's are pooled. A user event is a word of host memory that streams wait on,
// because a host function that blocked would hold up those of every other stream.
//
// A word only counts up, and each user event that it serves has the next value as its target. So
// the word can be reused at once, although streams may have yet to notice the last signal.
#include "gpu.h"

#include <time.h>

enum {
    WORD_SPACING = 8
};

struct gpu_event {
    gpu_device *device;
    gpu_event *next_idle;
    gpu_event_kind kind;
    atomic_uint references; // the library's, and one for each captured graph that waits for it
    bool captured;          // it marks a place in a graph, and never completes
    void *native;           // a user event has one only once it is asked for

    _Atomic uint32_t *word;
    bool is_gate; // under the device's lock
    uint32_t target;
    uint32_t native_target; // the target that `native` was recorded for
};

static gpu_result take_word(gpu_device *device, gpu_event *event)
{
    gpu_result result = GPU_SUCCESS;
    pthread_mutex_lock(&device->user_event_lock);
    if (device->spare_word_count == 0) {
        void *words = NULL;
        uint32_t count = 0;
        result = device->driver->words_allocate(&words, &count);
        device->spare_words = words;
        device->spare_word_count = result == GPU_SUCCESS ? count : 0;
    }
    if (result == GPU_SUCCESS) {
        const size_t offset = (size_t)--device->spare_word_count * WORD_SPACING;
        event->word = (void *)(device->spare_words + offset);
        atomic_store(event->word, 0);
    }
    pthread_mutex_unlock(&device->user_event_lock);
    return result;
}

// Gives the event a vendor's event that may be recorded. A stream waits for what an event marked
// when the wait was queued, so neither recording that again nor destroying it disturbs the stream.
static gpu_result make_recordable(gpu_event *event)
{
    const gpu_driver *driver = event->device->driver;
    if (event->native && driver->tolerates_busy)
        return GPU_SUCCESS;
    gpu_visit visit = gpu_enter_relaxed(event->device);
    if (event->native)
        (void)driver->event_destroy(event->native);
    event->native = NULL;
    const gpu_result result = driver->event_create(
        &event->native, event->kind == GPU_EVENT_TIMED ? 0 : GPU_EVENT_DISABLE_TIMING);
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
    const gpu_result result = kind == GPU_EVENT_USER ? take_word(device, made) : GPU_SUCCESS;
    if (result == GPU_SUCCESS)
        *event = made;
    else
        core->release(made);
    return gpu_finish(&visit, result, "create an event");
}

static impel_status take_event(gpu_device *device, gpu_event_kind kind, gpu_event **event)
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

// It calls no driver function, so it is safe as a user object's destructor and at exit.
void gpu_event_release(void *opaque)
{
    gpu_event *event = opaque;
    gpu_device *device = event->device;
    if (atomic_fetch_sub(&event->references, 1) != 1)
        return;
    // The vendors compare differently past INT32_MAX, so a word retires there.
    if (event->kind == GPU_EVENT_WRAPPED || event->target == INT32_MAX) {
        core->release(event);
        return;
    }
    pthread_mutex_lock(&device->lock);
    event->next_idle = device->idle_events[event->kind];
    device->idle_events[event->kind] = event;
    pthread_mutex_unlock(&device->lock);
}

void gpu_trim_events(gpu_device *device)
{
    for (gpu_event_kind kind = 0; kind < GPU_EVENT_USER; kind++) {
        pthread_mutex_lock(&device->lock);
        gpu_event *idle = device->idle_events[kind];
        device->idle_events[kind] = NULL;
        pthread_mutex_unlock(&device->lock);
        while (idle) {
            gpu_event *next = idle->next_idle;
            if (idle->native)
                (void)device->driver->event_destroy(idle->native);
            core->release(idle);
            idle = next;
        }
    }
}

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
    IMPEL_TRY(take_event(queue->device, kind, &taken));
    const gpu_result result = make_recordable(taken);
    if (result == GPU_SUCCESS)
        queue->next_events[kind] = taken;
    else
        gpu_event_release(taken);
    return gpu_check(queue->device->driver, result, "create an event");
}

static impel_status queue_prepare(void *queue)
{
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
    const gpu_result result = queue->device->driver->event_record(taken->native, queue->stream);
    if (result == GPU_SUCCESS)
        *event = taken;
    else
        gpu_event_release(taken);
    return gpu_finish(&visit, result, "record an event");
}

static impel_status event_create(void *opaque, void **event)
{
    gpu_device *device = opaque;
    gpu_event *taken = NULL;
    IMPEL_TRY(take_event(device, GPU_EVENT_USER, &taken));
    taken->target++;
    atomic_fetch_add(&device->holds, 1);
    *event = taken;
    return IMPEL_OK;
}

static impel_status event_wrap(void *device, void *native, void **event)
{
    gpu_event *taken = NULL;
    IMPEL_TRY(take_event(device, GPU_EVENT_WRAPPED, &taken));
    taken->native = native;
    *event = taken;
    return IMPEL_OK;
}

static bool is_signalled(const gpu_event *event)
{
    return atomic_load(event->word) == event->target;
}

static impel_status event_signal(void *opaque)
{
    gpu_event *event = opaque;
    gpu_device *device = event->device;
    pthread_mutex_lock(&device->lock);
    if (!is_signalled(event)) {
        atomic_store(event->word, event->target);
        atomic_fetch_sub(&device->holds, 1);
        device->gates_opened += event->is_gate;
        event->is_gate = false;
        pthread_cond_broadcast(&device->signalled);
    }
    pthread_mutex_unlock(&device->lock);
    return IMPEL_OK;
}

static void note_gate(gpu_event *event)
{
    gpu_device *device = event->device;
    pthread_mutex_lock(&device->lock);
    if (!event->is_gate && !is_signalled(event)) {
        event->is_gate = true;
        device->gates_shut++;
    }
    pthread_mutex_unlock(&device->lock);
}

bool gpu_await_gates(gpu_device *device, uint32_t milliseconds)
{
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    const int64_t nanoseconds = deadline.tv_nsec + (int64_t)milliseconds * 1000000;
    deadline.tv_sec += nanoseconds / 1000000000;
    deadline.tv_nsec = nanoseconds % 1000000000;

    pthread_mutex_lock(&device->lock);
    const uint64_t shut = device->gates_shut;
    int error = 0;
    while (device->gates_opened < shut && error == 0)
        error =
            pthread_cond_clockwait(&device->signalled, &device->lock, CLOCK_MONOTONIC, &deadline);
    const bool opened = device->gates_opened >= shut;
    pthread_mutex_unlock(&device->lock);
    return opened;
}

// A graph can follow an event from outside its capture only through a node that names the event,
// which must then stay as it is for as long as the graph lasts.
static gpu_result wait_outside_capture(const gpu_queue *queue, gpu_event *event)
{
    const gpu_driver *driver = queue->device->driver;
    gpu_visit visit = gpu_enter_relaxed(queue->device);
    gpu_result result = driver->event_query(event->native);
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

static gpu_result wait_for_word(const gpu_queue *queue, gpu_event *event)
{
    const gpu_driver *driver = queue->device->driver;
    if (is_signalled(event))
        return GPU_SUCCESS;
    if (!gpu_is_capturing(queue))
        note_gate(event);
    else if (!driver->graphs_can_wait)
        return GPU_CAPTURE_UNSUPPORTED;
    return driver->stream_wait_word(queue->stream, (void *)event->word, event->target);
}

static gpu_result enqueue_wait(const gpu_queue *queue, gpu_event *event)
{
    const gpu_driver *driver = queue->device->driver;
    if (event->kind == GPU_EVENT_USER)
        return wait_for_word(queue, event);
    if (event->kind != GPU_EVENT_WRAPPED && !event->captured && gpu_is_capturing(queue))
        return wait_outside_capture(queue, event);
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
        *complete = is_signalled(event);
        return IMPEL_OK;
    }
    IMPEL_TRY(refuse_captured(event));
    gpu_visit visit = gpu_enter_relaxed(event->device);
    const gpu_result result = event->device->driver->event_query(event->native);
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
        pthread_mutex_lock(&device->lock);
        while (!is_signalled(event))
            pthread_cond_wait(&device->signalled, &device->lock);
        pthread_mutex_unlock(&device->lock);
        return IMPEL_OK;
    }
    IMPEL_TRY(refuse_captured(event));
    gpu_visit visit = gpu_enter_relaxed(device);
    return gpu_finish(&visit, device->driver->event_synchronize(event->native), "finish its work");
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

// Gives a user event a vendor's event, recorded on a stream that does nothing but wait for it.
static gpu_result mirror(gpu_event *event)
{
    const gpu_driver *driver = event->device->driver;
    gpu_queue queue = {.device = event->device};
    gpu_result result = driver->stream_create(&queue.stream, GPU_STREAM_NON_BLOCKING);
    if (result != GPU_SUCCESS)
        return result;
    result = wait_for_word(&queue, event);
    if (result == GPU_SUCCESS)
        result = make_recordable(event);
    if (result == GPU_SUCCESS)
        result = driver->event_record(event->native, queue.stream);
    if (result == GPU_SUCCESS)
        event->native_target = event->target;
    gpu_discard_stream(event->device, queue.stream);
    return result;
}

static impel_status event_native(void *opaque, void **native)
{
    gpu_event *event = opaque;
    gpu_visit visit = gpu_enter_relaxed(event->device);
    pthread_mutex_lock(&event->device->user_event_lock);
    const gpu_result result = event->native_target == event->target ? GPU_SUCCESS : mirror(event);
    *native = event->native;
    pthread_mutex_unlock(&event->device->user_event_lock);
    return gpu_finish(&visit, result, "share a user event");
}

void gpu_fill_event_slots(impel_backend *backend)
{
    backend->queue_prepare = queue_prepare;
    backend->queue_record = gpu_record;
    backend->queue_wait = queue_wait;
    backend->event_create = event_create;
    backend->event_signal = event_signal;
    backend->event_query = event_query;
    backend->event_wait = event_wait;
    backend->event_elapsed = event_elapsed;
    backend->event_release = gpu_event_release;
    backend->event_wrap = event_wrap;
    backend->event_native = event_native;
}
