// The segmented sort. The short segments of a batch are sorted side by side, and each longer one as
// a whole array would be.
#include "backends/cpu/primitives/batches.h"
#include "backends/cpu/primitives/primitives.h"
#include "backends/cpu/sorting/short_rows.h"
#include "backends/cpu/sorting/sorter.h"

enum {
    COST = 16,                // of sorting an element, if reading it is 1
    TOO_SHORT_FOR_A_TILE = 8, // segments up to this long are sorted sooner side by side
};

typedef struct sort_job {
    cpu_job job;
    cpu_segments_plan segments;
    cpu_order_plan order;
    cpu_short_plan short_rows;
    const cpu_sorter *sorter;
} sort_job;

typedef struct sort_run {
    const sort_job *sort;
    cpu_columns rows;
} sort_run;

impel_status cpu_plan_segmented_sort(const impel_task *task, impel_plan *plan)
{
    sort_job *sort = cpu_job_begin(task, plan, sizeof *sort);
    if (!sort)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    const impel_segmented_sort_task *asked = &task->as.segmented_sort;
    cpu_job *job = &sort->job;
    const uint64_t capacity = task->length.capacity;
    const cpu_sort_request request = {.key = asked->keys->type,
                                      .value_size = asked->values ? asked->values->type->size : 0,
                                      .order = asked->order,
                                      .capacity = capacity,
                                      .elements = capacity};
    sort->segments = cpu_plan_segments(job, asked->segments);
    sort->order = cpu_plan_comparisons(job, asked->order.less, request.key->size, capacity);
    sort->short_rows =
        cpu_plan_short_rows(job, &sort->order, asked->order.by_radix, request.value_size, capacity);
    sort->sorter = cpu_plan_sorter(job, &request);
    return cpu_job_finish(job);
}

static void sort_single(void *context, const cpu_worker *worker, uint64_t segment, uint64_t begin,
                        uint64_t end)
{
    (void)segment;
    const sort_run *run = context;
    const cpu_sorter *sorter = run->sort->sorter;
    const cpu_columns rows = cpu_columns_from(run->rows, begin);
    if (worker)
        sorter->sort_alone(sorter, worker, rows, end - begin, begin);
    else
        sorter->sort_together(sorter, rows, end - begin);
}

static void sort_batch(void *context, const cpu_worker *worker, const cpu_batch *batch)
{
    const sort_run *run = context;
    const sort_job *sort = run->sort;
    const cpu_columns rows = cpu_columns_from(run->rows, batch->bounds[0]);
    const cpu_sorter *sorter = sort->sorter;
    const uint64_t elements = cpu_batch_elements(batch);
    const impel_spans for_tile = cpu_spans_longer_than(batch, TOO_SHORT_FOR_A_TILE);
    const bool sorted_as_tile = for_tile.count > 0 && sorter->sort_tile &&
                                sorter->sort_tile(sorter, worker, rows, elements, &for_tile);
    const uint32_t longest = sorted_as_tile ? TOO_SHORT_FOR_A_TILE : sort->short_rows.longest;
    cpu_order order;
    cpu_order_bind(&order, &sort->order, worker);
    if (cpu_spans_between(batch, 2, longest).count > 0)
        cpu_order_fit_to(&order, elements, rows.keys);
    for (uint32_t length = 2; length <= longest; length++)
        cpu_sort_short_spans(&sort->short_rows, &order, cpu_spans_between(batch, length, length),
                             rows);
    const impel_spans longer = cpu_spans_longer_than(batch, longest);
    if (!sorted_as_tile && longer.count > 0)
        sorter->sort_spans(sorter, worker, rows, &longer, batch->bounds[0]);
}

impel_status cpu_run_segmented_sort(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const impel_segmented_sort_task *asked = &task->as.segmented_sort;
    const sort_job *sort = plan->state;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    const cpu_segments all = cpu_open_segments(plan, &sort->segments,
                                               cpu_length(&caller, task->length, sort->job.count));
    sort_run run = {sort, cpu_columns_of(asked->keys, asked->values)};
    cpu_visit_segments(plan, &all,
                       &(cpu_visitor){&run, sort->sorter->tile, COST, sort->sorter->tile,
                                      sort_batch, .single = sort_single});
    return IMPEL_OK;
}
