// Each job takes the next group of cases whenever it is free. Jobs are processes, because the
// policy cases gate the default stream and read the device's counters.
#include "run.h"

#include <inttypes.h>
#include <malloc.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// In memory that the jobs share.
typedef struct progress {
    _Atomic uint64_t next; // the first case of the first group that nobody has taken
    _Atomic uint64_t totals[OUTCOME_FAILED + 1];
    const test_case *running[MAX_JOBS];
} progress;

typedef struct run {
    const selection *picked;
    const options *given;
    progress *shared;
    bool expanded; // it is the run of the expanded cases
} run;

static uint64_t finished(const progress *of)
{
    return of->totals[OUTCOME_PASSED] + of->totals[OUTCOME_SKIPPED] + of->totals[OUTCOME_FAILED];
}

// For the signal handler.
static const progress *watched;
static pid_t watcher;

static void write_text(const char *text)
{
    if (write(STDOUT_FILENO, text, strlen(text)) < 0)
        _exit(EXIT_FAILURE);
}

// A run that is interrupted, or that meets a time limit, says which cases it was in. That tells a
// case that hangs from a machine that is slow.
static void say_where_stopped(int signal_number)
{
    for (uint64_t job = 0; getpid() == watcher && job < MAX_JOBS; job++) {
        const test_case *const current = watched->running[job];
        if (current != NULL) {
            write_text("STOPPED in ");
            write_text(current->name);
            write_text("\n");
        }
    }
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

// NULL clears the line.
static void show_progress(const run *r, const test_case *current)
{
    if (!isatty(STDERR_FILENO))
        return;
    fputs("\r\033[K", stderr);
    if (current != NULL)
        fprintf(stderr, "[%" PRIu64 "/%" PRIu64 "] %s", finished(r->shared) + 1, r->picked->count,
                current->name);
}

static void run_and_report(const run *r, const test_case *each)
{
    const uint64_t kernels = impel_device_counter(NULL, IMPEL_COUNTER_SOURCES);
    const double start = seconds_now();
    verdict result;
    show_progress(r, each);
    case_run(r->picked->all, each, r->given, &result);
    show_progress(r, NULL);
    if (result.outcome != OUTCOME_PASSED) {
        printf("%s %s: %s\n", result.outcome == OUTCOME_FAILED ? "FAIL" : "SKIP", each->name,
               result.reason);
    } else if (r->given->verbose) {
        printf("pass %s: %.3f s, %" PRIu64 " new kernels\n", each->name, seconds_now() - start,
               impel_device_counter(NULL, IMPEL_COUNTER_SOURCES) - kernels);
    }
    fflush(stdout);
    r->shared->totals[result.outcome]++;
}

static bool take_group(const run *r, uint64_t *begin, uint64_t *end)
{
    const selection *picked = r->picked;
    const uint64_t count = r->expanded ? picked->expanded_count : picked->count;
    *begin = r->shared->next;
    do {
        *end = *begin;
        while (*end < count && picked->cases[*end]->group == picked->cases[*begin]->group)
            ++*end;
    } while (!atomic_compare_exchange_weak(&r->shared->next, begin, *end));
    return *begin < *end;
}

// The library reads the variable once, so this must come before the process's first call.
static bool force_expansions(void)
{
    const char *disabled = getenv("IMPEL_DISABLE");
    char *more = NULL;
    if (asprintf(&more, "high_level,%s", disabled != NULL ? disabled : "") < 0)
        return false;
    const bool is_set = setenv("IMPEL_DISABLE", more, 1) == 0;
    free(more);
    return is_set;
}

static bool run_job(const run *r, uint64_t job)
{
    const impel_device_info *device = !r->expanded || force_expansions() ? selected_device() : NULL;
    if (device == NULL)
        return false;
    // Trials reuse the heap, where they would map and fault in every large array anew.
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, 512 << 20);
    if (job == 0 && r->expanded == (r->picked->expanded_count > 0)) // in the first run only
        printf("Checking %s:%" PRIu32 " (%s) with seed %" PRIu64 "\n", device->backend,
               device->index, device->name, r->given->seed);
    for (uint64_t i = 0, end = 0; i < end || take_group(r, &i, &end); i++) {
        r->shared->running[job] = r->picked->cases[i];
        run_and_report(r, r->picked->cases[i]);
        r->shared->running[job] = NULL;
    }
    return true;
}

// A job that crashes fails its case, and leaves the rest of its group undone.
static bool finish_job(const run *r, uint64_t job, pid_t child)
{
    int status = 0;
    const bool ended_well = waitpid(child, &status, 0) == child && status == 0;
    const test_case *last = r->shared->running[job];
    if (last != NULL) {
        printf("FAIL %s: its process ended: %s\n", last->name,
               WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited");
        fflush(stdout); // or later jobs would inherit the text
        r->shared->running[job] = NULL;
        r->shared->totals[OUTCOME_FAILED]++;
    }
    return ended_well;
}

static bool run_jobs(const run *r)
{
    pid_t children[MAX_JOBS];
    uint64_t started = 0;
    for (; started == 0 || started < r->given->jobs; started++) {
        children[started] = fork();
        if (children[started] == 0) {
            prctl(PR_SET_PDEATHSIG, SIGTERM);
            exit(run_job(r, started) ? EXIT_SUCCESS : EXIT_FAILURE);
        }
        if (children[started] < 0) {
            perror("impel: could not start a job");
            break;
        }
    }
    bool ended_well = started > 0;
    for (uint64_t job = 0; job < started; job++)
        ended_well &= finish_job(r, job, children[job]);
    return ended_well;
}

static bool report(const run *r)
{
    const _Atomic uint64_t *totals = r->shared->totals;
    const uint64_t undone = r->picked->count - finished(r->shared);
    if (undone > 0)
        printf("%" PRIu64 " not run\n", undone);
    if (totals[OUTCOME_SKIPPED] > 0)
        printf("%" PRIu64 " skipped\n", totals[OUTCOME_SKIPPED]);
    printf("%" PRIu64 " passed, %" PRIu64 " failed\n", totals[OUTCOME_PASSED],
           totals[OUTCOME_FAILED]);
    return totals[OUTCOME_PASSED] > 0 && totals[OUTCOME_FAILED] == 0 && undone == 0;
}

// The expanded cases always get processes of their own, before this one has opened a device.
static bool run_both_forms(run r)
{
    const selection *picked = r.picked;
    r.expanded = true;
    const bool ended_well = picked->expanded_count == 0 || run_jobs(&r);
    // With no case finished there is no device, which has been said already.
    if (picked->expanded_count == picked->count || (!ended_well && finished(r.shared) == 0))
        return ended_well;
    r.expanded = false;
    r.shared->next = picked->expanded_count;
    return (r.given->jobs > 1 ? run_jobs(&r) : run_job(&r, 0)) && ended_well;
}

bool run_cases(const selection *picked, const options *given)
{
    const run r = {
        picked, given,
        mmap(NULL, sizeof(progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0),
        false};
    if (r.shared == MAP_FAILED) {
        perror("impel: could not map memory");
        return false;
    }
    watched = r.shared;
    watcher = getpid();
    signal(SIGINT, say_where_stopped);
    signal(SIGTERM, say_where_stopped);
    const bool ended_well = run_both_forms(r);
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    const bool passed = finished(r.shared) > 0 && report(&r);
    munmap(r.shared, sizeof(progress));
    return ended_well && passed;
}
