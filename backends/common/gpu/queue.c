// Queues, each one of the vendor's streams.
#include "gpu.h"

// The value of both cudaStreamPerThread and hipStreamPerThread.
#define PER_THREAD_STREAM 2

static impel_status attach_stream(gpu_queue *queue, impel_queue_request *request)
{
    const gpu_device *device = queue->device;
    gpu_visit visit = gpu_enter_relaxed(device);
    if (!request->wrap) {
        const gpu_result result =
            device->driver->stream_create(&queue->home, GPU_STREAM_NON_BLOCKING);
        queue->stream = queue->home;
        return gpu_finish(&visit, result, "create a stream");
    }
    queue->stream = request->native; // NULL is the legacy stream of the device's context
    request->per_thread = (uintptr_t)request->native == PER_THREAD_STREAM;
    const bool ours = device->driver->owns_stream(device->context, queue->stream);
    gpu_leave(&visit);
    return ours ? IMPEL_OK
                : core->fail(IMPEL_ERROR_WRONG_DEVICE,
                             "the stream belongs to another device or context");
}

static impel_status queue_create(void *device, impel_queue_request *request, void **queue)
{
    gpu_queue *made = core->allocate(sizeof *made);
    if (!made)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    made->device = device;
    const impel_status status = attach_stream(made, request);
    if (status == IMPEL_OK)
        *queue = made;
    else
        core->release(made);
    return status;
}

static bool dispose_of_stream(gpu_device *device, void *stream)
{
    const gpu_driver *driver = device->driver;
    if (!driver->tolerates_busy &&
        (gpu_is_held(device) || driver->stream_query(stream) == GPU_NOT_READY))
        return false;
    (void)driver->stream_destroy(stream);
    return true;
}

void gpu_discard_stream(gpu_device *device, void *stream)
{
    gpu_discard(device, dispose_of_stream, stream);
}

static void queue_release(void *opaque)
{
    gpu_queue *queue = opaque;
    gpu_release_next_events(queue);
    if (queue->home) {
        gpu_visit visit = gpu_enter_relaxed(queue->device);
        gpu_discard_stream(queue->device, queue->home);
        gpu_release_side(queue);
        gpu_leave(&visit);
    }
    core->release(queue);
}

// The vendors start queued work by themselves.
static impel_status queue_flush(void *queue)
{
    gpu_mark_side_end(queue);
    return IMPEL_OK;
}

static void *queue_native(void *queue)
{
    return gpu_hand_out_stream(queue);
}

void gpu_fill_queue_slots(impel_backend *backend)
{
    backend->queue_create = queue_create;
    backend->queue_release = queue_release;
    backend->queue_flush = queue_flush;
    backend->queue_native = queue_native;
    backend->queue_callback = gpu_callback;
}
