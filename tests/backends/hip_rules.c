// What AMD's runtime forbids and CUDA allows. These tests use the public API and the HIP runtime
// that the plugin has loaded, be it the stand-in or a real one. Most faults here are hangs.
#include "support.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    COUNT = 1 << 20, // enough for a scan to need scratch
    HARDWARE_QUEUES = 4,
    NON_BLOCKING = 1,
    CAPTURE_GLOBAL = 0,
    CAPTURE_RELAXED = 2,
    NOT_READY = 600,
};

#define assert_hip(...)                                            \
    do {                                                           \
        const int hip_result = (__VA_ARGS__);                      \
        cr_assert_eq(hip_result, 0, "HIP's error %d", hip_result); \
    } while (0)

static struct {
    int (*StreamCreateWithFlags)(void **stream, unsigned flags);
    int (*StreamDestroy)(void *stream);
    int (*StreamSynchronize)(void *stream);
    int (*StreamBeginCapture)(void *stream, int mode);
    int (*StreamEndCapture)(void *stream, void **graph);
    int (*GraphInstantiateWithFlags)(void **instance, void *graph, uint64_t flags);
    int (*GraphLaunch)(void *instance, void *stream);
    int (*GraphDestroy)(void *graph);
    int (*GraphExecDestroy)(void *instance);
    int (*EventSynchronize)(void *event);
    int (*EventQuery)(void *event);
} hip;

static void *native_stream;
static impel_stream *wrapped;
static impel_range numbers;

static void find_function(void *runtime, const char *name, void *function)
{
    void *found = dlsym(runtime, name);
    cr_assert_not_null(found, "%s", name);
    memcpy(function, &found, sizeof found);
}

static bool runs_kernels(void)
{
    return strcmp(impel_device_describe(NULL)->name, "Hollow card") != 0;
}

static void open_runtime(void)
{
    cr_assert_not_null(impel_device_describe(NULL), "%s", impel_error());
    void *runtime = dlopen("libamdhip64.so.7", RTLD_NOW | RTLD_NOLOAD);
    runtime = runtime ? runtime : dlopen("libamdhip64.so.6", RTLD_NOW | RTLD_NOLOAD);
    runtime = runtime ? runtime : dlopen("libamdhip64.so.5", RTLD_NOW | RTLD_NOLOAD);
    cr_assert_not_null(runtime);
#define FIND(name) find_function(runtime, "hip" #name, &hip.name)
    FIND(StreamCreateWithFlags);
    FIND(StreamDestroy);
    FIND(StreamSynchronize);
    FIND(StreamBeginCapture);
    FIND(StreamEndCapture);
    FIND(GraphInstantiateWithFlags);
    FIND(GraphLaunch);
    FIND(GraphDestroy);
    FIND(GraphExecDestroy);
    FIND(EventSynchronize);
    FIND(EventQuery);
}

static impel_status scan(const impel_policy *policy)
{
    return impel_inclusive_scan(policy, numbers, numbers, IMPEL_PLUS);
}

// Loads the kernels, since a cold call waits for held work. From then on, a hang ends the test.
static void set_up(void)
{
    open_runtime();
    numbers = impel_alloc(NULL, uint32_t, COUNT);
    assert_ok(scan(NULL));
    assert_ok(impel_fill(NULL, numbers, impel_value(1U)));
    alarm(20);
}

static bool is_hip_5(void)
{
    return strstr(impel_device_describe(NULL)->compiler, "HIP 5.") != NULL;
}

static void wrap_a_stream(void)
{
    assert_hip(hip.StreamCreateWithFlags(&native_stream, NON_BLOCKING));
    assert_ok(impel_stream_wrap(NULL, native_stream, &wrapped));
}

static void set_up_for_capture(void)
{
    set_up();
    if (is_hip_5())
        cr_skip_test("HIP 5 cannot capture Impel's calls");
    wrap_a_stream();
}

static void assert_third_number(uint32_t expected)
{
    uint32_t third = 0;
    assert_ok(impel_copy(NULL, impel_slice(numbers, 2, 1), impel_host(&third, 1)));
    if (runs_kernels())
        cr_assert_eq(third, expected);
}

static impel_event *new_gate(void)
{
    impel_event *gate = NULL;
    assert_ok(impel_event_create(NULL, &gate));
    return gate;
}

static impel_stream *new_stream(impel_order order)
{
    impel_stream *stream = NULL;
    assert_ok(impel_stream_create(NULL, order, &stream));
    return stream;
}

// Returns the event of a marker that follows `event` on the stream.
static impel_event *follow(impel_stream *stream, impel_event *event)
{
    impel_event *done = NULL;
    assert_ok(impel_marker(
        &impel_par_nosync(.stream = stream, .waits = &event, .wait_count = 1, .done = &done)));
    return done;
}

static bool is_complete(impel_event *event)
{
    bool complete = false;
    assert_ok(impel_event_query(event, &complete));
    return complete;
}

// Returns an instance of the graph, which is itself destroyed.
static void *end_capture(void)
{
    void *graph = NULL;
    void *instance = NULL;
    assert_hip(hip.StreamEndCapture(native_stream, &graph));
    assert_hip(hip.GraphInstantiateWithFlags(&instance, graph, 0));
    assert_hip(hip.GraphDestroy(graph));
    return instance;
}

static void launch_and_wait(void *instance)
{
    assert_hip(hip.GraphLaunch(instance, native_stream));
    assert_hip(hip.StreamSynchronize(native_stream));
}

TestSuite(captures, .init = set_up_for_capture);

// The pool asks whether the first scan is done with its scratch.
static void capture_second_scan(int mode)
{
    const impel_policy queued = impel_par_nosync(.stream = wrapped);
    assert_ok(scan(&queued));
    assert_hip(hip.StreamSynchronize(native_stream));
    assert_hip(hip.StreamBeginCapture(native_stream, mode));
    assert_ok(scan(&queued));
    void *instance = end_capture();
    assert_third_number(3);
    launch_and_wait(instance);
    assert_third_number(6);
}

Test(captures, take_a_call_that_has_run_on_the_stream_before)
{
    capture_second_scan(CAPTURE_GLOBAL);
}

Test(captures, take_such_a_call_in_relaxed_mode)
{
    capture_second_scan(CAPTURE_RELAXED);
}

Test(captures, survive_every_use_of_an_older_event_of_their_stream)
{
    impel_event *older[4] = {NULL};
    for (size_t i = 0; i < 4; i++)
        assert_ok(scan(&impel_par_nosync(.stream = wrapped, .done = &older[i])));
    assert_hip(hip.StreamSynchronize(native_stream));
    assert_hip(hip.StreamBeginCapture(native_stream, CAPTURE_RELAXED));
    cr_assert(is_complete(older[0]));
    assert_ok(impel_event_wait(older[1]));
    assert_ok(impel_event_wait(follow(NULL, older[2])));
    assert_ok(scan(&impel_par_nosync(.stream = wrapped, .waits = &older[3], .wait_count = 1)));
    assert_ok(impel_pool_trim(NULL));
    launch_and_wait(end_capture());
}

Test(captures, make_other_streams_refuse_to_follow_their_streams_pending_work)
{
    impel_event *gate = new_gate();
    impel_event *held = follow(wrapped, gate);
    assert_hip(hip.StreamBeginCapture(native_stream, CAPTURE_RELAXED));
    cr_assert_not(is_complete(held));
    cr_assert_eq(impel_marker(&impel_par_nosync(.waits = &held, .wait_count = 1)),
                 IMPEL_ERROR_UNSUPPORTED);
    assert_ok(scan(&impel_par_nosync(.stream = wrapped)));
    void *instance = end_capture();
    impel_event_release(gate);
    launch_and_wait(instance);
    assert_third_number(3);
}

static uint64_t pool_bytes_after_trim(void)
{
    assert_ok(impel_pool_trim(NULL));
    return impel_device_counter(NULL, IMPEL_COUNTER_POOL_BYTES);
}

// Returns whether the scratch came back once the instance was destroyed.
static bool assert_scratch_outlives_graph(void)
{
    const uint64_t before = pool_bytes_after_trim();
    assert_hip(hip.StreamBeginCapture(native_stream, CAPTURE_RELAXED));
    assert_ok(scan(&impel_par_nosync(.stream = wrapped)));
    void *instance = end_capture();
    cr_assert_gt(pool_bytes_after_trim(), before, "the instance's scratch has been freed");
    launch_and_wait(instance);
    assert_hip(hip.GraphExecDestroy(instance));
    const bool came_back = pool_bytes_after_trim() == before;
    assert_third_number(3);
    return came_back;
}

Test(captures, keep_their_scratch_until_the_last_instance_is_gone)
{
    const char *compiler = impel_device_describe(NULL)->compiler;
    const bool can_tell = !strstr(compiler, "HIP 6.0.") && !strstr(compiler, "HIP 6.1.");
    cr_assert_eq(assert_scratch_outlives_graph(), can_tell);
}

Test(versions, before_6_2_an_instance_keeps_its_scratch_too)
{
    setenv("HIP_STAND_IN_MINOR", "1", 1);
    set_up_for_capture();
    (void)assert_scratch_outlives_graph();
}

Test(versions, hip_5_refuses_a_call_in_a_capture)
{
    set_up();
    if (!is_hip_5())
        cr_skip_test("this is not HIP 5");
    wrap_a_stream();
    assert_hip(hip.StreamBeginCapture(native_stream, CAPTURE_RELAXED));
    cr_assert_eq(impel_fill(&impel_par_nosync(.stream = wrapped), numbers, impel_value(2U)),
                 IMPEL_ERROR_UNSUPPORTED);
    assert_holds(impel_error(), "capture");
    launch_and_wait(end_capture());
    assert_third_number(1);
}

Test(memory, does_not_come_from_the_stream_ordered_pool)
{
    setenv("HIP_STAND_IN_POOL_FAILS", "1", 1);
    set_up();
    assert_third_number(1);
}

TestSuite(events, .init = set_up);

Test(events, outlive_the_stream_that_recorded_them)
{
    impel_event *done = NULL;
    wrap_a_stream();
    assert_ok(scan(&impel_par_nosync(.stream = wrapped, .done = &done)));
    impel_stream_release(wrapped);
    assert_hip(hip.StreamDestroy(native_stream));
    assert_ok(impel_event_wait(done));
    assert_third_number(3);
}

static void *wait_through_impel(void *event)
{
    return impel_event_wait(event) == IMPEL_OK ? event : NULL;
}

static void *wait_through_hip(void *event)
{
    void *native = NULL;
    const bool waited =
        impel_event_native(event, &native) == IMPEL_OK && hip.EventSynchronize(native) == 0;
    return waited && is_complete(event) ? event : NULL;
}

// The pool has the scan's event, and asks about it when a block of the scratch's size is wanted.
static void use_event_that_a_thread_waits_for(void *(*wait)(void *event))
{
    uint64_t scratch_bytes = 0;
    impel_event *gate = new_gate();
    impel_event *done = NULL;
    impel_stream *held = new_stream(IMPEL_IN_ORDER);
    impel_stream *follower = new_stream(IMPEL_IN_ORDER);
    assert_ok(scan(&impel_par(.stream = held, .scratch_bytes = &scratch_bytes)));
    cr_assert_gt(scratch_bytes, 0);
    assert_ok(
        scan(&impel_par_nosync(.stream = held, .waits = &gate, .wait_count = 1, .done = &done)));
    pthread_t waiter;
    cr_assert_eq(pthread_create(&waiter, NULL, wait, done), 0);
    usleep(200000);

    assert_ok(impel_check(impel_alloc(NULL, uint8_t, scratch_bytes)));
    cr_assert_not(is_complete(done));
    impel_event *followed = follow(follower, done);
    assert_ok(impel_event_signal(gate));
    void *waited = NULL;
    pthread_join(waiter, &waited);
    cr_assert_not_null(waited);
    assert_ok(impel_event_wait(followed));
    assert_third_number(3);
}

Test(events, can_be_used_while_another_thread_waits_for_them)
{
    use_event_that_a_thread_waits_for(wait_through_impel);
}

Test(events, can_be_used_while_the_program_waits_for_their_native_event)
{
    use_event_that_a_thread_waits_for(wait_through_hip);
}

Test(events, are_complete_only_when_their_native_event_is)
{
    for (uint32_t round = 0; round < 100; round++) {
        impel_event *done = NULL;
        void *native = NULL;
        assert_ok(scan(&impel_par(.done = &done)));
        assert_ok(impel_event_native(done, &native));
        assert_hip(hip.EventQuery(native));
        impel_event_release(done);
    }
}

Test(events, of_the_user_have_a_native_event_that_outlasts_a_trim)
{
    for (uint32_t round = 0; round < 3; round++) {
        impel_event *gate = new_gate();
        void *native = NULL;
        assert_ok(impel_event_native(gate, &native));
        cr_assert_eq(hip.EventQuery(native), NOT_READY);
        assert_ok(impel_event_signal(gate));
        assert_hip(hip.EventSynchronize(native));
        assert_ok(impel_pool_trim(NULL));
        assert_hip(hip.EventQuery(native));
        impel_event_release(gate);
        if (round == 1) // so that one round reuses the stream behind the event, and one does not
            assert_ok(impel_pool_trim(NULL));
    }
}

TestSuite(hardware_queues, .init = set_up);

// Streams of the program's own, all held, so that every hardware queue of their priority is.
static impel_event *hold_every_hardware_queue(void)
{
    impel_event *gate = new_gate();
    for (uint32_t i = 0; i < 2 * HARDWARE_QUEUES; i++) {
        wrap_a_stream();
        impel_event_release(follow(wrapped, gate));
    }
    return gate;
}

Test(hardware_queues, trimming_passes_the_last_of_three_streams)
{
    assert_ok(impel_free(NULL, numbers));
    assert_ok(impel_stream_sync(NULL));
    const uint64_t releases = impel_device_counter(NULL, IMPEL_COUNTER_RELEASES);
    impel_event *gate = new_gate();
    (void)new_stream(IMPEL_IN_ORDER);
    (void)new_stream(IMPEL_IN_ORDER);
    impel_event *held = follow(new_stream(IMPEL_IN_ORDER), gate);
    assert_ok(impel_pool_trim(NULL));
    cr_assert_gt(impel_device_counter(NULL, IMPEL_COUNTER_RELEASES), releases);
    cr_assert_not(is_complete(held));
    impel_event_release(gate);
}

Test(hardware_queues, memory_comes_and_goes_while_all_are_held)
{
    assert_ok(impel_free(NULL, numbers));
    assert_ok(impel_stream_sync(NULL));
    impel_event *gate = hold_every_hardware_queue();
    const uint64_t releases = impel_device_counter(NULL, IMPEL_COUNTER_RELEASES);
    assert_ok(impel_pool_trim(NULL));
    cr_assert_gt(impel_device_counter(NULL, IMPEL_COUNTER_RELEASES), releases);
    assert_ok(impel_check(impel_alloc(NULL, uint32_t, COUNT)));
    impel_event_release(gate);
}

Test(hardware_queues, an_idle_stream_or_graph_is_released_while_all_are_held)
{
    impel_stream *idle = new_stream(IMPEL_IN_ORDER);
    impel_graph *graph = NULL;
    assert_ok(impel_graph_create(NULL, &graph));
    assert_ok(scan(&impel_par_nosync(.graph = graph)));
    assert_ok(impel_graph_finish(graph));
    assert_ok(impel_graph_launch(NULL, graph));
    impel_event *gate = hold_every_hardware_queue();
    impel_stream_release(idle);
    impel_graph_release(graph);
    impel_event_release(gate);
    assert_third_number(3);
}

// Each of many streams in turn is held, with one more that follows it.
Test(hardware_queues, a_blocking_call_passes_held_work_however_many_streams_there_are)
{
    enum {
        STREAMS = 2 * HARDWARE_QUEUES + 1
    };
    impel_stream *streams[STREAMS];
    impel_stream *follower = new_stream(IMPEL_IN_ORDER);
    for (uint32_t i = 0; i < STREAMS; i++)
        streams[i] = new_stream(IMPEL_IN_ORDER);
    for (uint32_t held = 0; held < STREAMS; held++) {
        impel_event *gate = new_gate();
        impel_event *last = follow(follower, follow(streams[held], gate));
        for (uint32_t i = 0; i < STREAMS; i++) {
            if (i == held)
                continue;
            assert_ok(impel_fill(&impel_par(.stream = streams[i]), numbers, impel_value(i)));
            assert_third_number(i);
        }
        cr_assert_not(is_complete(last));
        impel_event_release(gate);
        assert_ok(impel_event_wait(last));
    }
}

static void wait_until_set(void *flag)
{
    while (!*(atomic_bool *)flag)
        usleep(100);
}

Test(hardware_queues, held_work_keeps_its_place_in_its_stream)
{
    static atomic_bool earlier_may_end;
    impel_stream *stream = new_stream(IMPEL_IN_ORDER);
    impel_event *gate = new_gate();
    assert_ok(
        impel_callback(&impel_par_nosync(.stream = stream), wait_until_set, &earlier_may_end));
    impel_event *held = follow(stream, gate);
    assert_ok(impel_event_signal(gate));
    impel_event *later = follow(stream, gate);
    usleep(50000);
    cr_assert(!is_complete(held) && !is_complete(later));
    earlier_may_end = true;
    assert_ok(impel_event_wait(later));
    cr_assert(is_complete(held));
}

Test(hardware_queues, a_native_stream_that_is_asked_for_while_held_stays_the_streams_own)
{
    impel_stream *stream = new_stream(IMPEL_IN_ORDER);
    impel_event *gate = new_gate();
    impel_event_release(follow(stream, gate));
    assert_ok(impel_stream_native(stream, &native_stream));
    assert_ok(impel_stream_wrap(NULL, native_stream, &wrapped));
    impel_event *programs = NULL;
    assert_ok(impel_marker(&impel_par_nosync(.stream = wrapped, .done = &programs)));
    usleep(50000);
    cr_assert_not(is_complete(programs));

    impel_event_release(gate);
    assert_ok(impel_stream_sync(stream));
    assert_ok(impel_stream_sync(stream));
    void *later = NULL;
    assert_ok(impel_stream_native(stream, &later));
    cr_assert_eq(later, native_stream);
}
