// Graphs of our own, recorded by capture, and captures that the user began.
#include "gpu.h"

typedef struct gpu_graph {
    void *instance;
    void *last_launch; // an event, where the instance has to outlast that
} gpu_graph;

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
    // Nothing would tell when the last instance is gone, so `release` is never called.
    if (!driver->instances_keep_user_objects)
        return GPU_SUCCESS;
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

static impel_status instantiate(const gpu_queue *queue, void **instance)
{
    const gpu_driver *driver = queue->device->driver;
    void *captured = NULL;
    gpu_visit visit = gpu_enter_relaxed(queue->device);
    gpu_result result = driver->capture_end(queue->stream, &captured);
    if (result == GPU_SUCCESS) {
        result = driver->graph_instantiate(instance, captured, 0);
        (void)driver->graph_destroy(captured);
    }
    return gpu_finish(&visit, result, "finish a graph");
}

static impel_status graph_end(void *opaque, void **graph)
{
    const gpu_queue *queue = opaque;
    void *instance = NULL;
    IMPEL_TRY(instantiate(queue, &instance));
    gpu_graph *made = *graph = core->allocate(sizeof *made);
    if (made) {
        made->instance = instance;
        return IMPEL_OK;
    }
    gpu_visit visit = gpu_enter_relaxed(queue->device);
    (void)queue->device->driver->instance_destroy(instance);
    gpu_leave(&visit);
    return IMPEL_ERROR_OUT_OF_MEMORY;
}

static impel_status graph_launch(void *opaque, void *opaque_graph)
{
    gpu_queue *queue = opaque;
    gpu_graph *graph = opaque_graph;
    const gpu_driver *driver = queue->device->driver;
    gpu_visit visit = gpu_enter(queue->device);
    IMPEL_TRY(gpu_finish(&visit, driver->instance_launch(graph->instance, queue->stream),
                         "launch a graph"));
    if (driver->tolerates_busy)
        return IMPEL_OK;
    // The library orders a graph's launches, so the last ends after all the others.
    void *earlier = graph->last_launch;
    IMPEL_TRY(gpu_record(queue, 0, &graph->last_launch));
    if (earlier)
        gpu_event_release(earlier);
    return IMPEL_OK;
}

static bool dispose_of_graph(gpu_device *device, void *opaque)
{
    gpu_graph *graph = opaque;
    if (!device->driver->tolerates_busy && gpu_is_held(device))
        return false;
    if (graph->last_launch && !gpu_has_ended(graph->last_launch))
        return false;
    if (graph->last_launch)
        gpu_event_release(graph->last_launch);
    (void)device->driver->instance_destroy(graph->instance);
    core->release(graph);
    return true;
}

static void graph_release(void *device, void *graph)
{
    gpu_visit visit = gpu_enter_relaxed(device);
    gpu_discard(device, dispose_of_graph, graph);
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
