// Expands the radix sorts that version 1.0 of the plugin ABI lacks into plain radix sorts.
#include "algorithms/lowering/halves.h"

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/ordering.h"
#include "algorithms/lowering/tasks.h"

// Only a sort of 16-bit floats is expanded. It becomes a sort by their integer ranks.
void expand_radix_sort(lowering *job, impel_length length, const impel_radix_sort_task *task)
{
    expr whole = rows_joined(job, (rows){task->keys, task->values});
    expr ranks = half_rank(job, task->keys);
    impel_comparison order = comparison_up_to(job, ranks->type, UINT16_MAX);
    order.descending = task->descending;
    const rows sorted = sorted_in_place(job, (sorting){length, order, NULL}, (rows){ranks, whole});
    if (sorted.values != whole)
        add_map(job, length, sorted.values, whole);
}

void expand_radix_sort_by(lowering *job, impel_length length, const impel_radix_sort_by_task *task)
{
    expr keys =
        materialize(job, length, expr_apply(job, task->key, task->elements, task->elements));
    add_radix_sort_task(job, length,
                        (impel_radix_sort_task){keys, task->elements, task->begin_bit,
                                                task->end_bit, task->descending});
}
