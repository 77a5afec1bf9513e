// Recognises operators by their views, and builds the views of their parts.
#include "backends/cpu/evaluation/shapes.h"

typedef const impel_view *view_ref;

static bool is_argument(view_ref view, uint32_t position)
{
    return view->kind == IMPEL_VIEW_ARGUMENT && view->as.position == position;
}

static bool is_field(view_ref view, uint32_t argument, uint32_t field)
{
    return view->kind == IMPEL_VIEW_FIELD && view->as.position == field &&
           is_argument(view->children[0], argument);
}

static bool is_pair(view_ref view)
{
    return view->kind == IMPEL_VIEW_ZIP && view->child_count == 2;
}

const impel_view *cpu_same_bytes(const impel_view *view)
{
    if (view->kind != IMPEL_VIEW_ZIP || view->children[0]->kind != IMPEL_VIEW_FIELD)
        return NULL;
    const view_ref whole = view->children[0]->children[0];
    bool same =
        whole->type->size == view->type->size && whole->type->field_count == view->child_count;
    for (uint32_t i = 0; same && i < view->child_count; i++) {
        const view_ref field = view->children[i];
        same = field->kind == IMPEL_VIEW_FIELD && field->children[0] == whole &&
               field->as.position == i &&
               whole->type->fields[i].offset == view->type->fields[i].offset;
    }
    return same ? whole : NULL;
}

// A lasting copy of `like` and its list of children. NULL if a child is, or if memory ran out.
static view_ref make(cpu_compiler *compiler, impel_view like)
{
    for (uint32_t i = 0; i < like.child_count; i++) {
        if (!like.children[i])
            return NULL;
    }
    impel_view *view = cpu_allocate(compiler, sizeof *view + like.child_count * sizeof(view_ref));
    if (!view)
        return NULL;
    view_ref *children = (view_ref *)(view + 1);
    for (uint32_t i = 0; i < like.child_count; i++)
        children[i] = like.children[i];
    *view = like;
    view->children = children;
    return view;
}

// `view` with other views for its arguments. NULL if it moves the index, which they would follow.
static view_ref substitute(cpu_compiler *compiler, view_ref view, const view_ref arguments[2])
{
    if (view->kind == IMPEL_VIEW_ARGUMENT)
        return arguments[view->as.position] ? arguments[view->as.position] : view;
    if (view->child_count == 0)
        return view;
    if (view->kind == IMPEL_VIEW_AFFINE || view->kind == IMPEL_VIEW_GATHER ||
        view->kind == IMPEL_VIEW_SEARCH || view->child_count > IMPEL_MAX_PARAMETERS)
        return NULL;
    view_ref children[IMPEL_MAX_PARAMETERS] = {NULL};
    for (uint32_t i = 0; i < view->child_count; i++)
        children[i] = substitute(compiler, view->children[i], arguments);
    if (view->kind == IMPEL_VIEW_FIELD && children[0] && children[0]->kind == IMPEL_VIEW_ZIP)
        return children[0]->children[view->as.position];
    impel_view like = *view;
    like.children = children;
    return make(compiler, like);
}

// The operator on totals within `b restarts ? b's total : op(a's total, b's total)`.
static view_ref operator_in_segment(cpu_compiler *compiler, view_ref pairs, view_ref total)
{
    if (total->kind != IMPEL_VIEW_CHOOSE || !is_field(total->children[0], 1, 0) ||
        !is_field(total->children[1], 1, 1))
        return NULL;
    view_ref arguments[2];
    for (uint32_t i = 0; i < 2; i++) {
        const impel_view argument = {
            .kind = IMPEL_VIEW_ARGUMENT, .type = total->type, .as.position = i};
        impel_view pair = *pairs;
        pair.children = (view_ref[]){pairs->children[0], make(compiler, argument)};
        arguments[i] = make(compiler, pair);
    }
    return arguments[0] && arguments[1] ? substitute(compiler, total->children[2], arguments)
                                        : NULL;
}

const impel_view *cpu_take_segments(cpu_compiler *compiler, impel_scan_task *scan)
{
    const view_ref pairs = scan->input;
    if (!is_pair(pairs) || !is_pair(scan->combine) || (scan->initial && !is_pair(scan->initial)) ||
        scan->output->kind != IMPEL_VIEW_CONVERT || !is_field(scan->output->children[1], 0, 1))
        return NULL;
    const view_ref combine = operator_in_segment(compiler, pairs, scan->combine->children[1]);
    if (!cpu_direct_loops(cpu_compile_read(compiler, combine, 1), NULL)->segments)
        return NULL;
    *scan = (impel_scan_task){.input = pairs->children[1],
                              .combine = combine,
                              .initial = scan->initial ? scan->initial->children[1] : NULL,
                              .output = scan->output->children[0]};
    return pairs->children[0];
}

// A condition without which `combine` gives argument 0, whole or field by field.
static view_ref condition_of_change(cpu_compiler *compiler, view_ref combine)
{
    if (combine->kind == IMPEL_VIEW_CHOOSE && is_argument(combine->children[2], 0))
        return combine->children[0];
    view_ref any = NULL;
    for (uint32_t i = 0; combine->kind == IMPEL_VIEW_ZIP && i < combine->child_count; i++) {
        const view_ref field = combine->children[i];
        if (field->kind != IMPEL_VIEW_CHOOSE || !is_field(field->children[2], 0, i))
            return NULL;
        const view_ref both[] = {any, field->children[0]};
        const impel_view either = {
            IMPEL_VIEW_BUILTIN, 2, both[1]->type, both, {.builtin = IMPEL_BUILTIN_BIT_OR}};
        any = i == 0 ? both[1] : make(compiler, either);
    }
    return any;
}

const impel_view *cpu_changes_total(cpu_compiler *compiler, const impel_reduce_task *reduce)
{
    const view_ref changes = condition_of_change(compiler, reduce->combine);
    return changes ? substitute(compiler, changes, (view_ref[]){NULL, reduce->input}) : NULL;
}
