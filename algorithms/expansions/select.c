// Expands a selection in place into one that packs into a temporary, and a copy back.
#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/tasks.h"

// A zip gets a separate temporary for each column, which avoids the padding between a tuple's
// fields. rows_temporary does not split zipped keys like this, because a sort needs them in one
// array.
static expr temporary_like(lowering *job, expr elements, uint64_t count)
{
    if (elements->kind != IMPEL_VIEW_ZIP)
        return expr_temporary(job, elements->type, count);
    expr *columns = expr_list(job, elements->child_count);
    for (uint32_t i = 0; columns && i < elements->child_count; i++)
        columns[i] = expr_temporary(job, elements->children[i]->type, count);
    return expr_zip(job, elements->type, columns);
}

void expand_select_in_place(lowering *job, impel_length length,
                            const impel_select_in_place_task *task)
{
    expr kept = expr_temporary(job, type_u64(), 1);
    impel_select_task select = task->select;
    select.selected =
        task->spare ? task->spare : temporary_like(job, select.input, length.capacity);
    select.count = expr_tee(job, kept, select.count);
    add_select_task(job, length, select);
    add_map(job, (impel_length){length.capacity, kept}, select.selected, task->select.selected);
}
