// The sorting tasks: radix sort, merge sort and segmented sort.
#include "backends/cpu/primitives/primitives.h"
#include "backends/cpu/primitives/segments.h"
#include "backends/cpu/sorting/sorter.h"

enum {
    // A worker sorts the segments that start within this many elements, one after another.
    SPAN = 1 << 14,
    // A segment is long if it has over a span, and over this fraction of one worker's elements. It
    // would hold the others up, so all sort it together.
    LONG_FRACTION = 4,
};

typedef struct sort_job {
    cpu_job job;
    const impel_view *keys;
    const impel_view *values;
    const cpu_sorter *sorter;
    cpu_segments_plan segments;
} sort_job;

typedef struct segments_run {
    const cpu_sorter *sorter;
    cpu_columns rows;
    cpu_segments all;
    uint64_t longest_alone;
    bool has_gaps;
} segments_run;

// `segments` may be NULL.
static impel_status plan_sort(const impel_task *task, impel_plan *plan, const impel_view *keys,
                              const impel_view *values, impel_comparison order,
                              const impel_segments *segments)
{
    sort_job *sort = cpu_job_begin(task, plan, sizeof *sort);
    if (!sort)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    sort->keys = keys;
    sort->values = values;
    if (segments)
        sort->segments = cpu_plan_segments(&sort->job, *segments);
    const uint64_t capacity = task->length.capacity;
    const cpu_sort_request request = {keys->type, values ? values->type->size : 0, order, capacity,
                                      capacity};
    sort->sorter = cpu_plan_sorter(&sort->job, &request);
    return cpu_job_finish(&sort->job);
}

impel_status cpu_plan_radix_sort(const impel_task *task, impel_plan *plan)
{
    const impel_radix_sort_task *asked = &task->as.radix_sort;
    const impel_comparison order = {NULL, (uint16_t)asked->begin_bit, (uint16_t)asked->end_bit,
                                    asked->descending, .by_radix = true};
    return plan_sort(task, plan, asked->keys, asked->values, order, NULL);
}

impel_status cpu_plan_merge_sort(const impel_task *task, impel_plan *plan)
{
    const impel_merge_sort_task *asked = &task->as.merge_sort;
    return plan_sort(task, plan, asked->keys, asked->values,
                     (impel_comparison){.less = asked->less}, NULL);
}

impel_status cpu_plan_segmented_sort(const impel_task *task, impel_plan *plan)
{
    const impel_segmented_sort_task *asked = &task->as.segmented_sort;
    return plan_sort(task, plan, asked->keys, asked->values, asked->order, &asked->segments);
}

impel_status cpu_run_radix_sort(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const sort_job *sort = plan->state;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    sort->sorter->sort_together(sort->sorter, cpu_columns_of(sort->keys, sort->values),
                                cpu_length(&caller, task->length, sort->job.count));
    return IMPEL_OK;
}

impel_status cpu_run_merge_sort(const impel_task *task, const impel_plan *plan, void *queue)
{
    return cpu_run_radix_sort(task, plan, queue); // the planned sorter knows which it is
}

static bool is_gap(const segments_run *run, uint64_t segment)
{
    return run->has_gaps && segment % 2 == 1;
}

static void sort_short_segments(void *context, const cpu_worker *worker, uint64_t span)
{
    const segments_run *run = context;
    const uint64_t start = run->all.begin + span * SPAN;
    const uint64_t end = cpu_segments_before(worker, &run->all, start + SPAN);
    for (uint64_t first = cpu_segments_before(worker, &run->all, start); first < end;
         first += CPU_SEGMENT_BLOCK) {
        const uint64_t count = cpu_min(CPU_SEGMENT_BLOCK, end - first);
        const uint64_t *bounds = cpu_segment_bounds(worker, &run->all, first, count);
        for (uint64_t i = 0; i < count; i++) {
            const uint64_t length = bounds[i + 1] - bounds[i];
            if (length > 1 && length <= run->longest_alone && !is_gap(run, first + i))
                run->sorter->sort_alone(run->sorter, worker, cpu_columns_from(run->rows, bounds[i]),
                                        length, bounds[i]);
        }
    }
}

// Steps of `longest_alone` elements cannot pass over a segment that is longer than that.
static void sort_long_segments(const segments_run *run, const cpu_worker *caller)
{
    for (uint64_t element = run->all.begin; element < run->all.end;) {
        const uint64_t segment = cpu_segments_before(caller, &run->all, element + 1) - 1;
        const uint64_t begin = cpu_segment_start(caller, &run->all, segment);
        const uint64_t end = cpu_segment_start(caller, &run->all, segment + 1);
        if (end - begin > run->longest_alone && !is_gap(run, segment))
            run->sorter->sort_together(run->sorter, cpu_columns_from(run->rows, begin),
                                       end - begin);
        element = end + run->longest_alone;
    }
}

impel_status cpu_run_segmented_sort(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const sort_job *sort = plan->state;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    const uint64_t length = cpu_length(&caller, task->length, sort->job.count);
    segments_run run = {.sorter = sort->sorter,
                        .rows = cpu_columns_of(sort->keys, sort->values),
                        .all = cpu_open_segments(plan, &sort->segments, length),
                        .has_gaps = task->as.segmented_sort.segments.has_gaps};
    const uint64_t elements = run.all.end - run.all.begin;
    run.longest_alone = cpu_max(SPAN, elements / sort->job.workers / LONG_FRACTION);
    cpu_job_run(plan, elements * cpu_bit_width(SPAN), cpu_divide_up(elements, SPAN),
                sort_short_segments, &run);
    sort_long_segments(&run, &caller);
    return IMPEL_OK;
}
