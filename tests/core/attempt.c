// Springs the trap, makes the call in each manner, and judges what comes of it.
#include "attempt.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

setting trap;
static atomic_bool is_armed;

static int32_t input[MAX_ATTEMPT_COUNT];
static int32_t output[WORKLOAD_ROOM(MAX_ATTEMPT_COUNT)];

// What an attempt has made, for release once the fault is over.
static struct {
    impel_stream *stream;
    impel_event *done;
    impel_graph *graph;
    impel_range buffer;
} made;

static impel_status spring(spied what, const void *subject)
{
    (void)subject;
    if (!is_armed || !(trap.fault->kinds >> what & 1))
        return IMPEL_OK;
    const int64_t position = ++trap.seen;
    if (position < trap.nth || (position > trap.nth && !trap.persists))
        return IMPEL_OK;
    return trap.fault->status == IMPEL_OK ? IMPEL_ERROR_SYSTEM : trap.fault->status;
}

// Takes the place of the C library's, so that it meets the plugins' threads too. Drivers get
// theirs.
int pthread_create(pthread_t *newthread, const pthread_attr_t *attr, void *(*start_routine)(void *),
                   void *arg)
{
    Dl_info caller;
    if (is_armed && dladdr(__builtin_return_address(0), &caller) &&
        (strstr(caller.dli_fname, "/libspied") || strstr(caller.dli_fname, "/libimpel-")) &&
        spring(SPIED_THREAD, NULL) != IMPEL_OK)
        return EAGAIN;
    __typeof__(pthread_create) *const real = dlsym(RTLD_NEXT, "pthread_create");
    return real(newthread, attr, start_routine, arg);
}

static void report_hang(int number)
{
    (void)number;
    alarm(5); // printing is not safe here; if that hangs too, the second alarm ends the process
    insist(false, "it hangs");
}

impel_status attempt_install(bool armed)
{
    const struct sigaction once = {.sa_handler = report_hang,
                                   .sa_flags = SA_RESETHAND | SA_NODEFER};
    sigaction(SIGALRM, &once, NULL);
    is_armed = armed;
    const impel_status status = spy_install(spring);
    is_armed = false;
    return status;
}

static impel_range host_input(void)
{
    return impel_host(input, trap.count);
}

static impel_status call(const impel_policy *policy, impel_range from)
{
    return workload_call(trap.workload, policy, from,
                         impel_host(output, WORKLOAD_ROOM(trap.count)));
}

static impel_status block_on_host_arrays(void)
{
    return call(NULL, host_input());
}

static impel_status queue_out_of_order(void)
{
    IMPEL_TRY(impel_stream_create(NULL, IMPEL_OUT_OF_ORDER, &made.stream));
    const impel_range buffer = impel_alloc(NULL, int32_t, trap.count);
    IMPEL_TRY(impel_check(buffer));
    made.buffer = buffer;
    IMPEL_TRY(impel_copy(&impel_par_nosync(.stream = made.stream, .done = &made.done), host_input(),
                         made.buffer));
    IMPEL_TRY(call(&impel_par_nosync(.stream = made.stream, .waits = &made.done, .wait_count = 1),
                   made.buffer));
    IMPEL_TRY(impel_free(&impel_par(.stream = made.stream), made.buffer));
    made.buffer = (impel_range){0};
    return impel_stream_sync(made.stream);
}

static impel_status replay_a_graph(void)
{
    IMPEL_TRY(impel_graph_create(NULL, &made.graph));
    IMPEL_TRY(call(&impel_par(.graph = made.graph), host_input()));
    IMPEL_TRY(impel_graph_finish(made.graph));
    return impel_graph_launch(NULL, made.graph);
}

static const struct {
    const char *name;
    impel_status (*run)(void);
} manners[MANNER_COUNT] = {
    {"blocking", block_on_host_arrays}, {"nosync", queue_out_of_order}, {"graph", replay_a_graph}};

void insist(bool holds, const char *problem)
{
    if (holds)
        return;
    printf("FAIL %s, %s, %s %" PRId64 "%s: %s (last message: %s)\n", workload_name(trap.workload),
           manners[trap.manner].name, trap.fault ? trap.fault->name : "no fault", trap.nth,
           trap.persists ? " and on" : "", problem, impel_error());
    fflush(stdout);
    _exit(EXIT_FAILURE);
}

static void release_all(bool may_have_failed)
{
    // Work that was queued before a failure may have failed too.
    const impel_status pending = impel_stream_sync(made.stream);
    insist(pending == IMPEL_OK || (may_have_failed && pending == trap.fault->status),
           "a sync fails");
    impel_event_release(made.done);
    impel_graph_release(made.graph);
    impel_stream_release(made.stream);
    insist(impel_free(NULL, made.buffer) == IMPEL_OK && impel_stream_sync(NULL) == IMPEL_OK,
           "the default stream is unusable");
    memset(&made, 0, sizeof made);
}

static impel_status attempt(bool armed)
{
    workload_fill_input(input, trap.count);
    workload_fill_output(output, trap.count);
    is_armed = armed;
    const impel_status status = manners[trap.manner].run();
    is_armed = false;
    insist(status == IMPEL_OK || *impel_error(), "there is no message");
    release_all(armed);
    insist(status != IMPEL_OK || workload_is_right(trap.workload, output, trap.count),
           "it succeeded with a wrong answer");
    return status;
}

void attempt_without_fault(void)
{
    insist(attempt(false) == IMPEL_OK, "a call without a fault fails");
}

void attempt_and_recover(bool is_first_call)
{
    const impel_status status = attempt(true);
    // While a backend is being opened, its failure is a reason to pass over it.
    insist(status == IMPEL_OK || status == trap.fault->status ||
               (is_first_call && status == IMPEL_ERROR_NO_BACKEND),
           impel_status_name(status));
    attempt_without_fault();
}
