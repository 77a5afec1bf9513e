// Each tile is sorted within the cache. The tiles are then merged in passes, which are divided
// evenly among the workers whatever the keys are.
#include "backends/cpu/sorting/merge_sort.h"

#include "backends/cpu/evaluation/flags.h"

enum {
    TILE_BYTES = 128 * 1024,
    FIRST_RUN = 8, // rows that are sorted without merging
    MAX_TILE = CPU_MAX_MERGED_SPANS * FIRST_RUN,
};

typedef struct sort_run {
    const cpu_merge_plan *merge;
    uint64_t length;
    uint64_t width;       // of the sorted runs
    cpu_columns sides[2]; // the task's memory, and the spare
    uint32_t side;        // which holds those runs
    uint64_t *splits;     // for each tile of a pass; see cpu_mend_splits
} sort_run;

typedef struct run_pair {
    cpu_order order;
    cpu_columns first;
    cpu_columns second;
} run_pair;

// `runs` has the counts.
static void merge_rows(const cpu_merge_plan *merge, const run_pair *pair, cpu_runs runs,
                       cpu_columns to)
{
    bool *from_second = cpu_private(pair->order.worker, merge->from_second);
    runs.first = pair->first.keys;
    runs.second = pair->second.keys;
    cpu_order_merge(&pair->order, &runs, to.keys, from_second);
    if (to.value_size) {
        runs.first = pair->first.values;
        runs.second = pair->second.values;
        cpu_order_follow(to.value_size, &runs, to.values, from_second);
    }
}

uint64_t cpu_count_descents(const cpu_merge_plan *merge, const cpu_order *order, const char *keys,
                            uint64_t count, uint64_t enough)
{
    const uint32_t size = merge->order.size;
    bool *descents = cpu_private(order->worker, merge->from_second);
    uint64_t found = 0;
    for (uint64_t done = 0; done + 1 < count && found <= enough; done += merge->tile) {
        const uint64_t pairs = min_u64(merge->tile, count - 1 - done);
        cpu_order_compare(order, pairs, keys + (done + 1) * size, keys + done * size, descents);
        found += cpu_count_true(order->worker->level, pairs, descents);
    }
    return found;
}

// Sorts each FIRST_RUN rows of each span, and the fewer that are left at its end.
static void sort_first_runs(const cpu_merge_plan *merge, const cpu_order *order, cpu_columns rows,
                            const impel_spans *spans)
{
    uint32_t starts[CPU_MAX_MERGED_SPANS];
    uint32_t remainders = 0; // a bit for each that there is
    uint64_t count = 0;
    for (uint64_t i = 0; i < spans->count; i++) {
        const uint64_t length = cpu_span_length(spans, i);
        for (uint64_t run = 0; run < length / FIRST_RUN; run++)
            starts[count++] = (uint32_t)(cpu_span_start(spans, i) + run * FIRST_RUN);
        remainders |= 1U << length % FIRST_RUN;
    }
    cpu_sort_short_rows(&merge->short_rows, order, (cpu_short_rows){FIRST_RUN, count, starts},
                        rows);

    for (uint32_t left = 2; left < FIRST_RUN; left++) {
        count = 0;
        for (uint64_t i = 0; remainders >> left & 1 && i < spans->count; i++) {
            const uint64_t length = cpu_span_length(spans, i);
            if (length % FIRST_RUN == left)
                starts[count++] = (uint32_t)(cpu_span_start(spans, i) + length - left);
        }
        if (count > 0)
            cpu_sort_short_rows(&merge->short_rows, order, (cpu_short_rows){left, count, starts},
                                rows);
    }
}

// Sorts spans of `sides[0]`, and leaves them in `sides[last]`. Those that are finished are taken
// off the `listed` ones.
static void sort_within_tile(const cpu_merge_plan *merge, const cpu_order *order,
                             const cpu_columns sides[2], uint32_t last, impel_spans spans,
                             uint16_t *listed)
{
    bool *from_second = cpu_private(order->worker, merge->from_second);
    sort_first_runs(merge, order, sides[0], &spans);
    for (uint64_t width = FIRST_RUN, side = 0; spans.count > 0; width *= 2, side ^= 1) {
        uint64_t unfinished = 0;
        for (uint64_t i = 0; i < spans.count; i++) {
            const uint64_t start = cpu_span_start(&spans, i);
            const uint64_t length = cpu_span_length(&spans, i);
            if (length > width)
                listed[unfinished++] = spans.listed[i];
            else
                cpu_columns_copy(cpu_columns_from(sides[last], start),
                                 cpu_columns_from(sides[side], start), length);
        }
        spans.count = unfinished;
        spans.listed = listed;
        cpu_order_merge_spans(order, &spans, width, sides[side], sides[!side], from_second);
    }
}

void cpu_merge_sort_spans(const cpu_merge_plan *merge, const cpu_order *order, cpu_columns rows,
                          cpu_columns spare, const impel_spans *spans)
{
    uint16_t listed[CPU_MAX_MERGED_SPANS];
    sort_within_tile(merge, order, (const cpu_columns[]){rows, spare}, 0, *spans, listed);
}

// Sorts `count` rows of `sides[0]`, and leaves them in `sides[last]`.
static void sort_one_tile(const cpu_merge_plan *merge, const cpu_order *order,
                          const cpu_columns sides[2], uint32_t last, uint64_t count)
{
    uint16_t listed = 0;
    const bool is_short = count <= 2 * (uint64_t)FIRST_RUN;
    if (is_short)
        cpu_sort_short_rows(&merge->short_rows, order,
                            (cpu_short_rows){(uint32_t)count, 1, &(const uint32_t){0}}, sides[0]);
    if (is_short || cpu_count_descents(merge, order, sides[0].keys, count, 0) == 0)
        cpu_columns_copy(sides[last], sides[0], count);
    else
        sort_within_tile(merge, order, sides, last,
                         (impel_spans){1, &listed, (const uint64_t[]){0, count}, 0}, &listed);
}

void cpu_merge_sort_tile(const cpu_merge_plan *merge, const cpu_order *order, cpu_columns rows,
                         cpu_columns spare, uint64_t count)
{
    sort_one_tile(merge, order, (const cpu_columns[]){rows, spare}, 0, count);
}

static void sort_tile(void *context, const cpu_worker *worker, uint64_t tile)
{
    const sort_run *run = context;
    const uint64_t start = tile * run->width;
    const cpu_columns sides[2] = {cpu_columns_from(run->sides[0], start),
                                  cpu_columns_from(run->sides[1], start)};
    cpu_order order;
    cpu_order_bind(&order, &run->merge->order, worker);
    sort_one_tile(run->merge, &order, sides, run->side, min_u64(run->width, run->length - start));
}

static bool overtakes(const void *context, uint64_t first, uint64_t second)
{
    const run_pair *pair = context;
    return cpu_order_less(&pair->order, cpu_columns_from(pair->second, second).keys,
                          cpu_columns_from(pair->first, first).keys);
}

// The lengths of the two runs that start at row `base`.
static cpu_split lengths_at(const sort_run *run, uint64_t base)
{
    const uint64_t first = min_u64(run->width, run->length - base);
    return (cpu_split){first, min_u64(run->width, run->length - base - first)};
}

// Finds the runs that `tile` merges part of, and gives the row at which they start.
static uint64_t open_pair(const sort_run *run, const cpu_worker *worker, uint64_t tile,
                          run_pair *pair)
{
    const uint64_t base = tile * run->merge->tile / (2 * run->width) * (2 * run->width);
    cpu_order_bind(&pair->order, &run->merge->order, worker);
    pair->first = cpu_columns_from(run->sides[run->side], base);
    pair->second = cpu_columns_from(pair->first, lengths_at(run, base).first);
    return base;
}

static uint64_t tile_end(const sort_run *run, uint64_t tile)
{
    return min_u64(run->length, (tile + 1) * run->merge->tile);
}

static void split_tile(void *context, const cpu_worker *worker, uint64_t tile)
{
    const sort_run *run = context;
    run_pair pair;
    const uint64_t base = open_pair(run, worker, tile, &pair);
    run->splits[tile] =
        cpu_split_at(lengths_at(run, base), tile_end(run, tile) - base, overtakes, &pair).first;
}

static void merge_tile(void *context, const cpu_worker *worker, uint64_t tile)
{
    const sort_run *run = context;
    const uint64_t rows = run->merge->tile;
    const uint64_t start = tile * rows;
    run_pair pair;
    const uint64_t base = open_pair(run, worker, tile, &pair);
    const cpu_split from = cpu_mended_split(run->splits + base / rows, rows, start - base);
    const cpu_split to =
        cpu_mended_split(run->splits + base / rows, rows, tile_end(run, tile) - base);
    pair.first = cpu_columns_from(pair.first, from.first);
    pair.second = cpu_columns_from(pair.second, from.second);
    merge_rows(run->merge, &pair,
               (cpu_runs){.first_count = to.first - from.first,
                          .second_count = to.second - from.second,
                          .repeats = 1},
               cpu_columns_from(run->sides[!run->side], start));
}

void cpu_merge_sort(const cpu_merge_plan *merge, const cpu_worker *worker, cpu_stretch rows)
{
    if (rows.count < 2)
        return;
    const uint64_t tile = merge->tile;
    const uint64_t tiles = divide_up(rows.count, tile);
    // The tiles are sorted onto the side from which the last pass ends at home. With two places for
    // each tile of the spare copy, sorts that run side by side share no splits.
    sort_run run = {merge,
                    rows.count,
                    tile,
                    {rows.home, rows.spare},
                    cpu_bit_width(tiles - 1) % 2,
                    (uint64_t *)cpu_shared(merge->plan, merge->splits) + 2 * rows.spare_row / tile};
    cpu_job_run_on(merge->plan, worker, run.length * cpu_bit_width(tile), tiles, sort_tile, &run);
    for (; run.width < run.length; run.width *= 2, run.side ^= 1) {
        cpu_job_run_on(merge->plan, worker, tiles, tiles, split_tile, &run);
        for (uint64_t base = 0; base < run.length; base += 2 * run.width)
            cpu_mend_splits(lengths_at(&run, base), tile, run.splits + base / tile);
        cpu_job_run_on(merge->plan, worker, run.length, tiles, merge_tile, &run);
    }
}

cpu_merge_plan cpu_plan_merge_sorts(cpu_job *job, const cpu_sort_request *request)
{
    const uint64_t capacity = request->capacity;
    const uint32_t size = request->key->size;
    cpu_merge_plan made = {.plan = job->compiler.plan};
    made.tile = cpu_tile(TILE_BYTES, size + request->value_size, min_u64(capacity, MAX_TILE));
    made.order = cpu_plan_order(job, request->order.less, size, made.tile);
    made.short_rows = cpu_plan_short_rows(job, &made.order, false, request->value_size, capacity);
    made.splits = cpu_reserve_shared(job, 2 * capacity / made.tile * sizeof(uint64_t));
    made.from_second = cpu_reserve_private(job, made.tile);
    return made;
}
