// The merge primitive, which is also the set operations. Each worker merges one tile of the output,
// and a set operation then packs what it keeps of that.
#include "backends/cpu/evaluation/packing.h"
#include "backends/cpu/primitives/builtin_sets.h"
#include "backends/cpu/primitives/primitives.h"
#include "backends/cpu/primitives/set_flags.h"
#include "backends/cpu/sorting/order.h"
#include "backends/cpu/threads/relay.h"

enum {
    TILE_BYTES = 64 * 1024,
};

// The keys, or the values.
typedef struct merge_column {
    const cpu_program *first;
    const cpu_program *second;
    const cpu_program *output;
    uint32_t size;
    uint64_t inputs;
    uint64_t merged;
} merge_column;

typedef struct merge_job {
    cpu_job job;
    const cpu_program *second_count;
    const cpu_program *count;
    merge_column keys;
    merge_column values; // of size 0 if there are none
    cpu_order_plan order;
    const impel_view *less;
    uint32_t keep;
    uint64_t out_capacity;
    uint64_t tile;
    uint64_t from_second;
    uint64_t flags;
    uint64_t surpluses;
    uint64_t splits;
} merge_job;

typedef struct merge_run {
    cpu_relay relay;
    const merge_job *merge;
    cpu_split end;
    uint64_t *splits; // see cpu_mend_splits
} merge_run;

typedef struct merge_tile {
    const merge_job *merge;
    const cpu_worker *worker;
    cpu_order order;
    cpu_split from;
    cpu_split to;
    uint64_t count;
    bool *from_second;
} merge_tile;

static merge_column plan_column(merge_job *merge, const impel_view *first, const impel_view *second,
                                const impel_view *output)
{
    cpu_job *job = &merge->job;
    merge_column column = {.size = first->type->size};
    column.first = cpu_compile_read(&job->compiler, first, merge->tile);
    column.second = cpu_compile_read(&job->compiler, second, merge->tile);
    column.output = cpu_compile_write(&job->compiler, output, merge->tile);
    column.inputs = cpu_reserve_private(job, merge->tile * column.size);
    column.merged = cpu_reserve_private(job, merge->tile * column.size);
    return column;
}

impel_status cpu_plan_merge(const impel_task *task, impel_plan *plan)
{
    merge_job *merge = cpu_job_begin(task, plan, sizeof *merge);
    if (!merge)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    const impel_merge_task *asked = &task->as.merge;
    cpu_job *job = &merge->job;
    const uint64_t capacity = task->length.capacity + asked->second_length.capacity;
    const uint32_t value_size = asked->first_values ? asked->first_values->type->size : 0;
    merge->keep = asked->keep;
    merge->out_capacity = asked->out_capacity;
    merge->tile = cpu_tile(TILE_BYTES, asked->first_keys->type->size + value_size,
                           min_u64(capacity, CPU_MAX_MERGE_TILE));
    merge->second_count = cpu_job_count(job, asked->second_length);
    merge->count = cpu_compile_write(&job->compiler, asked->count, 1);
    merge->keys = plan_column(merge, asked->first_keys, asked->second_keys, asked->keys_out);
    if (asked->first_values)
        merge->values =
            plan_column(merge, asked->first_values, asked->second_values, asked->values_out);
    merge->order = cpu_plan_order(job, asked->less, merge->keys.size, merge->tile);
    merge->splits = cpu_reserve_shared(job, divide_up(capacity, merge->tile) * sizeof(uint64_t));
    merge->from_second = cpu_reserve_private(job, merge->tile);
    merge->less = asked->less;
    if (asked->keep != IMPEL_KEEP_ALL) {
        merge->flags = cpu_reserve_private(job, merge->tile);
        merge->surpluses = cpu_reserve_private(job, 2 * merge->tile * sizeof(int16_t));
    }
    if (asked->out_capacity < capacity)
        plan->may_fault = true;
    cpu_limit_workers(job, divide_up(capacity, merge->tile));
    return cpu_job_finish(job);
}

static bool overtakes(const void *context, uint64_t first, uint64_t second)
{
    const merge_tile *tile = context;
    cpu_element a;
    cpu_element b;
    return cpu_order_less(&tile->order,
                          cpu_read(tile->worker, tile->merge->keys.second, second, 1, &b),
                          cpu_read(tile->worker, tile->merge->keys.first, first, 1, &a));
}

static cpu_runs read_runs(const merge_tile *tile, const merge_column *column)
{
    cpu_runs runs = {
        .first_count = tile->to.first - tile->from.first,
        .second_count = tile->to.second - tile->from.second,
        .repeats = 1,
    };
    char *buffer = cpu_private(tile->worker, column->inputs);
    runs.first = cpu_read(tile->worker, column->first, tile->from.first, runs.first_count, buffer);
    runs.second = cpu_read(tile->worker, column->second, tile->from.second, runs.second_count,
                           buffer + runs.first_count * column->size);
    return runs;
}

// How many of an input's keys equal `key`, going up or down from `edge` with `room` to go.
static int64_t count_equal(const merge_tile *tile, const cpu_program *input, const void *key,
                           uint64_t edge, uint64_t room, bool up)
{
    uint64_t equal = 0;
    while (equal < room) {
        const uint64_t probe = cpu_gallop(equal, room);
        cpu_element buffer;
        const void *other =
            cpu_read(tile->worker, input, up ? edge + probe : edge - 1 - probe, 1, &buffer);
        if (cpu_order_less(&tile->order, up ? key : other, up ? other : key))
            room = probe;
        else
            equal = probe + 1;
    }
    return (int64_t)equal;
}

static cpu_set_edges edges_of(const merge_tile *tile, cpu_split end, const void *first_key,
                              const void *last_key)
{
    const merge_column *inputs = &tile->merge->keys;
    const cpu_split from = tile->from;
    return (cpu_set_edges){
        first_key, last_key,
        .surplus = count_equal(tile, inputs->first, first_key, from.first, from.first, false) -
                   count_equal(tile, inputs->second, first_key, from.second, from.second, false),
        .to_come = count_equal(tile, inputs->second, last_key, tile->to.second,
                               end.second - tile->to.second, true)};
}

// Writes what a set operation in a built-in order keeps, and counts that.
static uint64_t keep_directly(const merge_tile *tile, const cpu_set_loops *loops, cpu_split end,
                              char *output)
{
    const merge_job *merge = tile->merge;
    const uint64_t size = merge->keys.size;
    const cpu_runs keys = read_runs(tile, &merge->keys);
    const char *first_key = keys.first_count > 0 ? keys.first : keys.second;
    const char *last_key =
        keys.first_count > 0 ? keys.first + (keys.first_count - 1) * size : keys.second;
    if (keys.second_count > 0) {
        const char *last_second = keys.second + (keys.second_count - 1) * size;
        first_key = cpu_order_less(&tile->order, keys.second, first_key) ? keys.second : first_key;
        last_key = cpu_order_less(&tile->order, last_key, last_second) ? last_second : last_key;
    }
    return cpu_builtin_set(loops, &tile->order, merge->keep, keys,
                           edges_of(tile, end, first_key, last_key), output);
}

// Flags what any other set operation keeps of the merged keys.
static void choose_kept(const merge_tile *tile, cpu_split end, const char *keys, bool *flags)
{
    const uint64_t size = tile->merge->keys.size;
    const uint64_t last = tile->count - 1;
    cpu_order_compare(&tile->order, last, keys, keys + size, flags);
    flags[last] = false;
    cpu_flag_kept(tile->worker->level, tile->merge->keep, tile->count,
                  edges_of(tile, end, keys, keys + last * size), tile->from_second,
                  cpu_private(tile->worker, tile->merge->surpluses), flags);
}

static void merge_columns(const merge_tile *tile, void *keys, void *values)
{
    cpu_runs runs = read_runs(tile, &tile->merge->keys);
    cpu_order_merge(&tile->order, &runs, keys, tile->from_second);
    if (tile->merge->values.size) {
        runs = read_runs(tile, &tile->merge->values);
        cpu_order_follow(tile->merge->values.size, &runs, values, tile->from_second);
    }
}

// Writes what a set operation keeps of the tile, and counts that.
static uint64_t keep_set(const merge_tile *tile, cpu_split end, void *keys, void *values)
{
    const merge_job *merge = tile->merge;
    const cpu_set_loops *loops =
        merge->values.size ? NULL : cpu_set_loops_for(merge->less, &tile->order);
    if (loops)
        return keep_directly(tile, loops, end, keys);
    merge_columns(tile, keys, values);
    const cpu_worker *worker = tile->worker;
    bool *flags = cpu_private(worker, merge->flags);
    choose_kept(tile, end, keys, flags);
    if (merge->values.size)
        cpu_compress(worker, merge->values.size, tile->count, values, values, flags, true);
    return cpu_compress(worker, merge->keys.size, tile->count, keys, keys, flags, true);
}

static void split_tile(void *context, const cpu_worker *worker, uint64_t index)
{
    const merge_run *run = context;
    merge_tile tile = {.merge = run->merge, .worker = worker};
    cpu_order_bind(&tile.order, &run->merge->order, worker);
    const uint64_t count =
        min_u64(run->end.first + run->end.second, (index + 1) * run->merge->tile);
    run->splits[index] = cpu_split_at(run->end, count, overtakes, &tile).first;
}

static void run_tile(void *context, const cpu_worker *worker, uint64_t index)
{
    merge_run *run = context;
    const merge_job *merge = run->merge;
    uint64_t start = index * merge->tile;
    uint64_t count = min_u64(merge->tile, run->end.first + run->end.second - start);
    merge_tile tile = {.merge = merge,
                       .worker = worker,
                       .count = count,
                       .from_second = cpu_private(worker, merge->from_second)};
    cpu_order_bind(&tile.order, &merge->order, worker);
    tile.from = cpu_mended_split(run->splits, merge->tile, start);
    tile.to = cpu_mended_split(run->splits, merge->tile, start + count);
    void *keys = cpu_private(worker, merge->keys.merged);
    void *values = cpu_private(worker, merge->values.merged);
    // A plain merge knows where its results go.
    if (merge->keep == IMPEL_KEEP_ALL && start + count <= merge->out_capacity) {
        keys = cpu_destination(merge->keys.output, start, keys);
        values = merge->values.size ? cpu_destination(merge->values.output, start, values) : NULL;
    }
    if (merge->keep == IMPEL_KEEP_ALL) {
        merge_columns(&tile, keys, values);
    } else {
        count = keep_set(&tile, run->end, keys, values);
        start = cpu_relay_add(&run->relay, index, count);
    }
    cpu_write_within(worker, merge->keys.output, merge->out_capacity, start, count, keys);
    if (merge->values.size)
        cpu_write_within(worker, merge->values.output, merge->out_capacity, start, count, values);
}

impel_status cpu_run_merge(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const merge_job *merge = plan->state;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    merge_run run = {.merge = merge, .splits = cpu_shared(plan, merge->splits)};
    run.end.first = cpu_length(&caller, task->length, merge->job.count);
    run.end.second = cpu_length(&caller, task->as.merge.second_length, merge->second_count);
    const uint64_t total = run.end.first + run.end.second;
    const uint64_t tiles = divide_up(total, merge->tile);
    cpu_job_run(plan, tiles, tiles, split_tile, &run);
    cpu_mend_splits(run.end, merge->tile, run.splits);
    cpu_job_run(plan, total, tiles, run_tile, &run);
    cpu_write(&caller, merge->count, 0, 1,
              merge->keep == IMPEL_KEEP_ALL ? &total : &run.relay.count);
    return IMPEL_OK;
}
