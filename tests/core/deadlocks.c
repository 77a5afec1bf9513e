// An operator or a callback that waits for its own call gets an error, and does not hang.
#include "support.h"

#include <pthread.h>

TestSuite(deadlocks, .init = set_deadline, .timeout = 120);

static atomic_uint refusals, successes, surprises;
static int32_t two[2] = {2, 1};

static void note(impel_status status)
{
    if (status == IMPEL_ERROR_UNSUPPORTED && strstr(impel_error(), "deadlock"))
        refusals++;
    else
        *(status == IMPEL_OK ? &successes : &surprises) += 1;
}

static void expect_counts(uint32_t refused, uint32_t succeeded)
{
    cr_assert(refusals == refused && successes == succeeded && surprises == 0,
              "%u were refused, %u succeeded, and %u failed otherwise", refusals, successes,
              surprises);
}

static impel_status sort_two(const impel_policy *policy)
{
    return impel_sort(policy, ALL(two), IMPEL_LESS);
}

static void need_worker_queues(void)
{
    if (!runs_on("cpu") && !runs_on("sim"))
        cr_skip_test("a driver's callback may not call Impel at all");
}

static void block_on(void *stream)
{
    note(sort_two(&impel_par(.stream = stream)));
    note(impel_copy(&impel_par(.stream = stream), INTS(7, 7), ALL(two)));
    note(impel_marker(&impel_par(.stream = stream)));
    note(impel_stream_sync(stream));
}

// A refused call must not run later either.
Test(deadlocks, a_callback_cannot_block_on_its_own_stream)
{
    MUST(sort_two(&impel_par(.warm_up = true)));
    for (int nosync = 0; nosync < 2; nosync++)
        MUST(impel_callback(&(impel_policy){.nosync = nosync}, block_on, NULL));
    MUST(impel_stream_sync(NULL));
    expect_counts(8, 0);
    HOLDS(two, 2, 1);
    expect_usable(NULL);
}

static void wait_for(void *event)
{
    note(impel_event_wait(*(impel_event **)event));
}

Test(deadlocks, nor_wait_for_its_own_end_or_for_another_stream_that_follows_it)
{
    impel_event *own = NULL;
    impel_event *later = NULL;
    impel_event *gate = shut_gate(NULL);
    MUST(impel_callback(&impel_par_nosync(), wait_for, &later));
    MUST(impel_callback(&impel_par_nosync(.done = &own), wait_for, &own));
    MUST(impel_marker(&impel_par_nosync(.stream = new_stream(IMPEL_IN_ORDER), .waits = &own,
                                        .wait_count = 1, .done = &later)));
    impel_event_release(gate);
    MUST(impel_event_wait(later));
    expect_counts(2, 0);
}

Test(deadlocks, but_it_can_wait_for_earlier_work)
{
    impel_event *earlier = NULL;
    MUST(impel_marker(&impel_par(.done = &earlier)));
    MUST(impel_callback(NULL, wait_for, &earlier));
    expect_counts(0, 1);
}

Test(deadlocks, and_on_worker_queues_block_on_another_stream)
{
    need_worker_queues();
    MUST(impel_callback(NULL, block_on, new_stream(IMPEL_IN_ORDER)));
    expect_counts(0, 4);
    HOLDS(two, 7, 7);
}

Test(deadlocks, on_an_out_of_order_stream_only_the_whole_stream_is_out_of_reach)
{
    need_worker_queues();
    impel_stream *stream = new_stream(IMPEL_OUT_OF_ORDER);
    MUST(impel_callback(&impel_par(.stream = stream), block_on, stream));
    expect_counts(2, 2);
    MUST(impel_stream_sync(stream));
}

static void block_on_default_from(void *stream)
{
    note(impel_callback(&impel_par(.stream = stream), block_on, NULL));
}

Test(deadlocks, nested_calls_cannot_block_on_an_outer_stream)
{
    need_worker_queues();
    MUST(impel_callback(NULL, block_on_default_from, new_stream(IMPEL_IN_ORDER)));
    expect_counts(4, 1);
}

static pthread_barrier_t all_running;

static void meet_and_sync(void *stream)
{
    pthread_barrier_wait(&all_running);
    note(impel_stream_sync(stream));
}

Test(deadlocks, of_two_callbacks_that_wait_for_each_other_one_is_refused)
{
    need_worker_queues();
    impel_stream *streams[] = {new_stream(IMPEL_IN_ORDER), new_stream(IMPEL_IN_ORDER)};
    cr_assert_eq(pthread_barrier_init(&all_running, NULL, 2), 0);
    for (size_t i = 0; i < 2; i++)
        MUST(
            impel_callback(&impel_par_nosync(.stream = streams[i]), meet_and_sync, streams[1 - i]));
    MUST(impel_stream_sync(streams[0]));
    MUST(impel_stream_sync(streams[1]));
    expect_counts(1, 1);
}

Test(deadlocks, callbacks_that_wait_do_not_use_up_the_worker_threads)
{
    need_worker_queues();
    impel_stream *streams[100];
    impel_event *awaited = NULL;
    impel_event *gate = shut_gate(NULL);
    MUST(impel_marker(&impel_par_nosync(.done = &awaited)));
    for (size_t i = 0; i < LENGTH(streams); i++) {
        streams[i] = new_stream(IMPEL_IN_ORDER);
        MUST(impel_callback(&impel_par_nosync(.stream = streams[i]), wait_for, &awaited));
    }
    impel_event_release(gate);
    for (size_t i = 0; i < LENGTH(streams); i++)
        MUST(impel_stream_sync(streams[i]));
    expect_counts(0, LENGTH(streams));
}

static pthread_t caller;
static atomic_bool was_on_helper;

// Holds the calling thread back until one of the pool's has had its turn.
static int32_t block_in_operator(int32_t index)
{
    if (index % 1000 == 0)
        note(sort_two(NULL));
    if (!pthread_equal(pthread_self(), caller))
        was_on_helper = true;
    while (!was_on_helper)
        usleep(1000);
    return index;
}

// An operator may name only what a device can see, so it gets the function as a number.
IMPEL_MAP(call_at, int32_t, (int32_t, index), IMPEL_CAPTURE(uint64_t, address),
          { return ((int32_t(*)(int32_t))address)(index); });

Test(deadlocks, an_operator_cannot_block_on_its_own_stream_from_any_thread)
{
    static int32_t out[2 * MANY];
    setenv("IMPEL_BACKEND", "cpu", 1);
    setenv("IMPEL_CPU_THREADS", "4", 1);
    caller = pthread_self();
    MUST(impel_transform(NULL, impel_counting(int32_t, 0, LENGTH(out)), ALL(out),
                         call_at((uintptr_t)block_in_operator)));
    expect_counts(LENGTH(out) / 1000, 0);
    HOLDS(two, 2, 1);
    cr_assert(is_series(ALL(out), 0, 1));
}
