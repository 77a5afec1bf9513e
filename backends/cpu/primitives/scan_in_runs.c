// Scans that start again with each run. A worker scans its tile as if a run began there.
// It then trades its last total for the one before the tile, and adds that to the elements which
// continue the earlier run. Adding it last keeps a long float total from swallowing small terms.
#include "backends/cpu/evaluation/flags.h"
#include "backends/cpu/evaluation/moves.h"
#include "backends/cpu/primitives/combiner.h"
#include "backends/cpu/primitives/primitives.h"
#include "backends/cpu/threads/relay.h"

#include <string.h>

enum {
    TILE_BYTES = 32 * 1024,
    SCRATCH_PERCENT = 2,
};

typedef struct runs_job {
    cpu_job job;
    const cpu_program *input;
    const cpu_program *edges;
    const cpu_program *initial;
    const cpu_program *output;
    cpu_combiner_plan combiner;
    uint64_t initials; // a tile of copies
    uint64_t flags;
    uint64_t buffer;
    uint64_t totals; // after a place for the total before the tile
} runs_job;

typedef struct runs_run {
    cpu_relay relay;
    const runs_job *scan;
    uint64_t length;
    const char *initials;
    cpu_element open; // the total of the run that the tiles so far end in
} runs_run;

typedef struct tile {
    runs_run *run;
    cpu_combiner combiner;
    uint64_t index;
    uint64_t start;
    uint64_t count;
    bool *edges;
    const char *input;
    char *before;
} tile;

impel_status cpu_plan_scan_in_runs(const impel_task *task, impel_plan *plan)
{
    const impel_scan_in_runs_task *asked = &task->as.scan_in_runs;
    if (task->reproducible)
        return IMPEL_DECLINED;
    runs_job *scan = cpu_job_begin(task, plan, sizeof *scan);
    if (!scan)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    cpu_job *job = &scan->job;
    const uint64_t capacity = task->length.capacity;
    const uint64_t size = asked->input->type->size;
    const uint64_t count = cpu_tile(TILE_BYTES, size, capacity);
    scan->combiner = cpu_plan_combiner(job, asked->combine, false, capacity);
    if (!cpu_direct_loops(scan->combiner.program, NULL)->segments)
        return cpu_job_decline(job);
    cpu_plan_combiner_tiles(job, &scan->combiner, count, true);
    scan->input = cpu_compile_read(&job->compiler, asked->input, count);
    scan->edges = cpu_compile_read(&job->compiler, asked->edges, count);
    scan->initial = cpu_compile_read(&job->compiler, asked->initial, 1);
    scan->output = cpu_compile_write(&job->compiler, asked->output, count);
    scan->initials = cpu_reserve_shared(job, asked->initial ? count * size : 0);
    scan->flags = cpu_reserve_private(job, count);
    scan->buffer = cpu_reserve_private(job, cpu_buffer_bytes(scan->input, count));
    scan->totals = cpu_reserve_private(job, (count + 1) * size);
    cpu_limit_workers(job, cpu_divide_up(capacity, count));
    cpu_limit_memory(job, capacity, size, SCRATCH_PERCENT);
    return cpu_job_finish(job);
}

static bool has_total_before(const tile *t)
{
    return t->index > 0 || t->run->scan->initial;
}

// Takes the total before the tile, and passes on `last`, the total of the tile's last run.
static void trade_totals(const tile *t, const void *last, bool has_one_run)
{
    runs_run *run = t->run;
    const uint32_t size = t->combiner.plan->size;
    cpu_relay_wait(&run->relay, t->index);
    memcpy(t->before, &run->open, size);
    if (has_one_run && has_total_before(t))
        cpu_combine(&t->combiner, 1, t->before, last, &run->open);
    else
        memcpy(&run->open, last, size);
    cpu_relay_pass(&run->relay, t->index);
}

// A tile with no edge is a tile of an ordinary scan.
static const void *scan_one_run(const tile *t)
{
    const runs_job *scan = t->run->scan;
    void *totals = cpu_destination(scan->output, t->start, t->before + scan->combiner.size);
    cpu_element total;
    cpu_combiner_total(&t->combiner, t->count, t->input, &total);
    trade_totals(t, &total, true);
    cpu_combiner_scan(&t->combiner, t->count, t->input, totals, t->before, has_total_before(t),
                      scan->initial != NULL);
    return totals;
}

// The exclusive totals are the inclusive ones, a place later, if `initial` stands in for the last
// element of each run. `continuing` elements come before the first edge.
static const void *scan_several_runs(const tile *t, uint64_t continuing)
{
    const runs_job *scan = t->run->scan;
    const cpu_combiner *combiner = &t->combiner;
    const uint32_t size = scan->combiner.size;
    const void *terms = t->input;
    void *totals = t->before + size;
    if (scan->initial) {
        cpu_blend(combiner->worker->level, size, t->count, totals, t->edges, t->run->initials,
                  terms);
        terms = totals;
    } else {
        totals = cpu_destination(scan->output, t->start, totals);
    }
    cpu_element total;
    memcpy(&total, terms, size);
    t->edges[0] = true;
    combiner->loops->segments(combiner->captures, t->count, t->edges, terms, totals, &total);
    trade_totals(t, &total, false);
    if (has_total_before(t))
        cpu_combine_onto(combiner, t->before, continuing, totals);
    return scan->initial ? t->before : totals;
}

static void scan_tile(void *context, const cpu_worker *worker, uint64_t index)
{
    runs_run *run = context;
    const runs_job *scan = run->scan;
    tile t = {.run = run,
              .index = index,
              .start = index * scan->combiner.tile,
              .edges = cpu_private(worker, scan->flags),
              .before = cpu_private(worker, scan->totals)};
    t.count = cpu_min(scan->combiner.tile, run->length - t.start);
    cpu_combiner_bind(&t.combiner, &scan->combiner, worker);
    cpu_evaluate(worker, scan->edges, t.start, t.count, NULL, NULL, t.edges);
    t.input = cpu_read(worker, scan->input, t.start, t.count, cpu_private(worker, scan->buffer));

    const bool *edge = memchr(t.edges, true, t.count);
    cpu_write(worker, scan->output, t.start, t.count,
              edge ? scan_several_runs(&t, (uint64_t)(edge - t.edges)) : scan_one_run(&t));
}

impel_status cpu_run_scan_in_runs(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const runs_job *scan = plan->state;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    const uint64_t count = cpu_length(&caller, task->length, scan->job.count);
    char *initials = cpu_shared(plan, scan->initials);
    runs_run run = {.scan = scan, .length = count, .initials = initials};
    if (scan->initial && count > 0) {
        const uint32_t size = scan->combiner.size;
        cpu_evaluate(&caller, scan->initial, 0, 1, NULL, NULL, &run.open);
        cpu_copy_pitched(size, cpu_min(count, scan->combiner.tile), initials, size, &run.open, 0);
    }
    cpu_job_run(plan, count, cpu_divide_up(count, scan->combiner.tile), scan_tile, &run);
    return IMPEL_OK;
}
