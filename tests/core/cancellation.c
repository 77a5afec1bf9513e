// A thread that is cancelled while it uses Impel leaves the library usable.
#include "support.h"

#include <pthread.h>

TestSuite(cancellation, .init = set_deadline, .timeout = 120);

static impel_event *gate;
static atomic_bool returned;

static pthread_t start_and_cancel(void *(*function)(void *), void *argument)
{
    pthread_t thread = 0;
    cr_assert_eq(pthread_create(&thread, NULL, function, argument), 0);
    usleep(100000); // for it to reach its wait; a cancellation that comes sooner is fine too
    cr_assert_eq(pthread_cancel(thread), 0);
    return thread;
}

static void expect_cancelled(pthread_t thread)
{
    void *result = NULL;
    cr_assert(pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED);
}

static impel_status sort_two(const impel_policy *policy, int32_t two[2])
{
    two[0] = 2;
    two[1] = 1;
    return impel_sort(policy, impel_host(two, 2), IMPEL_LESS);
}

static void expect_sorts(void)
{
    int32_t two[2];
    MUST(sort_two(NULL, two));
    HOLDS(two, 1, 2);
}

// A driver's wait cannot be interrupted, so there the cancellation takes effect afterwards.
static void cancel_in_wait(void *(*wait)(void *))
{
    const bool is_interrupted = runs_on("cpu") || runs_on("sim");
    gate = shut_gate(NULL);
    const pthread_t thread = start_and_cancel(wait, NULL);
    if (!is_interrupted)
        MUST(impel_event_signal(gate));
    expect_cancelled(thread);
    impel_event_release(gate);
    expect_sorts();
}

static void *wait_for_gate(void *unused)
{
    while (impel_event_wait(gate) == IMPEL_OK)
        continue;
    return unused;
}

Test(cancellation, in_a_wait_for_an_event)
{
    cancel_in_wait(wait_for_gate);
}

static void *sync_stream(void *stream)
{
    while (impel_stream_sync(stream) == IMPEL_OK)
        continue;
    return NULL;
}

Test(cancellation, in_a_sync)
{
    cancel_in_wait(sync_stream);
}

static atomic_bool has_begun;

static impel_stream *note_beginning(void *user)
{
    (void)user;
    has_begun = true;
    return NULL;
}

static void *sort_on_own_stack(void *unused)
{
    int32_t two[2];
    const impel_hooks hooks = {.get_stream = note_beginning};
    returned = sort_two(&impel_par(.hooks = &hooks), two) == IMPEL_OK && two[0] == 1;
    pthread_testcancel();
    return unused;
}

Test(cancellation, waits_until_a_blocking_call_is_done_with_the_threads_stack)
{
    expect_sorts();
    gate = shut_gate(NULL);
    pthread_t thread = 0;
    cr_assert_eq(pthread_create(&thread, NULL, sort_on_own_stack, NULL), 0);
    while (!has_begun)
        usleep(1000);
    cr_assert_eq(pthread_cancel(thread), 0);
    usleep(50000);
    impel_event_release(gate);
    expect_cancelled(thread);
    cr_assert(returned);
    expect_sorts();
}

static void *scan_for_ever(void *unused)
{
    static int32_t zeros[5 * MANY];
    while (impel_inclusive_scan(NULL, ALL(zeros), ALL(zeros), IMPEL_PLUS) == IMPEL_OK)
        continue;
    return unused;
}

Test(cancellation, of_a_thread_that_makes_one_blocking_call_after_another)
{
    setenv("IMPEL_CPU_THREADS", "8", 1);
    for (int round = 0; round < 3; round++)
        expect_cancelled(start_and_cancel(scan_for_ever, NULL));
    expect_sorts();
}

static void cancel_self(void *user)
{
    (void)user;
    pthread_cancel(pthread_self());
    usleep(1);
}

static void cancel_self_in_log(void *user, impel_log_topic topic, const char *message)
{
    (void)topic, (void)message;
    cancel_self(user);
}

// The log's callback runs under a lock, and the first call reads files under another.
static void *start_up_while_cancelled(void *unused)
{
    impel_stream *stream = NULL;
    int32_t two[2];
    impel_log_set(cancel_self_in_log, NULL, IMPEL_LOG_ALL);
    pthread_cancel(pthread_self());
    returned = impel_stream_create(NULL, IMPEL_IN_ORDER, &stream) == IMPEL_OK &&
               impel_free(NULL, impel_alloc(NULL, int32_t, 10)) == IMPEL_OK &&
               sort_two(&impel_par_nosync(.warm_up = true), two) == IMPEL_OK &&
               impel_pool_trim(NULL) == IMPEL_OK;
    impel_stream_release(stream);
    impel_log_set(NULL, NULL, 0);
    pthread_testcancel();
    return unused;
}

Test(cancellation, does_not_interrupt_starting_up_compiling_or_logging)
{
    pthread_t thread = 0;
    cr_assert_eq(pthread_create(&thread, NULL, start_up_while_cancelled, NULL), 0);
    expect_cancelled(thread);
    cr_assert(returned);
    expect_sorts();
}

static void *run_cancelling_callback(void *unused)
{
    returned = impel_callback(NULL, cancel_self, NULL) == IMPEL_OK;
    pthread_testcancel();
    return unused;
}

Test(cancellation, does_not_interrupt_work_that_runs_on_the_calling_thread)
{
    setenv("IMPEL_BACKEND", "cpu", 1);
    pthread_t thread = 0;
    cr_assert_eq(pthread_create(&thread, NULL, run_cancelling_callback, NULL), 0);
    expect_cancelled(thread);
    cr_assert(returned);
    expect_sorts();
}
