// Events, with two traits of AMD's runtime that CUDA's lacks:
//
// - An event has a lock, which a wait for it holds until the event is complete.
// - An event remembers the stream that recorded it. If that stream is being captured, a query or a
//   wait invalidates the capture, even if the event is older and whatever the capture's mode.
#include "stand_in.h"

#include <stdlib.h>

struct ihipEvent_t {
    pthread_mutex_t lock;
    void *cuda_event;
    _Atomic(hipStream_t) stream;
    _Atomic(hipGraph_t) graph; // if it was recorded in a capture
};

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags)
{
    hipEvent_t made = calloc(1, sizeof *made);
    stand_in_enter();
    const gpu_result result =
        made ? cuda_driver.event_create(&made->cuda_event, flags) : GPU_OUT_OF_MEMORY;
    if (result != GPU_SUCCESS) {
        free(made);
        return stand_in_note(result);
    }
    pthread_mutex_init(&made->lock, NULL);
    *event = made;
    return hipSuccess;
}

hipError_t hipEventDestroy(hipEvent_t event)
{
    stand_in_enter();
    const gpu_result result = cuda_driver.event_destroy(event->cuda_event);
    pthread_mutex_destroy(&event->lock);
    free(event);
    return stand_in_note(result);
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream)
{
    void *route = NULL;
    stream = stand_in_resolve(stream);
    hipError_t result = stand_in_route(stream, &route);
    if (result != hipSuccess)
        return result;
    pthread_mutex_lock(&event->lock);
    event->stream = stream;
    event->graph = stream->graph;
    if (!stream->graph)
        result = stand_in_note(cuda_driver.event_record(event->cuda_event, route));
    pthread_mutex_unlock(&event->lock);
    return result;
}

// The real runtime reads the stream without asking whether it still exists.
static hipError_t ask(hipEvent_t event, gpu_result (*question)(void *event))
{
    hipStream_t stream = event->stream;
    if (stream && stream->destroyed)
        return stand_in_note(hipErrorContextIsDestroyed);
    if (stream && stand_in_invalidate_capture(stream))
        return stand_in_note(hipErrorCapturedEvent);
    stand_in_enter();
    pthread_mutex_lock(&event->lock);
    const gpu_result result = question(event->cuda_event);
    pthread_mutex_unlock(&event->lock);
    return stand_in_note(result);
}

hipError_t hipEventQuery(hipEvent_t event)
{
    return ask(event, cuda_driver.event_query);
}

hipError_t hipEventSynchronize(hipEvent_t event)
{
    return ask(event, cuda_driver.event_synchronize);
}

// This takes the locks, but does not look at the streams.
hipError_t hipEventElapsedTime(float *ms, hipEvent_t start, hipEvent_t stop)
{
    stand_in_enter();
    pthread_mutex_lock(&start->lock);
    if (stop != start)
        pthread_mutex_lock(&stop->lock);
    const gpu_result result = cuda_driver.event_elapsed(ms, start->cuda_event, stop->cuda_event);
    if (stop != start)
        pthread_mutex_unlock(&stop->lock);
    pthread_mutex_unlock(&start->lock);
    return stand_in_note(result);
}

// A capture cannot spread to a second stream here, though it can in the real runtime.
hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags)
{
    stream = stand_in_resolve(stream);
    hipStream_t source = event->stream;
    const bool source_is_captured = source && source->graph;
    if (source_is_captured && event->graph == source->graph)
        return stand_in_note(stream == source ? hipSuccess : hipErrorNotSupported);
    if (flags != 0)
        return stand_in_note(hipErrorInvalidValue);
    if (source_is_captured)
        return stand_in_note(hipErrorStreamCaptureIsolation);

    // The wait reaches the hardware queue even in a capture, and the graph lacks it.
    pthread_mutex_lock(&event->lock);
    stream->unmarked = true;
    const gpu_result result =
        cuda_driver.stream_wait(stand_in_queue_of(stream), event->cuda_event, 0);
    pthread_mutex_unlock(&event->lock);
    return stand_in_note(result);
}
