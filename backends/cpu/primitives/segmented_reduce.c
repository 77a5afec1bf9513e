// The segmented reduction. Workers take tiles of elements, so one giant segment is shared as evenly
// as many small ones. A segment's total is written by the tile in which the segment ends.
#include "backends/cpu/evaluation/moves.h"
#include "backends/cpu/primitives/combiner.h"
#include "backends/cpu/primitives/primitives.h"
#include "backends/cpu/primitives/segments.h"
#include "backends/cpu/threads/relay.h"

#include <string.h>

enum {
    TILE_BYTES = 64 * 1024,
    BLOCK_BYTES = 8 * 1024,
    LONGEST_FOLDED = 64, // a longer segment of floats is summed faster, and better, as a tree
    SCRATCH_PERCENT = 2,
};

typedef struct segmented_job {
    cpu_job job;
    const cpu_program *input;
    const cpu_program *initial;
    const cpu_program *output;
    cpu_segments_plan segments;
    cpu_combiner_plan combiner;
    uint64_t block;    // how many segments are totalled at a time
    uint64_t initials; // a block of copies
    uint64_t buffer;
    uint64_t totals; // two blocks
    uint64_t lists;  // two blocks of indices
} segmented_job;

typedef struct segmented_run {
    cpu_relay relay;
    const segmented_job *reduce;
    cpu_segments all;
    const char *initials;
    cpu_element open; // the total so far of the segment that goes on past the tiles so far
} segmented_run;

typedef struct tile {
    const segmented_run *run;
    cpu_combiner combiner;
    uint64_t start;
    const char *input;
    cpu_element before; // of the segment that began in an earlier tile, if there is one
} tile;

impel_status cpu_plan_segmented_reduce(const impel_task *task, impel_plan *plan)
{
    const impel_segmented_reduce_task *asked = &task->as.segmented_reduce;
    if (!asked->initial || (task->reproducible && type_holds_float(asked->input->type)))
        return IMPEL_DECLINED;
    segmented_job *reduce = cpu_job_begin(task, plan, sizeof *reduce);
    if (!reduce)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    cpu_job *job = &reduce->job;
    const uint64_t capacity = task->length.capacity;
    const uint64_t size = asked->input->type->size;
    const uint64_t count = cpu_tile(TILE_BYTES, size, capacity);
    reduce->combiner = cpu_plan_combiner(job, asked->combine, false, capacity);
    if (!cpu_direct_loops(reduce->combiner.program, NULL)->reduce)
        return cpu_job_decline(job);
    cpu_plan_combiner_tiles(job, &reduce->combiner, count, false);
    reduce->block =
        cpu_tile(BLOCK_BYTES, size, cpu_min(CPU_SEGMENT_BLOCK, asked->segments.length.capacity));
    reduce->input = cpu_compile_read(&job->compiler, asked->input, count);
    reduce->initial = cpu_compile_read(&job->compiler, asked->initial, 1);
    reduce->output = cpu_compile_write(&job->compiler, asked->output, reduce->block);
    reduce->segments = cpu_plan_segments(job, asked->segments);
    reduce->initials = cpu_reserve_shared(job, reduce->block * size);
    reduce->buffer = cpu_reserve_private(job, cpu_buffer_bytes(reduce->input, count));
    reduce->totals = cpu_reserve_private(job, 2 * reduce->block * size);
    reduce->lists = cpu_reserve_private(job, 2 * reduce->block * sizeof(uint64_t));
    cpu_limit_workers(job, cpu_divide_up(capacity, count));
    cpu_limit_memory(job, capacity, size, SCRATCH_PERCENT);
    return cpu_job_finish(job);
}

// Writes the results of `count` segments from `first` on, which all end in this tile.
static void finish_segments(const tile *t, uint64_t first, uint64_t count)
{
    const segmented_job *reduce = t->run->reduce;
    const cpu_combiner *combiner = &t->combiner;
    const cpu_worker *worker = combiner->worker;
    const uint32_t size = reduce->combiner.size;
    const uint64_t *bounds = cpu_segment_bounds(worker, &t->run->all, first, count);

    // List the segments that have elements, and where in the tile each of those starts.
    uint64_t *filled = cpu_private(worker, reduce->lists);
    uint64_t *starts = filled + reduce->block;
    uint64_t listed = 0;
    for (uint64_t i = 0; i < count; i++) {
        filled[listed] = i;
        starts[listed] = cpu_max(bounds[i], t->start) - t->start;
        listed += bounds[i] < bounds[i + 1];
    }

    char *totals = cpu_private(worker, reduce->totals);
    cpu_gather(size, listed, totals, t->input, size, starts);
    for (uint64_t i = 0; i < listed; i++) {
        const uint64_t length = bounds[filled[i] + 1] - t->start - starts[i];
        const char *elements = t->input + starts[i] * size;
        if (length > LONGEST_FOLDED)
            cpu_combiner_total(combiner, length, elements, totals + i * size);
        else if (length > 1)
            combiner->loops->reduce(combiner->captures, length - 1, elements + size,
                                    totals + i * size);
    }
    if (bounds[0] < t->start)
        cpu_combine(combiner, 1, &t->before, totals, totals);
    cpu_combine(combiner, listed, t->run->initials, totals, totals);

    char *results = listed == count ? totals : totals + reduce->block * size;
    if (listed < count) {
        memcpy(results, t->run->initials, count * size);
        cpu_scatter(size, listed, results, size, filled, totals);
    }
    cpu_write(worker, reduce->output, first, count, results);
}

// How many segments end at `element` or before it, where that is not before the first offset.
static uint64_t segments_ended(const cpu_worker *worker, const cpu_segments *all, uint64_t element)
{
    return element == all->end ? all->count : cpu_segments_before(worker, all, element + 1) - 1;
}

static void reduce_tile(void *context, const cpu_worker *worker, uint64_t index)
{
    segmented_run *run = context;
    const segmented_job *reduce = run->reduce;
    const uint32_t size = reduce->combiner.size;
    tile t;
    t.run = run;
    t.start = run->all.begin + index * reduce->combiner.tile;
    const uint64_t end = cpu_min(run->all.end, t.start + reduce->combiner.tile);
    t.input = cpu_read(worker, reduce->input, t.start, end - t.start,
                       cpu_private(worker, reduce->buffer));
    cpu_combiner_bind(&t.combiner, &reduce->combiner, worker);

    // The next tile waits for the part of the last segment that lies in this one, so that is first.
    const uint64_t ended = segments_ended(worker, &run->all, end);
    const uint64_t open_start = cpu_segment_start(worker, &run->all, ended);
    const uint64_t from = cpu_max(open_start, t.start);
    cpu_element part;
    if (from < end)
        cpu_combiner_total(&t.combiner, end - from, t.input + (from - t.start) * size, &part);
    cpu_relay_wait(&run->relay, index);
    memcpy(&t.before, &run->open, size);
    if (open_start < t.start)
        cpu_combine(&t.combiner, 1, &t.before, &part, &run->open);
    else if (from < end)
        memcpy(&run->open, &part, size);
    cpu_relay_pass(&run->relay, index);

    for (uint64_t first = index == 0 ? 0 : segments_ended(worker, &run->all, t.start);
         first < ended; first += reduce->block)
        finish_segments(&t, first, cpu_min(reduce->block, ended - first));
}

impel_status cpu_run_segmented_reduce(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const segmented_job *reduce = plan->state;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    const uint64_t length = cpu_length(&caller, task->length, reduce->job.count);
    char *initials = cpu_shared(plan, reduce->initials);
    segmented_run run = {.reduce = reduce,
                         .all = cpu_open_segments(plan, &reduce->segments, length),
                         .initials = initials};
    if (run.all.count == 0)
        return IMPEL_OK;
    const uint32_t size = reduce->combiner.size;
    cpu_evaluate(&caller, reduce->initial, 0, 1, NULL, NULL, &run.open);
    cpu_copy_pitched(size, reduce->block, initials, size, &run.open, 0);

    // Even with no elements, one tile must write the results of the empty segments.
    const uint64_t count = run.all.end - run.all.begin;
    cpu_job_run(plan, count, cpu_max(1, cpu_divide_up(count, reduce->combiner.tile)), reduce_tile,
                &run);
    return IMPEL_OK;
}
