// nth_element, where one worker is enough. The expansion shares a larger input among all of them.
#include "backends/cpu/primitives/primitives.h"
#include "backends/cpu/sorting/selector.h"

enum {
    MOST_FOR_ONE_WORKER = 1 << 18, // elements, unless there are very few threads
    FEW_THREADS = 2,
};

// One of the task's columns. Its rows are rearranged in the output, if that is plain memory.
typedef struct column {
    const cpu_program *input; // NULL if there is no such column
    const cpu_program *output;
    uint64_t buffer;
} column;

typedef struct nth_job {
    cpu_job job;
    column keys;
    column values;
    cpu_selector selector;
} nth_job;

static column plan_column(cpu_job *job, const impel_view *input, const impel_view *output,
                          uint64_t capacity)
{
    column planned = {.input = cpu_compile_read(&job->compiler, input, capacity)};
    planned.output = cpu_compile_write(&job->compiler, output, capacity);
    planned.buffer = cpu_reserve_shared(job, cpu_buffer_bytes(planned.output, capacity));
    return planned;
}

impel_status cpu_plan_nth_element(const impel_task *task, impel_plan *plan)
{
    const impel_nth_element_task *asked = &task->as.nth_element;
    const uint64_t capacity = task->length.capacity;
    if (capacity > MOST_FOR_ONE_WORKER && plan->info->compute_units > FEW_THREADS)
        return IMPEL_DECLINED;
    nth_job *nth = cpu_job_begin(task, plan, sizeof *nth);
    if (!nth)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    cpu_job *job = &nth->job;
    cpu_limit_workers(job, 1);
    nth->keys = plan_column(job, asked->keys, asked->keys_out, capacity);
    nth->values = plan_column(job, asked->values, asked->values_out, capacity);
    nth->selector = cpu_plan_selector(
        job, (cpu_sort_request){asked->keys->type, asked->values ? asked->values->type->size : 0,
                                asked->order, capacity, .elements = capacity});
    return cpu_job_finish(job);
}

static char *load_column(const impel_plan *plan, const cpu_worker *worker, const column *from,
                         uint64_t length)
{
    char *rows = cpu_destination(from->output, 0, cpu_shared(plan, from->buffer));
    cpu_evaluate(worker, from->input, 0, length, NULL, NULL, rows);
    return rows;
}

impel_status cpu_run_nth_element(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const impel_nth_element_task *asked = &task->as.nth_element;
    const nth_job *nth = plan->state;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    const uint64_t length = cpu_length(&caller, task->length, nth->job.count);
    cpu_columns rows = {.key_size = asked->keys->type->size};
    rows.keys = rows.values = load_column(plan, &caller, &nth->keys, length);
    if (asked->values) {
        rows.values = load_column(plan, &caller, &nth->values, length);
        rows.value_size = asked->values->type->size;
    }
    cpu_order order;
    cpu_order_bind(&order, &nth->selector.order, &caller);
    if (asked->nth < length)
        cpu_select(&nth->selector, &order, rows, length, asked->nth, 0);
    cpu_write(&caller, nth->keys.output, 0, length, rows.keys);
    if (asked->values)
        cpu_write(&caller, nth->values.output, 0, length, rows.values);
    return IMPEL_OK;
}
