// The core over a make-believe driver, whose memory, events and refusals the tests control.
#include "pretend.h"
#include "support.h"

#include <pthread.h>
#include <semaphore.h>
#include <time.h>

#define MIB (UINT64_C(1) << 20)

// A queue, or an event: one bit for each callback that it is known to follow.
typedef uint64_t past;

static const impel_services *services;
static struct {
    void *big_block; // there is room for one of a MiB or more
    uint64_t scratch_bytes;
    bool needs_all_memory; // to plan a task or make a queue
    bool refuses_record;
    atomic_int busy_answers; // how many more queries find an event incomplete
    atomic_uint queries;
    atomic_uint queue_waits;
    void (*in_query)(void); // these two may block
    void (*in_wait)(void);
    uint32_t graphs_begun;
    uint32_t tasks_queued;
    void *latest_scratch;
    past finished;
} driver;

static impel_status describe(uint32_t index, impel_device_info *info)
{
    (void)index;
    info->kind = IMPEL_DEVICE_DISCRETE_GPU;
    info->features =
        IMPEL_FEATURE_ADDRESSES | IMPEL_FEATURE_HOST_MEMORY | IMPEL_FEATURE_MAPS_PINNED;
    info->memory_bytes = 64 * MIB;
    return IMPEL_OK;
}

static impel_status find_room(bool needs_room)
{
    return needs_room && driver.big_block ? services->fail(IMPEL_ERROR_OUT_OF_MEMORY, "it is full")
                                          : IMPEL_OK;
}

static impel_status allocate(void *device, uint64_t bytes, void **handle)
{
    (void)device;
    IMPEL_TRY(find_room(bytes >= MIB));
    *handle = services->allocate(bytes);
    driver.big_block = bytes >= MIB ? *handle : driver.big_block;
    return IMPEL_OK;
}

static void release(void *device, void *handle)
{
    (void)device;
    driver.big_block = handle == driver.big_block ? NULL : driver.big_block;
    services->release(handle);
}

static impel_status allocate_pinned(void *device, uint64_t bytes, void **host, void **handle)
{
    IMPEL_TRY(allocate(device, bytes, handle));
    *host = *handle;
    return IMPEL_OK;
}

static impel_status queue_create(void *device, impel_queue_request *request, void **queue)
{
    IMPEL_TRY(find_room(driver.needs_all_memory));
    request->per_thread = request->wrap;
    return allocate(device, sizeof(past), queue);
}

static impel_status queue_wait(void *queue, void *event)
{
    driver.queue_waits++;
    *(past *)queue |= *(past *)event;
    return IMPEL_OK;
}

static impel_status queue_callback(void *queue, void (*function)(void *), void *bit)
{
    (void)function;
    return queue_wait(queue, bit);
}

static impel_status queue_record(void *queue, uint32_t flags, void **event)
{
    (void)flags;
    if (driver.refuses_record)
        return services->fail(IMPEL_ERROR_SYSTEM, "it makes no event");
    IMPEL_TRY(allocate(NULL, sizeof(past), event));
    return queue_wait(*event, queue);
}

static impel_status event_query(void *event, bool *complete)
{
    (void)event;
    driver.queries++;
    if (driver.in_query)
        driver.in_query();
    *complete = driver.busy_answers-- <= 0;
    return IMPEL_OK;
}

static impel_status event_wait(void *event)
{
    if (driver.in_wait)
        driver.in_wait();
    return queue_wait(&driver.finished, event);
}

static impel_status graph_begin(void *queue)
{
    (void)queue;
    driver.graphs_begun++;
    return IMPEL_DECLINED;
}

static impel_status plan_map(const impel_task *task, impel_plan *plan)
{
    (void)task;
    plan->scratch_bytes = driver.scratch_bytes;
    return find_room(driver.needs_all_memory);
}

static impel_status enqueue_map(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)task, (void)queue;
    driver.tasks_queued++;
    driver.latest_scratch = plan->scratch.handle;
    return IMPEL_OK;
}

static const impel_backend *plugin(const impel_services *given)
{
    static impel_backend table = {
        .name = "pretend",
        .describe = describe,
        .memory_allocate = allocate,
        .memory_release = release,
        .pinned_allocate = allocate_pinned,
        .queue_create = queue_create,
        .queue_wait = queue_wait,
        .queue_callback = queue_callback,
        .queue_record = queue_record,
        .event_query = event_query,
        .event_wait = event_wait,
        .graph_begin = graph_begin,
        .primitives[IMPEL_PRIMITIVE_MAP] = {plan_map, enqueue_map},
    };
    ABORT_UNLESS_FILLED(&table, graph_end);
    ABORT_UNLESS_FILLED(&table, graph_launch);
    ABORT_UNLESS_FILLED(&table, graph_release);
    services = given;
    return pretend_backend(&table, given);
}

static void install(void)
{
    set_deadline();
    setenv("IMPEL_BACKEND", "pretend", 1);
    MUST(impel_backend_register(plugin));
    MUST(impel_stream_sync(NULL));
}

TestSuite(driver, .init = install);

static impel_status fill(const impel_policy *policy)
{
    static int32_t numbers[4];
    return impel_fill(policy, ALL(numbers), impel_value(1));
}

static void free_a_big_buffer(int busy_answers)
{
    const impel_range buffer = impel_alloc(NULL, uint8_t, MIB);
    MUST(impel_check(buffer));
    MUST(impel_free(NULL, buffer));
    driver.busy_answers = busy_answers;
}

Test(driver, an_allocation_waits_for_a_buffer_that_was_just_freed)
{
    free_a_big_buffer(20);
    MUST(impel_check(impel_alloc(NULL, uint8_t, 2 * MIB)));
}

Test(driver, but_not_for_ever)
{
    free_a_big_buffer(INT32_MAX);
    FAILS(OUT_OF_MEMORY, "it is full", impel_check(impel_alloc(NULL, uint8_t, 2 * MIB)));
}

Test(driver, the_pool_makes_room_for_kernels_and_streams)
{
    driver.needs_all_memory = true;
    free_a_big_buffer(0);
    MUST(fill(NULL));
    free_a_big_buffer(0);
    new_stream(IMPEL_IN_ORDER);
    cr_assert_eq(COUNTER(RELEASES), 2);
}

Test(driver, a_sync_covers_work_whose_end_was_not_marked)
{
    static past bits[] = {1, 2, 4};
    const impel_policy queued = impel_par_nosync(.stream = new_stream(IMPEL_OUT_OF_ORDER));
    driver.busy_answers = INT32_MAX;
    MUST(impel_callback(&queued, free, &bits[0]));
    driver.refuses_record = true;
    FAILS(SYSTEM, "no event", impel_callback(&queued, free, &bits[1]));
    FAILS(SYSTEM, "no event", impel_callback(&queued, free, &bits[2]));
    driver.refuses_record = false;
    MUST(impel_stream_sync(queued.stream));
    cr_assert_eq(driver.finished, 7);
}

static void *scratch_on(void *stream)
{
    MUST(fill(&impel_par_nosync(.stream = stream)));
    return driver.latest_scratch;
}

Test(driver, scratch_in_flight_on_a_per_thread_stream_stays_with_its_thread)
{
    impel_stream *stream = NULL;
    MUST(impel_stream_wrap(NULL, NULL, &stream));
    driver.scratch_bytes = 100;
    driver.busy_answers = INT32_MAX;
    void *const mine = scratch_on(stream);
    cr_assert_eq(scratch_on(stream), mine);
    pthread_t thread = 0;
    void *theirs = NULL;
    cr_assert(!pthread_create(&thread, NULL, scratch_on, stream) && !pthread_join(thread, &theirs));
    cr_assert(theirs && theirs != mine);
}

static impel_graph *record_a_fill(void)
{
    impel_graph *graph = NULL;
    MUST(impel_graph_create(NULL, &graph));
    MUST(fill(&impel_par(.graph = graph)));
    return graph;
}

Test(driver, one_that_declines_graphs_is_asked_once)
{
    impel_graph *graph = record_a_fill();
    MUST(impel_graph_finish(graph));
    MUST(impel_graph_launch(NULL, graph));
    MUST(impel_graph_launch(NULL, graph));
    impel_graph_release(graph);
    cr_assert(driver.graphs_begun == 1 && driver.tasks_queued == 2);
}

Test(driver, a_graph_that_failed_to_finish_does_not_launch)
{
    impel_graph *graph = record_a_fill();
    MUST(impel_check(impel_alloc(NULL, uint8_t, MIB)));
    driver.needs_all_memory = true;
    FAILS(OUT_OF_MEMORY, "it is full", impel_graph_finish(graph));
    FAILS(ARGUMENT, "not finished", impel_graph_launch(NULL, graph));
    impel_graph_release(graph);
}

Test(driver, a_graph_frees_a_buffer_once)
{
    const impel_policy recording = impel_par(.graph = record_a_fill());
    const impel_range buffer = new_buffer(4);
    MUST(impel_free(&recording, buffer));
    FAILS(ARGUMENT, "freed already", impel_free(&recording, buffer));
    FAILS(ARGUMENT, "freed already", impel_free(NULL, buffer));
}

Test(driver, the_scratch_of_an_unmarked_replay_is_never_reused)
{
    driver.scratch_bytes = 100;
    impel_graph *graph = record_a_fill();
    MUST(impel_graph_finish(graph));
    driver.refuses_record = true;
    FAILS(SYSTEM, "no event", impel_graph_launch(NULL, graph));
    driver.refuses_record = false;
    void *const in_flight = driver.latest_scratch;
    impel_graph_release(graph);
    cr_assert_neq(scratch_on(NULL), in_flight);
}

static sem_t arrived, may_leave;
static atomic_bool gave_up;

// Blocks the first thread that gets here, until the test lets it go or seems to be stuck behind it.
static void block_once(void)
{
    static atomic_flag taken = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&taken))
        return;
    sem_post(&arrived);
    gave_up = sem_timedwait(&may_leave, &(struct timespec){.tv_sec = time(NULL) + 10}) != 0;
}

static pthread_t start_blocked(void *(*function)(void *), void *argument)
{
    pthread_t thread = 0;
    cr_assert(!sem_init(&arrived, 0, 0) && !sem_init(&may_leave, 0, 0));
    cr_assert(!pthread_create(&thread, NULL, function, argument) && !sem_wait(&arrived));
    return thread;
}

static void finish_blocked(pthread_t thread)
{
    cr_assert(!sem_post(&may_leave) && !pthread_join(thread, NULL));
    cr_assert_not(gave_up, "the test had to wait for the blocked thread");
}

static void *allocate_one(void *unused)
{
    new_buffer(4);
    return unused;
}

static void *trim(void *unused)
{
    MUST(impel_pool_trim(NULL));
    return unused;
}

// The block that the other thread asks about is released, or taken, before it has its answer.
static void use_the_pool_during_a_query(void *(*asker)(void *))
{
    MUST(impel_free(NULL, new_buffer(4)));
    driver.in_query = block_once;
    const pthread_t thread = start_blocked(asker, NULL);
    MUST(impel_free(NULL, new_buffer(4)));
    MUST(impel_pool_trim(NULL));
    cr_assert_eq(COUNTER(POOL_IDLE_BYTES), 0);
    finish_blocked(thread);
}

Test(driver, a_query_that_blocks_an_allocation_holds_up_no_other_thread)
{
    use_the_pool_during_a_query(allocate_one);
}

Test(driver, nor_does_one_that_blocks_a_trim)
{
    use_the_pool_during_a_query(trim);
}

static void *wait_for(void *event)
{
    MUST(impel_event_wait(event));
    return NULL;
}

// HIP makes such a query wait until the other thread's wait has ended.
Test(driver, the_pool_does_not_query_an_event_that_a_thread_waits_for)
{
    impel_event *done = NULL;
    driver.scratch_bytes = 100;
    MUST(fill(&impel_par_nosync(.done = &done)));
    driver.in_wait = block_once;
    const pthread_t thread = start_blocked(wait_for, done);
    driver.queries = 0;
    new_buffer(4);
    MUST(impel_pool_trim(NULL));
    cr_assert_eq(driver.queries, 0);
    finish_blocked(thread);
}

Test(driver, a_call_queries_few_of_many_busy_lanes)
{
    const impel_policy queued = impel_par_nosync(.stream = new_stream(IMPEL_OUT_OF_ORDER));
    driver.busy_answers = INT32_MAX;
    for (uint32_t i = 0; i < 3000; i++)
        MUST(fill(&queued));
    cr_assert_lt(driver.queries, 3000 * 25);
}

Test(driver, a_free_follows_only_the_lanes_that_have_new_work)
{
    const impel_policy queued = impel_par_nosync(.stream = new_stream(IMPEL_OUT_OF_ORDER));
    driver.busy_answers = INT32_MAX;
    for (uint32_t i = 0; i < 500; i++) {
        MUST(fill(&queued));
        MUST(impel_free(&queued, new_buffer(4)));
    }
    cr_assert_lt(driver.queue_waits, 500 * 5);
}

Test(driver, an_allocation_queries_few_of_many_busy_blocks)
{
    driver.busy_answers = INT32_MAX;
    for (uint32_t i = 0; i < 1000; i++)
        MUST(impel_free(NULL, new_buffer(4)));
    cr_assert_lt(driver.queries, 1000 * 50);
}
