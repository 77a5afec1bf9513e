// Expands a radix sort of 16-bit floats, which 1.0 did not have, into one of their ranks.
#include "algorithms/lowering/halves.h"

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/ordering.h"
#include "algorithms/lowering/tasks.h"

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
