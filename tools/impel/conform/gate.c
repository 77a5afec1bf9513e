// Gates and their watchdogs.
#include "gate.h"

#include <errno.h>
#include <time.h>

// Long enough for a busy machine. Once one call has blocked, many will, and the run has failed.
static int patience_seconds = 20;

static void *watch(void *argument)
{
    gate *watched = argument;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += patience_seconds;
    while (sem_timedwait(&watched->opening, &deadline) != 0) {
        if (errno != EINTR) {
            watched->forced = impel_event_signal(watched->event) == IMPEL_OK;
            break;
        }
    }
    return NULL;
}

bool gate_shut(trial *t, gate *shut)
{
    if (!trial_ok(t) || !trial_check(t, impel_event_create(NULL, &shut->event)))
        return false;
    shut->forced = false;
    sem_init(&shut->opening, 0, 0);
    if (pthread_create(&shut->watchdog, NULL, watch, shut) != 0) {
        trial_fail(t, "could not start the watchdog's thread");
        sem_destroy(&shut->opening);
        impel_event_release(shut->event);
        shut->event = NULL;
    }
    return trial_ok(t);
}

bool gate_stream(trial *t, gate *shut, impel_stream *stream)
{
    const impel_policy behind =
        impel_par_nosync(.stream = stream, .waits = &shut->event, .wait_count = 1);
    return gate_shut(t, shut) && trial_check(t, impel_marker(&behind));
}

void gate_open(trial *t, gate *opened)
{
    if (opened->event == NULL)
        return;
    sem_post(&opened->opening);
    pthread_join(opened->watchdog, NULL);
    sem_destroy(&opened->opening);
    if (opened->forced) {
        t->verdict->outcome = OUTCOME_PASSED; // whatever else went wrong followed from this
        trial_fail(t, "the host was blocked behind a shut gate for %d s", patience_seconds);
        patience_seconds = 1;
    } else {
        trial_check(t, impel_event_signal(opened->event));
    }
    impel_event_release(opened->event);
    opened->event = NULL;
}
