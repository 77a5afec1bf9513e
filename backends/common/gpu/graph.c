// Graphs of our own, recorded by capture, and captures that the user began.
#include "gpu.h"

bool gpu_is_capturing(const gpu_queue *queue)
{
    int status = GPU_CAPTURE_STATUS_NONE;
    return queue->device->driver->capture_status(queue->stream, &status) == GPU_SUCCESS &&
           status != GPU_CAPTURE_STATUS_NONE;
}

static bool queue_is_captured(void *queue)
{
    gpu_visit visit = gpu_enter(((gpu_queue *)queue)->device);
    const bool captured = gpu_is_capturing(queue);
    gpu_leave(&visit);
    return captured;
}

gpu_result gpu_capture_hold(const gpu_queue *queue, void (*release)(void *user), void *user)
{
    const gpu_driver *driver = queue->device->driver;
    if (!driver->has_graphs)
        return GPU_CAPTURE_UNSUPPORTED;
    int status = GPU_CAPTURE_STATUS_NONE;
    void *graph = NULL;
    void *object = NULL;
    gpu_result result = driver->capture_info(queue->stream, &status, NULL, &graph, NULL, NULL);
    if (result == GPU_SUCCESS)
        result = driver->user_object_create(&object, user, release, 1,
                                            GPU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
    // An object that the graph refuses is abandoned: destroying it would call `release`.
    if (result == GPU_SUCCESS)
        result = driver->graph_retain(graph, object, 1, GPU_USER_OBJECT_MOVE);
    return result;
}

static impel_status capture_hold(void *queue, void (*release)(void *user), void *user)
{
    gpu_visit visit = gpu_enter_relaxed(((gpu_queue *)queue)->device);
    return gpu_finish(&visit, gpu_capture_hold(queue, release, user), "attach memory to a capture");
}

static impel_status graph_begin(void *opaque)
{
    const gpu_queue *queue = opaque;
    const gpu_driver *driver = queue->device->driver;
    if (!driver->has_graphs)
        return IMPEL_DECLINED;
    gpu_visit visit = gpu_enter(queue->device);
    return gpu_finish(&visit, driver->capture_begin(queue->stream, GPU_CAPTURE_MODE_RELAXED),
                      "begin a graph");
}

static impel_status graph_end(void *opaque, void **instance)
{
    const gpu_queue *queue = opaque;
    const gpu_driver *driver = queue->device->driver;
    void *graph = NULL;
    gpu_visit visit = gpu_enter_relaxed(queue->device);
    gpu_result result = driver->capture_end(queue->stream, &graph);
    if (result == GPU_SUCCESS) {
        result = driver->graph_instantiate(instance, graph, 0);
        (void)driver->graph_destroy(graph);
    }
    return gpu_finish(&visit, result, "finish a graph");
}

static impel_status graph_launch(void *opaque, void *instance)
{
    const gpu_queue *queue = opaque;
    gpu_visit visit = gpu_enter(queue->device);
    return gpu_finish(&visit, queue->device->driver->instance_launch(instance, queue->stream),
                      "launch a graph");
}

// A launch in flight still finishes.
static void graph_release(void *opaque, void *instance)
{
    const gpu_device *device = opaque;
    gpu_visit visit = gpu_enter_relaxed(device);
    (void)device->driver->instance_destroy(instance);
    gpu_leave(&visit);
}

void gpu_fill_graph_slots(impel_backend *backend)
{
    backend->graph_begin = graph_begin;
    backend->graph_end = graph_end;
    backend->graph_launch = graph_launch;
    backend->graph_release = graph_release;
    backend->queue_is_captured = queue_is_captured;
    backend->capture_hold = capture_hold;
}
