// Large pageable arrays on their way to a device and back, with every failure on the way. An array
// is unmapped as soon as the program may do that, so a thread that still copies it crashes.
#include "require.h"
#include "slow_link.h"

#include <pthread.h>
#include <sys/mman.h>

#define MIB (UINT64_C(1) << 20)
#define WORDS_IN_A_MIB (MIB / sizeof(uint32_t))
#define FEW (4 * WORDS_IN_A_MIB + 1001)

typedef enum manner {
    BLOCKING,
    BLOCKING_OUT_OF_ORDER,
    NOSYNC,
    GRAPH,
    MANNER_COUNT,
} manner;

static uint32_t *map_words(uint64_t count)
{
    void *words = mmap(NULL, count * sizeof(uint32_t), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(words != MAP_FAILED);
    return words;
}

static void fill(uint32_t *words, uint64_t count, uint32_t first)
{
    for (uint64_t i = 0; i < count; i++)
        words[i] = first + (uint32_t)i;
}

static bool is_filled(const uint32_t *words, uint64_t count, uint32_t first)
{
    uint64_t i = 0;
    while (i < count && words[i] == first + (uint32_t)i)
        i++;
    return i == count;
}

// To the device and back, both times at an odd address, and without the first and last word.
static impel_status copy_both_ways(const impel_policy *policy, uint32_t *from, impel_range buffer,
                                   uint32_t *to)
{
    const impel_range middle = impel_slice(buffer, 1, buffer.count - 2);
    IMPEL_TRY(impel_copy(policy, impel_host(from + 1, middle.count), middle));
    return impel_copy(policy, middle, impel_host(to + 1, middle.count));
}

static impel_graph *record(uint32_t *from, impel_range buffer, uint32_t *to)
{
    impel_graph *graph = NULL;
    MUST(impel_graph_create(NULL, &graph));
    MUST(copy_both_ways(&impel_par(.graph = graph), from, buffer, to));
    MUST(impel_graph_finish(graph));
    return graph;
}

// Makes two round trips, and returns the status of the first. Unless the device is lost, the second
// must work.
static impel_status round_trips(manner how, uint64_t count, int64_t failing_command)
{
    uint32_t *const from = map_words(count);
    uint32_t *const to = map_words(count);
    const impel_range buffer = impel_alloc(NULL, uint32_t, count);
    MUST(impel_check(buffer));
    impel_policy policy = {.nosync = how >= NOSYNC};
    if (how == BLOCKING_OUT_OF_ORDER)
        MUST(impel_stream_create(NULL, IMPEL_OUT_OF_ORDER, &policy.stream));
    impel_graph *const graph = how == GRAPH ? record(from, buffer, to) : NULL;

    slow_link.failing_command = failing_command;
    impel_status first = IMPEL_OK;
    for (uint32_t trip = 0; trip < 2 && first != IMPEL_ERROR_DEVICE_LOST; trip++) {
        fill(from, count, trip);
        impel_status status =
            graph ? impel_graph_launch(&policy, graph) : copy_both_ways(&policy, from, buffer, to);
        const impel_status synced = policy.nosync ? impel_stream_sync(NULL) : IMPEL_OK;
        status = synced == IMPEL_OK ? status : synced;
        REQUIRE(status == IMPEL_OK || trip == 0);
        REQUIRE(status != IMPEL_OK || is_filled(to + 1, count - 2, trip + 1));
        REQUIRE(to[0] == 0 && to[count - 1] == 0);
        first = trip == 0 ? status : first;
        slow_link.failing_command = 0;
    }
    munmap(from, count * sizeof *from);
    munmap(to, count * sizeof *to);
    impel_graph_release(graph);
    impel_stream_release(policy.stream);
    (void)impel_free(NULL, buffer);
    return first;
}

static void try_sizes(void)
{
    static const uint64_t counts[] = {4 * WORDS_IN_A_MIB + 2, FEW};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        for (manner how = 0; how < MANNER_COUNT; how++)
            MUST(round_trips(how, counts[i], 0));
    // This has portions of the greatest length, and a last one of a single word.
    MUST(round_trips(NOSYNC, 128 * WORDS_IN_A_MIB + 3, 0));
    REQUIRE(slow_link.pageable_bytes < 100); // each new stream clears its fault word
    REQUIRE(slow_link.pinned_bytes < 96 * MIB);
}

static void *try_every_manner(void *unused)
{
    for (manner how = 0; how < MANNER_COUNT; how++)
        MUST(round_trips(how, FEW, 0));
    return unused;
}

static void try_threads(void)
{
    pthread_t threads[3];
    for (size_t i = 0; i < 3; i++)
        REQUIRE(pthread_create(&threads[i], NULL, try_every_manner, NULL) == 0);
    for (size_t i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
}

static void fail_each_command(manner how)
{
    int64_t nth = 0;
    impel_status status = IMPEL_ERROR_SYSTEM;
    while (status == IMPEL_ERROR_SYSTEM)
        status = round_trips(how, FEW, ++nth);
    REQUIRE(status == IMPEL_OK && nth > 16);
}

int main(void)
{
    alarm(240);
    slow_link_install();
    try_sizes();
    try_threads();
    for (manner how = 0; how < MANNER_COUNT; how++)
        fail_each_command(how);
    // The graph holds its callbacks' state, so nothing leaks when the device drops them.
    slow_link.losing_command = 2;
    REQUIRE(round_trips(GRAPH, 32 * WORDS_IN_A_MIB, 0) == IMPEL_ERROR_DEVICE_LOST);
    return EXIT_SUCCESS;
}
