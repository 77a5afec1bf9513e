// A worker totals a tile, trades that for the total before it, and scans the tile while it is still
// in the cache.
#include "backends/cpu/primitives/scanner.h"

#include "backends/cpu/threads/relay.h"

#include <string.h>

enum {
    FOLD_TILE_BYTES = 64 * 1024,
    TREE_TILE_BYTES = 32 * 1024,
    SCRATCH_PERCENT = 2,
};

typedef struct scan_run {
    cpu_relay relay;
    const cpu_scanner *scanner;
    uint64_t begin;
    uint64_t end;
    uint32_t workers;
    bool has_initial;
    char *sums;    // the stack of tiles so far
    char *befores; // for each sum on it, the running total at its end
    cpu_element initial;
} scan_run;

void cpu_plan_scanner(cpu_job *job, cpu_scanner *scanner, const impel_view *input,
                      const impel_view *output, uint64_t capacity)
{
    const uint64_t size = input->type->size;
    const uint64_t tile =
        cpu_tile(scanner->combiner.as_tree ? TREE_TILE_BYTES : FOLD_TILE_BYTES, size, capacity);
    const uint64_t tiles = divide_up(capacity, tile);
    cpu_plan_combiner_tiles(job, &scanner->combiner, tile, true);
    scanner->plan = job->compiler.plan;
    scanner->capacity = capacity;
    scanner->input = cpu_compile_read(&job->compiler, input, tile);
    scanner->output = cpu_compile_write(&job->compiler, output, tile);
    scanner->stack_bytes = cpu_bit_width(tiles) * size;
    scanner->stacks = cpu_reserve_private(job, 2 * scanner->stack_bytes);
    scanner->buffer = cpu_reserve_private(job, max_u64(cpu_buffer_bytes(scanner->input, tile),
                                                       cpu_buffer_bytes(scanner->output, tile)));
    cpu_limit_workers(job, tiles);
    cpu_limit_memory(job, capacity, size, SCRATCH_PERCENT);
}

static bool has_total_before(const scan_run *run, uint64_t tile)
{
    return tile > 0 || run->has_initial;
}

// The result is only valid during this tile's turn, since later tiles may overwrite it.
static const void *total_before(const scan_run *run, uint64_t tile)
{
    if (tile == 0)
        return &run->initial;
    return run->befores + (uint64_t)__builtin_ctzll(tile) * run->scanner->combiner.size;
}

static void trade_totals(scan_run *run, const cpu_combiner *combiner, uint64_t tile, void *total,
                         void *before)
{
    const uint64_t size = run->scanner->combiner.size;
    cpu_relay_wait(&run->relay, tile);
    if (has_total_before(run, tile))
        memcpy(before, total_before(run, tile), size);
    char *after = run->befores + cpu_combiner_push(combiner, run->sums, tile, total) * size;
    const uint64_t first = (tile + 1) & tile; // of the tiles that `total` now covers
    if (has_total_before(run, first))
        cpu_combine(combiner, 1, total_before(run, first), total, after);
    else
        memcpy(after, total, size);
    cpu_relay_pass(&run->relay, tile);
}

// Whether a tile is totalled before it is scanned. If not, a lone worker's fold just carries on
// from one tile to the next. A `float` would lose too much that way, so the totals of its tiles go
// through the tree.
static bool totals_first(const scan_run *run)
{
    const cpu_combiner_plan *plan = &run->scanner->combiner;
    return run->workers > 1 || plan->as_tree ||
           (plan->sums_vectors && plan->rounds && plan->size == sizeof(float));
}

static void scan_tile(void *context, const cpu_worker *worker, uint64_t tile)
{
    scan_run *run = context;
    const cpu_scanner *scanner = run->scanner;
    cpu_combiner combiner;
    cpu_combiner_bind(&combiner, &scanner->combiner, worker);
    const uint64_t start = run->begin + tile * scanner->combiner.tile;
    const uint64_t count = min_u64(scanner->combiner.tile, run->end - start);
    void *buffer = cpu_private(worker, scanner->buffer);
    const void *input = cpu_read(worker, scanner->input, start, count, buffer);
    void *output = cpu_destination(scanner->output, start, buffer);

    cpu_element traded;
    cpu_element *before = &run->initial;
    if (totals_first(run)) {
        cpu_element total;
        cpu_combiner_total(&combiner, count, input, &total);
        before = &traded;
        trade_totals(run, &combiner, tile, &total, before);
    }
    // The workers take the tiles in rotation, so this worker's next tile is `workers` further on.
    combiner.ahead = cpu_uncached(scanner->input, scanner->capacity, start + run->workers * count);
    combiner.bypass = output != input && cpu_uncached(scanner->output, run->end - run->begin, 0);
    cpu_combiner_scan(&combiner, count, input, output, before, has_total_before(run, tile),
                      scanner->is_exclusive);
    cpu_write(worker, scanner->output, start, count, output);
}

void cpu_scan_stretch(const cpu_scanner *scanner, const cpu_worker *worker, uint64_t begin,
                      uint64_t end, const void *initial)
{
    const cpu_worker leader = cpu_worker_or_caller(scanner->plan, worker);
    scan_run run = {
        .scanner = scanner,
        .begin = begin,
        .end = end,
        .workers = worker ? 1 : ((const cpu_job *)scanner->plan->state)->workers,
        .has_initial = initial != NULL,
        .sums = cpu_private(&leader, scanner->stacks),
        .befores = cpu_private(&leader, scanner->stacks + scanner->stack_bytes),
    };
    if (initial)
        memcpy(&run.initial, initial, scanner->combiner.size);
    const uint64_t tiles = divide_up(end - begin, scanner->combiner.tile);
    cpu_job_run_on(scanner->plan, worker, end - begin, tiles, scan_tile, &run);
}
