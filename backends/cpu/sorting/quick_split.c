// Chooses a pivot, and splits rows around it.
#include "backends/cpu/sorting/quick_split.h"

#include "backends/cpu/evaluation/flags.h"
#include "backends/cpu/evaluation/moves.h"

enum {
    BLOCK_BYTES = 4 * 1024,
    MAX_BLOCK = 512,
    MOST_SAMPLES = 15,
    WELL_SAMPLED = 1024, // rows; a smaller part is not worth that many samples
    FEWEST_SAMPLES = 3,
};

cpu_split_plan cpu_plan_splits(cpu_job *job, uint32_t key_size, uint64_t capacity)
{
    const uint64_t block = cpu_tile(BLOCK_BYTES, key_size, cpu_min(capacity, MAX_BLOCK));
    return (cpu_split_plan){block, cpu_reserve_private(job, 2 * block * key_size)};
}

static cpu_columns rows_of(cpu_part part)
{
    return part.is_home ? part.home : part.spare;
}

// Gives the median of some keys, and says whether another of them equals it. The samples are listed
// twice over in `room`, so that one call compares each with the one that is a given distance on.
static const char *choose_pivot(const cpu_order *order, cpu_part part, char *room, bool *repeats)
{
    const uint32_t size = part.home.key_size;
    const uint64_t samples = part.count < WELL_SAMPLED ? FEWEST_SAMPLES : MOST_SAMPLES;
    const uint64_t stride = part.count / samples;
    uint64_t places[2 * MOST_SAMPLES];
    // Each is moved about within its stretch, or keys with a period could all be sampled alike.
    for (uint64_t i = 0; i < samples; i++) {
        const uint64_t mixed = (part.count + i) * UINT64_C(0x9e3779b97f4a7c15) >> 48;
        places[i] = places[samples + i] = i * stride + (mixed * stride >> 16);
    }
    cpu_gather(size, 2 * samples, room, rows_of(part).keys, size, places);

    uint8_t below[MOST_SAMPLES] = {0};
    for (uint64_t distance = 1; distance < samples; distance++) {
        bool is_less[MOST_SAMPLES];
        cpu_order_compare(order, samples, room + distance * size, room, is_less);
        for (uint64_t i = 0; i < samples; i++)
            below[i] = (uint8_t)(below[i] + is_less[i]);
    }
    uint64_t median = 0;
    for (uint64_t i = 1; i < samples; i++) {
        if (below[i] <= samples / 2 && (below[median] > samples / 2 || below[i] > below[median]))
            median = i;
    }
    uint64_t alike = 0;
    for (uint64_t i = 0; i < samples; i++)
        alike += below[i] == below[median];
    *repeats = alike > 1;
    return rows_of(part).keys + places[median] * size;
}

static uint64_t pack_rows(const cpu_order *order, cpu_columns to, cpu_columns from, uint64_t count,
                          const bool *flags, bool wanted)
{
    const uint32_t level = order->worker->level;
    if (to.value_size > 0)
        cpu_compress(level, to.value_size, count, to.values, from.values, flags, wanted);
    return cpu_compress(level, to.key_size, count, to.keys, from.keys, flags, wanted);
}

// The first part gets the keys below the pivot, or with `takes_equal` those that are not above it.
//
// One part is packed where the rows are, and the other at the start of the other place. Whichever
// that is, the first part ends at home and the second in the spare, so nothing is copied back.
static cpu_parts split_in_two(const cpu_split_plan *plan, const cpu_order *order, cpu_part whole,
                              const char *pivots, bool takes_equal)
{
    const cpu_columns places[2] = {whole.home, whole.spare};
    const bool moves_if = takes_equal == whole.is_home;
    const uint32_t staying = !whole.is_home;
    uint64_t counts[2] = {0, 0};
    for (uint64_t done = 0; done < whole.count; done += plan->block) {
        const uint64_t count = cpu_min(plan->block, whole.count - done);
        const cpu_columns block = cpu_columns_from(places[staying], done);
        bool flags[MAX_BLOCK];
        cpu_order_compare(order, count, takes_equal ? pivots : block.keys,
                          takes_equal ? block.keys : pivots, flags);
        counts[!staying] += pack_rows(order, cpu_columns_from(places[!staying], counts[!staying]),
                                      block, count, flags, moves_if);
        counts[staying] += pack_rows(order, cpu_columns_from(places[staying], counts[staying]),
                                     block, count, flags, !moves_if);
    }
    return (cpu_parts){
        .lesser = {whole.home, cpu_columns_from(whole.spare, counts[1]), counts[0], true},
        .greater = {cpu_columns_from(whole.home, counts[0]), whole.spare, counts[1], false},
    };
}

cpu_parts cpu_split_part(const cpu_split_plan *plan, const cpu_order *order, cpu_part whole)
{
    const uint32_t size = whole.home.key_size;
    char *pivots = cpu_private(order->worker, plan->pivots);
    bool repeats = false;
    const char *pivot = choose_pivot(order, whole, pivots, &repeats);
    cpu_fill(size, cpu_min(plan->block, whole.count), pivots, pivot);
    cpu_parts parts = split_in_two(plan, order, whole, pivots, false);
    if (repeats) {
        const cpu_parts rest = split_in_two(plan, order, parts.greater, pivots, true);
        parts.equal = rest.lesser.count;
        parts.greater = rest.greater;
    }
    return parts;
}
