// What the core does with a driver's graphs, captures and queues of each thread, without such a
// driver. The backend here does work at once, or keeps it while its queue records.
#include "support.h"

#include <impel/backend.h>
#include <pthread.h>

typedef struct recording {
    bool is_open;
    uint32_t tasks;
} recording;

static struct {
    bool has_no_graphs, refuses_tasks, may_fault, is_busy;
    uint32_t tasks_run, graphs_made, graph_launches, graphs_released;
    void *scratch; // of the latest task
    void (*end_capture)(void *user);
    void *held;
} driver;

static const impel_services *services;

static impel_status probe(uint32_t *device_count)
{
    *device_count = 1;
    return IMPEL_OK;
}

static impel_status describe(uint32_t index, impel_device_info *info)
{
    (void)index;
    info->kind = IMPEL_DEVICE_DISCRETE_GPU;
    info->memory_bytes = UINT64_C(1) << 30;
    return IMPEL_OK;
}

// A wrapped NULL is a queue of each thread.
static impel_status queue_create(void *device, impel_queue_request *request, void **queue)
{
    static recording queues[16];
    static size_t count;
    (void)device;
    cr_assert_lt(count, LENGTH(queues));
    request->per_thread = request->wrap && !request->native;
    *queue = request->native ? request->native : &queues[count++];
    return IMPEL_OK;
}

static void release(void *thing)
{
    (void)thing;
}

static impel_status pass(void *thing)
{
    (void)thing;
    return IMPEL_OK;
}

static impel_status follow(void *queue, void *event)
{
    (void)queue, (void)event;
    return IMPEL_OK;
}

static impel_status call_now(void *queue, void (*function)(void *user), void *user)
{
    (void)queue;
    function(user);
    return IMPEL_OK;
}

static impel_status make_event(void *owner, void **event)
{
    (void)owner;
    *event = &driver;
    return IMPEL_OK;
}

static impel_status record(void *queue, uint32_t flags, void **event)
{
    (void)flags;
    return make_event(queue, event);
}

static impel_status query(void *event, bool *complete)
{
    (void)event;
    *complete = !driver.is_busy;
    return IMPEL_OK;
}

static impel_status elapsed(void *from, void *to, double *seconds)
{
    (void)from, (void)to;
    *seconds = 0;
    return IMPEL_OK;
}

static impel_status plan_task(const impel_task *task, impel_plan *plan)
{
    (void)task;
    plan->scratch_bytes = 1 << 16;
    plan->may_fault = driver.may_fault;
    return IMPEL_OK;
}

static impel_status enqueue_task(const impel_task *task, const impel_plan *plan, void *queue)
{
    recording *into = queue;
    (void)task;
    if (driver.refuses_tasks)
        return services->fail(IMPEL_ERROR_SYSTEM, "it cannot be recorded");
    driver.scratch = plan->scratch.handle;
    ++*(into->is_open ? &into->tasks : &driver.tasks_run);
    return IMPEL_OK;
}

static impel_status graph_begin(void *queue)
{
    *(recording *)queue = (recording){.is_open = !driver.has_no_graphs};
    return driver.has_no_graphs ? IMPEL_DECLINED : IMPEL_OK;
}

static impel_status graph_end(void *queue, void **graph)
{
    driver.graphs_made++;
    *graph = queue;
    return IMPEL_OK;
}

static impel_status graph_launch(void *queue, void *graph)
{
    (void)queue;
    driver.graph_launches++;
    driver.tasks_run += ((const recording *)graph)->tasks;
    return IMPEL_OK;
}

static void graph_release(void *device, void *graph)
{
    (void)device, (void)graph;
    driver.graphs_released++;
}

static bool is_captured(void *queue)
{
    return ((const recording *)queue)->is_open;
}

static impel_status capture_hold(void *queue, void (*end)(void *user), void *user)
{
    (void)queue;
    driver.end_capture = end;
    driver.held = user;
    return IMPEL_OK;
}

static const impel_backend *recording_plugin(const impel_services *given)
{
    // clang-format off
    static const impel_backend table = {
        sizeof table, IMPEL_ABI_MAJOR, IMPEL_ABI_MINOR, .name = "recording",
        .probe = probe, .describe = describe,
        .queue_create = queue_create, .queue_release = release, .queue_wait = follow,
        .queue_callback = call_now, .queue_record = record,
        .event_create = make_event, .event_signal = pass, .event_query = query,
        .event_wait = pass, .event_elapsed = elapsed, .event_release = release,
        .primitives[IMPEL_PRIMITIVE_SCAN] = {plan_task, enqueue_task},
        .graph_begin = graph_begin, .graph_end = graph_end, .graph_launch = graph_launch,
        .graph_release = graph_release,
        .queue_is_captured = is_captured, .capture_hold = capture_hold,
    };
    // clang-format on
    services = given;
    return &table;
}

static impel_range numbers;

static void set_up(void)
{
    set_deadline();
    setenv("IMPEL_BACKEND", "recording", 1);
    MUST(impel_backend_register(recording_plugin));
    numbers = new_buffer(100);
}

TestSuite(native, .init = set_up);

static impel_status scan(const impel_policy *policy)
{
    return impel_inclusive_scan(policy, numbers, numbers, IMPEL_PLUS);
}

static impel_graph *graph_of_two_scans(void)
{
    impel_graph *graph = NULL;
    MUST(impel_graph_create(NULL, &graph));
    MUST(scan(&impel_par(.graph = graph)));
    MUST(scan(&impel_par(.graph = graph)));
    return graph;
}

// Twice on each of two streams.
static void replay_and_release(impel_graph *graph)
{
    impel_stream *streams[] = {NULL, new_stream(IMPEL_IN_ORDER)};
    MUST(impel_graph_finish(graph));
    cr_assert_eq(driver.tasks_run, 0);
    for (size_t i = 0; i < 4; i++)
        MUST(impel_graph_launch(&impel_par(.stream = streams[i % 2]), graph));
    impel_graph_release(graph);
    cr_assert_eq(driver.tasks_run, 8);
    cr_assert_eq(driver.graphs_released, driver.graphs_made);
}

Test(native, a_graph_is_built_once)
{
    replay_and_release(graph_of_two_scans());
    cr_assert(driver.graphs_made == 1 && driver.graph_launches == 4);
}

Test(native, a_graph_that_can_fault_is_built_for_each_stream)
{
    driver.may_fault = true;
    replay_and_release(graph_of_two_scans());
    cr_assert(driver.graphs_made == 2 && driver.graph_launches == 4);
}

Test(native, a_driver_without_graphs_gets_the_calls_again)
{
    driver.has_no_graphs = true;
    replay_and_release(graph_of_two_scans());
    cr_assert(driver.graphs_made == 0 && driver.graph_launches == 0);
}

Test(native, a_failed_recording_is_ended_and_released)
{
    impel_graph *graph = graph_of_two_scans();
    driver.refuses_tasks = true;
    FAILS(SYSTEM, "it cannot be recorded", impel_graph_finish(graph));
    FAILS(ARGUMENT, "not finished", impel_graph_launch(NULL, graph));
    impel_graph_release(graph);
    cr_assert(driver.graphs_made == 1 && driver.graphs_released == 1);
}

Test(native, a_capture_keeps_its_scratch_and_refuses_waits)
{
    static recording capture;
    impel_stream *stream = NULL;
    impel_graph *graph = graph_of_two_scans();
    MUST(impel_graph_finish(graph));
    MUST(impel_stream_wrap(NULL, &capture, &stream));
    capture.is_open = true;
    FAILS(UNSUPPORTED, "captured", scan(&impel_par(.stream = stream)));
    FAILS(UNSUPPORTED, "captured", impel_stream_sync(stream));
    FAILS(UNSUPPORTED, "captured", impel_graph_launch(&impel_par_nosync(.stream = stream), graph));
    MUST(scan(&impel_par_nosync(.stream = stream)));
    cr_assert(capture.tasks == 1 && driver.tasks_run == 0);
    capture.is_open = false;

    const void *const held = driver.scratch;
    MUST(scan(&impel_par(.stream = stream)));
    cr_assert_neq(driver.scratch, held);
    MUST(impel_pool_trim(NULL));
    const uint64_t releases = COUNTER(RELEASES);
    driver.end_capture(driver.held);
    MUST(impel_pool_trim(NULL));
    cr_assert_eq(COUNTER(RELEASES), releases + 1);
}

static void *scratch_of_a_scan(void *stream)
{
    return scan(&impel_par_nosync(.stream = stream)) == IMPEL_OK ? driver.scratch : NULL;
}

Test(native, busy_scratch_stays_with_its_thread_where_each_has_a_queue)
{
    impel_stream *stream = NULL;
    pthread_t thread = 0;
    void *others = NULL;
    MUST(impel_stream_wrap(NULL, NULL, &stream));
    driver.is_busy = true;
    const void *const own = scratch_of_a_scan(stream);
    cr_assert(own && scratch_of_a_scan(stream) == own);
    cr_assert_eq(pthread_create(&thread, NULL, scratch_of_a_scan, stream), 0);
    pthread_join(thread, &others);
    cr_assert(others && others != own);
}

Test(native, a_backend_without_handles_says_so)
{
    impel_native_device native = {0};
    impel_device *device = NULL;
    impel_event *event = new_gate();
    void *handle = NULL;
    FAILS(UNSUPPORTED, "recording", impel_device_native(NULL, &native));
    FAILS(UNSUPPORTED, "recording", impel_device_wrap("recording", native, &device));
    FAILS(NO_BACKEND, "no backend named absent", impel_device_wrap("absent", native, &device));
    FAILS(UNSUPPORTED, "recording", impel_stream_native(NULL, &handle));
    FAILS(UNSUPPORTED, "recording", impel_event_native(event, &handle));
    FAILS(UNSUPPORTED, "recording", impel_event_wrap(NULL, &driver, &event));
}

Test(native, nowhere_to_put_a_result_is_refused)
{
    FAILS(ARGUMENT, "NULL", impel_device_open(NULL, NULL));
    FAILS(ARGUMENT, "NULL", impel_device_native(NULL, NULL));
    FAILS(ARGUMENT, "NULL", impel_device_wrap("recording", (impel_native_device){0}, NULL));
    FAILS(ARGUMENT, "NULL", impel_stream_create(NULL, IMPEL_IN_ORDER, NULL));
    FAILS(ARGUMENT, "NULL", impel_stream_default(NULL, NULL));
    FAILS(ARGUMENT, "NULL", impel_stream_native(NULL, NULL));
    FAILS(ARGUMENT, "NULL", impel_event_create(NULL, NULL));
    FAILS(ARGUMENT, "NULL", impel_graph_create(NULL, NULL));
}
