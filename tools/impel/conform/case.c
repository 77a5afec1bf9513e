// Turns a case into trials: which sizes and patterns, and for a random case which types and views.
#include "catalog.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_ARRAY_BYTES = 32 << 20, // keeps trials on large elements quick
    REVEALING_PATTERNS = PATTERN_NARROW,
};

typedef struct session {
    const catalog *all;
    const test_case *chosen;
    const options *given;
    const impel_device_info *device;
    generator source;
    verdict *verdict;
} session;

typedef struct setting {
    const element *element;
    uint32_t twists;
    uint64_t size;
    pattern pattern;
    uint64_t first_view;
    uint32_t round;
} setting;

static uint64_t hash_text(const char *text)
{
    uint64_t hash = 0;
    for (; *text != '\0'; text++)
        hash = scramble(hash + (unsigned char)*text);
    return hash;
}

// Puts what is needed to understand a failure before its reason.
static void locate_failure(const session *s, const trial *t)
{
    static const char *const patterns[PATTERN_COUNT] = {
        "duplicates", "random", "skewed", "few", "narrow", "equal", "ascending", "descending",
    };
    static const char *const twists[] = {
        "unaligned",    "host",     "views",       "resident",     "overcount",
        "zipped",       "in_place", "stencil",     "short_output", "bad_index",
        "reproducible", "rows",     "begins_ends",
    };
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (out == NULL)
        return;
    fprintf(out, "--seed %" PRIu64, s->given->seed);
    if (s->chosen->algorithm != NULL)
        fprintf(out, ", size %" PRIu64 ", %s, %s keys", t->size, t->element->name,
                patterns[t->pattern]);
    for (size_t i = 0; i < COUNT_OF(twists); i++) {
        if ((t->twists >> i & 1) != 0)
            fprintf(out, ", %s", twists[i]);
    }
    fprintf(out, ": %s", s->verdict->reason);
    if (fclose(out) == 0)
        snprintf(s->verdict->reason, sizeof s->verdict->reason, "%s", text);
    free(text);
}

static bool is_slow(const session *s)
{
    return s->device->kind == IMPEL_DEVICE_SOFTWARE && !s->given->full;
}

static void run_trial(session *s, setting how)
{
    if (s->verdict->outcome != OUTCOME_PASSED)
        return;
    trial *t = allocate(1, sizeof *t);
    t->size =
        smaller(how.size, MAX_ARRAY_BYTES / (how.element->type->size + how.element->payload->size));
    t->round = how.round;
    t->pattern = how.pattern;
    t->twists = how.twists;
    t->first_view = (uint32_t)(how.first_view % 1000);
    t->shape.state = draw(&s->source);
    t->data.state = draw(&s->source);
    t->salt = draw(&s->source);
    t->verdict = s->verdict;

    if (trial_use(t, how.element->name))
        regime_run(s->chosen->regime, s->chosen->describe, t);
    if (s->verdict->outcome == OUTCOME_FAILED)
        locate_failure(s, t);
    free(t);
}

// A case's views depend on its name alone, so another seed compiles nothing new.
static setting setting_of(session *s, const test_case *model, uint64_t size)
{
    return (setting){
        .element = model->element,
        .twists = model->variation->twists,
        .size = size,
        .pattern = (pattern)draw_below(&s->source, REVEALING_PATTERNS),
        .first_view = hash_text(model->name),
    };
}

static void run_size(session *s, uint64_t size)
{
    run_trial(s, setting_of(s, s->chosen, size));
}

static uint64_t many_tiles(const session *s)
{
    return is_slow(s) ? 20011 : 50021;
}

static void run_few(session *s)
{
    static const uint64_t sizes[] = {0, 1, 2, 259, 4096};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        run_size(s, sizes[i]);
    run_size(s, many_tiles(s));
}

// The algorithms that lead a family meet every edge. The others reuse their kernels' logic, and
// meet one side of each.
static void run_edges(session *s)
{
    static const uint64_t tiles[] = {1,    32,   64,   256,  384,  512,  768,   1024,
                                     1536, 2048, 3072, 4096, 6144, 8192, 12288, 16384};
    const bool every_side = s->given->full || s->chosen->algorithm->primitive;
    for (size_t i = 0; i < COUNT_OF(tiles); i++) {
        const uint64_t side = draw_below(&s->source, 3);
        for (uint64_t j = 0; j < 3; j++) {
            if (j == side || i == 0 || (every_side && (tiles[i] <= 4096 || !is_slow(s))))
                run_size(s, tiles[i] - 1 + j);
        }
    }
    run_size(s, many_tiles(s));
}

static void run_patterns(session *s)
{
    for (uint32_t i = 0; i < PATTERN_COUNT; i++) {
        setting how = setting_of(s, s->chosen, many_tiles(s) / 2);
        how.pattern = (pattern)i;
        run_trial(s, how);
    }
}

static void run_rows(session *s)
{
    run_few(s);
    for (uint32_t i = 0; i < (is_slow(s) ? 8U : 24U); i++) {
        setting how = setting_of(s, s->chosen, many_tiles(s) * (i % 4 == 0 ? 4 : 1));
        how.pattern = (pattern)(i % PATTERN_COUNT);
        run_trial(s, how);
    }
}

static void run_large(session *s)
{
    const bool leads = s->given->full || s->chosen->algorithm->primitive;
    // A GPU's largest tiles are for inputs of over 2^21 elements.
    const bool is_gpu = s->device->kind < IMPEL_DEVICE_CPU;
    const uint64_t usual = leads ? 1200007 : 150001;
    const uint64_t size = is_gpu ? 2400007 : usual;
    setting how = setting_of(s, s->chosen, is_slow(s) ? size / 4 : size);
    how.pattern = PATTERN_DUPLICATES;
    run_trial(s, how);
}

static void run_policy(session *s)
{
    run_size(s, 0);
    run_size(s, 100);
    run_size(s, s->chosen->algorithm->primitive ? 4 * many_tiles(s) : many_tiles(s));
}

// Half are near a multiple of 128, and the rest are spread evenly over the orders of magnitude.
static uint64_t random_size(session *s)
{
    if (draw(&s->source) % 2 == 0)
        return 128 * (1 + draw_below(&s->source, many_tiles(s) / 128)) - 1 +
               draw_below(&s->source, 3);
    return draw_below(&s->source, 2 * many_tiles(s) >> draw_below(&s->source, 14));
}

// One of the algorithm's cases that this run includes.
static const test_case *random_sibling(session *s)
{
    const test_case *picked = s->chosen;
    uint64_t seen = 0;
    for (uint64_t i = 0; i < s->all->count; i++) {
        const test_case *each = &s->all->cases[i];
        if (each->algorithm == s->chosen->algorithm && each->variation->name != NULL &&
            (each->everyday || s->given->full) && draw_below(&s->source, ++seen) == 0)
            picked = each;
    }
    return picked;
}

// Without --full, only adds the twists that need no new kernel.
static void run_random(session *s)
{
    const uint32_t cheap = TWIST_UNALIGNED | TWIST_HOST;
    const uint32_t costly = TWIST_VIEWS | TWIST_RESIDENT | TWIST_STENCIL | TWIST_IN_PLACE;
    for (uint32_t i = 0; i < (s->given->full ? 24 : 8); i++) {
        const test_case *model = random_sibling(s);
        setting how = setting_of(s, model, random_size(s));
        how.pattern = (pattern)draw_below(&s->source, PATTERN_COUNT);
        const uint32_t extra =
            (uint32_t)draw(&s->source) & (s->given->full ? cheap | costly : cheap);
        for (uint32_t bit = 1; bit <= extra; bit <<= 1) {
            if (variation_applies(model->algorithm, how.element, extra & bit))
                how.twists |= extra & bit;
        }
        if (s->given->full)
            how.first_view = draw(&s->source);
        run_trial(s, how);
    }
}

static void run_example(session *s)
{
    setting how = setting_of(s, s->chosen, 2 * many_tiles(s));
    do
        run_trial(s, how);
    while (++how.round < s->chosen->example->rounds);
}

void case_run(const catalog *all, const test_case *chosen, const options *given, verdict *result)
{
    static void (*const sweeps[])(session *) = {
        [SWEEP_FEW] = run_few,       [SWEEP_EDGES] = run_edges,     [SWEEP_PATTERNS] = run_patterns,
        [SWEEP_ROWS] = run_rows,     [SWEEP_LARGE] = run_large,     [SWEEP_POLICY] = run_policy,
        [SWEEP_RANDOM] = run_random, [SWEEP_EXAMPLE] = run_example,
    };
    session s = {
        .all = all,
        .chosen = chosen,
        .given = given,
        .device = impel_device_describe(NULL),
        .source = {scramble(given->seed) ^ hash_text(chosen->name)},
        .verdict = result,
    };
    result->outcome = OUTCOME_PASSED;
    sweeps[chosen->variation->sweep](&s);
}
