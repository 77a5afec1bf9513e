// Expands a search into a map, in which each needle bisects the sorted keys.
#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/tasks.h"

void expand_search(lowering *job, impel_length length, const impel_search_task *task)
{
    expr needle = expr_argument(job, 2, task->needles->type);
    expr places = expr_search(job, task->needles, length_checked(job, task->sorted_length),
                              expr_apply(job, task->is_before, task->sorted, needle));
    add_map(job, length, places, task->output);
}
