// Keeps work that a user event holds from holding up other streams.
//
// AMD's runtime spreads its streams over four hardware queues, each of which runs in order. A
// stream that waits therefore stops every other stream on its hardware queue, and a program that
// would signal the event only after a blocking call on one of those hangs. So before a queue waits
// for a user event, it moves to a side stream, which has other hardware queues. It moves back at
// the first call after the wait is known to be over.
//
// A queue whose stream the program knows never moves, since the program may queue work there too.
#include "event.h"

static bool can_move(const gpu_queue *queue)
{
    return queue->home && queue->device->driver->side_stream_create && !queue->handed_out;
}

// The lock keeps this and gpu_hand_out_stream, which another thread may call, from crossing.
static void move_to(gpu_queue *queue, void *stream)
{
    pthread_mutex_lock(&queue->device->lock);
    if (!queue->handed_out)
        queue->stream = stream;
    pthread_mutex_unlock(&queue->device->lock);
}

void *gpu_hand_out_stream(gpu_queue *queue)
{
    if (!queue->handed_out) {
        pthread_mutex_lock(&queue->device->lock);
        queue->handed_out = true;
        pthread_mutex_unlock(&queue->device->lock);
    }
    return queue->stream;
}

static gpu_result follow_stream(const gpu_driver *driver, void *follower, void *leader)
{
    void *end = NULL;
    gpu_result result = driver->event_create(&end, GPU_EVENT_DISABLE_TIMING);
    if (result != GPU_SUCCESS)
        return result;
    result = driver->event_record(end, leader);
    if (result == GPU_SUCCESS)
        result = driver->stream_wait(follower, end, 0);
    (void)driver->event_destroy(end);
    return result;
}

gpu_result gpu_step_aside(gpu_queue *queue)
{
    if (!can_move(queue) || queue->stream != queue->home) {
        queue->is_behind_gate = true;
        return GPU_SUCCESS;
    }
    gpu_visit visit = gpu_enter_relaxed(queue->device);
    const gpu_driver *driver = queue->device->driver;
    void *side = queue->side;
    gpu_result result = side ? GPU_SUCCESS : driver->side_stream_create(&side);
    if (result == GPU_SUCCESS) {
        queue->side = side;
        result = follow_stream(driver, side, queue->home);
    }
    if (result == GPU_SUCCESS) {
        move_to(queue, side);
        queue->is_behind_gate = true;
    }
    gpu_leave(&visit);
    return result;
}

static void forget_side_end(gpu_queue *queue)
{
    if (queue->side_end)
        gpu_event_release(queue->side_end);
    queue->side_end = NULL;
}

// The end is marked now, because a later marker could land behind another side stream's wait.
// Without the mark the queue only stays aside for longer, so a failure is not the call's.
void gpu_mark_side_end(gpu_queue *queue)
{
    if (queue->stream != queue->side || !can_move(queue))
        return;
    forget_side_end(queue);
    (void)gpu_record(queue, 0, &queue->side_end);
}

static void move_home(gpu_queue *queue)
{
    const gpu_event *end = queue->side_end;
    gpu_visit visit = gpu_enter_relaxed(queue->device);
    const gpu_result result = queue->device->driver->stream_wait(queue->home, end->native, 0);
    gpu_leave(&visit);
    if (result != GPU_SUCCESS)
        return;
    move_to(queue, queue->home);
    forget_side_end(queue);
    queue->is_behind_gate = false;
}

void gpu_step_back(gpu_queue *queue)
{
    if (!queue->is_behind_gate)
        return;
    const bool any_gate_is_shut = gpu_is_held(queue->device);
    if (!can_move(queue))
        queue->is_behind_gate = any_gate_is_shut;
    else if (queue->side_end && (!any_gate_is_shut || gpu_has_ended(queue->side_end)))
        move_home(queue);
}

void gpu_release_side(gpu_queue *queue)
{
    forget_side_end(queue);
    if (queue->side)
        gpu_discard_stream(queue->device, queue->side);
}
