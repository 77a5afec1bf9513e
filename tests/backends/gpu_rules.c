// The code that CUDA and HIP share, over a driver that fails the test when a rule of either is
// broken. The device is `busy` until the test says otherwise.
#include "support.h"

#include "backends/common/gpu/gpu.h"

#include <unistd.h>

static bool busy = true;
static bool capturing;
static uint32_t live_streams;
static uint32_t live_events;
static uint32_t live_instances;
static uint32_t launches;
static _Atomic uint32_t *awaited_word;

static gpu_result context_get(void **context)
{
    *context = NULL;
    return GPU_SUCCESS;
}

static gpu_result exchange_mode(int *mode)
{
    *mode = 0;
    return GPU_SUCCESS;
}

static const char *explain(gpu_result result)
{
    return result == GPU_CAPTURE_UNSUPPORTED ? "not in a capture" : "failed";
}

static gpu_result query(void *object)
{
    (void)object;
    return busy ? GPU_NOT_READY : GPU_SUCCESS;
}

static gpu_result stream_create(void **stream, unsigned flags)
{
    (void)flags;
    *stream = &live_streams;
    live_streams++;
    return GPU_SUCCESS;
}

static gpu_result stream_destroy(void *stream)
{
    (void)stream;
    cr_assert_not(busy, "destroying a stream would wait for it");
    live_streams--;
    return GPU_SUCCESS;
}

static gpu_result stream_wait(void *stream, void *event, unsigned flags)
{
    (void)stream, (void)event;
    cr_assert_eq(flags, 0);
    return GPU_SUCCESS;
}

static gpu_result stream_wait_word(void *stream, void *word, uint32_t value)
{
    (void)stream, (void)value;
    awaited_word = word;
    cr_assert_not(capturing, "the graph would lack this wait");
    return GPU_SUCCESS;
}

static gpu_result words_allocate(void **words, uint32_t *count)
{
    *words = calloc(*count = 1, sizeof(uint64_t));
    return GPU_SUCCESS;
}

// An event is a flag that says whether it has been recorded.
static gpu_result event_create(void **event, unsigned flags)
{
    (void)flags;
    *event = calloc(1, sizeof(bool));
    live_events++;
    return GPU_SUCCESS;
}

static gpu_result event_destroy(void *event)
{
    free(event);
    live_events--;
    return GPU_SUCCESS;
}

static gpu_result event_record(void *event, void *stream)
{
    (void)stream;
    cr_assert_not(*(bool *)event && busy, "the event is still pending");
    *(bool *)event = true;
    return GPU_SUCCESS;
}

static gpu_result capture_status(void *stream, int *status)
{
    (void)stream;
    *status = capturing;
    return GPU_SUCCESS;
}

static gpu_result capture_begin(void *stream, int mode)
{
    (void)stream, (void)mode;
    capturing = true;
    return GPU_SUCCESS;
}

static gpu_result capture_end(void *stream, void **graph)
{
    *graph = stream;
    capturing = false;
    return GPU_SUCCESS;
}

static gpu_result graph_destroy(void *graph)
{
    (void)graph;
    return GPU_SUCCESS;
}

static gpu_result graph_instantiate(void **instance, void *graph, uint64_t flags)
{
    (void)flags;
    *instance = graph;
    live_instances++;
    return GPU_SUCCESS;
}

static gpu_result instance_launch(void *instance, void *stream)
{
    (void)instance, (void)stream;
    launches++;
    return GPU_SUCCESS;
}

static gpu_result instance_destroy(void *instance)
{
    (void)instance;
    cr_assert_not(busy && launches > 0, "the graph is still running");
    live_instances--;
    return GPU_SUCCESS;
}

static gpu_result launch(void *function, unsigned groups_x, unsigned groups_y, unsigned groups_z,
                         unsigned size_x, unsigned size_y, unsigned size_z, unsigned local_bytes,
                         void *stream, void **arguments, void **extra)
{
    (void)function, (void)local_bytes, (void)stream, (void)arguments, (void)extra;
    cr_assert_leq((uint64_t)groups_x * size_x, UINT32_MAX);
    cr_assert_eq(groups_y * groups_z * size_y * size_z, 1);
    launches++;
    return GPU_SUCCESS;
}

static gpu_result module_load(void **module, const void *image)
{
    *module = (void *)image;
    cr_assert(!awaited_word || *awaited_word > 0, "the load would wait for the held stream");
    return GPU_SUCCESS;
}

static gpu_driver driver = {
    .title = "the fake",
    .max_launch_items = UINT32_MAX,
    .has_graphs = true,
    .explain = explain,
    .context_get = context_get,
    .capture_mode_exchange = exchange_mode,
    .stream_create = stream_create,
    .stream_destroy = stream_destroy,
    .stream_query = query,
    .stream_wait = stream_wait,
    .stream_wait_word = stream_wait_word,
    .words_allocate = words_allocate,
    .event_create = event_create,
    .event_destroy = event_destroy,
    .event_record = event_record,
    .event_query = query,
    .capture_status = capture_status,
    .capture_begin = capture_begin,
    .capture_end = capture_end,
    .graph_destroy = graph_destroy,
    .graph_instantiate = graph_instantiate,
    .instance_launch = instance_launch,
    .instance_destroy = instance_destroy,
    .module_load = module_load,
    .launch = launch,
};

static impel_backend slots;
static void *device;
static void *queue;

static void *new_queue(void)
{
    void *made = NULL;
    impel_queue_request request = {.struct_size = sizeof request};
    assert_ok(slots.queue_create(device, &request, &made));
    return made;
}

static void *new_event(void)
{
    void *made = NULL;
    assert_ok(slots.queue_record(queue, 0, &made));
    return made;
}

static void *new_graph(void)
{
    void *made = NULL;
    assert_ok(slots.graph_begin(queue));
    assert_ok(slots.graph_end(queue, &made));
    return made;
}

static void set_up(void)
{
    core = borrow_services();
    gpu_fill_slots(&slots);
    assert_ok(gpu_device_create(&driver, NULL, 0, NULL, &device));
    queue = new_queue();
}

TestSuite(gpu_rules, .init = set_up, .timeout = 60);

Test(gpu_rules, a_busy_stream_is_destroyed_by_a_later_release)
{
    slots.queue_release(queue);
    cr_assert_eq(live_streams, 1);
    busy = false;
    slots.queue_release(new_queue());
    cr_assert_eq(live_streams, 0);
}

Test(gpu_rules, sharing_an_unsignalled_user_event_does_not_wait_for_it)
{
    for (int round = 0; round < 2; round++) {
        void *gate = NULL;
        void *native = NULL;
        assert_ok(slots.event_create(device, &gate));
        assert_ok(slots.event_native(gate, &native));
        cr_assert(*(bool *)native);
        assert_ok(slots.event_signal(gate));
        slots.event_release(gate);
    }
    busy = false;
    slots.trim(device);
    cr_assert_eq(live_streams, 1, "only the queue's stream should be left");
}

Test(gpu_rules, a_pending_event_is_not_recorded_again_and_none_pile_up)
{
    for (int round = 0; round < 100; round++)
        slots.event_release(new_event());
    cr_assert_eq(live_events, 1);
}

Test(gpu_rules, a_running_graph_is_destroyed_by_a_later_trim)
{
    void *graph = new_graph();
    assert_ok(slots.graph_launch(queue, graph));
    assert_ok(slots.graph_launch(queue, graph));
    slots.graph_release(device, graph);
    cr_assert_eq(live_instances, 1);
    busy = false;
    slots.trim(device);
    cr_assert_eq(live_instances, 0);
    cr_assert_eq(live_events, 0);
}

Test(gpu_rules, a_capture_can_follow_only_events_that_are_complete)
{
    void *gate = NULL;
    void *earlier = new_event();
    assert_ok(slots.event_create(device, &gate));
    capturing = true;
    cr_assert_eq(slots.queue_wait(queue, gate), IMPEL_ERROR_UNSUPPORTED);
    cr_assert_eq(slots.queue_wait(queue, earlier), IMPEL_ERROR_UNSUPPORTED);
    assert_holds(impel_error(), "not in a capture");
    busy = false;
    assert_ok(slots.event_signal(gate));
    assert_ok(slots.queue_wait(queue, gate));
    assert_ok(slots.queue_wait(queue, earlier));
}

Test(gpu_rules, a_launch_of_too_many_work_items_is_refused)
{
    impel_launch shape = {sizeof shape, .group_count = 1 << 24, .group_size = 256};
    cr_assert_eq(slots.launch(queue, NULL, &shape), IMPEL_ERROR_LIMIT);
    assert_holds(impel_error(), "4294967295 work-items");
    shape.group_count--;
    assert_ok(slots.launch(queue, NULL, &shape));
    cr_assert_eq(launches, 1);
}

static void *signal_soon(void *gate)
{
    usleep(20000);
    return slots.event_signal(gate) == IMPEL_OK ? gate : NULL;
}

Test(gpu_rules, a_load_waits_for_a_gate_outside_the_driver_and_not_for_ever)
{
    const impel_load nothing = {.struct_size = sizeof nothing};
    void *gate = NULL;
    driver.load_patience_ms = 10;
    assert_ok(slots.event_create(device, &gate));
    assert_ok(slots.load(device, &nothing, NULL)); // no stream waits for the event yet
    assert_ok(slots.queue_wait(queue, gate));
    assert_ok(slots.queue_wait(new_queue(), gate));
    cr_assert_eq(slots.load(device, &nothing, NULL), IMPEL_ERROR_UNSUPPORTED);
    assert_holds(impel_error(), "warm the call up");

    pthread_t thread;
    driver.load_patience_ms = 50000;
    cr_assert_eq(pthread_create(&thread, NULL, signal_soon, gate), 0);
    assert_ok(slots.load(device, &nothing, NULL));
    pthread_join(thread, NULL);
}
