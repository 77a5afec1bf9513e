// A backend may overwrite the input as it goes only if nothing can read the overwritten elements
// later. Where that is not certain, the task is expanded right away, into a selection into a
// temporary and a copy back.
#include "algorithms/lowering/in_place.h"

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/tasks.h"

static bool is_plain(expr elements)
{
    bool plain = elements->kind == IMPEL_VIEW_MEMORY || elements->kind == IMPEL_VIEW_ZIP;
    for (uint32_t i = 0; i < elements->child_count; i++)
        plain = plain && elements->children[i]->kind == IMPEL_VIEW_MEMORY;
    return plain;
}

void add_selection_in_place(lowering *job, impel_length length, impel_select_task select,
                            expr spare)
{
    const impel_select_in_place_task task = {select, spare};
    if (is_plain(select.input) && is_plain(select.selected) && !expr_has_random_access(select.keep))
        add_select_in_place_task(job, length, task);
    else
        expand_select_in_place(job, length, &task);
}
