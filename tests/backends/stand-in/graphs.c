// Captures, graphs and their user objects. Before HIP 6.2 only a graph holds its user objects, so
// they are destroyed while its instances can still be launched.
#include "stand_in.h"

#include <stdlib.h>

// What the headers of HIP 5 lack.
EXPORTED hipError_t create_user_object(void **object, void *user, hipHostFn_t destroy,
                                       unsigned references,
                                       unsigned flags) __asm__("hipUserObjectCreate");
EXPORTED hipError_t retain_user_object(hipGraph_t graph, void *object, unsigned references,
                                       unsigned flags) __asm__("hipGraphRetainUserObject");

typedef struct user_object {
    struct user_object *next;
    void (*destroy)(void *user);
    void *user;
} user_object;

struct ihipGraph {
    void *cuda_graph;
    user_object *objects;
    atomic_uint holders; // of the objects: the graph itself, and its instances
};

struct hipGraphExec {
    void *cuda_instance;
    hipGraph_t held; // or NULL
};

static void drop_holder(hipGraph_t graph)
{
    if (!graph || atomic_fetch_sub(&graph->holders, 1) != 1)
        return;
    while (graph->objects) {
        user_object *each = graph->objects;
        graph->objects = each->next;
        each->destroy(each->user);
        free(each);
    }
    free(graph);
}

FORWARD(hipThreadExchangeStreamCaptureMode, (hipStreamCaptureMode * mode),
        capture_mode_exchange((int *)mode))

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *pCaptureStatus)
{
    *pCaptureStatus = stand_in_resolve(stream)->capture_status;
    return hipSuccess;
}

hipError_t hipStreamGetCaptureInfo_v2(hipStream_t stream, hipStreamCaptureStatus *captureStatus_out,
                                      unsigned long long *id_out, hipGraph_t *graph_out,
                                      const hipGraphNode_t **dependencies_out,
                                      size_t *numDependencies_out)
{
    if (id_out || dependencies_out || numDependencies_out)
        return stand_in_note(hipErrorNotSupported);
    *graph_out = stand_in_resolve(stream)->graph;
    return hipStreamIsCapturing(stream, captureStatus_out);
}

// The hardware queue is shared, so the capture gets a CUDA stream of its own.
hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode)
{
    stream = stand_in_resolve(stream);
    if (stream->graph)
        return stand_in_note(hipErrorIllegalState);
    hipGraph_t graph = calloc(1, sizeof *graph);
    gpu_result result = graph
                            ? cuda_driver.stream_create(&stream->recorder, GPU_STREAM_NON_BLOCKING)
                            : GPU_OUT_OF_MEMORY;
    if (result == GPU_SUCCESS)
        result = cuda_driver.capture_begin(stream->recorder, (int)mode);
    if (result != GPU_SUCCESS) {
        free(graph);
        return stand_in_note(result);
    }
    graph->holders = 1;
    stream->graph = graph;
    stream->capture_status = hipStreamCaptureStatusActive;
    return hipSuccess;
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *pGraph)
{
    stream = stand_in_resolve(stream);
    hipGraph_t graph = stream->graph;
    *pGraph = NULL;
    if (!graph)
        return stand_in_note(hipErrorIllegalState);
    int result = cuda_driver.capture_end(stream->recorder, &graph->cuda_graph);
    (void)cuda_driver.stream_destroy(stream->recorder);
    stream->graph = NULL;
    if (atomic_exchange(&stream->capture_status, hipStreamCaptureStatusNone) ==
        hipStreamCaptureStatusInvalidated)
        result = hipErrorStreamCaptureInvalidated;
    if (result == hipSuccess)
        *pGraph = graph;
    else
        (void)hipGraphDestroy(graph);
    return stand_in_note(result);
}

hipError_t hipGraphDestroy(hipGraph_t graph)
{
    stand_in_enter();
    const gpu_result result = cuda_driver.graph_destroy(graph->cuda_graph);
    drop_holder(graph);
    return stand_in_note(result);
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *pGraphExec, hipGraph_t graph,
                                        unsigned long long flags)
{
    hipGraphExec_t made = calloc(1, sizeof *made);
    stand_in_enter();
    const gpu_result result =
        made ? cuda_driver.graph_instantiate(&made->cuda_instance, graph->cuda_graph, flags)
             : GPU_OUT_OF_MEMORY;
    if (result != GPU_SUCCESS) {
        free(made);
        return stand_in_note(result);
    }
    if (stand_in_minor_version() >= 2) {
        made->held = graph;
        graph->holders++;
    }
    *pGraphExec = made;
    return hipSuccess;
}

ENQUEUE(hipGraphLaunch, (hipGraphExec_t graphExec, hipStream_t stream),
        instance_launch(graphExec->cuda_instance, route))

// An instance has streams of its own, which are destroyed with it.
hipError_t hipGraphExecDestroy(hipGraphExec_t graphExec)
{
    hipStream_t own = NULL;
    if (hipStreamCreateWithFlags(&own, hipStreamNonBlocking) == hipSuccess)
        (void)hipStreamDestroy(own);
    const gpu_result result = cuda_driver.instance_destroy(graphExec->cuda_instance);
    drop_holder(graphExec->held);
    free(graphExec);
    return stand_in_note(result);
}

#if MAJOR >= 6

hipError_t create_user_object(void **object, void *user, hipHostFn_t destroy, unsigned references,
                              unsigned flags)
{
    if (references != 1 || flags != GPU_USER_OBJECT_NO_DESTRUCTOR_SYNC)
        return stand_in_note(hipErrorInvalidValue);
    user_object *made = *object = malloc(sizeof *made);
    if (!made)
        return stand_in_note(hipErrorOutOfMemory);
    *made = (user_object){.destroy = destroy, .user = user};
    return hipSuccess;
}

hipError_t retain_user_object(hipGraph_t graph, void *object, unsigned references, unsigned flags)
{
    if (!graph || references != 1 || flags != GPU_USER_OBJECT_MOVE)
        return stand_in_note(hipErrorInvalidValue);
    user_object *moved = object;
    moved->next = graph->objects;
    graph->objects = moved;
    return hipSuccess;
}

#endif
