// The scan primitive. A worker totals a tile, trades that for the total before it, and scans the
// tile while it is still in the cache.
#include "backends/cpu/primitives/combiner.h"
#include "backends/cpu/primitives/primitives.h"
#include "backends/cpu/threads/relay.h"

#include <string.h>

enum {
    FOLD_TILE_BYTES = 64 * 1024,
    TREE_TILE_BYTES = 32 * 1024,
    SCRATCH_PERCENT = 2,
};

typedef struct scan_job {
    cpu_job job;
    const cpu_program *input;
    const cpu_program *initial;
    const cpu_program *output;
    cpu_combiner_plan combiner;
    uint64_t sums;    // the stack of tiles so far
    uint64_t befores; // for each sum on it, the running total at its end
    uint64_t buffer;
} scan_job;

typedef struct scan_run {
    cpu_relay relay;
    const scan_job *scan;
    uint64_t length;
    char *sums;
    char *befores;
    cpu_element initial;
} scan_run;

impel_status cpu_plan_scan(const impel_task *task, impel_plan *plan)
{
    scan_job *scan = cpu_job_begin(task, plan, sizeof *scan);
    if (!scan)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    cpu_job *job = &scan->job;
    const impel_scan_task *asked = &task->as.scan;
    const uint64_t capacity = task->length.capacity;
    const uint64_t size = asked->input->type->size;
    scan->combiner = cpu_plan_combiner(job, asked->combine, task->reproducible, capacity);
    const uint64_t tile =
        cpu_tile(scan->combiner.as_tree ? TREE_TILE_BYTES : FOLD_TILE_BYTES, size, capacity);
    const uint64_t tiles = cpu_divide_up(capacity, tile);
    cpu_plan_combiner_tiles(job, &scan->combiner, tile, true);
    scan->input = cpu_compile_read(&job->compiler, asked->input, tile);
    scan->initial = cpu_compile_read(&job->compiler, asked->initial, 1);
    scan->output = cpu_compile_write(&job->compiler, asked->output, tile);
    scan->sums = cpu_reserve_shared(job, cpu_bit_width(tiles) * size);
    scan->befores = cpu_reserve_shared(job, cpu_bit_width(tiles) * size);
    scan->buffer = cpu_reserve_private(
        job, cpu_max(cpu_buffer_bytes(scan->input, tile), cpu_buffer_bytes(scan->output, tile)));
    cpu_limit_workers(job, tiles);
    cpu_limit_memory(job, capacity, size, SCRATCH_PERCENT);
    return cpu_job_finish(job);
}

static bool has_total_before(const scan_run *run, uint64_t tile)
{
    return tile > 0 || run->scan->initial;
}

// Later tiles may overwrite it.
static const void *total_before(const scan_run *run, uint64_t tile)
{
    if (tile == 0)
        return &run->initial;
    return run->befores + (uint64_t)__builtin_ctzll(tile) * run->scan->combiner.size;
}

static void trade_totals(scan_run *run, const cpu_combiner *combiner, uint64_t tile, void *total,
                         void *before)
{
    const uint64_t size = run->scan->combiner.size;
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

static void scan_tile(void *context, const cpu_worker *worker, uint64_t tile)
{
    scan_run *run = context;
    const scan_job *scan = run->scan;
    cpu_combiner combiner;
    cpu_combiner_bind(&combiner, &scan->combiner, worker);
    const uint64_t start = tile * scan->combiner.tile;
    const uint64_t count = cpu_min(scan->combiner.tile, run->length - start);
    void *buffer = cpu_private(worker, scan->buffer);
    const void *input = cpu_read(worker, scan->input, start, count, buffer);
    void *output = cpu_destination(scan->output, start, buffer);

    // A lone worker's fold just carries on from one tile to the next.
    cpu_element traded;
    cpu_element *before = &run->initial;
    if (scan->job.workers > 1 || scan->combiner.as_tree) {
        cpu_element total;
        cpu_combiner_total(&combiner, count, input, &total);
        before = &traded;
        trade_totals(run, &combiner, tile, &total, before);
    }
    // Workers that wait for one another take the tiles in turn.
    combiner.ahead =
        cpu_uncached(scan->input, run->length, start + scan->job.workers * scan->combiner.tile);
    combiner.bypass = output != input && cpu_uncached(scan->output, run->length, 0);
    const bool exclusive = scan->initial != NULL;
    cpu_combiner_scan(&combiner, count, input, output, before, has_total_before(run, tile),
                      exclusive);
    cpu_write(worker, scan->output, start, count, output);
}

impel_status cpu_run_scan(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const scan_job *scan = plan->state;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    scan_run run = {
        .scan = scan,
        .length = cpu_length(&caller, task->length, scan->job.count),
        .sums = cpu_shared(plan, scan->sums),
        .befores = cpu_shared(plan, scan->befores),
    };
    if (scan->initial && run.length > 0)
        cpu_evaluate(&caller, scan->initial, 0, 1, NULL, NULL, &run.initial);
    cpu_job_run(plan, run.length, cpu_divide_up(run.length, scan->combiner.tile), scan_tile, &run);
    return IMPEL_OK;
}
