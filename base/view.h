// Predicates on the views of <impel/task.h> that several layers need.
#ifndef BASE_VIEW_H
#define BASE_VIEW_H

#include <impel/task.h>

static inline bool view_is_argument(const impel_view *view, uint32_t position)
{
    return view->kind == IMPEL_VIEW_ARGUMENT && view->as.position == position;
}

static inline bool view_is_builtin(const impel_view *view, impel_builtin builtin)
{
    return view->kind == IMPEL_VIEW_BUILTIN && view->as.builtin == builtin;
}

// Whether the view is that built-in operator applied to arguments 0 and 1, in this order.
static inline bool view_is_builtin_on_arguments(const impel_view *view, impel_builtin builtin)
{
    return view_is_builtin(view, builtin) && view->child_count == 2 &&
           view_is_argument(view->children[0], 0) && view_is_argument(view->children[1], 1);
}

// Whether the view is IMPEL_LESS or IMPEL_GREATER applied to arguments 0 and 1. If so, those
// arguments are numbers.
static inline bool view_is_builtin_order(const impel_view *view)
{
    return view_is_builtin_on_arguments(view, IMPEL_BUILTIN_LESS) ||
           view_is_builtin_on_arguments(view, IMPEL_BUILTIN_GREATER);
}

#endif
