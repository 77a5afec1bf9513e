// Host functions that run in a queue's order: after a marker, and before a user event that the
// queue waits for.
#include "opencl.h"

#include <signal.h>

typedef struct host_job {
    void (*function)(void *user);
    void *user;
    cl_event finished;
} host_job;

static void finish_job(host_job *job)
{
    if (job->finished) {
        (void)cl.SetUserEventStatus(job->finished, CL_COMPLETE);
        (void)cl.ReleaseEvent(job->finished);
    }
    core->release(job);
}

static void *run_job(void *opaque)
{
    host_job *job = opaque;
    run_callback(job->function, job->user);
    finish_job(job);
    return NULL;
}

// An event's callback must return promptly, and may even run on the caller's thread if the event
// was complete already. The function may block, so it gets a thread of its own.
static void CL_CALLBACK start_job(cl_event event, cl_int state, void *job)
{
    (void)event;
    (void)state;
    pthread_t thread;
    sigset_t all;
    sigset_t found;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &found);
    const bool started = pthread_create(&thread, NULL, run_job, job) == 0;
    pthread_sigmask(SIG_SETMASK, &found, NULL);
    if (started)
        pthread_detach(thread);
    else
        run_job(job);
}

impel_status opencl_callback(void *queue, void (*function)(void *user), void *user)
{
    host_job *job = core->allocate(sizeof *job);
    if (!job)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    *job = (host_job){.function = function, .user = user};
    void *start = NULL;
    impel_status status = opencl_record(queue, &start);
    if (status == IMPEL_OK) {
        cl_int result = CL_SUCCESS;
        job->finished = cl.CreateUserEvent(((opencl_queue *)queue)->device->context, &result);
        status = result == CL_SUCCESS ? opencl_wait(queue, job->finished)
                                      : opencl_check(result, "create an event");
    }
    if (status == IMPEL_OK)
        status = opencl_check(cl.SetEventCallback(start, CL_COMPLETE, start_job, job),
                              "queue a callback");
    if (status != IMPEL_OK)
        finish_job(job);
    if (start)
        (void)cl.ReleaseEvent(start);
    return status;
}
