// The CPU backend's thread pool, as the program around it sees it.
#include "tests/backends/support.h"

#include <glob.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    COUNT = 1 << 20
};

static void use_four_threads(void)
{
    setenv("IMPEL_CPU_THREADS", "4", 1);
}

TestSuite(threads, .init = use_four_threads, .timeout = 120);

static bool scans_on(impel_stream *stream, uint64_t count)
{
    uint32_t *sums = calloc(count, sizeof *sums);
    bool right =
        sums && impel_inclusive_scan(&impel_par(.stream = stream), impel_constant(1U, count),
                                     impel_host(sums, count), IMPEL_PLUS) == IMPEL_OK;
    for (uint64_t i = 0; right && i < count; i++)
        right = sums[i] == i + 1;
    free(sums);
    return right;
}

static bool scans(uint64_t count)
{
    return scans_on(NULL, count);
}

// Also gives the signals that all of them block, as a bit for each from 1 on.
static uint32_t count_helpers(uint64_t *blocked)
{
    glob_t threads;
    cr_assert_eq(glob("/proc/self/task/*/status", 0, NULL, &threads), 0);
    uint32_t count = 0;
    *blocked = UINT64_MAX;
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        char text[4096] = "";
        FILE *file = fopen(threads.gl_pathv[i], "r");
        if (!file)
            continue;
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        fclose(file);
        if (strstr(text, "Name:\timpel-cpu\n")) {
            *blocked &= strtoull(strstr(text, "SigBlk:") + strlen("SigBlk:"), NULL, 16);
            count++;
        }
    }
    globfree(&threads);
    return count;
}

Test(threads, start_only_for_large_work_and_take_no_signals)
{
    uint64_t blocked;
    cr_assert(scans(100));
    cr_assert_eq(count_helpers(&blocked), 0);
    cr_assert(scans(COUNT));
    cr_assert_eq(count_helpers(&blocked), 3);
    cr_assert(blocked >> (SIGINT - 1) & 1);
}

Test(threads, follow_the_affinity_mask)
{
    unsetenv("IMPEL_CPU_THREADS");
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    cr_assert_eq(sched_setaffinity(0, sizeof one, &one), 0);
    cr_assert_eq(impel_device_describe(NULL)->compute_units, 1);
}

Test(threads, refuse_a_count_that_is_not_one)
{
    setenv("IMPEL_CPU_THREADS", "4x", 1);
    impel_device *device = NULL;
    cr_assert_neq(impel_device_open("cpu", &device), IMPEL_OK);
    assert_holds(impel_error(), "IMPEL_CPU_THREADS");
}

Test(threads, are_not_needed)
{
    // Once the stream has its own thread, no other can start: none can have a stack this large.
    cr_assert(scans(1));
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    cr_assert_eq(pthread_attr_setstacksize(&attributes, (size_t)1 << 60), 0);
    cr_assert_eq(pthread_setattr_default_np(&attributes), 0);
    uint64_t blocked;
    cr_assert(scans(COUNT), "%s", impel_error());
    cr_assert_eq(count_helpers(&blocked), 0);
}

static void *scan_often(void *right)
{
    impel_stream *stream = NULL;
    *(bool *)right = impel_stream_create(NULL, IMPEL_IN_ORDER, &stream) == IMPEL_OK;
    for (uint32_t round = 0; round < 20; round++)
        *(bool *)right &= scans_on(stream, COUNT + round);
    impel_stream_release(stream);
    return NULL;
}

Test(threads, serve_several_callers_and_a_child_forked_meanwhile)
{
    pthread_t callers[4];
    bool right[4] = {true, true, true, true};
    cr_assert(scans(COUNT));
    for (size_t i = 0; i < 4; i++)
        cr_assert_eq(pthread_create(&callers[i], NULL, scan_often, &right[i]), 0);
    for (uint32_t round = 0; round < 5; round++) {
        const pid_t child = fork();
        cr_assert_geq(child, 0);
        if (child == 0) {
            alarm(60);
            _exit(scans(COUNT) ? 0 : 1);
        }
        int status = -1;
        cr_assert_eq(waitpid(child, &status, 0), child);
        cr_assert_eq(status, 0);
    }
    for (size_t i = 0; i < 4; i++) {
        pthread_join(callers[i], NULL);
        cr_assert(right[i]);
    }
}
