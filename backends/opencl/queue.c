// Queues: an in-order cl_command_queue, or one chain of commands on a shared out-of-order one.
#include "opencl.h"

static void forget_after(opencl_queue *queue)
{
    while (queue->after_count > 0)
        (void)cl.ReleaseEvent(queue->after[--queue->after_count]);
}

impel_status opencl_issued(opencl_queue *queue, cl_int result, const char *action)
{
    if (result == CL_SUCCESS && queue->chained) {
        forget_after(queue);
        queue->after[queue->after_count++] = queue->issued;
        queue->ends_in_command = true;
    }
    return opencl_check(result, action);
}

static void add_after(opencl_queue *queue, cl_event event)
{
    (void)cl.RetainEvent(event);
    queue->after[queue->after_count++] = event;
    queue->ends_in_command = false;
}

// Reduces a chain's wait list to one event.
static impel_status join_chain(opencl_queue *queue)
{
    if (queue->ends_in_command)
        return IMPEL_OK;
    cl_int result = CL_SUCCESS;
    if (!queue->markers)
        queue->markers = cl.CreateCommandQueue(queue->device->context, queue->device->id,
                                               CL_QUEUE_PROFILING_ENABLE, &result);
    if (result == CL_SUCCESS)
        result = cl.Flush(queue->native);
    if (result == CL_SUCCESS)
        result = cl.EnqueueMarkerWithWaitList(queue->markers, OPENCL_ORDER(queue));
    IMPEL_TRY(opencl_issued(queue, result, "queue a marker"));
    return opencl_check(cl.Flush(queue->markers), "start its work");
}

impel_status opencl_wait(opencl_queue *queue, cl_event event)
{
    if (!queue->chained)
        return opencl_check(cl.EnqueueBarrierWithWaitList(queue->native, 1, &event, NULL),
                            "make a queue wait");
    if (queue->after_count == OPENCL_MAX_AFTER)
        IMPEL_TRY(join_chain(queue));
    add_after(queue, event);
    return IMPEL_OK;
}

static impel_status queue_wait(void *queue, void *event)
{
    return opencl_wait(queue, event);
}

static impel_status queue_flush(void *queue)
{
    return opencl_check(cl.Flush(((opencl_queue *)queue)->native), "start its work");
}

impel_status opencl_record(opencl_queue *queue, void **event)
{
    cl_event end = NULL;
    if (queue->chained) {
        IMPEL_TRY(join_chain(queue));
        end = queue->after[0];
        (void)cl.RetainEvent(end);
    } else {
        IMPEL_TRY(opencl_check(cl.EnqueueMarkerWithWaitList(queue->native, 0, NULL, &end),
                               "queue a marker"));
    }
    // OpenCL asks for a flush before an event is polled, or waited for on another queue.
    const impel_status status = queue_flush(queue);
    if (status == IMPEL_OK)
        *event = end;
    else
        (void)cl.ReleaseEvent(end);
    return status;
}

// Where a marker gets no time, a timed event is that of the smallest real command.
static impel_status record_stamp(opencl_queue *queue, void **event)
{
    static const cl_uint zero = 0;
    cl_int result = CL_SUCCESS;
    if (!queue->stamp)
        queue->stamp = cl.CreateBuffer(queue->device->context, 0, sizeof zero, NULL, &result);
    if (result == CL_SUCCESS)
        result = cl.EnqueueFillBuffer(queue->native, queue->stamp, &zero, sizeof zero, 0,
                                      sizeof zero, queue->after_count,
                                      queue->after_count ? queue->after : NULL, &queue->issued);
    IMPEL_TRY(opencl_issued(queue, result, "queue a time stamp"));
    if (queue->chained)
        return opencl_record(queue, event);
    *event = queue->issued;
    return IMPEL_OK;
}

static impel_status queue_record(void *opaque, uint32_t flags, void **event)
{
    opencl_queue *queue = opaque;
    const bool timed = flags & IMPEL_RECORD_TIMED;
    return timed && queue->device->quirks.leaves_markers_untimed ? record_stamp(queue, event)
                                                                 : opencl_record(queue, event);
}

static impel_status wrap_native(opencl_queue *queue, impel_queue_request *request)
{
    cl_command_queue native = request->native;
    cl_context context = NULL;
    cl_device_id device = NULL;
    cl_command_queue_properties properties = 0;
    if (!native)
        return core->fail(IMPEL_ERROR_ARGUMENT, "the cl_command_queue is NULL");
    cl_int result =
        cl.GetCommandQueueInfo(native, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    if (result == CL_SUCCESS)
        result =
            cl.GetCommandQueueInfo(native, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
    if (result == CL_SUCCESS)
        result = cl.GetCommandQueueInfo(native, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                                        NULL);
    IMPEL_TRY(opencl_check(result, "inspect a queue"));
    if (context != queue->device->context || device != queue->device->id)
        return core->fail(IMPEL_ERROR_WRONG_DEVICE,
                          "the cl_command_queue belongs to another device or context");
    queue->chained = request->out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    queue->native = native;
    queue->wrapped = true;
    return opencl_check(cl.RetainCommandQueue(native), "keep a queue");
}

// Queues of their own are the only sure way to let a stream's calls pass each other. But a program
// that holds the stream's native queue may expect to find all the work there.
static bool shares_native_queue(const opencl_queue *first)
{
    const bool lets_commands_pass = first->device->quirks.reordering == OPENCL_REORDERING_FULL;
    return first->chained && (first->wrapped || (lets_commands_pass && first->handed_out));
}

static impel_status attach_native(opencl_queue *queue, impel_queue_request *request)
{
    const opencl_device *device = queue->device;
    const opencl_queue *sibling = request->sibling;
    if (sibling && shares_native_queue(sibling)) {
        queue->wrapped = sibling->wrapped;
        queue->chained = true;
        queue->native = sibling->native;
        return opencl_check(cl.RetainCommandQueue(queue->native), "keep a queue");
    }
    if (request->wrap)
        return wrap_native(queue, request);
    // Only a stream's first queue is ever handed out, so only that gains from being out of order.
    cl_command_queue_properties order = 0;
    if (request->out_of_order && !sibling &&
        device->quirks.reordering != OPENCL_REORDERING_UNTRUSTED)
        order = opencl_number(device->id, CL_DEVICE_QUEUE_PROPERTIES) &
                CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    cl_int result = CL_SUCCESS;
    queue->chained = order != 0;
    queue->native = cl.CreateCommandQueue(device->context, device->id,
                                          order | CL_QUEUE_PROFILING_ENABLE, &result);
    return opencl_check(result, "create a queue");
}

static impel_status queue_create(void *device, impel_queue_request *request, void **queue)
{
    opencl_queue *made = core->allocate(sizeof *made);
    if (!made)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    made->device = device;
    const impel_status status = attach_native(made, request);
    if (status != IMPEL_OK) {
        core->release(made);
        return status;
    }
    // OpenCL refuses a wait list that is empty but not NULL.
    if (made->chained)
        add_after(made, made->device->nothing);
    opencl_watch_queue(made);
    *queue = made;
    return IMPEL_OK;
}

static void destroy(opencl_queue *queue)
{
    opencl_forget_queue(queue);
    forget_after(queue);
    if (queue->last_work)
        (void)cl.ReleaseEvent(queue->last_work);
    if (queue->stamp)
        (void)cl.ReleaseMemObject(queue->stamp);
    if (queue->markers)
        (void)cl.ReleaseCommandQueue(queue->markers);
    (void)cl.ReleaseCommandQueue(queue->native);
    core->release(queue);
}

// Some drivers finish a queue's work when it is released, so a busy one is left to a later call.
static void queue_release(void *opaque)
{
    opencl_queue *queue = opaque;
    opencl_device *device = queue->device;
    (void)opencl_record(queue, &queue->last_work);
    pthread_mutex_lock(&device->lock);
    queue->next_retired = device->retired;
    device->retired = queue;
    for (opencl_queue **link = &device->retired; *link;) {
        opencl_queue *each = *link;
        if (each->last_work && !opencl_has_ended(each->last_work)) {
            link = &each->next_retired;
            continue;
        }
        *link = each->next_retired;
        destroy(each);
    }
    pthread_mutex_unlock(&device->lock);
}

static void *queue_native(void *opaque)
{
    opencl_queue *queue = opaque;
    queue->handed_out = true;
    return queue->native;
}

void opencl_fill_queue_slots(impel_backend *backend)
{
    backend->queue_create = queue_create;
    backend->queue_release = queue_release;
    backend->queue_wait = queue_wait;
    backend->queue_callback = opencl_callback;
    backend->queue_record = queue_record;
    backend->queue_flush = queue_flush;
    backend->queue_native = queue_native;
}
