// Each tile of the rows is put in the order of its buckets, in the spare copy. Then each bucket
// collects its piece from every tile. So a row is classified only once, its bucket is remembered
// only while its tile is in the cache, and rows cross the memory bus in long pieces.
#include "backends/cpu/sorting/distribution.h"

enum {
    TILE_BYTES = 128 * 1024,
    MAX_TILE = 1 << 15, // so that a place in a tile has 16 bits
    BUCKETS_AT_ONCE = 8,
    COLLECTIONS_A_WORKER = 8, // enough that the workers finish at about the same time
};

typedef struct distribution {
    const cpu_distribution_plan *plan;
    cpu_splitters splitters;
    cpu_stretch rows;
    uint64_t tiles;
    uint16_t *tables; // for each tile, where each bucket starts in it, and where the last ends
    uint64_t *bounds;
    uint64_t stripes; // of consecutive tiles
} distribution;

static uint64_t table_entries(const cpu_splitter_plan *splitters)
{
    return cpu_most_buckets(splitters) + 1;
}

cpu_distribution_plan cpu_plan_distributions(cpu_job *job, const cpu_splitter_plan *splitters,
                                             uint32_t row_bytes, uint64_t capacity)
{
    cpu_distribution_plan plan = {.tile =
                                      cpu_tile(TILE_BYTES, row_bytes, min_u64(capacity, MAX_TILE))};
    const uint64_t table_bytes = table_entries(splitters) * sizeof(uint16_t);
    plan.ordering = cpu_plan_bucket_order(job, splitters, plan.tile);
    plan.own_table = cpu_reserve_private(job, table_bytes);
    // A pass finds its tables from its place in the spare copy. It needs one for each of its tiles,
    // and the last may be short. Two for each whole tile keep passes that run side by side apart.
    if (capacity > plan.tile)
        plan.tables = cpu_reserve_shared(job, 2 * capacity / plan.tile * table_bytes);
    return plan;
}

static uint16_t *table_of(const distribution *pass, uint64_t tile)
{
    return pass->tables + tile * (cpu_bucket_count(pass->splitters) + 1);
}

static void order_tile(void *context, const cpu_worker *worker, uint64_t tile)
{
    const distribution *pass = context;
    const uint64_t first = tile * pass->plan->tile;
    const cpu_tile_rows rows = {
        cpu_columns_from(pass->rows.home, first), cpu_columns_from(pass->rows.spare, first),
        min_u64(pass->plan->tile, pass->rows.count - first), pass->tiles == 1};
    cpu_order_by_bucket(&pass->plan->ordering, worker, pass->splitters, rows, table_of(pass, tile));
}

static void find_bounds(const distribution *pass)
{
    const uint32_t bucket_count = cpu_bucket_count(pass->splitters);
    uint64_t *restrict bounds = pass->bounds;
    memset(bounds, 0, (bucket_count + 1) * sizeof *bounds);
    for (uint64_t tile = 0; tile < pass->tiles; tile++) {
        const uint16_t *table = table_of(pass, tile);
        for (uint32_t bucket = 0; bucket <= bucket_count; bucket++)
            bounds[bucket] += table[bucket];
    }
}

// Collects the pieces of one group of buckets from one stripe of tiles. Neighbouring buckets are
// collected together, since their pieces lie side by side in each tile.
static void collect_buckets(void *context, const cpu_worker *worker, uint64_t item)
{
    (void)worker;
    const distribution *pass = context;
    const uint64_t first = item / pass->stripes * BUCKETS_AT_ONCE;
    const uint64_t count = min_u64(BUCKETS_AT_ONCE, cpu_bucket_count(pass->splitters) - first);
    const uint64_t begin = cpu_part_start(pass->tiles, pass->stripes, item % pass->stripes);
    const uint64_t end = cpu_part_start(pass->tiles, pass->stripes, item % pass->stripes + 1);
    uint64_t places[BUCKETS_AT_ONCE];
    memcpy(places, pass->bounds + first, count * sizeof *places);
    for (uint64_t tile = 0; tile < begin; tile++) {
        const uint16_t *starts = table_of(pass, tile) + first;
        for (uint64_t i = 0; i < count; i++)
            places[i] += (uint64_t)(starts[i + 1] - starts[i]);
    }
    for (uint64_t tile = begin; tile < end; tile++) {
        const uint16_t *starts = table_of(pass, tile) + first;
        const cpu_columns from = cpu_columns_from(pass->rows.spare, tile * pass->plan->tile);
        if (tile + 1 < end) {
            const uint16_t *next = table_of(pass, tile + 1) + first;
            cpu_columns_prefetch(cpu_columns_from(from, pass->plan->tile + next[0]),
                                 (uint64_t)(next[count] - next[0]));
        }
        for (uint64_t i = 0; i < count; i++) {
            const uint64_t length = (uint64_t)(starts[i + 1] - starts[i]);
            cpu_columns_copy(cpu_columns_from(pass->rows.home, places[i]),
                             cpu_columns_from(from, starts[i]), length);
            places[i] += length;
        }
    }
}

void cpu_distribute(const cpu_distribution_plan *plan, const cpu_worker *worker,
                    cpu_splitters splitters, cpu_stretch rows, uint64_t *bounds)
{
    const impel_plan *const whole = plan->ordering.splitters->merge->plan;
    distribution pass = {plan, splitters, rows, divide_up(rows.count, plan->tile),
                         .bounds = bounds};
    if (pass.tiles == 1) {
        const cpu_worker alone = cpu_worker_or_caller(whole, worker);
        pass.tables = cpu_private(&alone, plan->own_table);
        order_tile(&pass, &alone, 0);
        find_bounds(&pass);
        cpu_columns_copy(rows.home, rows.spare, rows.count);
        return;
    }
    pass.tables = (uint16_t *)cpu_shared(whole, plan->tables) +
                  2 * rows.spare_row / plan->tile * table_entries(plan->ordering.splitters);
    cpu_job_run_on(whole, worker, UINT64_MAX, pass.tiles, order_tile, &pass);
    find_bounds(&pass);
    const uint64_t groups = divide_up(cpu_bucket_count(splitters), BUCKETS_AT_ONCE);
    const uint64_t workers = worker ? 1 : cpu_job_workers(whole);
    const uint64_t wanted = workers > 1 ? workers * COLLECTIONS_A_WORKER : 1;
    pass.stripes = min_u64(pass.tiles, divide_up(wanted, groups));
    cpu_job_run_on(whole, worker, rows.count, groups * pass.stripes, collect_buckets, &pass);
}
