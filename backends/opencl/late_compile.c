// PoCL compiles a kernel again when it first runs, on a thread of its own, and crashes if exit()
// destroys LLVM meanwhile. So exit() first waits for such launches, unless they are stuck.
#include "opencl.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    POLL_NANOSECONDS = 1000000,
    PATIENCE_POLLS = 5000
};

typedef struct first_launch {
    struct first_launch *next;
    cl_event done;
} first_launch;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static first_launch *pending;
static pid_t watcher;

// Returns whether any had finished. The caller holds the lock.
static bool forget_finished(void)
{
    bool found = false;
    for (first_launch **link = &pending; *link;) {
        first_launch *each = *link;
        if (!opencl_has_ended(each->done)) {
            link = &each->next;
            continue;
        }
        *link = each->next;
        (void)cl.ReleaseEvent(each->done);
        core->release(each);
        found = true;
    }
    return found;
}

static void wait_at_exit(void)
{
    if (getpid() != watcher)
        return; // a child has none of the driver's threads
    pthread_mutex_lock(&lock);
    for (uint32_t polls = 0; pending && polls < PATIENCE_POLLS;) {
        polls = forget_finished() ? 0 : polls + 1;
        (void)nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
    }
    pthread_mutex_unlock(&lock);
}

impel_status opencl_note_first_launch(opencl_queue *queue)
{
    void *done = NULL;
    IMPEL_TRY(opencl_record(queue, &done));
    first_launch *noted = core->allocate(sizeof *noted);
    if (!noted) {
        (void)cl.ReleaseEvent(done);
        return IMPEL_OK; // the work is queued, and only an early exit is at risk
    }
    pthread_mutex_lock(&lock);
    if (!watcher && atexit(wait_at_exit) == 0)
        watcher = getpid();
    (void)forget_finished();
    *noted = (first_launch){pending, done};
    pending = noted;
    pthread_mutex_unlock(&lock);
    return IMPEL_OK;
}
