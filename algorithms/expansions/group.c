// Expands a work-group kernel into a map, which runs each group in one thread.
#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/tasks.h"

void expand_for_each_group(lowering *job, impel_length length,
                           const impel_for_each_group_task *task)
{
    add_map(job, length, task->kernel, expr_discard(job, task->kernel->type));
}
