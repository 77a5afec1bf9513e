// The first k keys of each segment. For the shorter segments of a batch, it first finds where those
// keys are, and then moves all of them and their values together.
#include "backends/cpu/evaluation/moves.h"
#include "backends/cpu/primitives/batches.h"
#include "backends/cpu/primitives/best_keys.h"
#include "backends/cpu/primitives/primitives.h"
#include "backends/cpu/sorting/short_rows.h"

enum {
    BATCH_BYTES = 32 * 1024,
    MAX_BATCH = 8192,
};

typedef struct top_job {
    cpu_job job;
    cpu_segments_plan segments;
    cpu_best_keys best;
    cpu_short_plan short_rows;
    uint64_t k;
    uint64_t batch;  // the most elements in one
    uint32_t stride; // between two segments' lists in `found`
    uint64_t found;
    uint64_t buffer;
    uint64_t sources; // a tile of indices
    uint64_t targets;
} top_job;

// Results on their way out.
typedef struct delivery {
    const top_job *top;
    const cpu_worker *worker;
    const cpu_batch *batch;
    const char *keys; // of the batch
    uint64_t *sources;
    uint64_t *targets;
    uint64_t count;
} delivery;

impel_status cpu_plan_segmented_top_k(const impel_task *task, impel_plan *plan)
{
    const impel_segmented_top_k_task *asked = &task->as.segmented_top_k;
    const uint64_t capacity = task->length.capacity;
    const uint64_t row_length = asked->segments.row_length;
    const uint64_t most = min_u64(asked->k, row_length > 0 ? row_length : capacity);
    if (cpu_best_keys_parts(capacity, most) == 0)
        return IMPEL_DECLINED;
    top_job *top = cpu_job_begin(task, plan, sizeof *top);
    if (!top)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    cpu_job *job = &top->job;
    const uint32_t size = asked->keys->type->size;
    const uint64_t block = min_u64(CPU_SEGMENT_BLOCK, asked->segments.length.capacity);
    top->k = asked->k;
    top->batch = cpu_tile(BATCH_BYTES, size, min_u64(capacity, MAX_BATCH));
    top->stride = (uint32_t)min_u64(most, CPU_SHORT_SEGMENT);
    top->segments = cpu_plan_segments(job, asked->segments);
    top->found = cpu_reserve_private(job, block * top->stride * sizeof(uint32_t));
    cpu_limit_workers(job, min_u64(cpu_best_keys_parts(capacity, most),
                                   cpu_workers_for_segments(asked->segments, capacity)));
    const impel_top_k_task each = {asked->keys,  asked->values,   asked->order,
                                   {most, NULL}, asked->keys_out, asked->values_out};
    cpu_plan_best_keys(job, &top->best, &each, capacity);
    top->short_rows =
        cpu_plan_short_rows(job, &top->best.selector.order, asked->order.by_radix, 0, capacity);
    top->buffer = cpu_reserve_private(job, cpu_buffer_bytes(top->best.keys, top->batch));
    top->sources = cpu_reserve_private(job, (top->best.tile + top->stride) * sizeof(uint64_t));
    top->targets = cpu_reserve_private(job, (top->best.tile + top->stride) * sizeof(uint64_t));
    cpu_limit_memory(job, capacity, size, CPU_SORT_SCRATCH_PERCENT);
    return cpu_job_finish(job);
}

static void write_results(const delivery *d, const cpu_program *output, const uint64_t *targets,
                          uint64_t count, const void *results)
{
    if (d->batch->common_length >= d->top->k)
        cpu_write(d->worker, output, targets[0], count, results);
    else
        cpu_write_at(d->worker, output, targets, count, results);
}

static void deliver(delivery *d)
{
    const cpu_best_keys *best = &d->top->best;
    const uint32_t size = best->like.key_size;
    void *keys = cpu_private(d->worker, best->bar);
    void *values = cpu_private(d->worker, best->gathered);
    for (uint64_t done = 0; done < d->count; done += best->tile) {
        const uint64_t count = min_u64(best->tile, d->count - done);
        uint64_t *sources = d->sources + done;
        cpu_gather(size, count, keys, d->keys, size, sources);
        write_results(d, best->keys_out, d->targets + done, count, keys);
        if (!best->values)
            continue;
        for (uint64_t i = 0; i < count; i++)
            sources[i] += d->batch->bounds[0];
        cpu_read_at(d->worker, best->values, sources, count, values);
        write_results(d, best->values_out, d->targets + done, count, values);
    }
    d->count = 0;
}

static void deliver_spans(delivery *d, impel_spans spans, const uint32_t *found)
{
    const uint64_t k = d->top->k;
    const uint64_t stride = d->top->stride;
    const uint64_t first = d->batch->first;
    const uint64_t tile = d->top->best.tile;
    uint64_t *restrict sources = d->sources;
    uint64_t *restrict targets = d->targets;
    for (uint64_t i = 0; i < spans.count;) {
        uint64_t count = 0;
        for (; i < spans.count && count + stride <= max_u64(tile, stride); i++) {
            const uint64_t segment = spans.listed[i];
            const uint64_t start = cpu_span_start(&spans, i);
            const uint64_t wanted = min_u64(k, cpu_span_length(&spans, i));
            for (uint64_t place = 0; place < wanted; place++, count++) {
                sources[count] = start + found[segment * stride + place];
                targets[count] = (first + segment) * k + place;
            }
        }
        d->count = count;
        deliver(d);
    }
}

static void search_single(void *context, const cpu_worker *worker, uint64_t segment, uint64_t begin,
                          uint64_t end)
{
    const top_job *top = context;
    cpu_write_best_keys(&top->best, worker, begin, end, min_u64(top->k, end - begin),
                        segment * top->k);
}

static void search_batch(void *context, const cpu_worker *worker, const cpu_batch *batch)
{
    const top_job *top = context;
    cpu_order order;
    cpu_order_bind(&order, &top->best.selector.order, worker);
    const bool inserts = cpu_can_search(order.loops) && top->stride <= top->best.most_inserted;
    const uint32_t longest_placed = inserts && top->stride == 1 ? 0 : top->short_rows.longest;

    // Short segments are sorted side by side, and middling ones go through the comparison's
    // insertion loop. Any other segment is searched by itself.
    uint16_t listed[CPU_SEGMENT_BLOCK];
    impel_spans inserted = {0, listed, batch->bounds, batch->common_length};
    const impel_spans placed = cpu_spans_between(batch, 1, longest_placed);
    const impel_spans longer = cpu_spans_longer_than(batch, longest_placed);
    for (uint64_t i = 0; i < longer.count; i++) {
        const uint16_t s = longer.listed[i];
        const uint64_t length = cpu_span_length(&longer, i);
        if (inserts && length <= top->best.longest_inserted &&
            !cpu_best_words_suit(&top->best.words, length, top->k))
            listed[inserted.count++] = s;
        else
            search_single(context, worker, batch->first + s, batch->bounds[s],
                          batch->bounds[s + 1]);
    }
    if (placed.count + inserted.count == 0)
        return;

    delivery d = {top,
                  worker,
                  batch,
                  cpu_read(worker, top->best.keys, batch->bounds[0], cpu_batch_elements(batch),
                           cpu_private(worker, top->buffer)),
                  cpu_private(worker, top->sources),
                  .targets = cpu_private(worker, top->targets)};
    cpu_order_fit_to(&order, cpu_batch_elements(batch), d.keys);
    uint32_t *found = cpu_private(worker, top->found);
    for (uint32_t length = 1; length <= longest_placed; length++)
        cpu_best_of_short_spans(&top->short_rows, &order, cpu_spans_between(batch, length, length),
                                d.keys, top->stride, found);
    if (inserted.count > 0)
        order.loops->tests->best_of_spans(order.captures, &inserted, d.keys, top->stride, false,
                                          found);
    deliver_spans(&d, placed, found);
    deliver_spans(&d, inserted, found);
}

impel_status cpu_run_segmented_top_k(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    top_job *top = plan->state;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    const cpu_segments all =
        cpu_open_segments(plan, &top->segments, cpu_length(&caller, task->length, top->job.count));
    cpu_visit_segments(
        plan, &all,
        &(cpu_visitor){top, top->batch, 2, top->batch, search_batch, .single = search_single});
    return IMPEL_OK;
}
