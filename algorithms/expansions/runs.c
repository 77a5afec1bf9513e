// Expansions of the scans, and of the tasks on runs of elements.
#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/reproducible.h"
#include "algorithms/lowering/tasks.h"

// Becomes a plain scan of (restarts, total) pairs. In an exclusive scan, no total includes the last
// value of a run. So that value is replaced by `initial`, from which the next run then starts.
void expand_scan_in_runs(lowering *job, impel_length length, const impel_scan_in_runs_task *task)
{
    impel_scan_task scan = {0};
    expr terms = task->input;
    if (task->initial) {
        terms = expr_choose(job, task->edges, task->initial, terms);
        scan.initial = expr_pair(job, expr_bool(job, true), task->initial);
    }
    scan.input = expr_pair(job, task->edges, terms);

    expr a = expr_argument(job, 0, scan.input->type);
    expr b = expr_argument(job, 1, scan.input->type);
    expr a_total = expr_field(job, a, 1);
    expr b_total = expr_field(job, b, 1);
    expr b_restarts = expr_field(job, b, 0);
    expr restarts = expr_or(job, expr_field(job, a, 0), b_restarts);
    expr total =
        expr_choose(job, b_restarts, b_total, expr_apply(job, task->combine, a_total, b_total));
    scan.combine = expr_pair(job, restarts, total);

    const totals_target totals = begin_totals(job, length, task->output);
    scan.output = expr_store(job, a, a_total, totals.view);
    add_scan_task(job, length, scan);
    end_totals(job, &totals);
}

// Uses a scan, since that has the fixed order that reproducible totals need. Each run's total is
// its last running total.
void expand_reduce_by_key(lowering *job, impel_length length, const impel_reduce_by_key_task *task)
{
    expr keys = task->keys;
    expr follows_another = expr_apply(job, task->equal, expr_neighbor(job, keys, -1), keys);
    expr has_follower = expr_apply(job, task->equal, keys, expr_neighbor(job, keys, 1));
    expr yes = expr_bool(job, true);
    expr is_first = expr_first_or(job, yes, expr_not(job, follows_another));
    expr is_last = expr_choose(job, index_is_last(job, length), yes, expr_not(job, has_follower));

    expr totals = expr_temporary(job, task->values->type, length.capacity);
    add_scan_in_runs_task(
        job, length,
        (impel_scan_in_runs_task){task->values, is_first, task->combine, .output = totals});
    add_select_task(job, length,
                    (impel_select_task){.input = totals,
                                        .keep = is_last,
                                        .selected = task->values_out,
                                        .selected_capacity = task->out_capacity,
                                        .count = expr_discard(job, type_u64())});
    add_select_task(job, length,
                    (impel_select_task){.input = keys,
                                        .keep = is_first,
                                        .selected = task->keys_out,
                                        .selected_capacity = task->out_capacity,
                                        .count = task->count});
}

// An exclusive scan, whose output combines each total with its own element.
void expand_scan_from(lowering *job, impel_length length, const impel_scan_from_task *task)
{
    impel_scan_task scan = *task;
    expr before = expr_argument(job, 0, task->input->type);
    scan.output =
        expr_store(job, before, expr_apply(job, task->combine, before, task->input), task->output);
    add_scan_task(job, length, scan);
}

// Each output element bisects the runs' ends, so the work is even however long the runs are.
void expand_run_length_decode(lowering *job, impel_length length,
                              const impel_run_length_decode_task *task)
{
    expr position = expr_argument(job, 2, type_u64());
    expr owner = expr_search(job, expr_index(job), length_value(job, task->runs),
                             expr_not(job, expr_less(job, position, task->ends)));
    add_map(job, length, expr_gather(job, task->values, owner, task->runs.capacity), task->output);
}
