// Queues, each one of the vendor's streams, and the host functions that run in their order.
#include "gpu.h"

#include <stdalign.h>
#include <string.h>

// The value of both cudaStreamPerThread and hipStreamPerThread.
#define PER_THREAD_STREAM 2

static impel_status attach_stream(gpu_queue *queue, impel_queue_request *request)
{
    const gpu_device *device = queue->device;
    gpu_visit visit = gpu_enter_relaxed(device);
    if (!request->wrap) {
        queue->owned = true;
        return gpu_finish(&visit,
                          device->driver->stream_create(&queue->stream, GPU_STREAM_NON_BLOCKING),
                          "create a stream");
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

static void queue_release(void *opaque)
{
    gpu_queue *queue = opaque;
    if (queue->owned) {
        gpu_visit visit = gpu_enter_relaxed(queue->device);
        (void)queue->device->driver->stream_destroy(queue->stream);
        gpu_leave(&visit);
    }
    core->release(queue);
}

static void *queue_native(void *queue)
{
    return ((gpu_queue *)queue)->stream;
}

typedef struct host_job {
    gpu_device *device;
    void (*function)(void *data);
    alignas(16) char data[];
} host_job;

static void end_job(host_job *job)
{
    atomic_fetch_sub(&job->device->holds, 1);
    core->release(job);
}

static void run_job(void *stream, gpu_result result, void *job)
{
    (void)stream;
    (void)result;
    ((host_job *)job)->function(((host_job *)job)->data);
    end_job(job);
}

impel_status gpu_queue_run(gpu_queue *queue, void (*function)(void *data), const void *data,
                           size_t bytes)
{
    gpu_device *device = queue->device;
    host_job *job = core->allocate(sizeof *job + bytes);
    if (!job)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    job->device = device;
    job->function = function;
    memcpy(job->data, data, bytes);
    atomic_fetch_add(&device->holds, 1);

    // Unlike a host function, a callback still runs when the device is lost.
    gpu_visit visit = gpu_enter_relaxed(device);
    const gpu_result result = device->driver->stream_callback(queue->stream, run_job, job, 0);
    if (result != GPU_SUCCESS)
        end_job(job);
    return gpu_finish(&visit, result, "queue a callback");
}

typedef struct user_call {
    void (*function)(void *user);
    void *user;
} user_call;

static void call_user(void *data)
{
    const user_call *call = data;
    call->function(call->user);
}

static impel_status queue_callback(void *opaque, void (*function)(void *user), void *user)
{
    gpu_queue *queue = opaque;
    const gpu_driver *driver = queue->device->driver;
    gpu_visit visit = gpu_enter(queue->device);
    if (gpu_is_capturing(queue)) {
        const gpu_result result = driver->stream_call
                                      ? driver->stream_call(queue->stream, function, user)
                                      : GPU_NOT_SUPPORTED;
        return gpu_finish(&visit, result, "capture a callback");
    }
    gpu_leave(&visit);
    const user_call call = {function, user};
    return gpu_queue_run(queue, call_user, &call, sizeof call);
}

void gpu_fill_queue_slots(impel_backend *backend)
{
    backend->queue_create = queue_create;
    backend->queue_release = queue_release;
    backend->queue_native = queue_native;
    backend->queue_callback = queue_callback;
}
