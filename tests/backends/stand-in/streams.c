// Streams. As on AMD's cards, those of each priority share four hardware queues, and a hardware
// queue runs its work in order. So a stream that waits holds up the others on its queue.
#include "stand_in.h"

#include <stdlib.h>

enum {
    HIGHEST_PRIORITY = -1,
    LOWEST_PRIORITY = 1,
    PRIORITIES = 3,
    QUEUES_PER_PRIORITY = 4,
    PER_THREAD_STREAM = 2,
};

struct hardware_queue {
    void *cuda_stream;
    uint32_t users;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // guards `users`
static hardware_queue queues[PRIORITIES][QUEUES_PER_PRIORITY];

gpu_result stand_in_open_queues(void)
{
    gpu_result result = GPU_SUCCESS;
    for (uint32_t level = 0; level < PRIORITIES; level++) {
        for (uint32_t i = 0; i < QUEUES_PER_PRIORITY && result == GPU_SUCCESS; i++)
            result =
                cuda_driver.stream_create(&queues[level][i].cuda_stream, GPU_STREAM_NON_BLOCKING);
    }
    return result;
}

gpu_result stand_in_wait_for_device(void)
{
    gpu_result result = GPU_SUCCESS;
    for (uint32_t level = 0; level < PRIORITIES; level++) {
        for (uint32_t i = 0; i < QUEUES_PER_PRIORITY && result == GPU_SUCCESS; i++)
            result = cuda_driver.stream_synchronize(queues[level][i].cuda_stream);
    }
    return result;
}

static hardware_queue *take_least_used_queue(int priority)
{
    hardware_queue *level = queues[1 + (priority > 0) - (priority < 0)];
    hardware_queue *least = level;
    pthread_mutex_lock(&lock);
    for (uint32_t i = 1; i < QUEUES_PER_PRIORITY; i++)
        least = level[i].users < least->users ? &level[i] : least;
    least->users++;
    pthread_mutex_unlock(&lock);
    return least;
}

hipError_t hipDeviceGetStreamPriorityRange(int *leastPriority, int *greatestPriority)
{
    *leastPriority = LOWEST_PRIORITY;
    *greatestPriority = HIGHEST_PRIORITY;
    return hipSuccess;
}

// Every stream is non-blocking here.
hipError_t hipStreamCreateWithPriority(hipStream_t *stream, unsigned flags, int priority)
{
    (void)flags;
    hipStream_t made = calloc(1, sizeof *made);
    stand_in_enter();
    const gpu_result result =
        made ? cuda_driver.event_create(&made->marker, GPU_EVENT_DISABLE_TIMING)
             : GPU_OUT_OF_MEMORY;
    if (result != GPU_SUCCESS) {
        free(made);
        return stand_in_note(result);
    }
    made->queue = take_least_used_queue(priority);
    *stream = made;
    return hipSuccess;
}

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags)
{
    return hipStreamCreateWithPriority(stream, flags, 0);
}

static hipStream_t null_stream;

static void create_null_stream(void)
{
    if (hipStreamCreateWithFlags(&null_stream, 0) != hipSuccess)
        abort();
}

hipStream_t stand_in_resolve(hipStream_t stream)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static _Thread_local hipStream_t own_stream;
    stand_in_enter();
    if (!stream) {
        pthread_once(&once, create_null_stream);
        return null_stream;
    }
    if ((uintptr_t)stream != PER_THREAD_STREAM)
        return stream;
    if (!own_stream && hipStreamCreateWithFlags(&own_stream, 0) != hipSuccess)
        abort();
    return own_stream;
}

void *stand_in_queue_of(hipStream_t stream)
{
    return stream->queue->cuda_stream;
}

hipError_t stand_in_route(hipStream_t stream, void **route)
{
    stream = stand_in_resolve(stream);
    if (stream->destroyed)
        return stand_in_note(hipErrorContextIsDestroyed);
    if (stream->capture_status == hipStreamCaptureStatusInvalidated)
        return stand_in_note(hipErrorStreamCaptureInvalidated);
    const bool captured = stream->capture_status == hipStreamCaptureStatusActive;
    if (!captured)
        stream->unmarked = true;
    *route = captured ? stream->recorder : stream->queue->cuda_stream;
    return hipSuccess;
}

bool stand_in_invalidate_capture(hipStream_t stream)
{
    hipStreamCaptureStatus active = hipStreamCaptureStatusActive;
    return atomic_compare_exchange_strong(&stream->capture_status, &active,
                                          hipStreamCaptureStatusInvalidated);
}

// The runtime learns that work is done from a marker, which it queues when it is first asked. So
// that marker also follows whatever other streams have put on the hardware queue since.
static hipError_t ask_marker(hipStream_t stream, gpu_result (*ask)(void *event))
{
    stream = stand_in_resolve(stream);
    if (stand_in_invalidate_capture(stream))
        return stand_in_note(hipErrorStreamCaptureUnsupported);
    gpu_result result = GPU_SUCCESS;
    if (atomic_exchange(&stream->unmarked, false))
        result = cuda_driver.event_record(stream->marker, stream->queue->cuda_stream);
    if (result == GPU_SUCCESS)
        result = ask(stream->marker);
    return stand_in_note(result);
}

hipError_t hipStreamQuery(hipStream_t stream)
{
    return ask_marker(stream, cuda_driver.event_query);
}

hipError_t hipStreamSynchronize(hipStream_t stream)
{
    return ask_marker(stream, cuda_driver.event_synchronize);
}

// This waits for one more marker, even on an idle stream.
hipError_t hipStreamDestroy(hipStream_t stream)
{
    stream->unmarked = true;
    (void)hipStreamSynchronize(stream);
    stream->destroyed = true;
    pthread_mutex_lock(&lock);
    stream->queue->users--;
    pthread_mutex_unlock(&lock);
    return stand_in_note(cuda_driver.event_destroy(stream->marker));
}

int hipGetStreamDeviceId(hipStream_t stream)
{
    return stand_in_resolve(stream)->destroyed ? -1 : 0;
}

hipError_t hipStreamWaitValue32(hipStream_t stream, void *ptr, uint32_t value, unsigned flags,
                                uint32_t mask)
{
    if (flags != hipStreamWaitValueGte || mask != UINT32_MAX)
        return stand_in_note(hipErrorInvalidValue);
    stream = stand_in_resolve(stream);
    stream->unmarked = true; // a capture leaves this call out, so it always reaches the queue
    return stand_in_note(cuda_driver.stream_wait_word(stream->queue->cuda_stream, ptr, value));
}

// clang-format off
ENQUEUE(hipStreamAddCallback, (hipStream_t stream, hipStreamCallback_t callback, void *userData, unsigned flags),
        stream_callback(route, (void (*)(void *, gpu_result, void *))(void (*)(void))callback, userData, flags))
#if MAJOR >= 6
EXPORTED hipError_t launch_host_function(hipStream_t stream, hipHostFn_t function, void *user) __asm__("hipLaunchHostFunc");
ENQUEUE(launch_host_function, (hipStream_t stream, hipHostFn_t function, void *user), stream_call(route, function, user))
#endif
// clang-format on
