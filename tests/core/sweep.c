// Fails the Nth operation of each kind, once and then from there on, for every N that is reached.
// Each attempt must give the right answer or the status that was injected, and leak nothing, and
// the next one must work.
//
// Usage: sweep warm|first-use|start|threads [JOBS]
#include "attempt.h"
#include "scratch_folder.h"

#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define QUEUED (1 << SPIED_LAUNCH | 1 << SPIED_COPY | 1 << SPIED_CALLBACK)

typedef enum fault_name {
    HOST_ALLOCATION,
    DEVICE_ALLOCATION,
    THREAD,
    QUEUEING,
    LOST_DEVICE,
    COMPILE,
    CACHE,
    FAULT_COUNT,
} fault_name;

static const fault faults[FAULT_COUNT] = {
    {"host allocation", 1 << SPIED_HOST_ALLOCATION, IMPEL_ERROR_OUT_OF_MEMORY},
    {"device allocation", 1 << SPIED_ALLOCATION, IMPEL_ERROR_OUT_OF_MEMORY},
    {"thread creation", 1 << SPIED_THREAD, IMPEL_ERROR_SYSTEM},
    {"launch, copy or callback", QUEUED, IMPEL_ERROR_SYSTEM},
    {"use of a lost device", QUEUED | 1 << SPIED_RECORD | 1 << SPIED_WAIT, IMPEL_ERROR_DEVICE_LOST},
    {"compile or load", 1 << SPIED_COMPILE, IMPEL_ERROR_COMPILE},
    {"cache operation", 1 << SPIED_FILE, IMPEL_OK},
};

static int64_t job;
static int64_t job_count = 1;
static _Atomic uint64_t *survived; // by fault, shared among the jobs

// Deals out the pieces of work, which every job counts in the same order.
static bool is_my_turn(void)
{
    static int64_t turn;
    return turn++ % job_count == job;
}

// Tries each `step`-th N from `first` on.
static void sweep(void (*try_one)(void), fault_name which, int64_t first, int64_t step)
{
    trap.fault = &faults[which];
    // A lost device stays lost.
    for (int persists = which == LOST_DEVICE; persists < 2; persists++) {
        trap.persists = persists;
        for (trap.nth = first;; trap.nth += step, survived[which]++) {
            alarm(300);
            trap.seen = 0;
            try_one();
            if (trap.seen < trap.nth)
                break;
        }
    }
}

// Other threads let go of their memory a moment after a wait ends.
static int64_t settled_blocks(int64_t hoped)
{
    for (int tries = 0; tries < 20000; tries++, usleep(100)) {
        insist(impel_pool_trim(NULL) == IMPEL_OK, "a trim fails");
        if (spy_live_blocks() <= hoped)
            break;
    }
    return spy_live_blocks();
}

// Each operator that a call meets is kept for good, and a call that has failed may meet another.
static void meet_the_operators(void)
{
    trap.fault = &faults[HOST_ALLOCATION];
    trap.nth = 1;
    trap.seen = 0;
    trap.persists = false;
    attempt_without_fault();
    attempt_and_recover(false);
}

// A call that gets no device memory plans how it could work by chunks, and the kernels for those
// are kept for good too.
static void meet_the_kernels_for_chunks(void)
{
    trap.fault = &faults[DEVICE_ALLOCATION];
    trap.nth = 0;
    do {
        insist(impel_pool_trim(NULL) == IMPEL_OK, "a trim fails");
        trap.nth++;
        trap.seen = 0;
        trap.persists = true;
        attempt_and_recover(false);
    } while (trap.seen >= trap.nth);
}

static bool pool_settles_to(uint64_t bytes)
{
    for (int tries = 0; tries < 20000; tries++, usleep(100)) {
        insist(impel_pool_trim(NULL) == IMPEL_OK, "a trim fails");
        if (impel_device_counter(NULL, IMPEL_COUNTER_POOL_BYTES) <= bytes)
            return true;
    }
    return false;
}

static void try_warm(void)
{
    const int64_t before = settled_blocks(INT64_MAX);
    const uint64_t pooled = impel_device_counter(NULL, IMPEL_COUNTER_POOL_BYTES);
    attempt_and_recover(false);
    if (trap.fault == &faults[LOST_DEVICE])
        return;
    insist(pool_settles_to(pooled), "it leaks device memory");
    insist(settled_blocks(before) <= before, "it leaks host memory");
}

static void sweep_warm_calls(void)
{
    insist(attempt_install(false) == IMPEL_OK, "there is no backend");
    for (trap.workload = 0; trap.workload < WORKLOAD_COUNT; trap.workload++) {
        for (trap.manner = 0; trap.manner < MANNER_COUNT; trap.manner++) {
            if (!is_my_turn())
                continue;
            meet_the_operators();
            meet_the_kernels_for_chunks();
            for (fault_name which = HOST_ALLOCATION; which <= LOST_DEVICE; which++)
                sweep(try_warm, which, 1, 1);
        }
    }
}

// Returns how many there were.
static size_t remove_files(const char *pattern)
{
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    const size_t count = found.gl_pathc;
    for (size_t i = 0; i < count; i++)
        unlink(found.gl_pathv[i]);
    globfree(&found);
    return count;
}

static int first_free_descriptor(void)
{
    const int found = dup(STDOUT_FILENO);
    close(found);
    return found;
}

static bool is_on_disk;
static int64_t kernel_blocks; // that a first use leaves: the table, and one for each program

static void use_anew(void)
{
    spy_forget_kernels();
    attempt_without_fault();
}

// The last call reads whatever the failed one left on disk.
static void try_first_use(void)
{
    const int64_t hoped = settled_blocks(INT64_MAX) + 2 * kernel_blocks;
    const int descriptor = first_free_descriptor();
    if (!is_on_disk)
        remove_files("*.impel-kernel");
    spy_forget_kernels();
    attempt_and_recover(false);
    use_anew();
    insist(settled_blocks(hoped) <= hoped, "it leaks");
    insist(trap.fault != &faults[CACHE] || first_free_descriptor() <= descriptor,
           "a file stays open");
    insist(remove_files("*.impel-kernel.*") == 0, "a draft stays in the cache");
}

// From the source's text to the loaded kernel, through the compiler and then from the disk.
static void sweep_first_uses(void)
{
    static const fault_name met[] = {HOST_ALLOCATION, COMPILE, CACHE};
    insist(attempt_install(false) == IMPEL_OK, "there is no backend");
    insist(enter_scratch_folder(), "there is no folder for the cache");
    setenv("IMPEL_CACHE_DIR", ".", 1);
    for (trap.workload = 0; trap.workload < WORKLOAD_COUNT; trap.workload++) {
        if (!is_my_turn())
            continue;
        const uint64_t sources = impel_device_counter(NULL, IMPEL_COUNTER_SOURCES);
        spy_forget_kernels();
        meet_the_operators();
        kernel_blocks = 1 + (int64_t)(impel_device_counter(NULL, IMPEL_COUNTER_SOURCES) - sources);
        for (size_t i = 0; i < 2 * LENGTH(met); i++) {
            is_on_disk = i % 2;
            sweep(try_first_use, met[i / 2], 1, 1);
        }
    }
    remove_scratch_folder();
}

static bool ended_well(pid_t child)
{
    int status = 0;
    const bool ended = child > 0 && waitpid(child, &status, 0) == child;
    if (WIFSIGNALED(status))
        printf("FAIL: a process ended by %s\n", strsignal(WTERMSIG(status)));
    return ended && status == 0;
}

static void *shared_memory(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    insist(memory != MAP_FAILED, "there is no shared memory");
    return memory;
}

// From before the library has found its plugins.
static void try_in_new_process(void)
{
    int64_t *seen = shared_memory(sizeof *seen);
    const pid_t child = fork();
    if (child == 0) {
        alarm(120);
        if (attempt_install(true) == IMPEL_OK) {
            attempt_and_recover(true);
        } else {
            insist(attempt_install(false) == IMPEL_OK, "the next call fails");
            attempt_without_fault();
        }
        *seen = trap.seen;
        _exit(EXIT_SUCCESS);
    }
    insist(ended_well(child), "the child failed");
    trap.seen = *seen;
    munmap(seen, sizeof *seen);
}

// Opening a device is the same for every primitive. Without a cache, the backend's own compile and
// load slots meet the faults too.
static void sweep_start(void)
{
    setenv("IMPEL_CACHE_MIB", "0", 1);
    for (fault_name which = HOST_ALLOCATION; which <= DEVICE_ALLOCATION; which++)
        sweep(try_in_new_process, which, 1 + job, job_count);
}

// Threads last as long as their process, and the CPU backend starts its own for large inputs alone.
static void sweep_threads(void)
{
    setenv("IMPEL_CPU_THREADS", "3", 1);
    trap.count = MAX_ATTEMPT_COUNT;
    for (trap.workload = 0; trap.workload < WORKLOAD_COUNT; trap.workload++)
        for (trap.manner = 0; trap.manner < MANNER_COUNT; trap.manner++)
            if (is_my_turn())
                sweep(try_in_new_process, THREAD, 1, 1);
}

static const struct sweeper {
    const char *name;
    void (*run)(void);
    uint32_t must_meet; // a bit for each fault, since a sweep that meets none proves nothing
} sweepers[] = {
    {"warm", sweep_warm_calls,
     1 << HOST_ALLOCATION | 1 << DEVICE_ALLOCATION | 1 << QUEUEING | 1 << LOST_DEVICE},
    {"first-use", sweep_first_uses, 1 << HOST_ALLOCATION | 1 << COMPILE | 1 << CACHE},
    {"start", sweep_start, 1 << HOST_ALLOCATION | 1 << DEVICE_ALLOCATION},
    {"threads", sweep_threads, 1 << THREAD},
};

static bool run_jobs(const struct sweeper *chosen)
{
    pid_t children[64] = {0};
    insist(job_count > 0 && job_count <= (int64_t)LENGTH(children), "JOBS is from 1 to 64");
    for (job = 0; job < job_count; job++) {
        children[job] = fork();
        if (children[job] == 0) {
            chosen->run();
            exit(EXIT_SUCCESS);
        }
    }
    bool passed = true;
    for (int64_t i = 0; i < job_count; i++)
        passed &= ended_well(children[i]);
    return passed;
}

int main(int argc, char **argv)
{
    const struct sweeper *chosen = NULL;
    for (size_t i = 0; i < LENGTH(sweepers) && argc > 1; i++)
        chosen = strcmp(argv[1], sweepers[i].name) == 0 ? &sweepers[i] : chosen;
    if (!chosen) {
        fputs("usage: sweep warm|first-use|start|threads [JOBS]\n", stderr);
        return EXIT_FAILURE;
    }
    job_count = argc > 2 ? strtol(argv[2], NULL, 10) : 1;
    survived = shared_memory(FAULT_COUNT * sizeof *survived);
    trap.count = 3000;
    bool passed = run_jobs(chosen);
    for (fault_name which = 0; which < FAULT_COUNT; which++) {
        const bool is_expected = chosen->must_meet >> which & 1;
        if (survived[which] > 0 || is_expected)
            printf("%s: %" PRIu64 " failures survived\n", faults[which].name, survived[which]);
        passed &= survived[which] > 0 || !is_expected;
    }
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
