// A user event is a word of host memory that streams wait on, because a host function that blocked
// would hold up those of every other stream.
//
// A word only counts up, and each user event that it serves has the next value as its target. So
// the word can be reused at once, although streams may have yet to notice the last signal.
#include "event.h"

#include <time.h>

enum {
    WORD_SPACING = 8
};

gpu_result gpu_take_word(gpu_device *device, gpu_event *event)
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

static impel_status event_create(void *opaque, void **event)
{
    gpu_device *device = opaque;
    gpu_event *taken = NULL;
    IMPEL_TRY(gpu_take_event(device, GPU_EVENT_USER, &taken));
    taken->target++;
    atomic_fetch_add(&device->holds, 1);
    *event = taken;
    return IMPEL_OK;
}

bool gpu_is_signalled(const gpu_event *event)
{
    return atomic_load(event->word) == event->target;
}

static impel_status event_signal(void *opaque)
{
    gpu_event *event = opaque;
    gpu_device *device = event->device;
    pthread_mutex_lock(&device->lock);
    if (!gpu_is_signalled(event)) {
        atomic_store(event->word, event->target);
        atomic_fetch_sub(&device->holds, 1);
        device->gates_opened += event->is_gate;
        event->is_gate = false;
        pthread_cond_broadcast(&device->signalled);
    }
    pthread_mutex_unlock(&device->lock);
    return IMPEL_OK;
}

void gpu_await_signal(const gpu_event *event)
{
    gpu_device *device = event->device;
    pthread_mutex_lock(&device->lock);
    while (!gpu_is_signalled(event))
        pthread_cond_wait(&device->signalled, &device->lock);
    pthread_mutex_unlock(&device->lock);
}

static void note_gate(gpu_event *event)
{
    gpu_device *device = event->device;
    pthread_mutex_lock(&device->lock);
    if (!event->is_gate && !gpu_is_signalled(event)) {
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
        error = pthread_cond_timedwait(&device->signalled, &device->lock, &deadline);
    const bool opened = device->gates_opened >= shut;
    pthread_mutex_unlock(&device->lock);
    return opened;
}

gpu_result gpu_wait_for_word(gpu_queue *queue, gpu_event *event)
{
    const gpu_driver *driver = queue->device->driver;
    if (gpu_is_signalled(event))
        return GPU_SUCCESS;
    if (!gpu_is_capturing(queue)) {
        const gpu_result result = gpu_step_aside(queue);
        if (result != GPU_SUCCESS)
            return result;
        note_gate(event);
    } else if (!driver->graphs_can_wait) {
        return GPU_CAPTURE_UNSUPPORTED;
    }
    return driver->stream_wait_word(queue->stream, (void *)event->word, event->target);
}

static gpu_result create_mirror_stream(gpu_event *event)
{
    const gpu_driver *driver = event->device->driver;
    void *stream = NULL;
    const gpu_result result = driver->side_stream_create
                                  ? driver->side_stream_create(&stream)
                                  : driver->stream_create(&stream, GPU_STREAM_NON_BLOCKING);
    if (result == GPU_SUCCESS)
        event->mirror_stream = stream;
    return result;
}

// Gives a user event a vendor's event, recorded on a stream that does nothing but wait for it. The
// stream stays with the event, because HIP reads it whenever the program asks about the event.
static gpu_result mirror(gpu_event *event)
{
    gpu_result result = event->mirror_stream ? GPU_SUCCESS : create_mirror_stream(event);
    gpu_queue queue = {.device = event->device, .stream = event->mirror_stream};
    if (result == GPU_SUCCESS)
        result = gpu_wait_for_word(&queue, event);
    if (result == GPU_SUCCESS)
        result = gpu_make_recordable(event);
    if (result == GPU_SUCCESS)
        result = event->device->driver->event_record(event->native, event->mirror_stream);
    if (result == GPU_SUCCESS)
        event->native_target = event->target;
    return result;
}

static impel_status event_native(void *opaque, void **native)
{
    gpu_event *event = opaque;
    gpu_visit visit = gpu_enter_relaxed(event->device);
    pthread_mutex_lock(&event->device->user_event_lock);
    const gpu_result result = event->native_target == event->target ? GPU_SUCCESS : mirror(event);
    *native = event->twin ? event->twin : event->native;
    pthread_mutex_unlock(&event->device->user_event_lock);
    return gpu_finish(&visit, result, "share a user event");
}

void gpu_fill_user_event_slots(impel_backend *backend)
{
    backend->event_create = event_create;
    backend->event_signal = event_signal;
    backend->event_native = event_native;
}
