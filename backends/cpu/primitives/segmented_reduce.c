// The segmented reduction. Short segments are folded a batch at a time by a loop of the operator's.
#include "backends/cpu/evaluation/moves.h"
#include "backends/cpu/prefetch.h"
#include "backends/cpu/primitives/batch_sums.h"
#include "backends/cpu/primitives/primitives.h"
#include "backends/cpu/primitives/reducer.h"

#include <string.h>

enum {
    TILE_BYTES = 16 * 1024,
    LONGEST_MEAN = 96,    // longer ragged segments are worth a call each, with its vector loops
    LONGEST_FOLDED = 64,  // more floats are first added in pairs, which vectorises
    SIP_BYTES = 512,      // of input that are read between two prefetches
    ROW_SIP_BYTES = 2048, // the same for short rows, where a call costs more
};

typedef struct segmented_job {
    cpu_job job;
    const cpu_program *initial;
    const cpu_program *output;
    cpu_segments_plan segments;
    cpu_reducer reducer;
    bool halves_rows;
    uint64_t block;    // the most segments in a batch
    uint64_t initials; // a block of copies
    uint64_t sip;      // an even number of elements, so that no pair is split
    uint64_t totals;
    uint64_t halves; // room for a tile, and a little more
} segmented_job;

typedef struct segmented_run {
    const segmented_job *reduce;
    const char *initials;
} segmented_run;

impel_status cpu_plan_segmented_reduce(const impel_task *task, impel_plan *plan)
{
    const impel_segmented_reduce_task *asked = &task->as.segmented_reduce;
    const impel_type *type = asked->input->type;
    if (!asked->initial || (task->reproducible && type_holds_float(type)))
        return IMPEL_DECLINED;
    segmented_job *reduce = cpu_job_begin(task, plan, sizeof *reduce);
    if (!reduce)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    cpu_job *job = &reduce->job;
    const uint64_t capacity = task->length.capacity;
    const uint64_t tile = cpu_tile(TILE_BYTES, type->size, capacity);
    reduce->reducer.combiner = cpu_plan_combiner(job, asked->combine, false, capacity);
    const impel_loops *loops = &reduce->reducer.combiner.loops;
    if (!loops->reduce)
        return cpu_job_decline(job);
    reduce->halves_rows = loops->pair && type_is_number(type);
    reduce->sip = 2 * divide_up(cpu_sip_length(SIP_BYTES) / 2, type->size);
    reduce->block = min_u64(CPU_SEGMENT_BLOCK, asked->segments.length.capacity);
    reduce->initial = cpu_compile_read(&job->compiler, asked->initial, 1);
    reduce->output = cpu_compile_write(&job->compiler, asked->output, reduce->block);
    reduce->segments = cpu_plan_segments(job, asked->segments);
    reduce->initials = cpu_reserve_shared(job, reduce->block * type->size);
    reduce->totals = cpu_reserve_private(job, cpu_buffer_bytes(reduce->output, reduce->block));
    reduce->halves = cpu_reserve_private(job, reduce->halves_rows ? (tile + 16) * type->size : 0);
    cpu_limit_workers(job, cpu_workers_for_segments(asked->segments, capacity));
    cpu_plan_reducer(job, &reduce->reducer, asked->input, capacity, tile);
    return cpu_job_finish(job);
}

// What one batch works with.
typedef struct folder {
    const segmented_job *reduce;
    cpu_combiner combiner;
    uint64_t size;
    const char *initials;
    const char *input;
    bool prefetches; // because the input is too large for the cache
    char *halves;    // the room that is still free
    char *totals;
} folder;

// What to prefetch while `elements` of the input are read, or NULL.
static const char *ahead_of(const folder *f, const char *elements)
{
    return f->prefetches ? (const char *)((uintptr_t)elements + TILE_BYTES) : NULL;
}

static void pair_input(const folder *f, uint64_t pairs, const char *elements, char *sums)
{
    for (uint64_t done = 0, taken; done < 2 * pairs; done += taken) {
        taken = cpu_sip(ahead_of(f, elements), f->size, done, 2 * pairs, f->reduce->sip);
        f->combiner.loops->pair(f->combiner.captures, taken / 2, elements + done * f->size,
                                sums + done / 2 * f->size);
    }
}

static void fold(const folder *f, uint64_t length, const char *elements, char *total)
{
    const cpu_combiner *combiner = &f->combiner;
    if (!f->reduce->halves_rows || !combiner->plan->as_tree || length <= LONGEST_FOLDED) {
        for (uint64_t done = 0, taken; done < length; done += taken) {
            taken = cpu_sip(ahead_of(f, elements), f->size, done, length, f->reduce->sip);
            combiner->loops->reduce(combiner->captures, taken, elements + done * f->size, total);
        }
        return;
    }
    for (char *sums = f->halves; length > LONGEST_FOLDED; sums += length * f->size) {
        if (sums == f->halves)
            pair_input(f, length / 2, elements, sums);
        else
            combiner->loops->pair(combiner->captures, length / 2, elements, sums);
        // This also copies the last element when it is not left over, which saves a branch.
        cpu_copy_element((uint32_t)f->size, sums + length / 2 * f->size,
                         elements + (length - 1) * f->size);
        elements = sums;
        length -= length / 2;
    }
    combiner->loops->reduce(combiner->captures, length, elements, total);
}

// The totals hold the initial value already.
static void fold_each(const folder *f, impel_spans spans)
{
    for (uint64_t i = 0; i < spans.count; i++) {
        fold(f, cpu_span_length(&spans, i), f->input + cpu_span_start(&spans, i) * f->size,
             f->totals + spans.listed[i] * f->size);
    }
}

static void fold_short(const folder *f, impel_spans spans)
{
    f->combiner.loops->fold_spans(f->combiner.captures, &spans, f->input, f->initials, f->totals,
                                  false);
}

// Short rows of wide elements go by more quickly than the processor fetches ahead by itself.
static void fold_rows_in_sips(const folder *f, const cpu_batch *batch)
{
    const segmented_job *reduce = f->reduce;
    const uint64_t length = batch->common_length;
    const uint64_t most = divide_up(ROW_SIP_BYTES, length * f->size);
    for (uint64_t done = 0; done < batch->count; done += most) {
        const uint64_t rows = min_u64(most, batch->count - done);
        cpu_fetch_ahead(reduce->reducer.input, reduce->reducer.capacity, batch->bounds[done],
                        rows * length);
        cpu_fetch_ahead(reduce->output, reduce->segments.asked.length.capacity, batch->first + done,
                        rows);
        fold_short(f, (impel_spans){rows, batch->listed + done, batch->bounds, length});
    }
}

static void fold_batch(const folder *f, const cpu_batch *batch)
{
    const cpu_combiner *combiner = &f->combiner;
    const cpu_reducer *reducer = &f->reduce->reducer;
    const uint64_t longest = batch->common_length > 0 ? CPU_SHORT_SEGMENT : LONGEST_MEAN;
    const bool has_loop =
        combiner->loops->fold_spans && cpu_batch_elements(batch) <= batch->count * longest;
    impel_spans left = cpu_spans_longer_than(batch, 0);
    if (!has_loop || left.count < batch->count)
        memcpy(f->totals, f->initials, batch->count * f->size);
    if (!has_loop) {
        fold_each(f, left);
        return;
    }
    if (batch->common_length > 0 && f->size >= sizeof(uint64_t) && f->prefetches) {
        fold_rows_in_sips(f, batch);
        return;
    }
    // The processor fetches ahead by itself only if spans come in order, and not too quickly.
    cpu_lookahead ahead = {0};
    if (!cpu_batch_is_in_order(batch) || f->size > sizeof(uint64_t))
        ahead = cpu_look_past(batch, combiner->plan->size, reducer->capacity, reducer->input, NULL);
    while (left.count > 0)
        fold_short(f, cpu_take_spans(&left, &ahead));
}

// While rows have an even length, one vector loop can add the neighbours in all of them.
static void halve_and_fold(folder *f, const cpu_batch *batch)
{
    const cpu_combiner *combiner = &f->combiner;
    uint64_t length = batch->common_length;
    for (; length % 2 == 0; f->halves += length * batch->count * f->size) {
        length /= 2;
        pair_input(f, length * batch->count, f->input, f->halves);
        f->prefetches = false;
        f->input = f->halves;
    }
    if (length == 1) {
        cpu_combine(combiner, batch->count, f->initials, f->input, f->totals);
        return;
    }
    uint64_t bounds[CPU_SEGMENT_BLOCK + 1];
    for (uint64_t i = 0; i <= batch->count; i++)
        bounds[i] = i * length;
    const impel_spans rows = {batch->count, batch->listed, bounds, length};
    if (length <= CPU_SHORT_SEGMENT && combiner->loops->fold_spans) {
        fold_short(f, rows);
    } else {
        memcpy(f->totals, f->initials, batch->count * f->size);
        fold_each(f, rows);
    }
}

static void open_batch(folder *f, const segmented_run *run, const cpu_worker *worker,
                       const cpu_batch *batch)
{
    const segmented_job *reduce = run->reduce;
    const cpu_reducer *reducer = &reduce->reducer;
    f->reduce = reduce;
    f->size = reducer->combiner.size;
    f->initials = run->initials;
    f->input = cpu_read(worker, reducer->input, batch->bounds[0], cpu_batch_elements(batch),
                        cpu_private(worker, reducer->buffer));
    f->prefetches = cpu_uncached(reducer->input, reducer->capacity, 0) != NULL;
    f->halves = cpu_private(worker, reduce->halves);
    f->totals = cpu_destination(reduce->output, batch->first, cpu_private(worker, reduce->totals));
    cpu_combiner_bind(&f->combiner, &reducer->combiner, worker);
}

static void reduce_unlisted_batch(void *context, const cpu_worker *worker, const cpu_batch *batch)
{
    folder f;
    open_batch(&f, context, worker, batch);
    cpu_total_batch_as_one(&f.combiner, batch, f.input, f.halves, f.totals);
    cpu_combine(&f.combiner, batch->count, f.initials, f.totals, f.totals);
    cpu_write(worker, f.reduce->output, batch->first, batch->count, f.totals);
}

// `length` is that of every segment in a batch, or 0 if they differ. Long rows gain nothing if
// their fold is vectorised already. Nor do short rows of 8-byte numbers, of which a vector holds
// too few.
static bool gains_from_halving(const segmented_job *reduce, uint64_t length)
{
    const cpu_combiner_plan *plan = &reduce->reducer.combiner;
    if (!reduce->halves_rows || length == 0 || length % 2 == 1)
        return false;
    if (plan->size >= sizeof(uint64_t) && plan->loops.fold_spans && length > 2 &&
        length <= CPU_SHORT_SEGMENT)
        return false;
    return plan->as_tree || length <= LONGEST_MEAN;
}

static void reduce_batch(void *context, const cpu_worker *worker, const cpu_batch *batch)
{
    folder f;
    open_batch(&f, context, worker, batch);
    const segmented_job *reduce = f.reduce;
    if (gains_from_halving(reduce, batch->common_length))
        halve_and_fold(&f, batch);
    else
        fold_batch(&f, batch);
    cpu_write(worker, reduce->output, batch->first, batch->count, f.totals);
}

static void reduce_single(void *context, const cpu_worker *worker, uint64_t segment, uint64_t begin,
                          uint64_t end)
{
    const segmented_run *run = context;
    const cpu_reducer *reducer = &run->reduce->reducer;
    cpu_element total;
    cpu_reduce_stretch(reducer, worker, begin, end, &total);
    const cpu_worker writer = cpu_worker_or_caller(reducer->plan, worker);
    cpu_combiner combiner;
    cpu_combiner_bind(&combiner, &reducer->combiner, &writer);
    cpu_combine(&combiner, 1, run->initials, &total, &total);
    cpu_write(&writer, run->reduce->output, segment, 1, &total);
}

impel_status cpu_run_segmented_reduce(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const segmented_job *reduce = plan->state;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    const cpu_segments all = cpu_open_segments(
        plan, &reduce->segments, cpu_length(&caller, task->length, reduce->job.count));
    if (all.count == 0)
        return IMPEL_OK;
    const cpu_combiner_plan *combiner = &reduce->reducer.combiner;
    char *initials = cpu_shared(plan, reduce->initials);
    cpu_element initial;
    cpu_evaluate(&caller, reduce->initial, 0, 1, NULL, NULL, &initial);
    cpu_fill(combiner->size, reduce->block, initials, &initial);
    segmented_run run = {reduce, initials};
    // Equal rows would gain nothing, since the processor predicts where they end.
    const impel_segments asked = reduce->segments.asked;
    const bool as_one =
        reduce->halves_rows && cpu_batch_sums_suit(combiner, asked) && asked.row_length == 0;
    cpu_visit_segments(plan, &all,
                       &(cpu_visitor){&run, combiner->tile, 1, cpu_predicted_mean(combiner->size),
                                      reduce_batch, reduce_single, LONGEST_MEAN,
                                      as_one ? reduce_unlisted_batch : NULL});
    return IMPEL_OK;
}
