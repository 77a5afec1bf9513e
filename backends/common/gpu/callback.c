// Host functions that run in a stream's order. The vendors forbid them every call of their APIs.
#include "gpu.h"

typedef struct host_job {
    gpu_device *device;
    void (*function)(void *user);
    void *user;
} host_job;

static void finish_job(host_job *job)
{
    atomic_fetch_sub(&job->device->holds, 1);
    core->release(job);
}

static void run_job(void *stream, gpu_result result, void *opaque)
{
    (void)stream;
    (void)result;
    host_job *job = opaque;
    run_callback(job->function, job->user);
    finish_job(job);
}

// Unlike a host function, a callback still runs when the device is lost.
static impel_status run_once(const gpu_queue *queue, void (*function)(void *user), void *user)
{
    gpu_device *device = queue->device;
    host_job *job = core->allocate(sizeof *job);
    if (!job)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    *job = (host_job){device, function, user};
    atomic_fetch_add(&device->holds, 1);
    const gpu_result result = device->driver->stream_callback(queue->stream, run_job, job, 0);
    if (result != GPU_SUCCESS)
        finish_job(job);
    return gpu_check(device->driver, result, "queue a callback");
}

// Only a host function can be captured.
static impel_status capture(const gpu_queue *queue, void (*function)(void *user), void *user)
{
    const gpu_driver *driver = queue->device->driver;
    const gpu_result result = driver->stream_call
                                  ? driver->stream_call(queue->stream, function, user)
                                  : GPU_NOT_SUPPORTED;
    return gpu_check(driver, result, "capture a callback");
}

impel_status gpu_callback(void *opaque, void (*function)(void *user), void *user)
{
    const gpu_queue *queue = opaque;
    gpu_visit visit = gpu_enter_relaxed(queue->device);
    const impel_status status =
        gpu_is_capturing(queue) ? capture(queue, function, user) : run_once(queue, function, user);
    gpu_leave(&visit);
    return status;
}
