// New values are only ever appended to the ABI's enums. So the last value of each enum in a version
// tells exactly which values that version knows.
#include "algorithms/lowering/version.h"

#include "base/arithmetic.h"
#include "base/type.h"
#include <impel/backend.h>

typedef struct vocabulary {
    impel_primitive primitive;
    impel_view_kind view;
    impel_builtin builtin;
    impel_kind number;
    // No enum records these two, which came with version 1.1.
    bool sorts_halves;
    bool has_unusual_layouts;
} vocabulary;

// The last values of each minor version before the current one. A task that fits no row needs the
// current version.
static const vocabulary earlier_versions[] = {
    {IMPEL_PRIMITIVE_HISTOGRAM, IMPEL_VIEW_CONVERT, IMPEL_BUILTIN_GREATER, IMPEL_KIND_F64,
     .sorts_halves = false, .has_unusual_layouts = false},
};
_Static_assert(COUNT_OF(earlier_versions) == IMPEL_ABI_MINOR, "each earlier version has a row");

// type_kinds sets bit k for impel_kind k. KIND_OF_UNUSUAL_LAYOUT is above them all.
static bool knows_type(const vocabulary *last, const impel_type *type)
{
    const uint64_t ignored = last->has_unusual_layouts ? KIND_OF_UNUSUAL_LAYOUT : 0;
    return (type_kinds(type) & ~ignored) >> last->number <= 1;
}

static bool knows_view(const vocabulary *last, const impel_view *view)
{
    if (view->kind > last->view || !knows_type(last, view->type) ||
        (view->kind == IMPEL_VIEW_BUILTIN && view->as.builtin > last->builtin))
        return false;
    for (uint32_t i = 0; i < view->child_count; i++) {
        if (!knows_view(last, view->children[i]))
            return false;
    }
    return true;
}

bool task_sorts_halves(const impel_task *task)
{
    return task->primitive == IMPEL_PRIMITIVE_RADIX_SORT &&
           type_is_half(task->as.radix_sort.keys->type);
}

uint32_t task_abi_minor(const impel_task *task, const impel_view *const *views, size_t view_count)
{
    for (uint32_t minor = 0; minor < IMPEL_ABI_MINOR; minor++) {
        const vocabulary *const last = &earlier_versions[minor];
        bool knows_all =
            task->primitive <= last->primitive && (last->sorts_halves || !task_sorts_halves(task));
        for (size_t i = 0; knows_all && i < view_count; i++)
            knows_all = !views[i] || knows_view(last, views[i]);
        if (knows_all)
            return minor;
    }
    return IMPEL_ABI_MINOR;
}
