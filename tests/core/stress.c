// Eight threads share devices, streams, a graph, the pool and a cold cache. It is a plain program
// so that it runs under ThreadSanitizer. With a number of seconds it is a soak, and also checks
// that memory stays flat.
#include <impel/impel.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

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

static void require(bool holds, int line)
{
    if (holds)
        return;
    fprintf(stderr, "line %d fails (last message: %s)\n", line, impel_error());
    _exit(EXIT_FAILURE);
}

#define REQUIRE(...) require(__VA_ARGS__, __LINE__)
#define MUST(...) REQUIRE((__VA_ARGS__) == IMPEL_OK)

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
    impel_range buffer;
    uint64_t kept = 0;
    for (int32_t i = 0; i < COUNT; i++)
        numbers[i] = first + i * 7919 % COUNT;
    buffer = impel_alloc(NULL, int32_t, COUNT);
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

static void *work(void *position)
{
    const int32_t thread = (int32_t)(intptr_t)position;
    int32_t *numbers = calloc(COUNT, sizeof *numbers);
    REQUIRE(numbers != NULL);
    sort_and_select(NULL, thread, numbers); // the first time, this opens the device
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

static uint64_t heap_bytes(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

int main(int argc, char **argv)
{
    setenv("IMPEL_CACHE_MIB", "0", 0);
    pthread_barrier_init(&barrier, NULL, THREADS);
    run_threads();
    if (argc < 2)
        return EXIT_SUCCESS;

    const uint64_t heap = heap_bytes();
    const uint64_t pool = impel_device_counter(NULL, IMPEL_COUNTER_POOL_BYTES);
    for (const time_t end = time(NULL) + strtol(argv[1], NULL, 10); time(NULL) < end;)
        run_threads();
    const uint64_t pool_now = impel_device_counter(NULL, IMPEL_COUNTER_POOL_BYTES);
    printf("%lu calls; heap from %lu to %lu bytes; pool from %lu to %lu\n",
           impel_device_counter(NULL, IMPEL_COUNTER_CALLS), heap, heap_bytes(), pool, pool_now);
    return heap_bytes() > heap + (1 << 20) || pool_now > pool + (1 << 16);
}
