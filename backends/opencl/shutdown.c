// Intel's CPU runtime frees its own state in exit handlers, while its threads may still be running
// kernels. A kernel that runs or is launched after that crashes the process. So exit() first waits
// for the work on every queue, and later launches are refused.
#include "opencl.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    POLL_NANOSECONDS = 1000000,
    PATIENCE_POLLS = 5000, // a user event may hold work back for ever
    MAX_HANDLERS = 16,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // guards the list of queues
static opencl_queue *watched;
static _Atomic pid_t watcher;
static atomic_bool shutting_down;

// Returns how many polls are left.
static uint32_t await_queue(cl_command_queue queue, uint32_t polls)
{
    cl_event end = NULL;
    if (cl.EnqueueMarkerWithWaitList(queue, 0, NULL, &end) != CL_SUCCESS)
        return polls;
    (void)cl.Flush(queue);
    for (; polls > 0 && !opencl_has_ended(end); polls--)
        (void)nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
    (void)cl.ReleaseEvent(end);
    return polls;
}

static void wait_at_exit(void)
{
    const bool is_forked_child = getpid() != watcher; // which has none of the driver's threads
    if (is_forked_child || atomic_exchange(&shutting_down, true))
        return;
    uint32_t polls = PATIENCE_POLLS;
    pthread_mutex_lock(&lock);
    for (const opencl_queue *each = watched; each; each = each->next_watched)
        polls = await_queue(each->native, polls);
    pthread_mutex_unlock(&lock);
}

// Handlers run in reverse order, and the driver adds some of its own when it first loads kernels.
void opencl_watch_shutdown(const opencl_device *device)
{
    static atomic_uint handlers;
    if (!device->quirks.shuts_down_at_exit || atomic_load(&handlers) >= MAX_HANDLERS)
        return;
    watcher = getpid();
    if (atexit(wait_at_exit) == 0)
        atomic_fetch_add(&handlers, 1);
}

impel_status opencl_check_shutdown(const opencl_device *device)
{
    if (device->quirks.shuts_down_at_exit && atomic_load(&shutting_down))
        return core->fail(IMPEL_ERROR_DEVICE_LOST,
                          "OpenCL cannot launch a kernel: its driver has shut down");
    return IMPEL_OK;
}

void opencl_watch_queue(opencl_queue *queue)
{
    if (!queue->device->quirks.shuts_down_at_exit)
        return;
    pthread_mutex_lock(&lock);
    queue->next_watched = watched;
    if (watched)
        watched->watched_from = &queue->next_watched;
    queue->watched_from = &watched;
    watched = queue;
    pthread_mutex_unlock(&lock);
}

void opencl_forget_queue(opencl_queue *queue)
{
    if (!queue->device->quirks.shuts_down_at_exit)
        return;
    pthread_mutex_lock(&lock);
    *queue->watched_from = queue->next_watched;
    if (queue->next_watched)
        queue->next_watched->watched_from = queue->watched_from;
    pthread_mutex_unlock(&lock);
}
