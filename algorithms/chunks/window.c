// Makes windows. It follows a span of indices down through a view, to find which elements of each
// array the span touches.
#include "algorithms/chunks/window.h"

#include "base/view.h"

// The span for indices that the host cannot predict: the whole array.
static const span everything = {0, INT64_MAX};

// A window that has been made already. Views share children, and remembering windows keeps those
// shared.
typedef struct window {
    expr view;
    span at;
    storage_use use;
    expr made;
    struct window *next;
} window;

// The use to pass on to a child of which only some elements, or some bytes, are accessed. Such a
// child is never overwritten completely.
static storage_use partial_use(storage_use use)
{
    return use == USE_READ ? USE_READ : USE_WRITE;
}

// The smallest span that holds start + i * stride for each i of `at`.
static span strided_span(span at, uint64_t start, uint64_t stride)
{
    const bool goes_down = stride > INT64_MAX;
    const uint64_t first = start + at.first * stride;
    uint64_t distance = 0;
    if (at.count == 0)
        return (span){first, 0};
    if (__builtin_mul_overflow(at.count - 1, goes_down ? -stride : stride, &distance) ||
        distance >= INT64_MAX / 2)
        return everything;
    return (span){goes_down ? first - distance : first, distance + 1};
}

static bool starts_below_zero(span at)
{
    return at.first > INT64_MAX;
}

// The indices of `at` that are from 0 to below `count`.
static span clipped(span at, uint64_t count)
{
    const uint64_t negatives = starts_below_zero(at) ? min_u64(-at.first, at.count) : 0;
    const uint64_t first = starts_below_zero(at) ? 0 : min_u64(at.first, count);
    return (span){first, min_u64(at.count - negatives, count - first)};
}

static expr window_of_memory(part *piece, expr memory, span at, storage_use use)
{
    lowering *const job = piece->job;
    const impel_type *const type = memory->type;
    uint64_t offset = 0;
    const viewed_array *const array = call_viewed_array(memory, &offset);
    if (!array)
        return expr_affine(job, memory, at.first, 1);

    const uint64_t count = (array->bytes - min_u64(offset, array->bytes)) / type->size;
    const span held = clipped(at, count);
    expr copy = NULL;
    if (piece->parts->is_rehearsal) {
        // Stand in for the staged copy with a temporary that is as large as the copy can be, at any
        // position and alignment.
        copy = expr_temporary(
            job, type, min_u64(at.count, count) + divide_up(IMPEL_MAX_ALIGNMENT, type->size));
    } else {
        storage where = array->is_temporary
                            ? (storage){.handle = series_address(piece->parts, memory)}
                            : array->where;
        where.offset += (array->is_temporary ? 0 : offset) + held.first * type->size;
        copy = expr_storage(job, &where, type, held.count, use);
    }
    return starts_below_zero(at) ? expr_neighbor(job, copy, (int64_t)at.first) : copy;
}

static bool uses_argument(expr view)
{
    bool uses = view->kind == IMPEL_VIEW_ARGUMENT;
    for (uint32_t i = 0; i < view->child_count && !uses; i++)
        uses = uses_argument(view->children[i]);
    return uses;
}

// Whether the view changes by the same amount from each index to the next. If so, `*slope` is that
// amount.
static bool find_slope(expr view, uint64_t *slope)
{
    const expr *const children = view->children;
    uint64_t a = 0;
    uint64_t b = 0;
    *slope = view->kind == IMPEL_VIEW_INDEX;
    if (view->kind == IMPEL_VIEW_MEMORY || view->kind == IMPEL_VIEW_APPLY)
        return false;
    if (view->kind == IMPEL_VIEW_GATHER)
        return find_slope(children[1], &a) && a == 0;
    if (view->kind == IMPEL_VIEW_AFFINE) {
        const bool is_known = view->as.affine.stride == 0 || find_slope(children[0], &a);
        *slope = a * view->as.affine.stride;
        return is_known;
    }
    const bool adds = view_is_builtin(view, IMPEL_BUILTIN_PLUS);
    if ((adds || view_is_builtin(view, IMPEL_BUILTIN_MINUS)) && view->type == type_u64()) {
        const bool is_known = find_slope(children[0], &a) && find_slope(children[1], &b);
        *slope = adds ? a + b : a - b;
        return is_known;
    }
    bool is_flat = true;
    for (uint32_t i = 0; i < view->child_count && is_flat; i++)
        is_flat = find_slope(children[i], &a) && a == 0;
    return is_flat;
}

// Strips the bounds checks from an index. Such a check is a CHOOSE between the index and a constant
// that is out of bounds.
static expr without_checks(expr index, uint64_t bound)
{
    while (index->kind == IMPEL_VIEW_CHOOSE && index->children[2]->kind == IMPEL_VIEW_CONSTANT &&
           *(const uint64_t *)index->children[2]->as.constant >= bound)
        index = index->children[1];
    return index;
}

// The span of elements that a gather reads or writes. In general that is all of them. But a gather
// that only shifts or reverses them, by a count on the device, needs just a slice.
static span gathered_span(series *parts, expr gather, span at)
{
    expr index = without_checks(gather->children[1], gather->as.bound);
    uint64_t slope = 0;
    if (uses_argument(index) || !find_slope(index, &slope))
        return (span){0, min_u64(gather->as.bound, everything.count)};
    return strided_span(at, index->kind == IMPEL_VIEW_INDEX ? 0 : series_fetch(parts, index),
                        slope);
}

static expr window_of_gather(part *piece, expr gather, span at, storage_use use)
{
    const span inner = gathered_span(piece->parts, gather, at);
    expr elements = window_of(piece, gather->children[0], inner, partial_use(use));
    return expr_gather(piece->job, expr_affine(piece->job, elements, -inner.first, 1),
                       window_of(piece, gather->children[1], at, USE_READ), gather->as.bound);
}

static expr window_of_affine(part *piece, expr affine_view, span at, storage_use use)
{
    const uint64_t start = affine_view->as.affine.start;
    const uint64_t stride = affine_view->as.affine.stride;
    const span inner = strided_span(at, start, stride);
    expr elements = window_of(piece, affine_view->children[0], inner,
                              inner.count == at.count ? use : partial_use(use));
    return expr_affine(piece->job, elements, start + at.first * stride - inner.first, stride);
}

static expr window_of_child(part *piece, expr view, uint32_t position, span at, storage_use use)
{
    expr child = view->children[position];
    switch (view->kind) {
    case IMPEL_VIEW_ZIP:
        return window_of(piece, child, at, use);
    case IMPEL_VIEW_CONVERT:
        return window_of(piece, child, at, position == 0 ? use : USE_READ);
    case IMPEL_VIEW_CHOOSE:
        return window_of(piece, child, at, position == 0 ? USE_READ : partial_use(use));
    case IMPEL_VIEW_SEARCH:
        return window_of(piece, child, position == 2 ? everything : at, USE_READ);
    case IMPEL_VIEW_APPLY: {
        const impel_role role = view->as.op->parameters[position].role;
        const bool is_buffer = role == IMPEL_ROLE_READS || role == IMPEL_ROLE_WRITES;
        return window_of(piece, child, is_buffer ? everything : at,
                         role == IMPEL_ROLE_WRITES ? USE_WRITE : USE_READ);
    }
    default:
        return window_of(piece, child, at, USE_READ);
    }
}

static expr make_window(part *piece, expr view, span at, storage_use use)
{
    lowering *const job = piece->job;
    switch (view->kind) {
    case IMPEL_VIEW_MEMORY:
        return window_of_memory(piece, view, at, use);
    case IMPEL_VIEW_INDEX:
        return expr_affine(job, view, at.first, 1);
    case IMPEL_VIEW_AFFINE:
        return window_of_affine(piece, view, at, use);
    case IMPEL_VIEW_GATHER:
        return window_of_gather(piece, view, at, use);
    case IMPEL_VIEW_FIELD: {
        expr whole = window_of(piece, view->children[0], at, partial_use(use));
        return use == USE_READ ? expr_field(job, whole, view->as.position)
                               : expr_column(job, whole, view->as.position);
    }
    default:
        break;
    }
    impel_view copy = *view;
    expr *const children = expr_list(job, view->child_count);
    for (uint32_t i = 0; children && i < view->child_count; i++)
        children[i] = window_of_child(piece, view, i, at, use);
    copy.children = children;
    return expr_make(job, copy);
}

expr window_of(part *piece, expr view, span at, storage_use use)
{
    if (!view)
        return NULL;
    for (const window *each = piece->windows; each; each = each->next) {
        if (each->view == view && each->use == use && each->at.first == at.first &&
            each->at.count == at.count)
            return each->made;
    }
    expr made = make_window(piece, view, at, use);
    window *const added = call_allocate(piece->job->call, sizeof *added);
    if (added) {
        *added = (window){view, at, use, made, piece->windows};
        piece->windows = added;
    }
    return made;
}

rows window_of_rows(part *piece, rows columns, span at, storage_use use)
{
    expr keys = window_of(piece, columns.keys, at, use);
    return (rows){keys, window_of(piece, columns.values, at, use)};
}

expr window_of_value(part *piece, expr view)
{
    return window_of(piece, view, (span){0, 1}, USE_READ);
}

expr window_of_result(part *piece, expr view)
{
    return window_of(piece, view, (span){0, 1}, USE_OVERWRITE);
}
