// Quickselect over all ranks, for every cut at once.
//
// Equal keys are ordered by their rank and then by their place in it, so no two are alike. For each
// cut, each rank has a window of its keys that may still fall on either side. A round draws a pivot
// from all the windows, counts the keys before it, and keeps the side of each window that holds the
// cut. About 2 ln n rounds close all windows, whatever the keys are.
#include "cuts.h"

#include <string.h>

// Each array has an entry for each cut.
typedef struct search {
    team *team;
    const sorted_keys *keys;
    uint64_t *wanted; // how many of all the keys come before the cut
    uint64_t *low;    // this rank's window
    uint64_t *high;
    uint64_t *width;
    uint64_t *width_before; // of the windows of earlier ranks
    uint64_t *whole_width;
    uint64_t *first_equal; // the bounds of the pivot among this rank's keys
    uint64_t *first_greater;
    uint64_t *place;       // how many of this rank's keys come before the pivot
    uint64_t *whole_place; // and of all the keys
    char *pivots;
    uint64_t round;
} search;

static bool prepare(search *s, const uint64_t *shares)
{
    team *const t = s->team;
    uint64_t **const arrays[] = {
        &s->wanted,      &s->low,         &s->high,          &s->width, &s->width_before,
        &s->whole_width, &s->first_equal, &s->first_greater, &s->place, &s->whole_place};
    const size_t array_count = sizeof arrays / sizeof *arrays;
    uint64_t *const numbers = team_allocate(t, array_count * t->size, sizeof *numbers);
    s->pivots = team_allocate(t, t->size, s->keys->on_device.type->size);
    if (!team_agree(t))
        return false;
    memset(numbers, 0, array_count * t->size * sizeof *numbers);
    for (size_t i = 0; i < array_count; i++)
        *arrays[i] = numbers + i * t->size;
    for (uint32_t cut = 0; cut < t->size; cut++) {
        s->wanted[cut] = (cut > 0 ? s->wanted[cut - 1] : 0) + shares[cut];
        s->high[cut] = s->keys->on_device.count;
    }
    s->low[t->size - 1] = s->keys->on_device.count; // the last rank's part ends at the end
    return true;
}

// Collective: whether any window is still open.
static bool measure_windows(const search *s)
{
    const uint32_t cuts = s->team->size;
    for (uint32_t cut = 0; cut < cuts; cut++)
        s->width[cut] = s->high[cut] - s->low[cut];
    team_sum(s->team, s->width, s->whole_width, cuts);
    team_sum_before(s->team, s->width, s->width_before, cuts);
    bool is_open = false;
    for (uint32_t cut = 0; cut < cuts; cut++)
        is_open = is_open || s->whole_width[cut] > 0;
    return is_open;
}

// Where the pivot is, if all ranks' windows were laid end to end. Every rank draws the same number.
static uint64_t draw(const search *s, uint32_t cut)
{
    uint64_t bits = (s->round * s->team->size + cut + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return s->whole_width[cut] > 0 ? (bits ^ bits >> 32) % s->whole_width[cut] : 0;
}

static bool has_pivot(const search *s, uint32_t cut)
{
    return draw(s, cut) - s->width_before[cut] < s->width[cut];
}

// For the rank that has it.
static uint64_t pivot_index(const search *s, uint32_t cut)
{
    return s->low[cut] + draw(s, cut) - s->width_before[cut];
}

// Collective. Each pivot is zeros on all ranks but its own, so a bitwise OR hands it to all.
// Returns how many cuts are open; their pivots are packed together.
static uint32_t share_pivots(const search *s)
{
    const uint64_t bytes = s->keys->on_device.type->size;
    uint32_t open = 0;
    memset(s->pivots, 0, s->team->size * bytes);
    for (uint32_t cut = 0; cut < s->team->size; cut++) {
        if (has_pivot(s, cut))
            memcpy(s->pivots + open * bytes, s->keys->on_host + pivot_index(s, cut) * bytes, bytes);
        open += s->whole_width[cut] > 0;
    }
    team_check_mpi(s->team, MPI_Allreduce(MPI_IN_PLACE, s->pivots, (int)(open * bytes), MPI_BYTE,
                                          MPI_BOR, s->team->comm));
    return open;
}

// A place stays inside its window even if the comparison contradicts itself, so the search ends.
static void place_pivots(const search *s, uint32_t open)
{
    const impel_range sorted = s->keys->on_device;
    TEAM_DO(s->team, impel_equal_range(s->team->policy, sorted,
                                       impel_range_host(sorted.type, s->pivots, open, false),
                                       impel_host(s->first_equal, open),
                                       impel_host(s->first_greater, open), s->keys->less));
    for (uint32_t cut = 0, pivot = 0; cut < s->team->size; cut++) {
        const bool is_on_earlier_rank = draw(s, cut) < s->width_before[cut];
        uint64_t place = is_on_earlier_rank ? s->first_equal[pivot] : s->first_greater[pivot];
        place = has_pivot(s, cut) ? pivot_index(s, cut) : place;
        place = place < s->low[cut] ? s->low[cut] : place;
        s->place[cut] = place > s->high[cut] ? s->high[cut] : place;
        pivot += s->whole_width[cut] > 0;
    }
}

// Collective.
static void narrow_windows(const search *s)
{
    team_sum(s->team, s->place, s->whole_place, s->team->size);
    for (uint32_t cut = 0; cut < s->team->size; cut++) {
        if (s->whole_place[cut] < s->wanted[cut])
            s->low[cut] = s->place[cut] + has_pivot(s, cut);
        else
            s->high[cut] = s->place[cut];
    }
}

const uint64_t *find_cuts(team *t, const sorted_keys *keys, const uint64_t *shares)
{
    search s = {.team = t, .keys = keys};
    if (!prepare(&s, shares))
        return NULL;
    for (; team_agree(t) && measure_windows(&s); s.round++) {
        place_pivots(&s, share_pivots(&s));
        narrow_windows(&s);
    }
    for (uint32_t cut = 1; cut < t->size; cut++)
        if (s.low[cut] < s.low[cut - 1])
            team_fail(t, IMPEL_ERROR_FAULT, "the comparison contradicts itself");
    return team_agree(t) ? s.low : NULL;
}
