// The child compiles all its kernels at once, on every core, and then times one call after another.
#include "measure.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FEWEST_RUNS = 5,
    MOST_RUNS = 51,
    MOST_THREADS = 32,
    PATIENCE_SECONDS = 60, // for one workload
};

static const double enough_seconds = 0.01;

// Shared with the child.
typedef struct sitting {
    const char *shapes;
    uint32_t next; // the first measurement that has not been started
    uint32_t count;
    measurement all[MAX_TARGETS];
} sitting;

typedef struct compiling {
    const sitting *of;
    const arrays *sets;
    _Atomic uint32_t next;
} compiling;

bool in_child(bool (*body)(void *context), void *context)
{
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        exit(body(context) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

// `sets` has the arrays for the first measurement's count, and for the last one's.
static const arrays *arrays_for(const arrays sets[2], const measurement *wanted)
{
    return &sets[wanted->count != sets[0].random.count];
}

// A failure here shows again when the call is timed.
static void *compile_some(void *context)
{
    compiling *work = context;
    for (uint32_t i = work->next++; i < work->of->count; i = work->next++) {
        const measurement *each = &work->of->all[i];
        if (each->timed != NULL) {
            const impel_status ignored =
                each->timed->call(&impel_par(.warm_up = true), arrays_for(work->sets, each));
            (void)ignored;
        }
    }
    return NULL;
}

static void compile_all(const sitting *of, const arrays sets[2])
{
    compiling work = {of, sets, of->next};
    pthread_t helpers[MOST_THREADS];
    const uint64_t cores = smaller((uint64_t)sysconf(_SC_NPROCESSORS_ONLN), MOST_THREADS);
    uint64_t started = 0;
    while (started + 1 < cores && pthread_create(&helpers[started], NULL, compile_some, &work) == 0)
        started++;
    compile_some(&work);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}

static impel_status measure_one(const arrays *on, measurement *wanted)
{
    double times[MOST_RUNS];
    double spent = 0;
    size_t runs = 0;
    while (runs < FEWEST_RUNS || (runs < MOST_RUNS && spent < enough_seconds)) {
        IMPEL_TRY(arrays_reset(on));
        const double start = seconds_now();
        IMPEL_TRY(wanted->timed->call(NULL, on));
        spent += times[runs++] = seconds_now() - start;
    }
    IMPEL_TRY(arrays_hash(on, &wanted->hash));
    wanted->seconds = median_of(times, runs);
    return IMPEL_OK;
}

// Stops at the first failure, which may have cost it the device.
static bool measure_rest(void *context)
{
    sitting *s = context;
    // The shapes that lose would only crowd the user's cache.
    setenv("IMPEL_CACHE_MIB", "0", 1);
    setenv("IMPEL_TUNE", s->shapes, 1);
    arrays sets[2];
    const uint64_t counts[2] = {s->all[0].count, s->all[s->count - 1].count};
    if (arrays_make(counts[0], &sets[0]) != IMPEL_OK ||
        (counts[1] != counts[0] && arrays_make(counts[1], &sets[1]) != IMPEL_OK)) {
        fprintf(stderr, "impel: %s\n", impel_error());
        return false;
    }
    compile_all(s, sets);
    while (s->next < s->count) {
        measurement *wanted = &s->all[s->next++];
        alarm(PATIENCE_SECONDS);
        if (wanted->timed != NULL && measure_one(arrays_for(sets, wanted), wanted) != IMPEL_OK)
            return false;
    }
    return true;
}

void measure_all(const char *shapes, measurement *all, uint32_t count)
{
    sitting *s = allocate_shared(sizeof *s);
    s->shapes = shapes;
    s->count = count;
    memcpy(s->all, all, count * sizeof *all);
    // After a failure, another child goes on with the next one, unless it came before the first.
    for (uint32_t before = UINT32_MAX; s->next < count && s->next != before;) {
        before = s->next;
        in_child(measure_rest, s);
    }
    memcpy(all, s->all, count * sizeof *all);
    munmap(s, sizeof *s);
}
