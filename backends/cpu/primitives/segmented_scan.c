// The segmented scan. Segments that fit a tile together form a batch, which the operator's own
// loops scan. A segment that is longer than a tile is scanned as a whole array would be.
#include "backends/cpu/evaluation/moves.h"
#include "backends/cpu/primitives/batch_sums.h"
#include "backends/cpu/primitives/primitives.h"
#include "backends/cpu/primitives/scanner.h"

enum {
    // If a batch's segments are longer than this on average, each gets its own call of the
    // operator's `scan` loop. That loop is unrolled, and `fold_spans` is not.
    LONGEST_MEAN = 512,
    LONGEST_VECTOR_MEAN = 64, // the same, if that loop works on vectors
};

typedef struct segmented_job {
    cpu_job job;
    const cpu_program *initial;
    cpu_segments_plan segments;
    cpu_scanner scanner;
} segmented_job;

typedef struct segmented_run {
    const cpu_scanner *scanner;
    cpu_element initial;
} segmented_run;

impel_status cpu_plan_segmented_scan(const impel_task *task, impel_plan *plan)
{
    const impel_segmented_scan_task *asked = &task->as.segmented_scan;
    if (task->reproducible && type_holds_float(asked->input->type))
        return IMPEL_DECLINED;
    segmented_job *scan = cpu_job_begin(task, plan, sizeof *scan);
    if (!scan)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    cpu_job *job = &scan->job;
    const uint64_t capacity = task->length.capacity;
    scan->scanner.combiner = cpu_plan_combiner(job, asked->combine, false, capacity);
    if (!scan->scanner.combiner.loops.scan)
        return cpu_job_decline(job);
    // Floats are normally scanned as a tree, whose extra passes pay only if several workers share
    // a segment. A lone worker folds them from left to right instead.
    if (job->workers == 1)
        scan->scanner.combiner.as_tree = false;
    scan->scanner.is_exclusive = asked->initial != NULL;
    scan->initial = cpu_compile_read(&job->compiler, asked->initial, 1);
    scan->segments = cpu_plan_segments(job, asked->segments);
    cpu_plan_scanner(job, &scan->scanner, asked->input, asked->output, capacity);
    return cpu_job_finish(job);
}

// Scans each span with a call of its own. An inclusive scan has no initial value to start from, so
// it copies the span's first element and starts from that.
static void scan_each(const segmented_run *run, const cpu_combiner *combiner, impel_spans spans,
                      const char *input, char *output)
{
    const uint32_t size = combiner->plan->size;
    const bool is_exclusive = run->scanner->is_exclusive;
    const uint64_t copied = !is_exclusive;
    for (uint64_t i = 0; i < spans.count; i++) {
        const uint64_t start = cpu_span_start(&spans, i) * size;
        cpu_element total;
        cpu_copy_element(size, &total, is_exclusive ? run->initial.bytes : input + start);
        if (copied)
            cpu_copy_element(size, output + start, &total);
        combiner->loops->scan(combiner->captures, cpu_span_length(&spans, i) - copied,
                              input + start + copied * size, output + start + copied * size, &total,
                              is_exclusive);
    }
}

static void scan_listed(const segmented_run *run, const cpu_combiner *combiner,
                        const cpu_batch *batch, const char *input, char *output)
{
    const cpu_scanner *scanner = run->scanner;
    // The processor prefetches by itself only if the segments are taken in order.
    cpu_lookahead ahead = {0};
    if (!cpu_batch_is_in_order(batch))
        ahead = cpu_look_past(batch, scanner->combiner.size, scanner->capacity, scanner->input,
                              scanner->output);
    const uint64_t longest = scanner->combiner.sums_vectors ? LONGEST_VECTOR_MEAN : LONGEST_MEAN;
    const bool has_loop =
        combiner->loops->fold_spans && cpu_batch_elements(batch) <= batch->count * longest;
    for (impel_spans left = cpu_spans_longer_than(batch, 0); left.count > 0;) {
        const impel_spans some = cpu_take_spans(&left, &ahead);
        if (has_loop)
            combiner->loops->fold_spans(combiner->captures, &some, input,
                                        scanner->is_exclusive ? &run->initial : NULL, output, true);
        else
            scan_each(run, combiner, some, input, output);
    }
}

static void scan_batch(const segmented_run *run, const cpu_worker *worker, const cpu_batch *batch,
                       bool is_listed)
{
    const cpu_scanner *scanner = run->scanner;
    const uint64_t start = batch->bounds[0];
    const uint64_t count = cpu_batch_elements(batch);
    void *buffer = cpu_private(worker, scanner->buffer);
    const void *input = cpu_read(worker, scanner->input, start, count, buffer);
    void *output = cpu_destination(scanner->output, start, buffer);
    cpu_combiner combiner;
    cpu_combiner_bind(&combiner, &scanner->combiner, worker);
    if (is_listed)
        scan_listed(run, &combiner, batch, input, output);
    else
        cpu_scan_batch_as_one(&combiner, batch, input, output);
    cpu_write(worker, scanner->output, start, count, output);
}

static void scan_listed_batch(void *context, const cpu_worker *worker, const cpu_batch *batch)
{
    scan_batch(context, worker, batch, true);
}

static void scan_unlisted_batch(void *context, const cpu_worker *worker, const cpu_batch *batch)
{
    scan_batch(context, worker, batch, false);
}

static void scan_single(void *context, const cpu_worker *worker, uint64_t segment, uint64_t begin,
                        uint64_t end)
{
    (void)segment;
    const segmented_run *run = context;
    cpu_scan_stretch(run->scanner, worker, begin, end,
                     run->scanner->is_exclusive ? &run->initial : NULL);
}

impel_status cpu_run_segmented_scan(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const segmented_job *scan = plan->state;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    const cpu_segments all = cpu_open_segments(plan, &scan->segments,
                                               cpu_length(&caller, task->length, scan->job.count));
    if (all.begin == all.end)
        return IMPEL_OK;
    segmented_run run = {.scanner = &scan->scanner};
    if (scan->initial)
        cpu_evaluate(&caller, scan->initial, 0, 1, NULL, NULL, &run.initial);
    const cpu_combiner_plan *combiner = &scan->scanner.combiner;
    // The processor predicts where equal rows end, and a vector holds too few 8-byte numbers to
    // beat that, unless it holds whole rows.
    const impel_segments asked = scan->segments.asked;
    const bool as_one = !scan->initial && cpu_batch_sums_suit(combiner, asked) &&
                        (asked.row_length == 0 || combiner->size < sizeof(uint64_t) ||
                         cpu_rows_are_tiny(combiner->size, asked.row_length));
    cpu_visit_segments(plan, &all,
                       &(cpu_visitor){&run, combiner->tile, 1, cpu_predicted_mean(combiner->size),
                                      scan_listed_batch, scan_single, LONGEST_MEAN,
                                      as_one ? scan_unlisted_batch : NULL});
    return IMPEL_OK;
}
