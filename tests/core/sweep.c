// Fails the Nth operation of each kind, once and then from there on, for every N that is reached.
// Each attempt must give the right answer or the status that was injected, and leak nothing, and
// the next one must work.
#include "spy.h"

#include <glob.h>
#include <impel/impel.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define COUNT UINT64_C(3000)

typedef struct fault {
    const char *name;
    uint32_t kinds; // a bit for each `spied`
    impel_status status;
    bool is_for_warm_calls;
} fault;

#define QUEUED (1 << SPIED_LAUNCH | 1 << SPIED_COPY | 1 << SPIED_CALLBACK)

static const fault faults[] = {
    {"host allocation", 1 << SPIED_HOST_ALLOCATION, IMPEL_ERROR_OUT_OF_MEMORY, true},
    {"device allocation", 1 << SPIED_ALLOCATION, IMPEL_ERROR_OUT_OF_MEMORY, true},
    {"launch, copy or callback", QUEUED, IMPEL_ERROR_SYSTEM, true},
    {"use of a lost device", QUEUED | 1 << SPIED_RECORD | 1 << SPIED_WAIT, IMPEL_ERROR_DEVICE_LOST,
     true},
    {"thread creation", 1 << SPIED_THREAD, IMPEL_ERROR_SYSTEM, false},
    {"compile or load", 1 << SPIED_COMPILE, IMPEL_ERROR_COMPILE, false},
    {"cache operation", 1 << SPIED_FILE, IMPEL_OK, false},
};

static struct {
    const fault *fault;
    bool persists;
    int64_t nth;
    atomic_bool armed;
    _Atomic int64_t seen;
    const char *algorithm;
    const char *manner;
} trap;

static impel_status spring(spied what, const void *subject)
{
    (void)subject;
    if (!trap.armed || !(trap.fault->kinds >> what & 1))
        return IMPEL_OK;
    const int64_t position = ++trap.seen;
    if (position < trap.nth || (position > trap.nth && !trap.persists))
        return IMPEL_OK;
    return trap.fault->status == IMPEL_OK ? IMPEL_ERROR_SYSTEM : trap.fault->status;
}

static void require(bool holds, const char *problem)
{
    if (holds)
        return;
    printf("FAIL %s, %s, %s %" PRId64 "%s: %s (last message: %s)\n", trap.algorithm, trap.manner,
           trap.fault ? trap.fault->name : "no fault", trap.nth, trap.persists ? " and on" : "",
           problem, impel_error());
    fflush(stdout);
    _exit(EXIT_FAILURE);
}

IMPEL_STRUCT(pair, (int32_t, low), (int32_t, high));
IMPEL_PREDICATE(is_odd, (int32_t, x), {
    const pair halves = {x % 2, x / 2};
    return halves.low == 1;
});
IMPEL_COMPARE(is_above, int32_t, { return a > b; });

// One for each primitive.
static const char *const algorithms[] = {
    "transform",     "reduce", "inclusive_scan",     "copy_if", "reduce_by_key",
    "sort by radix", "merge",  "sort by comparison", "find_if", "histogram_even"};

static impel_status call(size_t algorithm, const impel_policy *policy, impel_range in,
                         impel_range all_out)
{
    const impel_range out = impel_slice(all_out, 0, COUNT);
    const impel_range more = impel_slice(all_out, COUNT, COUNT);
    const impel_range one = impel_slice(all_out, 2 * COUNT, 1);
    switch (algorithm) {
    case 0:
        return impel_transform(policy, in, out, IMPEL_NEGATE);
    case 1:
        return impel_reduce(policy, in, impel_value(0), IMPEL_PLUS, one);
    case 2:
        return impel_inclusive_scan(policy, in, out, IMPEL_PLUS);
    case 3:
        return impel_copy_if(policy, in, out, is_odd, one);
    case 4:
        return impel_reduce_by_key(policy, in, in, out, more, IMPEL_EQUAL, IMPEL_PLUS, one);
    case 5:
        return impel_sort(policy, out, IMPEL_LESS);
    case 6:
        return impel_merge(policy, in, in, impel_slice(all_out, 0, 2 * COUNT), IMPEL_LESS);
    case 7:
        return impel_sort(policy, out, is_above);
    case 8:
        return impel_find_if(policy, in, is_odd, one);
    default:
        return impel_histogram_even(policy, in, impel_slice(out, 0, 16), impel_value(0),
                                    impel_value(999));
    }
}

static int32_t input[COUNT];
static int32_t output[2 * COUNT + 1];
static int32_t wanted[LENGTH(output)];

// What an attempt has made, for release once the fault is over.
static struct {
    impel_stream *stream;
    impel_event *done;
    impel_graph *graph;
    impel_range buffer;
} made;

static impel_status block_on_host_arrays(size_t algorithm)
{
    return call(algorithm, NULL, impel_host(input, COUNT), impel_host(output, LENGTH(output)));
}

static impel_status queue_out_of_order(size_t algorithm)
{
    IMPEL_TRY(impel_stream_create(NULL, IMPEL_OUT_OF_ORDER, &made.stream));
    made.buffer = impel_alloc(NULL, int32_t, COUNT);
    IMPEL_TRY(impel_check(made.buffer));
    IMPEL_TRY(impel_copy(&impel_par_nosync(.stream = made.stream, .done = &made.done),
                         impel_host(input, COUNT), made.buffer));
    IMPEL_TRY(call(algorithm,
                   &impel_par_nosync(.stream = made.stream, .waits = &made.done, .wait_count = 1),
                   made.buffer, impel_host(output, LENGTH(output))));
    IMPEL_TRY(impel_free(&impel_par(.stream = made.stream), made.buffer));
    made.buffer = (impel_range){0};
    return impel_stream_sync(made.stream);
}

static impel_status replay_a_graph(size_t algorithm)
{
    IMPEL_TRY(impel_graph_create(NULL, &made.graph));
    IMPEL_TRY(call(algorithm, &impel_par(.graph = made.graph), impel_host(input, COUNT),
                   impel_host(output, LENGTH(output))));
    IMPEL_TRY(impel_graph_finish(made.graph));
    return impel_graph_launch(NULL, made.graph);
}

static const struct {
    const char *name;
    impel_status (*run)(size_t algorithm);
} manners[] = {
    {"blocking", block_on_host_arrays}, {"nosync", queue_out_of_order}, {"graph", replay_a_graph}};

static void release_all(void)
{
    // Work that was queued before a failure may have failed too.
    const impel_status pending = impel_stream_sync(made.stream);
    require(pending == IMPEL_OK || pending == trap.fault->status, "a sync fails");
    impel_event_release(made.done);
    impel_graph_release(made.graph);
    impel_stream_release(made.stream);
    require(impel_free(NULL, made.buffer) == IMPEL_OK && impel_stream_sync(NULL) == IMPEL_OK,
            "the default stream is unusable");
    memset(&made, 0, sizeof made);
}

static impel_status attempt(size_t algorithm, size_t manner)
{
    for (size_t i = 0; i < LENGTH(output); i++)
        output[i] = (int32_t)(i * 7919 % 1000);
    const impel_status status = manners[manner].run(algorithm);
    trap.armed = false;
    require(status == IMPEL_OK || *impel_error(), "there is no message");
    release_all();
    return status;
}

static bool is_right(void)
{
    return memcmp(output, wanted, sizeof output) == 0;
}

static void attempt_and_recover(size_t algorithm, size_t manner)
{
    const impel_status status = attempt(algorithm, manner);
    const bool was_right = is_right();
    // While a backend is being opened, its failure is a reason to pass over it.
    require(status == IMPEL_OK || status == trap.fault->status || status == IMPEL_ERROR_NO_BACKEND,
            impel_status_name(status));
    require(status != IMPEL_OK || was_right, "it succeeded with a wrong answer");
    require(attempt(algorithm, manner) == IMPEL_OK && is_right(), "the next call fails");
}

// Other threads let go of their memory a moment after a wait ends.
static int64_t settled_blocks(int64_t hoped)
{
    for (int tries = 0; tries < 2000; tries++, usleep(1000)) {
        require(impel_pool_trim(NULL) == IMPEL_OK, "a trim fails");
        if (spy_live_blocks() <= hoped)
            break;
    }
    return spy_live_blocks();
}

static bool try_warm(size_t algorithm, size_t manner)
{
    const int64_t before = settled_blocks(INT64_MAX);
    const uint64_t pooled = impel_device_counter(NULL, IMPEL_COUNTER_POOL_BYTES);
    trap.armed = true;
    attempt_and_recover(algorithm, manner);
    if (trap.fault->status != IMPEL_ERROR_DEVICE_LOST)
        require(settled_blocks(before) <= before &&
                    impel_device_counter(NULL, IMPEL_COUNTER_POOL_BYTES) <= pooled,
                "it leaks");
    return trap.seen >= trap.nth;
}

static void empty_the_cache(void)
{
    glob_t entries = {0};
    glob("*.impel-kernel*", 0, NULL, &entries);
    for (size_t i = 0; i < entries.gl_pathc; i++)
        unlink(entries.gl_pathv[i]);
    globfree(&entries);
}

static bool compiles; // and does not find its kernel on disk

// In a new process, from before the library has found its plugins.
static bool try_cold(size_t algorithm, size_t manner)
{
    if (compiles)
        empty_the_cache();
    const pid_t child = fork();
    if (child == 0) {
        alarm(120);
        trap.armed = true;
        const impel_status installed = spy_install(spring);
        trap.armed = installed == IMPEL_OK;
        require(installed == IMPEL_OK || spy_install(spring) == IMPEL_OK, "the next call fails");
        attempt_and_recover(algorithm, manner);
        _exit(trap.seen >= trap.nth ? 10 : 11);
    }
    int status = 0;
    require(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) >= 10,
            "the child failed");
    return WEXITSTATUS(status) == 10;
}

static uint64_t sprung[LENGTH(faults)];

static void sweep(bool (*try_one)(size_t, size_t), size_t kind, size_t algorithm, size_t manner)
{
    trap.fault = &faults[kind];
    trap.algorithm = algorithms[algorithm];
    trap.manner = manners[manner].name;
    // A lost device stays lost.
    for (int persists = trap.fault->status == IMPEL_ERROR_DEVICE_LOST; persists < 2; persists++) {
        trap.persists = persists;
        for (trap.nth = 1, trap.seen = 0; try_one(algorithm, manner); trap.nth++, trap.seen = 0)
            sprung[kind]++;
    }
}

static void sweep_warm_calls(void)
{
    require(spy_install(spring) == IMPEL_OK, "there is no backend");
    for (size_t algorithm = 0; algorithm < LENGTH(algorithms); algorithm++) {
        alarm(300);
        trap.algorithm = algorithms[algorithm];
        require(attempt(algorithm, 0) == IMPEL_OK, "it fails without a fault");
        memcpy(wanted, output, sizeof wanted);
        for (size_t manner = 0; manner < LENGTH(manners); manner++) {
            require(attempt(algorithm, manner) == IMPEL_OK && is_right(), "the manners differ");
            for (size_t kind = 0; kind < LENGTH(faults); kind++)
                if (faults[kind].is_for_warm_calls)
                    sweep(try_warm, kind, algorithm, manner);
        }
    }
}

// The way from plugin to kernel is the same for every primitive, so copy_if stands for them all.
static void sweep_first_calls(void)
{
    for (size_t i = 0; i < LENGTH(wanted); i++)
        wanted[i] = (int32_t)(i * 7919 % 1000);
    wanted[2 * COUNT] = 0;
    for (size_t i = 0; i < COUNT; i++)
        if (input[i] % 2 == 1)
            wanted[wanted[2 * COUNT]++] = input[i];

    char cache[] = "/tmp/impel-sweep-XXXXXX";
    require(mkdtemp(cache) && chdir(cache) == 0, "there is no folder for the cache");
    setenv("IMPEL_CACHE_DIR", cache, 1);
    for (size_t kind = 0; kind < LENGTH(faults); kind++) {
        const bool meets_compiler = faults[kind].kinds & (1 << SPIED_COMPILE | 1 << SPIED_FILE);
        if (faults[kind].is_for_warm_calls && faults[kind].status != IMPEL_ERROR_OUT_OF_MEMORY)
            continue;
        compiles = meets_compiler;
        if (compiles)
            sweep(try_cold, kind, 3, 0);
        compiles = false;
        sweep(try_cold, kind, 3, 0);
    }
    empty_the_cache();
    rmdir(cache);
}

int main(int argc, char **argv)
{
    for (size_t i = 0; i < COUNT; i++)
        input[i] = (int32_t)i / 3;
    if (argc > 1 && strcmp(argv[1], "cold") == 0)
        sweep_first_calls();
    else
        sweep_warm_calls();
    for (size_t kind = 0; kind < LENGTH(faults); kind++)
        if (sprung[kind] > 0)
            printf("%s: %" PRIu64 " failures survived\n", faults[kind].name, sprung[kind]);
    return sprung[0] > 0 && sprung[1] > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
