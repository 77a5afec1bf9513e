// Each part of the keys is counted into a table of its own, and then filled from their totals.
#include "backends/cpu/sorting/counting.h"

#include "backends/cpu/evaluation/moves.h"

enum {
    KEYS_A_VALUE = 8, // at least, in a part; or the tables would cost more than the keys
    SHORTEST_PART = 1 << 16,
    COPIES = 4, // of a table of bytes, so that a run of one key is not one chain of additions
};

typedef struct counting_run {
    const cpu_counting_sort *sort;
    char *keys;
    uint64_t count;
} counting_run;

static uint64_t values_of(uint32_t size)
{
    return UINT64_C(1) << 8 * size;
}

static uint64_t table_length(uint32_t size)
{
    return values_of(size) * (size == 1 ? COPIES : 1);
}

bool cpu_counting_suits(const impel_radix_sort_task *task, uint64_t capacity)
{
    const impel_type *key = task->keys->type;
    return !task->values && type_is_integer(key) && key->size <= sizeof(uint16_t) &&
           task->end_bit - task->begin_bit == 8 * key->size &&
           capacity >= KEYS_A_VALUE * values_of(key->size);
}

cpu_counting_sort cpu_plan_counting(cpu_job *job, const impel_radix_sort_task *task,
                                    uint64_t capacity)
{
    const impel_type *key = task->keys->type;
    const uint64_t values = values_of(key->size);
    cpu_counting_sort sort = {job->compiler.plan, key->size, .flip = 0};
    sort.flip ^= type_is_signed_integer(key) ? (uint32_t)values / 2 : 0;
    sort.flip ^= task->descending ? (uint32_t)values - 1 : 0;
    cpu_limit_workers(job, capacity / max_u64(SHORTEST_PART, KEYS_A_VALUE * values));
    sort.parts = max_u64(job->workers, divide_up(capacity, UINT32_MAX));
    sort.tables = cpu_reserve_shared(job, sort.parts * table_length(key->size) * sizeof(uint32_t));
    sort.ends = cpu_reserve_shared(job, values * sizeof(uint64_t));
    return sort;
}

static uint64_t part_start(const counting_run *run, uint64_t part)
{
    return cpu_part_start(run->count, run->sort->parts, part);
}

static void count_part(void *context, const cpu_worker *worker, uint64_t part)
{
    (void)worker;
    const counting_run *run = context;
    const uint32_t size = run->sort->size;
    uint32_t *table =
        (uint32_t *)cpu_shared(run->sort->plan, run->sort->tables) + part * table_length(size);
    memset(table, 0, table_length(size) * sizeof *table);
    const uint64_t end = part_start(run, part + 1);
    uint64_t i = part_start(run, part);
    if (size == sizeof(uint16_t)) {
        for (const uint16_t *keys = (const void *)run->keys; i < end; i++)
            table[keys[i]]++;
        return;
    }
    const uint8_t *keys = (const void *)run->keys;
    for (; i + COPIES <= end; i += COPIES) {
#pragma GCC unroll 4
        for (uint64_t copy = 0; copy < COPIES; copy++)
            table[copy * values_of(1) + keys[i + copy]]++;
    }
    for (; i < end; i++)
        table[keys[i]]++;
}

static void fill_part(void *context, const cpu_worker *worker, uint64_t part)
{
    (void)worker;
    const counting_run *run = context;
    const uint32_t size = run->sort->size;
    const uint64_t *ends = cpu_shared(run->sort->plan, run->sort->ends);
    const uint64_t end = part_start(run, part + 1);
    for (uint64_t at = part_start(run, part), place = 0; at < end; place++) {
        if (ends[place] <= at)
            continue;
        const uint16_t wide = (uint16_t)(place ^ run->sort->flip);
        const uint8_t narrow = (uint8_t)wide;
        const uint64_t count = min_u64(end, ends[place]) - at;
        cpu_fill(size, count, run->keys + at * size, size == 1 ? (const void *)&narrow : &wide);
        at += count;
    }
}

void cpu_sort_by_counting(const cpu_counting_sort *sort, void *keys, uint64_t count)
{
    counting_run run = {sort, keys, count};
    cpu_job_run(sort->plan, count, sort->parts, count_part, &run);
    const uint64_t values = values_of(sort->size);
    const uint64_t all = sort->parts * table_length(sort->size);
    const uint32_t *tables = cpu_shared(sort->plan, sort->tables);
    uint64_t *ends = cpu_shared(sort->plan, sort->ends);
    for (uint64_t place = 0, total = 0; place < values; ends[place++] = total) {
        for (uint64_t at = place ^ sort->flip; at < all; at += values)
            total += tables[at];
    }
    cpu_job_run(sort->plan, count, sort->parts, fill_part, &run);
}
