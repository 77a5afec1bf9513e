// `impel tune`: a hill climb for each kernel and size of input, with all of them taking their steps
// side by side. In a round, each tries every change to its best shape, and then keeps the fastest.
#include "candidates.h"
#include "measure.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Times differ by about this much from one process to the next, so a smaller gain means nothing.
static const double least_gain = 1.03;

static const uint64_t least_size = UINT64_C(1) << 14;
static const uint64_t small_size = UINT64_C(1) << 20;
static const uint64_t large_size = UINT64_C(1) << 26;
static const uint64_t largest_size = UINT64_C(1) << 30;
static const uint64_t memory_an_element = 64; // for the arrays and scratch, twice over

// One kernel at one size of input.
typedef struct target {
    const workload *timed;
    uint64_t count;
    tile_shape best;
    tile_shape start; // of this round
    double seconds;   // of the best
    double start_seconds;
    double gain;   // over all rounds
    uint64_t hash; // of the results under the shape that was in use
    bool is_settled;
} target;

// What a child has found out about the device.
typedef struct facts {
    impel_device_info device;
    impel_shapes shapes;
    const char *to_save;
} facts;

typedef struct search {
    const facts *known;
    double began;
    double seconds; // that it may take
    target targets[MAX_TARGETS];
    uint32_t count;
    uint32_t wrong; // shapes whose results differed
} search;

static bool report(impel_status status)
{
    if (status != IMPEL_OK)
        fprintf(stderr, "impel: %s\n", impel_error());
    return status == IMPEL_OK;
}

static bool describe(void *context)
{
    facts *known = context;
    const impel_device_info *device = selected_device();
    if (device != NULL)
        known->device = *device;
    known->shapes.struct_size = sizeof known->shapes;
    return device != NULL && report(impel_shapes_describe(NULL, &known->shapes));
}

static bool save(void *context)
{
    return report(impel_shapes_save(NULL, ((const facts *)context)->to_save));
}

static void add_targets(search *s, const options *given, uint64_t size)
{
    const uint64_t most = smaller(size, s->known->device.memory_bytes / memory_an_element);
    uint64_t count = least_size;
    while (2 * count <= smaller(most, largest_size))
        count *= 2;
    if (s->count > 0 && strcmp(size_name(count), size_name(s->targets[0].count)) == 0)
        return;
    for (const workload *each = workloads; each->kernel != NULL; each++) {
        target added = {.timed = each, .count = count, .gain = 1};
        if (options_select(given, each->kernel) &&
            shape_find(s->known->shapes.text, each->kernel, size_name(count), &added.best))
            s->targets[s->count++] = added;
    }
}

// A shape for each target, or for just those that have gained. It is for `free`.
static char *text_with(const search *s, const tile_shape *shapes, bool only_gains)
{
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    for (uint32_t i = 0; out != NULL && i < s->count; i++) {
        if (only_gains && s->targets[i].gain == 1)
            continue;
        shape_print(out, s->targets[i].timed->kernel, size_name(s->targets[i].count), shapes[i]);
        fputs(",\n", out);
    }
    if (out == NULL || fclose(out) != 0 || text == NULL) {
        fputs("impel: out of host memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return text;
}

static void judge(search *s, target *t, tile_shape shape, const measurement *found)
{
    if (found->seconds > 0 && found->hash != t->hash) {
        s->wrong++;
        shape_print(stdout, t->timed->kernel, size_name(t->count), shape);
        puts(" gives other results, and is passed over");
    } else if (found->seconds > 0 && found->seconds < t->seconds &&
               found->seconds * least_gain < t->start_seconds) {
        t->best = shape;
        t->seconds = found->seconds;
    }
}

// Times one change to each unsettled target's shape; or with CHANGES, those shapes themselves.
static void try_change(search *s, uint32_t change, bool is_first)
{
    tile_shape shapes[MAX_TARGETS] = {0};
    measurement found[MAX_TARGETS];
    bool has_any = false;
    for (uint32_t i = 0; i < s->count; i++) {
        const target *t = &s->targets[i];
        shapes[i] = t->start;
        const bool tries =
            !t->is_settled &&
            (change == CHANGES || shape_change(&s->known->device, t->timed, change, &shapes[i]));
        shapes[i] = tries ? shapes[i] : t->start;
        found[i] = (measurement){.timed = tries ? t->timed : NULL, .count = t->count};
        has_any |= tries;
    }
    char *text = text_with(s, shapes, false);
    measure_all(text, found, has_any ? s->count : 0);
    free(text);
    for (uint32_t i = 0; i < s->count; i++) {
        target *t = &s->targets[i];
        if (found[i].timed != NULL && change == CHANGES) {
            t->seconds = t->start_seconds = found[i].seconds;
            t->hash = is_first ? found[i].hash : t->hash;
        } else if (found[i].timed != NULL) {
            judge(s, t, shapes[i], &found[i]);
        }
    }
}

static bool has_time(const search *s)
{
    return seconds_now() - s->began < s->seconds;
}

// Gives how many targets have gained, and so may gain again.
static uint32_t run_round(search *s, uint32_t round)
{
    for (uint32_t i = 0; i < s->count; i++)
        s->targets[i].start = s->targets[i].best;
    try_change(s, CHANGES, round == 1);
    for (uint32_t change = 0; change < CHANGES && (change == 0 || has_time(s)); change++) {
        printf("Round %" PRIu32 ", step %" PRIu32 " of %d, after %.0f s\n", round, change + 1,
               CHANGES, seconds_now() - s->began);
        try_change(s, change, false);
    }
    uint32_t gained = 0;
    for (uint32_t i = 0; i < s->count; i++) {
        target *t = &s->targets[i];
        t->is_settled = t->is_settled || t->seconds == t->start_seconds;
        t->gain *= t->is_settled ? 1 : t->start_seconds / t->seconds;
        gained += !t->is_settled;
    }
    return gained;
}

static bool finish(const search *s, facts *known)
{
    tile_shape shapes[MAX_TARGETS] = {0};
    uint32_t untimed = 0;
    printf("\n%10s %6s  shape\n", "us", "gain");
    for (uint32_t i = 0; i < s->count; i++) {
        const target *t = &s->targets[i];
        shapes[i] = t->best;
        untimed += t->seconds == 0;
        printf("%10.1f %6.2f  ", 1e6 * t->seconds, t->gain);
        shape_print(stdout, t->timed->kernel, size_name(t->count), t->best);
        puts(t->seconds == 0 ? " could not be timed" : "");
    }
    char *text = text_with(s, shapes, true);
    known->to_save = text;
    const bool saved = untimed < s->count && in_child(save, known);
    free(text);
    if (saved)
        puts("Saved for later programs. `impel tune --reset` undoes that.");
    return saved && untimed == 0 && s->wrong == 0;
}

int command_tune(const options *given)
{
    facts *known = allocate_shared(sizeof *known);
    if (given->reset)
        return in_child(save, known) ? EXIT_SUCCESS : EXIT_FAILURE;
    // It is for one run, and must not end up among the saved shapes.
    if (!given->list)
        unsetenv("IMPEL_TUNE");
    if (!in_child(describe, known))
        return EXIT_FAILURE;
    if (given->list) {
        fputs(known->shapes.text, stdout);
        return EXIT_SUCCESS;
    }

    static search s;
    s = (search){.known = known, .began = seconds_now(), .seconds = (double)given->seconds};
    add_targets(&s, given, given->size > 0 ? given->size : large_size);
    if (given->size == 0)
        add_targets(&s, given, small_size);
    if (s.count == 0) {
        fputs("impel: no kernel matches\n", stderr);
        return EXIT_FAILURE;
    }
    printf("Tuning %" PRIu32 " shapes on %s. They start as: %s.\n", s.count, known->device.name,
           known->shapes.origin);
    uint32_t round = 1;
    while (run_round(&s, round) > 0 && has_time(&s))
        round++;
    return finish(&s, known) ? EXIT_SUCCESS : EXIT_FAILURE;
}
