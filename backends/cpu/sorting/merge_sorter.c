// The comparison sort. Each worker splits its share of the rows around pivots, until the parts are
// short enough to be merged side by side. The shares are then merged in passes that are divided
// evenly among the workers whatever the keys are. Rows that are nearly in order, or that split
// badly, are only merged.
#include "backends/cpu/evaluation/flags.h"
#include "backends/cpu/sorting/quick_split.h"
#include "backends/cpu/sorting/short_rows.h"
#include "backends/cpu/sorting/sorter.h"

enum {
    TILE_BYTES = 128 * 1024,
    MAX_TILE = 8192,
    FIRST_RUN = 8, // rows that are sorted without merging
    LONGEST_UNSPLIT = 64,
    ROWS_A_DESCENT = 32, // with fewer descents than that, rows are nearly in order
};

typedef struct merge_sorter {
    cpu_sorter sorter;
    cpu_order_plan order;
    cpu_short_plan short_rows;
    cpu_split_plan pivots;
    bool splitting_pays;
    uint32_t workers;
    uint64_t from_second;
    uint64_t splits;
} merge_sorter;

typedef struct sort_run {
    const merge_sorter *sort;
    uint64_t length;
    uint64_t width;       // of the sorted runs
    cpu_columns sides[2]; // the task's memory, and the spare
    uint32_t side;        // which holds those runs
    uint64_t *splits;     // for each tile of a pass; see cpu_mend_splits
    uint64_t row;         // where these start among all the rows that are sorted at once
} sort_run;

typedef struct run_pair {
    cpu_order order;
    cpu_columns first;
    cpu_columns second;
} run_pair;

// `runs` has the counts.
static void merge_rows(const merge_sorter *sort, const run_pair *pair, cpu_runs runs,
                       cpu_columns to)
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

// How many keys are less than the one before. It may stop counting once they are over `enough`.
static uint64_t count_descents(const merge_sorter *sort, const cpu_order *order, cpu_columns rows,
                               uint64_t count, uint64_t enough)
{
    bool *descents = cpu_private(order->worker, sort->from_second);
    uint64_t found = 0;
    for (uint64_t done = 0; done + 1 < count && found <= enough; done += sort->sorter.tile) {
        const uint64_t pairs = cpu_min(sort->sorter.tile, count - 1 - done);
        const char *keys = cpu_columns_from(rows, done).keys;
        cpu_order_compare(order, pairs, keys + rows.key_size, keys, descents);
        found += cpu_count_true(order->worker->level, pairs, descents);
    }
    return found;
}

// Sorts each FIRST_RUN rows of each span, and the fewer that are left at its end.
static void sort_first_runs(const merge_sorter *sort, const cpu_order *order, cpu_columns rows,
                            const impel_spans *spans)
{
    uint32_t starts[MAX_TILE / FIRST_RUN];
    uint32_t remainders = 0; // a bit for each that there is
    uint64_t count = 0;
    for (uint64_t i = 0; i < spans->count; i++) {
        const uint64_t length = cpu_span_length(spans, i);
        for (uint64_t run = 0; run < length / FIRST_RUN; run++)
            starts[count++] = (uint32_t)(cpu_span_start(spans, i) + run * FIRST_RUN);
        remainders |= 1U << length % FIRST_RUN;
    }
    cpu_sort_short_rows(&sort->short_rows, order, (cpu_short_rows){FIRST_RUN, count, starts}, rows);

    for (uint32_t left = 2; left < FIRST_RUN; left++) {
        count = 0;
        for (uint64_t i = 0; remainders >> left & 1 && i < spans->count; i++) {
            const uint64_t length = cpu_span_length(spans, i);
            if (length % FIRST_RUN == left)
                starts[count++] = (uint32_t)(cpu_span_start(spans, i) + length - left);
        }
        if (count > 0)
            cpu_sort_short_rows(&sort->short_rows, order, (cpu_short_rows){left, count, starts},
                                rows);
    }
}

// Sorts spans of `sides[0]`, and leaves them in `sides[last]`. Those that are finished are taken
// off the `listed` ones.
static void sort_within_tile(const merge_sorter *sort, const cpu_order *order,
                             const cpu_columns sides[2], uint32_t last, impel_spans spans,
                             uint16_t *listed)
{
    bool *from_second = cpu_private(order->worker, sort->from_second);
    sort_first_runs(sort, order, sides[0], &spans);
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

static void sort_spans(const cpu_sorter *sorter, const cpu_worker *worker, cpu_columns rows,
                       const impel_spans *spans, uint64_t spare_row)
{
    const merge_sorter *sort = (const merge_sorter *)sorter;
    const cpu_columns sides[2] = {rows, cpu_spare_rows(sorter, rows, spare_row)};
    uint16_t listed[MAX_TILE / FIRST_RUN];
    cpu_order order;
    cpu_order_bind(&order, &sort->order, worker);
    sort_within_tile(sort, &order, sides, 0, *spans, listed);
}

static void sort_tile(void *context, const cpu_worker *worker, uint64_t tile)
{
    const sort_run *run = context;
    const uint64_t start = tile * run->width;
    const uint64_t count = cpu_min(run->width, run->length - start);
    const cpu_columns sides[2] = {cpu_columns_from(run->sides[0], start),
                                  cpu_columns_from(run->sides[1], start)};
    cpu_order order;
    cpu_order_bind(&order, &run->sort->order, worker);
    uint16_t listed = 0;
    const bool is_short = count <= 2 * (uint64_t)FIRST_RUN;
    if (is_short)
        cpu_sort_short_rows(&run->sort->short_rows, &order,
                            (cpu_short_rows){(uint32_t)count, 1, &(const uint32_t){0}}, sides[0]);
    if (is_short || count_descents(run->sort, &order, sides[0], count, 0) == 0)
        cpu_columns_copy(sides[run->side], sides[0], count);
    else
        sort_within_tile(run->sort, &order, sides, run->side,
                         (impel_spans){1, &listed, (const uint64_t[]){0, count}, 0}, &listed);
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
    const uint64_t first = cpu_min(run->width, run->length - base);
    return (cpu_split){first, cpu_min(run->width, run->length - base - first)};
}

// Finds the runs that `tile` merges part of, and gives the row at which they start.
static uint64_t open_pair(const sort_run *run, const cpu_worker *worker, uint64_t tile,
                          run_pair *pair)
{
    const uint64_t base = tile * run->sort->sorter.tile / (2 * run->width) * (2 * run->width);
    cpu_order_bind(&pair->order, &run->sort->order, worker);
    pair->first = cpu_columns_from(run->sides[run->side], base);
    pair->second = cpu_columns_from(pair->first, lengths_at(run, base).first);
    return base;
}

static uint64_t tile_end(const sort_run *run, uint64_t tile)
{
    return cpu_min(run->length, (tile + 1) * run->sort->sorter.tile);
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
    const uint64_t rows = run->sort->sorter.tile;
    const uint64_t start = tile * rows;
    run_pair pair;
    const uint64_t base = open_pair(run, worker, tile, &pair);
    const cpu_split from = cpu_mended_split(run->splits + base / rows, rows, start - base);
    const cpu_split to =
        cpu_mended_split(run->splits + base / rows, rows, tile_end(run, tile) - base);
    pair.first = cpu_columns_from(pair.first, from.first);
    pair.second = cpu_columns_from(pair.second, from.second);
    merge_rows(run->sort, &pair,
               (cpu_runs){.first_count = to.first - from.first,
                          .second_count = to.second - from.second,
                          .repeats = 1},
               cpu_columns_from(run->sides[!run->side], start));
}

// Runs `body` for every tile: on `lone_worker`, or on all the workers if that is NULL.
static void run_tiles(sort_run *run, const cpu_worker *lone_worker, uint64_t cost,
                      cpu_job_body body)
{
    const uint64_t tiles = cpu_divide_up(run->length, run->sort->sorter.tile);
    if (!lone_worker)
        cpu_job_run(run->sort->sorter.plan, cost, tiles, body, run);
    for (uint64_t tile = 0; lone_worker && tile < tiles; tile++)
        body(run, lone_worker, tile);
}

static void merge_runs(sort_run *run, const cpu_worker *worker)
{
    const uint64_t tile = run->sort->sorter.tile;
    for (; run->width < run->length; run->width *= 2, run->side ^= 1) {
        run_tiles(run, worker, run->length / tile, split_tile);
        for (uint64_t base = 0; base < run->length; base += 2 * run->width)
            cpu_mend_splits(lengths_at(run, base), tile, run->splits + base / tile);
        run_tiles(run, worker, run->length, merge_tile);
    }
}

// The first runs go to the side from which the last pass ends at home. `row` is the part's place
// among all that are sorted at once.
static sort_run open_run(const merge_sorter *sort, cpu_part part, uint64_t width, uint64_t row)
{
    // With two places for each tile of the spare copy, sorts that run side by side share none.
    uint64_t *splits = cpu_shared(sort->sorter.plan, sort->splits);
    return (sort_run){sort,
                      part.count,
                      width,
                      {part.home, part.spare},
                      cpu_bit_width((part.count - 1) / width) % 2,
                      splits + 2 * row / sort->sorter.tile,
                      row};
}

static void sort_by_merging(const merge_sorter *sort, const cpu_worker *worker, cpu_part part,
                            uint64_t row)
{
    cpu_bring_home(part);
    sort_run run = open_run(sort, part, sort->sorter.tile, row);
    run_tiles(&run, worker, 0, sort_tile);
    merge_runs(&run, worker);
}

// The parts of a tile that are left to be merged. Each has at least FIRST_RUN rows, since a shorter
// one can be sorted together with the next.
typedef struct leaves {
    uint64_t bounds[MAX_TILE / FIRST_RUN + 1];
    uint16_t listed[MAX_TILE / FIRST_RUN];
    uint64_t listed_count;
    uint64_t count;
    uint64_t end; // of the rows so far
} leaves;

static void end_leaf(leaves *found, bool is_sorted)
{
    if (!is_sorted)
        found->listed[found->listed_count++] = (uint16_t)found->count;
    found->bounds[++found->count] = found->end;
}

static void add_leaf(leaves *found, uint64_t rows, bool is_sorted)
{
    const uint64_t waiting = found->end - found->bounds[found->count];
    const bool takes_rest = is_sorted && waiting > 0 && rows >= 2 * (uint64_t)FIRST_RUN;
    if (takes_rest) {
        found->end += FIRST_RUN;
        end_leaf(found, false);
    }
    found->end += takes_rest ? rows - FIRST_RUN : rows;
    if (found->end - found->bounds[found->count] >= FIRST_RUN)
        end_leaf(found, is_sorted && (takes_rest || waiting == 0));
}

static void find_leaves(const merge_sorter *sort, const cpu_order *order, cpu_part part,
                        uint32_t splits_left, leaves *found)
{
    for (; part.count > LONGEST_UNSPLIT && splits_left > 0; splits_left--) {
        const cpu_parts parts = cpu_split_part(&sort->pivots, order, part);
        find_leaves(sort, order, parts.lesser, splits_left - 1, found);
        add_leaf(found, parts.equal, true);
        part = parts.greater;
    }
    cpu_bring_home(part);
    add_leaf(found, part.count, false);
}

// For a part that fits a tile. Not inlined, since its caller calls itself and `leaves` is large.
__attribute__((noinline)) static void sort_leaves(const merge_sorter *sort, const cpu_order *order,
                                                  cpu_part part)
{
    leaves found;
    found.bounds[0] = found.listed_count = found.count = found.end = 0;
    find_leaves(sort, order, part, 2 * cpu_bit_width(part.count / LONGEST_UNSPLIT), &found);
    if (found.end > found.bounds[found.count])
        end_leaf(&found, false);
    sort_within_tile(sort, order, (const cpu_columns[]){part.home, part.spare}, 0,
                     (impel_spans){found.listed_count, found.listed, found.bounds, 0},
                     found.listed);
}

static void sort_by_splitting(const merge_sorter *sort, const cpu_order *order, cpu_part part,
                              uint32_t splits_left, uint64_t row)
{
    for (; part.count > sort->sorter.tile && splits_left > 0; splits_left--) {
        const cpu_parts parts = cpu_split_part(&sort->pivots, order, part);
        sort_by_splitting(sort, order, parts.lesser, splits_left - 1, row);
        row += part.count - parts.greater.count;
        part = parts.greater;
    }
    if (part.count > sort->sorter.tile)
        sort_by_merging(sort, order->worker, part, row);
    else
        sort_leaves(sort, order, part);
}

static void sort_share(void *context, const cpu_worker *worker, uint64_t share)
{
    const sort_run *run = context;
    const merge_sorter *sort = run->sort;
    const uint64_t start = share * run->width;
    const cpu_part part = {cpu_columns_from(run->sides[0], start),
                           cpu_columns_from(run->sides[1], start),
                           cpu_min(run->width, run->length - start), true};
    cpu_order order;
    cpu_order_bind(&order, &sort->order, worker);
    const uint64_t few = part.count / ROWS_A_DESCENT;
    if (!sort->splitting_pays || part.count <= LONGEST_UNSPLIT ||
        count_descents(sort, &order, part.home, part.count, few) <= few)
        sort_by_merging(sort, worker, part, run->row + start);
    else
        sort_by_splitting(sort, &order, part, 2 * cpu_bit_width(part.count / sort->sorter.tile),
                          run->row + start);
    if (run->side != 0)
        cpu_columns_copy(part.spare, part.home, part.count);
}

// `worker` is NULL if all are to help.
static void sort_rows(const cpu_sorter *sorter, const cpu_worker *worker, cpu_columns rows,
                      uint64_t count, uint64_t spare_row)
{
    if (count < 2)
        return;
    const merge_sorter *sort = (const merge_sorter *)sorter;
    const cpu_part all = {rows, cpu_spare_rows(sorter, rows, spare_row), count, true};
    const uint64_t tiles = cpu_divide_up(count, sorter->tile);
    const uint64_t width = cpu_divide_up(tiles, worker ? 1 : sort->workers) * sorter->tile;
    sort_run run = open_run(sort, all, width, spare_row);
    if (worker)
        sort_share(&run, worker, 0);
    else
        cpu_job_run(sorter->plan, count * cpu_bit_width(sorter->tile), cpu_divide_up(count, width),
                    sort_share, &run);
    merge_runs(&run, worker);
}

static void sort_together(const cpu_sorter *sorter, cpu_columns rows, uint64_t count)
{
    sort_rows(sorter, NULL, rows, count, 0);
}

const cpu_sorter *cpu_plan_merge_sorter(cpu_job *job, const cpu_sort_request *request)
{
    merge_sorter *sort = cpu_allocate(&job->compiler, sizeof *sort);
    if (!sort)
        return NULL;
    const uint64_t capacity = request->capacity;
    const cpu_columns data = {.key_size = request->key->size, .value_size = request->value_size};
    const uint32_t row_bytes = data.key_size + data.value_size;
    sort->sorter = (cpu_sorter){sort_rows, sort_spans, sort_together, job->compiler.plan,
                                .capacity = capacity};
    sort->sorter.spare = cpu_reserve_shared(job, cpu_columns_bytes(data, capacity));
    sort->sorter.tile = cpu_tile(TILE_BYTES, row_bytes, cpu_min(capacity, MAX_TILE));
    sort->order = cpu_plan_order(job, request->order.less, data.key_size, sort->sorter.tile);
    sort->short_rows = cpu_plan_short_rows(job, &sort->order, false, data.value_size, capacity);
    // Vectors cannot pack wider keys, and a merge loop then moves them as quickly.
    sort->splitting_pays = !cpu_direct_loops(sort->order.program, NULL)->merge ||
                           (job->compiler.level > 0 && data.key_size <= sizeof(uint64_t));
    sort->pivots = cpu_plan_splits(job, data.key_size, capacity);
    sort->splits = cpu_reserve_shared(job, 2 * capacity / sort->sorter.tile * sizeof(uint64_t));
    sort->from_second = cpu_reserve_private(job, sort->sorter.tile);
    cpu_limit_workers(job, cpu_divide_up(request->elements, sort->sorter.tile));
    cpu_limit_memory(job, request->elements, row_bytes, CPU_SORT_SCRATCH_PERCENT);
    sort->workers = job->workers;
    return &sort->sorter;
}
