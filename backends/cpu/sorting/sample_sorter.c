// The comparison sort, which is a stable sample sort. It distributes the rows into buckets, and
// each of those again, until the buckets are short enough to be sorted side by side. Rows that are
// nearly in order, or that keep splitting badly, are merged instead.
#include "backends/cpu/sorting/distribution.h"

#include <stdatomic.h>

enum {
    MAX_DEPTH = 8,       // of buckets within buckets; 2^32 rows usually take 4
    FEWEST_SPLIT = 512,  // rows of a whole input; with fewer, merging is as quick
    ROWS_A_DESCENT = 32, // with fewer descents than that, rows are nearly in order
    LEAVES_AT_ONCE = 64,
    CHECKED_AT_ONCE = 1 << 16, // rows that one worker looks through for descents
    SHARES_A_WORKER = 2,       // a bucket with more than such a share is split again by all
};

typedef struct sample_sorter {
    cpu_sorter sorter;
    cpu_merge_plan merge;
    cpu_splitter_plan splitters;
    cpu_distribution_plan distribution;
    uint64_t bounds; // a table for each depth
    uint64_t leaves;
} sample_sorter;

// A leaf is a bucket that is short enough to need no more splits. Leaves wait here, in a list for
// each length, until there are enough to sort side by side.
typedef struct leaves {
    cpu_columns base; // the row that `starts` count from
    uint32_t counts[CPU_LONGEST_SHORT_ROW + 1];
    uint32_t starts[CPU_LONGEST_SHORT_ROW + 1][LEAVES_AT_ONCE];
} leaves;

// One worker's sort of some rows.
typedef struct lone_sort {
    const sample_sorter *sort;
    cpu_order order;
    leaves *waiting;
} lone_sort;

static void sort_leaves(const lone_sort *own, uint32_t length)
{
    leaves *waiting = own->waiting;
    cpu_sort_short_rows(&own->sort->merge.short_rows, &own->order,
                        (cpu_short_rows){length, waiting->counts[length], waiting->starts[length]},
                        waiting->base);
    waiting->counts[length] = 0;
}

static void sort_all_leaves(const lone_sort *own)
{
    for (uint32_t length = 2; length <= CPU_LONGEST_SHORT_ROW; length++) {
        if (own->waiting->counts[length] > 0)
            sort_leaves(own, length);
    }
}

static uint64_t *bounds_at(const sample_sorter *sort, const cpu_worker *worker, uint32_t depth)
{
    return (uint64_t *)cpu_private(worker, sort->bounds) +
           (uint64_t)depth * (cpu_most_buckets(&sort->splitters) + 1);
}

// Every bucket reuses the same first rows of the spare copy, so that those stay in the cache.
static cpu_stretch bucket_of(cpu_stretch rows, const uint64_t *bounds, uint32_t bucket)
{
    rows.home = cpu_columns_from(rows.home, bounds[bucket]);
    rows.count = bounds[bucket + 1] - bounds[bucket];
    return rows;
}

// `rows` are too many for a leaf, and start `first` rows after the base of the waiting leaves.
static void split_alone(const lone_sort *own, cpu_stretch rows, uint64_t first, uint32_t depth)
{
    const sample_sorter *sort = own->sort;
    const cpu_worker *worker = own->order.worker;
    if (depth == MAX_DEPTH) {
        cpu_merge_sort(&sort->merge, worker, rows);
        return;
    }
    uint64_t *bounds = bounds_at(sort, worker, depth);
    const cpu_splitters splitters =
        cpu_choose_splitters(&sort->splitters, &own->order, rows.home.keys, rows.count);
    cpu_distribute(&sort->distribution, worker, splitters, rows, bounds);
    leaves *waiting = own->waiting;
    for (uint32_t bucket = 0; bucket < cpu_bucket_count(splitters); bucket++) {
        const uint64_t length = bounds[bucket + 1] - bounds[bucket];
        if (cpu_holds_ties(splitters, bucket))
            continue;
        if (length > sort->merge.short_rows.longest) {
            split_alone(own, bucket_of(rows, bounds, bucket), first + bounds[bucket], depth + 1);
            continue;
        }
        waiting->starts[length][waiting->counts[length]++] = (uint32_t)(first + bounds[bucket]);
        if (waiting->counts[length] == LEAVES_AT_ONCE)
            sort_leaves(own, (uint32_t)length);
    }
}

static lone_sort begin_alone(const sample_sorter *sort, const cpu_worker *worker, cpu_columns base)
{
    lone_sort own = {sort, .waiting = cpu_private(worker, sort->leaves)};
    cpu_order_bind(&own.order, &sort->merge.order, worker);
    own.waiting->base = base;
    memset(own.waiting->counts, 0, sizeof own.waiting->counts);
    return own;
}

// `rows` must be fewer than 2^32, since the start of a leaf has 32 bits.
static void sort_bucket_alone(const sample_sorter *sort, const cpu_worker *worker, cpu_stretch rows,
                              uint32_t depth)
{
    if (rows.count < FEWEST_SPLIT) {
        cpu_merge_sort(&sort->merge, worker, rows);
        return;
    }
    const lone_sort own = begin_alone(sort, worker, rows.home);
    split_alone(&own, rows, 0, depth);
    sort_all_leaves(&own);
}

// A split by all the workers, after which each of them sorts whole buckets.
typedef struct shared_split {
    const sample_sorter *sort;
    cpu_stretch rows;
    cpu_splitters splitters;
    const uint64_t *bounds;
    uint32_t depth;
    uint64_t fair_share; // the most rows that are left to one worker
} shared_split;

// The buckets are gone through twice, first for those above the mean size and then for the rest.
// The last ones to start are then short, so the workers finish at about the same time.
static void sort_fair_bucket(void *context, const cpu_worker *worker, uint64_t item)
{
    const shared_split *split = context;
    const uint32_t buckets = cpu_bucket_count(split->splitters);
    const uint32_t index = (uint32_t)(item % buckets);
    cpu_stretch bucket = bucket_of(split->rows, split->bounds, index);
    const bool is_long = bucket.count > split->rows.count >> split->splitters.levels;
    if (is_long != (item < buckets) || bucket.count > split->fair_share ||
        cpu_holds_ties(split->splitters, index))
        return;
    const uint64_t own_rows = worker->index * split->fair_share;
    bucket.spare = cpu_columns_from(bucket.spare, own_rows);
    bucket.spare_row += own_rows;
    sort_bucket_alone(split->sort, worker, bucket, split->depth + 1);
}

static void split_together(const sample_sorter *sort, cpu_stretch rows, uint64_t fair_share,
                           uint32_t depth)
{
    if (depth == MAX_DEPTH) {
        cpu_merge_sort(&sort->merge, NULL, rows);
        return;
    }
    const cpu_worker caller = cpu_worker_at(sort->sorter.plan, 0);
    cpu_order order;
    cpu_order_bind(&order, &sort->merge.order, &caller);
    uint64_t *bounds = bounds_at(sort, &caller, depth);
    const cpu_splitters splitters =
        cpu_choose_splitters(&sort->splitters, &order, rows.home.keys, rows.count);
    cpu_distribute(&sort->distribution, NULL, splitters, rows, bounds);
    shared_split split = {sort, rows, splitters, bounds, depth, fair_share};
    cpu_job_run(sort->sorter.plan, rows.count * cpu_bit_width(rows.count),
                2 * (uint64_t)cpu_bucket_count(splitters), sort_fair_bucket, &split);
    for (uint32_t index = 0; index < cpu_bucket_count(splitters); index++) {
        const cpu_stretch bucket = bucket_of(rows, bounds, index);
        if (bucket.count > fair_share && !cpu_holds_ties(splitters, index))
            split_together(sort, bucket, fair_share, depth + 1);
    }
}

typedef struct descent_count {
    const sample_sorter *sort;
    cpu_stretch rows;
    uint64_t few;
    _Atomic uint64_t found;
} descent_count;

static void count_some_descents(void *context, const cpu_worker *worker, uint64_t part)
{
    descent_count *count = context;
    const uint64_t first = part * CHECKED_AT_ONCE;
    if (count->found > count->few)
        return;
    cpu_order order;
    cpu_order_bind(&order, &count->sort->merge.order, worker);
    count->found += cpu_count_descents(
        &count->sort->merge, &order, cpu_columns_from(count->rows.home, first).keys,
        min_u64(CHECKED_AT_ONCE + 1, count->rows.count - first), count->few);
}

// `worker` is NULL if all are to help.
static void sort_rows(const cpu_sorter *sorter, const cpu_worker *worker, cpu_columns home,
                      uint64_t count, uint64_t spare_row)
{
    const sample_sorter *sort = (const sample_sorter *)sorter;
    const cpu_stretch rows = {home, cpu_spare_rows(sorter, home, spare_row), spare_row, count};
    if (count < FEWEST_SPLIT) {
        cpu_merge_sort(&sort->merge, worker, rows); // which looks for descents itself
        return;
    }
    descent_count descents = {sort, rows, count / ROWS_A_DESCENT, 0};
    cpu_job_run_on(sorter->plan, worker, count, divide_up(count, CHECKED_AT_ONCE),
                   count_some_descents, &descents);
    if (descents.found == 0)
        return;
    const cpu_worker alone = cpu_worker_or_caller(sorter->plan, worker);
    const uint32_t workers = worker ? 1 : cpu_job_workers(sorter->plan);
    // A lone worker cannot split 2^32 rows or more, and cannot ask the others, which may be busy.
    const bool is_too_long_alone = worker && count > UINT32_MAX;
    if (descents.found <= descents.few || is_too_long_alone)
        cpu_merge_sort(&sort->merge, worker, rows);
    else if (count <= UINT32_MAX && (workers == 1 || count <= sort->merge.tile))
        sort_bucket_alone(sort, &alone, rows, 0);
    else
        split_together(sort, rows, min_u64(UINT32_MAX, count / workers / SHARES_A_WORKER), 0);
}

static void sort_together(const cpu_sorter *sorter, cpu_columns rows, uint64_t count)
{
    sort_rows(sorter, NULL, rows, count, 0);
}

static void sort_spans(const cpu_sorter *sorter, const cpu_worker *worker, cpu_columns rows,
                       const impel_spans *spans, uint64_t spare_row)
{
    const sample_sorter *sort = (const sample_sorter *)sorter;
    uint16_t listed[CPU_MAX_MERGED_SPANS];
    impel_spans short_ones = {0, listed, spans->bounds, 0};
    for (uint64_t i = 0; i < spans->count; i++) {
        const uint64_t start = cpu_span_start(spans, i);
        const uint64_t length = cpu_span_length(spans, i);
        if (length >= FEWEST_SPLIT)
            sort_rows(sorter, worker, cpu_columns_from(rows, start), length, spare_row);
        else
            listed[short_ones.count++] = spans->listed[i];
    }
    cpu_order order;
    cpu_order_bind(&order, &sort->merge.order, worker);
    cpu_merge_sort_spans(&sort->merge, &order, rows, cpu_spare_rows(sorter, rows, spare_row),
                         &short_ones);
}

const cpu_sorter *cpu_plan_sample_sorter(cpu_job *job, const cpu_sort_request *request)
{
    sample_sorter *sort = cpu_allocate(&job->compiler, sizeof *sort);
    if (!sort)
        return NULL;
    const uint64_t capacity = request->capacity;
    const cpu_columns data = {.key_size = request->key->size, .value_size = request->value_size};
    const uint32_t row_bytes = data.key_size + data.value_size;
    sort->merge = cpu_plan_merge_sorts(job, request);
    sort->sorter =
        (cpu_sorter){sort_rows,
                     sort_spans,
                     sort_together,
                     job->compiler.plan,
                     sort->merge.tile,
                     capacity,
                     .spare = cpu_reserve_shared(job, cpu_columns_bytes(data, capacity))};
    if (capacity >= FEWEST_SPLIT) {
        sort->splitters = cpu_plan_splitters(job, &sort->merge, capacity);
        sort->distribution = cpu_plan_distributions(job, &sort->splitters, row_bytes, capacity);
        sort->bounds = cpu_reserve_private(job, MAX_DEPTH * sizeof(uint64_t) *
                                                    (cpu_most_buckets(&sort->splitters) + 1));
        sort->leaves = cpu_reserve_private(job, sizeof(leaves));
    }
    cpu_limit_workers(job, divide_up(request->elements, sort->merge.tile));
    cpu_limit_memory(job, request->elements, row_bytes, CPU_SORT_SCRATCH_PERCENT);
    return &sort->sorter;
}
