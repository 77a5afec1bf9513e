// Each part of the keys is counted into a hash table of its own. The work is given up as soon as a
// table has too many values, which for most inputs is within the first thousand keys.
#include "backends/cpu/sorting/few_keys.h"

#include "backends/cpu/evaluation/moves.h"
#include "backends/cpu/threads/job.h"

#include <stdatomic.h>

enum {
    MOST_VALUES = 256,
    SLOT_BITS = 12, // a table stays mostly empty, so few values need a second probe
    SLOTS = 1 << SLOT_BITS,
    BLOCK = 2048,            // keys between looks at whether another part has given up
    SHORTEST_PART = 1 << 17, // keys
};

typedef struct slot {
    uint64_t key;
    uint64_t count; // 0 if the slot is free
} slot;

typedef struct tally {
    slot slots[SLOTS];
    uint64_t value_count;
} tally;
_Static_assert(sizeof(tally) <= SHORTEST_PART * sizeof(uint32_t), "the spare copy holds them all");

typedef struct value_run {
    uint64_t rank;
    uint64_t key;
    uint64_t count;
} value_run;

typedef struct few_keys {
    char *keys;
    uint64_t count;
    uint32_t size;
    uint64_t parts;
    tally *tallies;
    atomic_bool has_too_many;
    value_run runs[MOST_VALUES];
} few_keys;

// Returns false if the key would be one value too many.
CPU_SPECIALIZED bool add(tally *to, uint64_t key, uint64_t count)
{
    uint64_t at = key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SLOT_BITS);
    while (__builtin_expect(to->slots[at].key != key || to->slots[at].count == 0, false)) {
        if (to->slots[at].count == 0) {
            to->slots[at] = (slot){key, count};
            return ++to->value_count <= MOST_VALUES;
        }
        at = (at + 1) % SLOTS;
    }
    to->slots[at].count += count;
    return true;
}

CPU_SPECIALIZED bool add_all(uint32_t size, tally *to, const char *keys, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++) {
        uint64_t key = 0;
        memcpy(&key, keys + i * size, size);
        if (!add(to, key, 1))
            return false;
    }
    return true;
}

static uint64_t part_start(const few_keys *sort, uint64_t part)
{
    return cpu_part_start(sort->count, sort->parts, part);
}

static void count_stretch(few_keys *sort, tally *to, uint64_t begin, uint64_t end)
{
    memset(to, 0, sizeof *to);
    for (; begin < end && !sort->has_too_many; begin += BLOCK) {
        const char *const keys = sort->keys + begin * sort->size;
        const uint64_t count = min_u64(BLOCK, end - begin);
        if (!(sort->size == sizeof(uint32_t) ? add_all(sizeof(uint32_t), to, keys, count)
                                             : add_all(sizeof(uint64_t), to, keys, count)))
            sort->has_too_many = true;
    }
}

static void count_part(void *context, const cpu_worker *worker, uint64_t part)
{
    (void)worker;
    few_keys *sort = context;
    count_stretch(sort, &sort->tallies[part], part_start(sort, part), part_start(sort, part + 1));
}

static bool join_tallies(const few_keys *sort)
{
    for (const tally *each = sort->tallies + 1; each < sort->tallies + sort->parts; each++) {
        for (const slot *from = each->slots; from < each->slots + SLOTS; from++) {
            if (from->count > 0 && !add(sort->tallies, from->key, from->count))
                return false;
        }
    }
    return true;
}

// Returns false if two values have one rank, as 0 and -0 have. Their keys must keep their order.
static bool order_runs(few_keys *sort, const cpu_ranking *ranking)
{
    uint64_t listed = 0;
    for (const slot *each = sort->tallies->slots; each < sort->tallies->slots + SLOTS; each++) {
        if (each->count == 0)
            continue;
        const value_run next = {cpu_rank(ranking, &each->key, 0), each->key, each->count};
        uint64_t at = listed++;
        for (; at > 0 && sort->runs[at - 1].rank > next.rank; at--)
            sort->runs[at] = sort->runs[at - 1];
        if (at > 0 && sort->runs[at - 1].rank == next.rank)
            return false;
        sort->runs[at] = next;
    }
    return true;
}

static void fill_part(void *context, const cpu_worker *worker, uint64_t part)
{
    (void)worker;
    const few_keys *sort = context;
    const uint64_t begin = part_start(sort, part);
    const uint64_t end = part_start(sort, part + 1);
    const value_run *run = sort->runs;
    for (uint64_t start = 0; start < end; start += run++->count) {
        const uint64_t from = max_u64(start, begin);
        const uint64_t to = min_u64(start + run->count, end);
        if (from < to)
            cpu_fill(sort->size, to - from, sort->keys + from * sort->size, &run->key);
    }
}

bool cpu_sort_few_keys(const impel_plan *plan, uint32_t workers, const cpu_ranking *ranking,
                       char *keys, uint64_t count, void *spare)
{
    few_keys sort = {keys, count, ranking->size, min_u64(workers, count / SHORTEST_PART),
                     .tallies = spare};
    if (sort.parts == 0)
        return false;
    count_stretch(&sort, sort.tallies, 0, BLOCK); // before any other thread is woken
    if (!sort.has_too_many)
        cpu_job_run(plan, count, sort.parts, count_part, &sort);
    if (sort.has_too_many || !join_tallies(&sort) || !order_runs(&sort, ranking))
        return false;
    cpu_job_run(plan, count, sort.parts, fill_part, &sort);
    return true;
}
