// Events, callbacks, out-of-order streams, and how a failure of queued work is reported.
#include "support.h"

#include <pthread.h>
#include <signal.h>

TestSuite(streams, .init = set_deadline);

Test(streams, only_a_users_event_is_signalled_and_only_a_calls_is_timed)
{
    impel_event *gate = shut_gate(NULL);
    impel_event *ends[2];
    double seconds = -1;
    MUST(impel_marker(&impel_par_nosync(.done = &ends[0])));
    MUST(impel_marker(&impel_par_nosync(.done = &ends[1])));
    cr_assert(is_pending(gate) && is_pending(ends[1]));
    FAILS(ARGUMENT, "impel_event_create", impel_event_signal(ends[0]));
    FAILS(ARGUMENT, "two complete calls", impel_event_elapsed(ends[0], ends[1], &seconds));

    OK(impel_event_signal(gate));
    OK(impel_event_signal(gate));
    OK(impel_event_wait(gate));
    OK(impel_event_wait(ends[1]));
    cr_assert(!is_pending(gate) && !is_pending(ends[0]));
    FAILS(ARGUMENT, "two complete calls", impel_event_elapsed(gate, ends[1], &seconds));
    OK(impel_event_elapsed(ends[0], ends[1], &seconds));
    cr_assert(seconds >= 0 && seconds < 10);
    FAILS(ARGUMENT, "NULL", impel_event_wait(NULL));
}

static void double_it(void *number)
{
    *(int32_t *)number *= 2;
}

Test(streams, a_callback_takes_its_turn_between_calls)
{
    const int32_t numbers[] = {1, 2, 3};
    int32_t totals[2] = {0};
    MUST(sum(&impel_par_nosync(), ALL(numbers), &totals[0]));
    MUST(impel_callback(&impel_par_nosync(), double_it, &totals[0]));
    MUST(sum(NULL, impel_result(&totals[0]), &totals[1]));
    HOLDS(totals, 12, 12);
    FAILS(ARGUMENT, "the function is NULL", impel_callback(NULL, NULL, NULL));
}

static void *open_soon(void *gate)
{
    usleep(30000);
    return impel_event_signal(gate) == IMPEL_OK ? gate : NULL;
}

// Copies `from` to `to` while the call that fills `from` waits behind a gate on another stream.
static void copy_after_event(impel_range from, impel_range to)
{
    static int32_t first;
    const impel_range source = new_buffer(from.count);
    MUST(impel_sequence(NULL, source, impel_value(++first), impel_value(1)));
    impel_stream *producer = new_stream(IMPEL_IN_ORDER);
    impel_event *gate = shut_gate(producer);
    impel_event *filled = NULL;
    MUST(impel_copy(&impel_par_nosync(.stream = producer, .done = &filled), source, from));
    pthread_t opener;
    cr_assert_eq(pthread_create(&opener, NULL, open_soon, gate), 0);
    MUST(impel_copy(&impel_par(.waits = &filled, .wait_count = 1), from, to));
    cr_assert(is_series(to, first, 1));
    pthread_join(opener, NULL);
    impel_event_release(filled);
    impel_event_release(gate);
}

Test(streams, a_blocking_copy_follows_its_wait_list)
{
    static int32_t arrays[2][MANY];
    for (uint64_t count = 3; count <= MANY; count += MANY - 3) {
        copy_after_event(new_buffer(count), new_buffer(count));
        copy_after_event(new_buffer(count), impel_host(arrays[1], count));
        copy_after_event(impel_host(arrays[0], count), new_buffer(count));
        copy_after_event(impel_host(arrays[0], count), impel_host(arrays[1], count));
    }
}

static void meet(void *arrivals)
{
    ++*(atomic_int *)arrivals;
    while (*(atomic_int *)arrivals < 3)
        usleep(100);
}

Test(streams, calls_on_an_out_of_order_stream_run_at_the_same_time)
{
    if (!runs_on("cpu") && !runs_on("opencl"))
        cr_skip_test("this driver may run all callbacks on one thread");
    static atomic_int arrivals;
    impel_stream *stream = new_stream(IMPEL_OUT_OF_ORDER);
    for (int i = 0; i < 3; i++)
        MUST(impel_callback(&impel_par_nosync(.stream = stream), meet, &arrivals));
    MUST(impel_marker(&impel_par(.stream = stream)));
    cr_assert_eq(arrivals, 3);
}

static void *copy_there_and_back(void *stream)
{
    const impel_policy policy = impel_par(.stream = stream);
    int32_t sent[2000];
    int32_t received[LENGTH(sent)];
    impel_range buffer;
    buffer = impel_alloc(&policy, int32_t, LENGTH(sent));
    bool right = impel_check(buffer) == IMPEL_OK;
    for (int32_t round = 0; round < 20 && right; round++) {
        for (size_t i = 0; i < LENGTH(sent); i++)
            sent[i] = gettid() * 32 + round;
        impel_event *arrived = NULL;
        right = impel_copy(&impel_par_nosync(.stream = stream, .done = &arrived), ALL(sent),
                           buffer) == IMPEL_OK &&
                impel_copy(&impel_par(.stream = stream, .waits = &arrived, .wait_count = 1), buffer,
                           ALL(received)) == IMPEL_OK &&
                memcmp(sent, received, sizeof sent) == 0;
        impel_event_release(arrived);
    }
    return right && impel_free(&policy, buffer) == IMPEL_OK ? stream : NULL;
}

Test(streams, threads_on_one_stream_pass_each_others_held_work)
{
    impel_stream *stream = new_stream(IMPEL_OUT_OF_ORDER);
    const impel_range keys = scramble(new_buffer(MANY), 0);
    impel_event *gate = new_gate();
    impel_event *held = NULL;
    MUST(impel_sort(
        &impel_par_nosync(.stream = stream, .waits = &gate, .wait_count = 1, .done = &held), keys,
        IMPEL_LESS));
    pthread_t threads[4];
    for (size_t i = 0; i < LENGTH(threads); i++)
        cr_assert_eq(pthread_create(&threads[i], NULL, copy_there_and_back, stream), 0);
    for (size_t i = 0; i < LENGTH(threads); i++) {
        void *right = NULL;
        pthread_join(threads[i], &right);
        cr_assert_not_null(right);
    }
    cr_assert(is_pending(held));
    impel_event_release(gate);
    MUST(impel_stream_sync(stream));
    cr_assert(is_series(keys, 0, 1));
    impel_event_release(held);
}

static impel_status gather_at(const impel_policy *policy, int32_t index)
{
    return impel_gather(policy, buffer_of(INTS(index)), new_buffer(3), new_buffer(1));
}

Test(streams, a_fault_is_reported_once_by_whichever_wait_comes_first)
{
    static const char cause[] = "an index is out of bounds";
    for (impel_order order = IMPEL_IN_ORDER; order <= IMPEL_OUT_OF_ORDER; order++) {
        impel_stream *stream = new_stream(order);
        const impel_policy blocking = impel_par(.stream = stream);
        const impel_policy queued = impel_par_nosync(.stream = stream);
        FAILS(FAULT, cause, gather_at(&blocking, 3));
        OK(impel_stream_sync(stream));

        OK(gather_at(&queued, 3));
        OK(gather_at(&queued, 2));
        OK(gather_at(NULL, 2)); // another stream hears nothing
        FAILS(FAULT, cause, impel_stream_sync(stream));

        OK(gather_at(&queued, 3));
        FAILS(FAULT, cause, impel_marker(&blocking));

        impel_event *done = NULL;
        OK(gather_at(&impel_par_nosync(.stream = stream, .done = &done), 3));
        impel_stream_release(stream);
        FAILS(FAULT, cause, impel_event_wait(done));
        OK(impel_event_wait(done));
        impel_event_release(done);
    }
}

Test(streams, looking_for_a_fault_does_not_wait_for_later_work)
{
    impel_stream *stream = new_stream(IMPEL_IN_ORDER);
    impel_event *done = NULL;
    MUST(gather_at(&impel_par_nosync(.stream = stream, .done = &done), 2));
    impel_event *gate = shut_gate(stream);
    MUST(gather_at(&impel_par_nosync(.stream = stream), 3));
    OK(impel_event_wait(done));
    impel_event_release(gate);
    FAILS(FAULT, "out of bounds", impel_stream_sync(stream));
    impel_event_release(done);
}

Test(streams, a_released_streams_fault_does_not_reach_the_next)
{
    impel_stream *released = new_stream(IMPEL_IN_ORDER);
    impel_event *done = NULL;
    MUST(gather_at(NULL, 2));
    impel_event *gate = shut_gate(released);
    MUST(gather_at(&impel_par_nosync(.stream = released), 3));
    MUST(impel_marker(&impel_par_nosync(.stream = released, .done = &done)));
    impel_stream_release(released);
    const impel_policy next =
        impel_par(.stream = new_stream(IMPEL_IN_ORDER), .waits = &done, .wait_count = 1);
    impel_event_release(gate);
    OK(gather_at(&next, 2));
    impel_event_release(done);
}

static void read_mask(void *mask)
{
    pthread_sigmask(SIG_SETMASK, NULL, mask);
}

Test(streams, worker_threads_take_only_the_signals_that_they_cause)
{
    sigset_t mask;
    impel_stream *stream = NULL;
    impel_device *cpu = NULL;
    MUST(impel_device_open("cpu", &cpu));
    MUST(impel_stream_default(cpu, &stream));
    MUST(impel_callback(&impel_par_nosync(.stream = stream), read_mask, &mask));
    MUST(impel_stream_sync(stream));
    cr_assert(sigismember(&mask, SIGINT) && !sigismember(&mask, SIGSEGV));
}
