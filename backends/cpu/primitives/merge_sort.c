// The comparison sort. Tiles are sorted in the cache, and then merged in passes that are split
// evenly among the workers whatever the keys are.
#include "backends/cpu/primitives/primitives.h"
#include "backends/cpu/sorting/columns.h"
#include "backends/cpu/sorting/order.h"

enum {
    TILE_BYTES = 128 * 1024,
    MAX_TILE = 8192,
};

typedef struct sort_job {
    cpu_job job;
    cpu_order_plan order;
    uint64_t tile;
    uint64_t spare;
    uint64_t from_second;
} sort_job;

typedef struct sort_run {
    const sort_job *sort;
    uint64_t length;
    uint64_t width;       // of the sorted runs
    cpu_columns sides[2]; // the task's memory, and the spare
    uint32_t side;        // which holds those runs
} sort_run;

typedef struct run_pair {
    cpu_order order;
    cpu_columns first;
    cpu_columns second;
} run_pair;

impel_status cpu_plan_merge_sort(const impel_task *task, impel_plan *plan)
{
    sort_job *sort = cpu_job_begin(task, plan, sizeof *sort);
    if (!sort)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    const impel_merge_sort_task *asked = &task->as.merge_sort;
    const uint64_t capacity = task->length.capacity;
    const cpu_columns data = cpu_columns_of(asked->keys, asked->values);
    sort->tile = cpu_tile(TILE_BYTES, data.key_size + data.value_size, cpu_min(capacity, MAX_TILE));
    sort->order = cpu_plan_order(&sort->job, asked->less, data.key_size, sort->tile);
    sort->spare = cpu_reserve_shared(&sort->job, cpu_columns_bytes(data, capacity));
    sort->from_second = cpu_reserve_private(&sort->job, sort->tile);
    cpu_limit_workers(&sort->job, cpu_divide_up(capacity, sort->tile));
    cpu_limit_memory(&sort->job, capacity, data.key_size + data.value_size,
                     CPU_SORT_SCRATCH_PERCENT);
    return cpu_job_finish(&sort->job);
}

// `runs` has the counts.
static void merge_rows(const sort_job *sort, const run_pair *pair, cpu_runs runs, cpu_columns to)
{
    bool *from_second = cpu_private(pair->order.worker, sort->from_second);
    runs.first = pair->first.keys;
    runs.second = pair->second.keys;
    cpu_order_merge(&pair->order, &runs, to.keys, from_second);
    if (to.value_size) {
        runs.first = pair->first.values;
        runs.second = pair->second.values;
        cpu_order_follow(to.value_size, &runs, to.values, from_second);
    }
}

static bool is_sorted(const sort_job *sort, const cpu_order *order, cpu_columns rows,
                      uint64_t count)
{
    bool *descents = cpu_private(order->worker, sort->from_second);
    cpu_order_compare(order, count - 1, rows.keys + rows.key_size, rows.keys, descents);
    return !memchr(descents, true, count - 1);
}

static void sort_tile(void *context, const cpu_worker *worker, uint64_t tile)
{
    const sort_run *run = context;
    const uint64_t start = tile * run->width;
    const uint64_t count = cpu_min(run->width, run->length - start);
    const cpu_columns sides[2] = {cpu_columns_from(run->sides[0], start),
                                  cpu_columns_from(run->sides[1], start)};
    run_pair pair;
    cpu_order_bind(&pair.order, &run->sort->order, worker);
    uint32_t side = 0;
    uint64_t width = is_sorted(run->sort, &pair.order, sides[0], count) ? count : 1;
    for (; width < count; width *= 2, side ^= 1) {
        const uint64_t rest = count % (2 * width);
        pair.first = sides[side];
        pair.second = cpu_columns_from(pair.first, width);
        merge_rows(
            run->sort, &pair,
            (cpu_runs){.first_count = width, .second_count = width, .repeats = count / (2 * width)},
            sides[!side]);

        const uint64_t first_count = cpu_min(width, rest);
        pair.first = cpu_columns_from(sides[side], count - rest);
        pair.second = cpu_columns_from(pair.first, first_count);
        merge_rows(run->sort, &pair,
                   (cpu_runs){.first_count = first_count,
                              .second_count = rest - first_count,
                              .repeats = 1},
                   cpu_columns_from(sides[!side], count - rest));
    }
    cpu_columns_copy(sides[run->side], sides[side], count);
}

static bool overtakes(const void *context, uint64_t first, uint64_t second)
{
    const run_pair *pair = context;
    return cpu_order_less(&pair->order, cpu_columns_from(pair->second, second).keys,
                          cpu_columns_from(pair->first, first).keys);
}

static void merge_tile(void *context, const cpu_worker *worker, uint64_t tile)
{
    const sort_run *run = context;
    const uint64_t start = tile * run->sort->tile;
    const uint64_t count = cpu_min(run->sort->tile, run->length - start);
    const uint64_t base = start - start % (2 * run->width);
    cpu_split end = {.first = cpu_min(run->width, run->length - base)};
    end.second = cpu_min(run->width, run->length - base - end.first);
    run_pair pair;
    cpu_order_bind(&pair.order, &run->sort->order, worker);
    pair.first = cpu_columns_from(run->sides[run->side], base);
    pair.second = cpu_columns_from(pair.first, end.first);

    const cpu_split from = cpu_split_after((cpu_split){0}, end, start - base, overtakes, &pair);
    const cpu_split to = cpu_split_after(from, end, count, overtakes, &pair);
    pair.first = cpu_columns_from(pair.first, from.first);
    pair.second = cpu_columns_from(pair.second, from.second);
    merge_rows(run->sort, &pair,
               (cpu_runs){.first_count = to.first - from.first,
                          .second_count = to.second - from.second,
                          .repeats = 1},
               cpu_columns_from(run->sides[!run->side], start));
}

impel_status cpu_run_merge_sort(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const sort_job *sort = plan->state;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    sort_run run = {.sort = sort,
                    .length = cpu_length(&caller, task->length, sort->job.count),
                    .width = sort->tile};
    if (run.length < 2)
        return IMPEL_OK;
    run.sides[0] = cpu_columns_of(task->as.merge_sort.keys, task->as.merge_sort.values);
    run.sides[1] = cpu_columns_in(run.sides[0], run.length, cpu_shared(plan, sort->spare));

    // The tiles go to the side from which the last pass ends in the task's memory.
    const uint64_t tiles = cpu_divide_up(run.length, sort->tile);
    run.side = cpu_bit_width(tiles - 1) % 2;
    cpu_job_run(plan, run.length * cpu_bit_width(sort->tile), tiles, sort_tile, &run);
    for (; run.width < run.length; run.width *= 2, run.side ^= 1)
        cpu_job_run(plan, run.length, tiles, merge_tile, &run);
    return IMPEL_OK;
}
