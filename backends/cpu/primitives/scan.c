// The scan primitive, and the inclusive scan from an initial value.
#include "backends/cpu/primitives/primitives.h"
#include "backends/cpu/primitives/scanner.h"

typedef struct scan_job {
    cpu_job job;
    const cpu_program *initial;
    cpu_scanner scanner;
} scan_job;

static impel_status plan_scan(const impel_task *task, impel_plan *plan,
                              const impel_scan_task *asked, bool is_exclusive)
{
    scan_job *scan = cpu_job_begin(task, plan, sizeof *scan);
    if (!scan)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    cpu_job *job = &scan->job;
    const uint64_t capacity = task->length.capacity;
    scan->initial = cpu_compile_read(&job->compiler, asked->initial, 1);
    scan->scanner.combiner = cpu_plan_combiner(job, asked->combine, task->reproducible, capacity);
    // A vector holds too few doubles to make up for a tree's extra passes, unless other workers
    // need each tile's total anyway.
    if (asked->input->type->kind == IMPEL_KIND_F64 && job->workers == 1 && !task->reproducible &&
        scan->scanner.combiner.loops.scan)
        scan->scanner.combiner.as_tree = false;
    scan->scanner.is_exclusive = is_exclusive;
    cpu_plan_scanner(job, &scan->scanner, asked->input, asked->output, capacity);
    return cpu_job_finish(job);
}

impel_status cpu_plan_scan(const impel_task *task, impel_plan *plan)
{
    return plan_scan(task, plan, &task->as.scan, task->as.scan.initial != NULL);
}

impel_status cpu_plan_scan_from(const impel_task *task, impel_plan *plan)
{
    if (task->reproducible && type_holds_float(task->as.scan_from.input->type))
        return IMPEL_DECLINED;
    return plan_scan(task, plan, &task->as.scan_from, false);
}

impel_status cpu_run_scan(const impel_task *task, const impel_plan *plan, void *queue)
{
    (void)queue;
    const scan_job *scan = plan->state;
    const cpu_worker caller = cpu_worker_at(plan, 0);
    const uint64_t length = cpu_length(&caller, task->length, scan->job.count);
    if (length == 0)
        return IMPEL_OK;
    cpu_element initial;
    if (scan->initial)
        cpu_evaluate(&caller, scan->initial, 0, 1, NULL, NULL, &initial);
    cpu_scan_stretch(&scan->scanner, NULL, 0, length, scan->initial ? &initial : NULL);
    return IMPEL_OK;
}

impel_status cpu_run_scan_from(const impel_task *task, const impel_plan *plan, void *queue)
{
    return cpu_run_scan(task, plan, queue);
}
