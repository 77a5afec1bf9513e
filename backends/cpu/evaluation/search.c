// The step of a program that does a binary search for each lane.
#include "backends/cpu/evaluation/flags.h"
#include "backends/cpu/evaluation/moves.h"
#include "backends/cpu/evaluation/running.h"

enum {
    MANY_NEEDLES = 256, // enough to pay for a look at whether they are sorted
    NARROWING = 16,     // the least factor by which that must shorten their searches
};

// Moves each of `places` on by `held` or by `failed`, modulo 2^64.
CPU_SPECIALIZED void step_by(uint64_t count, uint64_t *restrict places, const uint8_t *holds,
                             uint64_t held, uint64_t failed)
{
    for (uint64_t i = 0; i < count; i++)
        places[i] += failed + ((held - failed) & (0 - (uint64_t)holds[i]));
}
CPU_VECTORIZE(void, step_by,
              (uint64_t count, uint64_t *places, const uint8_t *holds, uint64_t held,
               uint64_t failed),
              step_by(count, places, holds, held, failed));

static uint64_t middle_of(uint64_t length)
{
    return length > 0 ? (length - 1) / 2 : 0;
}

// Bisects the `length` places from `low` on, for the lanes of `probes`, whose indices are `places`.
// All do so together, so their cache misses overlap. They keep one length to the end, since a probe
// that fails leaves as many places as one that holds.
static void bisect(const machine *m, const cpu_step *step, const frame *probes, uint64_t *places,
                   uint64_t low, uint64_t length)
{
    cpu_fill(sizeof *places, probes->count, places, &(uint64_t){low + middle_of(length)});
    for (; length > 0; length /= 2) {
        const uint8_t *holds = cpu_run_sequence(m, &step->nested[0], probes);
        const uint64_t next = middle_of(length / 2);
        step_by_levels[m->worker->level](probes->count, places, holds, 1 + next,
                                         next - middle_of(length));
    }
}

// For how many of `count` lanes the search's condition holds at `place`.
static uint64_t count_holding(const machine *m, const cpu_step *step, uint64_t count,
                              uint64_t place)
{
    const frame all = {.count = count, .start = place};
    return cpu_count_true(m->worker->level, count, cpu_run_sequence(m, &step->nested[0], &all));
}

// If the needles are sorted, all their places lie between those of the first and the last. Says
// whether they do, where that would save steps.
static bool lie_between(const machine *m, const cpu_step *step, uint64_t count, uint64_t length,
                        uint64_t ends[2])
{
    const uint64_t lanes[2] = {0, count - 1};
    bisect(m, step, &(frame){.count = 2, .indices = ends, .picks = lanes}, ends, 0, length);
    return ends[1] - ends[0] <= length / NARROWING &&
           (ends[0] == 0 || count_holding(m, step, count, ends[0] - 1) == count) &&
           (ends[1] == length || count_holding(m, step, count, ends[1]) == 0);
}

const void *cpu_run_search_step(const machine *m, const cpu_step *step, const frame *at)
{
    uint64_t *places = buffer_of(m, step);
    const frame probes = {.count = at->count, .indices = places};
    const uint64_t length = at->count > 0 ? *(const uint64_t *)input_of(m, step, 0) : 0;
    uint64_t ends[2];
    if (at->count >= MANY_NEEDLES && length >= NARROWING &&
        lie_between(m, step, at->count, length, ends))
        bisect(m, step, &probes, places, ends[0], ends[1] - ends[0]);
    else
        bisect(m, step, &probes, places, 0, length);
    return places;
}
