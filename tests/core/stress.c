// Eight threads share devices, streams, a graph, the pool and a cold cache. It is a plain program
// so that it runs under ThreadSanitizer. With a number of seconds it is a soak, which adds every
// primitive at changing sizes and checks that memory stays flat.
//
// Usage: stress [SECONDS]
#include "footprint.h"
#include "require.h"
#include "scratch_folder.h"
#include "workload.h"

#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

#define THREADS 8
#define ROUNDS 24
#define COUNT 40000

IMPEL_STRUCT(span, (int32_t, low), (int32_t, high));
IMPEL_PREDICATE(is_within, (int32_t, x), IMPEL_CAPTURE(span, range),
                { return x >= range.low && x < range.high; });

static impel_stream *streams[3]; // the default one, one in order and one out of order
static impel_graph *graph;
static int32_t replays;
static pthread_barrier_t barrier;
static _Atomic uint64_t messages;
static bool soaks;

static void count_message(void *user, impel_log_topic topic, const char *message)
{
    (void)user, (void)topic, (void)message;
    messages++;
}

static void count_replay(void *user)
{
    (void)user;
    replays++; // a race, if replays could overlap
}

static void sort_and_select(impel_stream *stream, int32_t first, int32_t *numbers)
{
    impel_event *events[3] = {NULL};
    uint64_t kept = 0;
    for (int32_t i = 0; i < COUNT; i++)
        numbers[i] = first + i * 7919 % COUNT;
    const impel_range buffer = impel_alloc(NULL, int32_t, COUNT);
    MUST(impel_check(buffer));
    MUST(impel_copy(&impel_par_nosync(.stream = stream, .done = &events[0]),
                    impel_host(numbers, COUNT), buffer));
    impel_policy next =
        impel_par_nosync(.stream = stream, .waits = events, .wait_count = 1, .done = &events[1]);
    MUST(impel_sort(&next, buffer, IMPEL_LESS));
    next.waits++;
    next.done++;
    next.nosync = first % 2;
    MUST(impel_copy_if(&next, buffer, impel_host(numbers, COUNT),
                       is_within((span){first + 5, first + 105}), impel_result(&kept)));
    MUST(impel_free(&impel_par(.stream = stream), buffer));
    MUST(impel_event_wait(events[2]));
    REQUIRE(kept == 100 && numbers[0] == first + 5 && numbers[99] == first + 104);
    for (int i = 0; i < 3; i++)
        impel_event_release(events[i]);
}

static void run_workload(workload which, const impel_policy *policy, uint64_t count)
{
    int32_t *input = calloc(count + WORKLOAD_ROOM(count), sizeof *input);
    REQUIRE(input != NULL);
    int32_t *output = input + count;
    workload_fill_input(input, count);
    workload_fill_output(output, count);
    MUST(workload_call(which, policy, impel_host(input, count),
                       impel_host(output, WORKLOAD_ROOM(count))));
    REQUIRE(workload_is_right(which, output, count));
    free(input);
}

// The simulator compiles wherever the tests run, so the threads race for the kernel cache too.
static void use_second_device(void)
{
    impel_device *simulator = NULL;
    MUST(impel_device_open("sim", &simulator));
    run_workload(WORKLOAD_MAP, &impel_par(.device = simulator), 100);
}

static void run_next_workload(impel_stream *stream)
{
    static _Atomic uint64_t turns;
    const uint64_t turn = turns++;
    run_workload((workload)(turn % WORKLOAD_COUNT), &impel_par(.stream = stream),
                 16 + (turn * 7919 % 300000 >> turn % 8));
}

static void *work(void *position)
{
    const int32_t thread = (int32_t)(intptr_t)position;
    int32_t *numbers = calloc(COUNT, sizeof *numbers);
    REQUIRE(numbers != NULL);
    sort_and_select(NULL, thread, numbers); // the first time, this opens the device
    use_second_device();
    if (thread == 0 && !graph) {
        MUST(impel_stream_create(NULL, IMPEL_IN_ORDER, &streams[1]));
        MUST(impel_stream_create(NULL, IMPEL_OUT_OF_ORDER, &streams[2]));
        MUST(impel_graph_create(NULL, &graph));
        MUST(impel_callback(&impel_par(.graph = graph), count_replay, NULL));
        MUST(impel_graph_finish(graph));
    }
    pthread_barrier_wait(&barrier);
    for (int32_t round = 0; round < ROUNDS; round++) {
        const int32_t turn = (thread + round) % 4;
        impel_stream *stream = streams[turn % 3];
        if (turn == 3)
            MUST(impel_stream_create(NULL, (impel_order)(round % 2), &stream));
        MUST(impel_graph_launch(&impel_par_nosync(.stream = stream), graph));
        sort_and_select(stream, thread * ROUNDS + round, numbers);
        if (soaks)
            run_next_workload(stream);
        MUST(round % 5 ? impel_stream_sync(stream) : impel_pool_trim(NULL));
        if (turn == 3)
            impel_stream_release(stream);
        impel_log_set(count_message, NULL, IMPEL_LOG_ALL);
    }
    free(numbers);
    return NULL;
}

static void run_threads(void)
{
    pthread_t threads[THREADS];
    replays = 0;
    alarm(600);
    for (intptr_t i = 0; i < THREADS; i++)
        REQUIRE(pthread_create(&threads[i], NULL, work, (void *)i) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    MUST(impel_graph_launch(NULL, graph));
    REQUIRE(replays == THREADS * ROUNDS + 1 && messages > 0);
    for (int i = 0; i < 3; i++)
        MUST(impel_stream_sync(streams[i]));
    MUST(impel_pool_trim(NULL));
}

static void run_for(int64_t seconds)
{
    const time_t end = time(NULL) + seconds;
    do
        run_threads();
    while (time(NULL) < end);
}

// Kernels, threads and the drivers' own pools have settled after the first sixth.
static bool soak(int64_t seconds)
{
    soaks = true;
    run_threads();
    run_for(seconds / 6);
    const footprint before = footprint_now();
    run_for(seconds - seconds / 6);
    printf("%lu calls\n", impel_device_counter(NULL, IMPEL_COUNTER_CALLS));
    return footprint_is_flat(before, footprint_now());
}

int main(int argc, char **argv)
{
    if (argc > 1)
        mallopt(M_ARENA_MAX, 1); // only this one can be trimmed whole
    REQUIRE(enter_scratch_folder());
    setenv("IMPEL_CACHE_DIR", "cache", 1);
    pthread_barrier_init(&barrier, NULL, THREADS);
    run_threads();
    const bool passed = argc < 2 || soak(strtol(argv[1], NULL, 10));
    remove_scratch_folder();
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
