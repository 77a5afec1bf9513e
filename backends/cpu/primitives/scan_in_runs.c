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
    BLOCK_BYTES = 1024, // short, so that reading memory overlaps with the work
    LEAST_BLOCK = 128,  // elements, which pay for a block's calls
    SCRATCH_PERCENT = 2,
};

typedef struct runs_job {
    cpu_job job;
    const cpu_program *input;
    const cpu_program *edges;
    const cpu_program *keys; // or NULL
    const cpu_program *equal;
    const cpu_program *initial;
    const cpu_program *output;
    cpu_combiner_plan combiner;
    uint64_t block;
    uint64_t initials; // a block of copies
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
    uint64_t continuing; // how many elements come before its first edge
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
    if (!scan->combiner.loops.segments)
        return cpu_job_decline(job);
    cpu_plan_combiner_tiles(job, &scan->combiner, count, true);
    const uint64_t block = scan->block =
        cpu_tile(max_u64(BLOCK_BYTES, LEAST_BLOCK * size), size, count);
    scan->input = cpu_compile_read(&job->compiler, asked->input, block);
    scan->edges = cpu_compile_read(&job->compiler, asked->edges, block);
    if (asked->keys && asked->keys->kind == IMPEL_VIEW_MEMORY) {
        scan->keys = cpu_compile_read(&job->compiler, asked->keys, block);
        scan->equal = cpu_compile_read(&job->compiler, asked->equal, block);
    }
    scan->initial = cpu_compile_read(&job->compiler, asked->initial, 1);
    scan->output = cpu_compile_write(&job->compiler, asked->output, count);
    scan->initials = cpu_reserve_shared(job, asked->initial ? block * size : 0);
    scan->flags = cpu_reserve_private(job, block);
    scan->buffer = cpu_reserve_private(job, cpu_buffer_bytes(scan->input, block));
    scan->totals = cpu_reserve_private(job, (count + 1) * size);
    cpu_limit_workers(job, divide_up(capacity, count));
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

// The `count` elements of a tile from `done` on.
typedef struct block {
    uint64_t done;
    uint64_t count;
    const void *terms;
    bool *edges;
    bool has_edge;
} block;

// Comparing the keys where they lie costs less for each block than evaluating `edges` does. But
// that view also knows what to do at the two ends of the input.
static void find_edges(const runs_run *run, const cpu_worker *worker, uint64_t start,
                       uint64_t count, bool *edges)
{
    const runs_job *scan = run->scan;
    if (!scan->keys || cpu_buffer_bytes(scan->keys, 1) > 0 || start == 0 ||
        start + count == run->length) {
        cpu_evaluate(worker, scan->edges, start, count, NULL, NULL, edges);
        return;
    }
    const uint64_t first = scan->initial ? start : start - 1;
    cpu_apply(worker, scan->equal, count, cpu_read(worker, scan->keys, first, count, NULL),
              cpu_read(worker, scan->keys, first + 1, count, NULL), edges);
    cpu_invert_flags(worker->level, count, edges);
}

static block read_block(tile *t, uint64_t done)
{
    const runs_job *scan = t->run->scan;
    const cpu_worker *worker = t->combiner.worker;
    const uint64_t start = t->start + done;
    const uint64_t count = min_u64(scan->block, t->count - done);
    bool *edges = cpu_private(worker, scan->flags);
    cpu_fetch_ahead(scan->input, t->run->length, start, count);
    cpu_fetch_ahead(scan->output, t->run->length, start, count);
    find_edges(t->run, worker, start, count, edges);
    cpu_fetch_ahead(scan->keys, t->run->length, start, count);
    const void *terms =
        cpu_read(worker, scan->input, start, count, cpu_private(worker, scan->buffer));
    const bool *edge = memchr(edges, true, count);
    if (t->continuing == done)
        t->continuing += edge ? (uint64_t)(edge - edges) : count;
    return (block){done, count, terms, edges, edge != NULL};
}

// Carries `total` through a block, and writes it after each element to `totals`. The exclusive
// totals are these, a place later, if `initial` stands in for the last element of each run.
static void scan_block(const tile *t, block next, char *totals, void *total)
{
    const cpu_combiner *combiner = &t->combiner;
    const uint32_t size = combiner->plan->size;
    if (next.has_edge && t->run->scan->initial) {
        cpu_blend(combiner->worker->level, size, next.count, totals, next.edges, t->run->initials,
                  next.terms);
        next.terms = totals;
    }
    if (next.done == 0) {
        memcpy(total, next.terms, size);
        next.edges[0] = true;
    }
    if (next.has_edge || next.done == 0)
        combiner->loops->segments(combiner->captures, next.count, next.edges, next.terms, totals,
                                  total);
    else
        combiner->loops->scan(combiner->captures, next.count, next.terms, totals, total, false);
}

static void scan_by_operator(tile *t)
{
    const runs_job *scan = t->run->scan;
    const uint32_t size = scan->combiner.size;
    char *totals = t->before + size;
    if (!scan->initial)
        totals = cpu_destination(scan->output, t->start, totals);
    cpu_element total;
    for (uint64_t done = 0; done < t->count; done += scan->block)
        scan_block(t, read_block(t, done), totals + done * size, &total);
    trade_totals(t, &total, t->continuing == t->count);
    if (has_total_before(t))
        cpu_combine_onto(&t->combiner, t->before, t->continuing, totals);
    cpu_write(t->combiner.worker, scan->output, t->start, t->count,
              scan->initial ? t->before : totals);
}

// The built-in sum has an exclusive loop, and a total to start from, so it needs no extra passes.
static void sum_exclusively(tile *t)
{
    const runs_job *scan = t->run->scan;
    const cpu_combiner_plan *sum = &scan->combiner;
    const void *const initial = t->run->initials;
    char *totals = cpu_destination(scan->output, t->start, t->before + sum->size);
    cpu_element total;
    cpu_write_sum_identity(sum->size, sum->rounds, &total);
    for (uint64_t done = 0; done < t->count; done += scan->block) {
        const block next = read_block(t, done);
        char *place = totals + done * sum->size;
        if (next.has_edge)
            sum->exclusive_segments(&initial, next.count, next.edges, next.terms, place, &total);
        else
            sum->loops.scan(NULL, next.count, next.terms, place, &total, true);
    }
    trade_totals(t, &total, t->continuing == t->count);
    // The element at the first edge is the last of the earlier run.
    cpu_combine_onto(&t->combiner, t->before, min_u64(t->continuing + 1, t->count), totals);
    cpu_write(t->combiner.worker, scan->output, t->start, t->count, totals);
}

static void scan_tile(void *context, const cpu_worker *worker, uint64_t index)
{
    runs_run *run = context;
    const runs_job *scan = run->scan;
    tile t = {.run = run,
              .index = index,
              .start = index * scan->combiner.tile,
              .before = cpu_private(worker, scan->totals)};
    t.count = min_u64(scan->combiner.tile, run->length - t.start);
    cpu_combiner_bind(&t.combiner, &scan->combiner, worker);
    if (scan->initial && scan->combiner.sums_vectors)
        sum_exclusively(&t);
    else
        scan_by_operator(&t);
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
        cpu_copy_pitched(size, min_u64(count, scan->block), initials, size, &run.open, 0);
    }
    cpu_job_run(plan, count, divide_up(count, scan->combiner.tile), scan_tile, &run);
    return IMPEL_OK;
}
