// Events, each a reference to a cl_event.
#include "opencl.h"

static impel_status event_create(void *device, void **event)
{
    cl_int result = CL_SUCCESS;
    *event = cl.CreateUserEvent(((opencl_device *)device)->context, &result);
    return opencl_check(result, "create an event");
}

static impel_status event_signal(void *event)
{
    const cl_int result = cl.SetUserEventStatus(event, CL_COMPLETE);
    const bool signalled_before = result == CL_INVALID_OPERATION;
    return signalled_before ? IMPEL_OK : opencl_check(result, "signal an event");
}

bool opencl_has_ended(cl_event event)
{
    cl_int state = CL_COMPLETE;
    (void)cl.GetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state <= CL_COMPLETE;
}

static impel_status event_query(void *event, bool *complete)
{
    cl_int state = CL_QUEUED;
    IMPEL_TRY(opencl_check(
        cl.GetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL),
        "query an event"));
    *complete = state == CL_COMPLETE;
    return state < 0 ? opencl_check(state, "finish its work") : IMPEL_OK;
}

static impel_status event_wait(void *opaque)
{
    cl_event event = opaque;
    const cl_int result = cl.WaitForEvents(1, &event);
    bool complete = false;
    // The state says what went wrong, also on a driver whose wait does not notice.
    if (result == CL_SUCCESS || result == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        IMPEL_TRY(event_query(event, &complete));
    return opencl_check(result, "finish its work");
}

static impel_status end_time(cl_event event, cl_ulong *nanoseconds)
{
    return opencl_check(cl.GetEventProfilingInfo(event, CL_PROFILING_COMMAND_END,
                                                 sizeof *nanoseconds, nanoseconds, NULL),
                        "time a user event, or one of a queue that does not profile");
}

static impel_status event_elapsed(void *from, void *to, double *seconds)
{
    cl_ulong start = 0;
    cl_ulong end = 0;
    IMPEL_TRY(end_time(from, &start));
    IMPEL_TRY(end_time(to, &end));
    *seconds = (double)(int64_t)(end - start) / 1e9;
    return IMPEL_OK;
}

static void event_release(void *event)
{
    (void)cl.ReleaseEvent(event);
}

static impel_status event_wrap(void *device, void *native, void **event)
{
    cl_context context = NULL;
    cl_command_queue queue = NULL;
    cl_int result = cl.GetEventInfo(native, CL_EVENT_CONTEXT, sizeof(cl_context), &context, NULL);
    if (result == CL_SUCCESS)
        result =
            cl.GetEventInfo(native, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &queue, NULL);
    IMPEL_TRY(opencl_check(result, "inspect an event"));
    if (context != ((opencl_device *)device)->context)
        return core->fail(IMPEL_ERROR_WRONG_DEVICE, "the cl_event belongs to another context");
    // Waiting for it on another queue would not start its work.
    if (queue)
        IMPEL_TRY(opencl_check(cl.Flush(queue), "start an event's work"));
    *event = native;
    return opencl_check(cl.RetainEvent(native), "keep an event");
}

static impel_status event_native(void *event, void **native)
{
    *native = event;
    return IMPEL_OK;
}

void opencl_fill_event_slots(impel_backend *backend)
{
    backend->event_create = event_create;
    backend->event_signal = event_signal;
    backend->event_query = event_query;
    backend->event_wait = event_wait;
    backend->event_elapsed = event_elapsed;
    backend->event_release = event_release;
    backend->event_wrap = event_wrap;
    backend->event_native = event_native;
}
