// A module that uses Impel at the edges of a process's life. loader.c, which does not link the
// library, calls one of its functions, and exits with what that returns.
#include "require.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>

int use(void);
int free_at_exit(void);
int exit_with_work_running(void);
int exit_with_work_held(void);
int fork_while_busy(void);

IMPEL_STRUCT(boxed, (int32_t, number));
IMPEL_COMBINE(add_boxed, boxed, {
    const boxed total = {a.number + b.number};
    return total;
});

static impel_range buffer;

static impel_status add_up(const impel_policy *policy)
{
    const boxed numbers[] = {{1}, {2}, {3}};
    boxed total = {0};
    IMPEL_TRY(impel_reduce(policy, impel_host_of(boxed, numbers, 3),
                           impel_value_of(boxed, (boxed){0}), add_boxed,
                           impel_result_of(boxed, &total)));
    REQUIRE(total.number == 6);
    return IMPEL_OK;
}

int use(void)
{
    MUST(add_up(NULL));
    REQUIRE(impel_device_counter(NULL, IMPEL_COUNTER_SOURCES) <= 1); // however often it is loaded
    return 0;
}

// CUDA's own handler ends its driver, and nothing can run on it afterwards.
static void require_ok_while_driver_lives(impel_status status)
{
    REQUIRE(status == IMPEL_OK ||
            (status == IMPEL_ERROR_DEVICE_LOST && strstr(impel_error(), "driver has shut down")));
}

static void use_and_free(void)
{
    require_ok_while_driver_lives(add_up(NULL));
    require_ok_while_driver_lives(impel_free(NULL, buffer));
}

// The handler comes first, so that it runs after any that the driver adds.
int free_at_exit(void)
{
    REQUIRE(atexit(use_and_free) == 0);
    buffer = impel_alloc(NULL, int32_t, 1000);
    MUST(impel_check(buffer));
    return use();
}

static void queue_sorts(void)
{
    buffer = impel_alloc(NULL, int32_t, 1 << 20);
    MUST(impel_check(buffer));
    MUST(impel_sequence(&impel_par_nosync(), buffer, impel_value(0), impel_value(40503)));
    for (uint64_t round = 0; round < 8; round++)
        MUST(impel_sort(&impel_par_nosync(), buffer, round % 2 ? IMPEL_LESS : IMPEL_GREATER));
}

int exit_with_work_running(void)
{
    queue_sorts();
    return 0;
}

int exit_with_work_held(void)
{
    static impel_event *gate;
    queue_sorts();
    MUST(impel_stream_sync(NULL));
    MUST(impel_event_create(NULL, &gate));
    MUST(impel_sort(&impel_par_nosync(.waits = &gate, .wait_count = 1), buffer, IMPEL_LESS));
    return 0;
}

static atomic_bool finished;

static void *keep_busy(void *stream)
{
    while (!finished)
        MUST(add_up(&impel_par(.stream = stream)));
    return NULL;
}

static void act_as_child(impel_stream *stream, impel_event *gate, impel_graph *graph)
{
    const bool on_cpu = strcmp(impel_device_describe(NULL)->backend, "cpu") == 0;
    alarm(60);
    REQUIRE(add_up(NULL) == (on_cpu ? IMPEL_OK : IMPEL_ERROR_FORKED));
    REQUIRE(add_up(&impel_par(.stream = stream)) == IMPEL_ERROR_FORKED);
    REQUIRE(add_up(&impel_par(.graph = graph)) == IMPEL_ERROR_FORKED);
    REQUIRE(impel_graph_finish(graph) == IMPEL_ERROR_FORKED);
    REQUIRE(impel_event_wait(gate) == IMPEL_ERROR_FORKED && strstr(impel_error(), "fork()"));
    impel_graph_release(graph);
    impel_event_release(gate);
    impel_stream_release(stream);

    impel_device *cpu = NULL;
    MUST(impel_device_open("cpu", &cpu));
    MUST(impel_marker(&impel_par_nosync(.device = cpu)));
    MUST(add_up(&impel_par(.device = cpu)));
    _exit(0);
}

int fork_while_busy(void)
{
    impel_stream *stream = NULL;
    impel_event *gate = NULL;
    impel_graph *graph = NULL;
    pthread_t thread;
    MUST(add_up(NULL));
    MUST(impel_stream_create(NULL, IMPEL_IN_ORDER, &stream));
    MUST(impel_graph_create(NULL, &graph));
    MUST(impel_event_create(NULL, &gate));
    MUST(impel_marker(&impel_par_nosync(.waits = &gate, .wait_count = 1)));
    REQUIRE(pthread_create(&thread, NULL, keep_busy, stream) == 0);
    for (int round = 0; round < 20; round++) {
        int status = -1;
        const pid_t child = fork();
        if (child == 0)
            act_as_child(stream, gate, graph);
        REQUIRE(waitpid(child, &status, 0) == child && status == 0);
    }
    finished = true;
    pthread_join(thread, NULL);
    impel_event_release(gate);
    impel_graph_release(graph);
    impel_stream_release(stream);
    return use();
}
