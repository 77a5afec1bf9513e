// Reads and writes views, one element at a time.
#include "serial.h"

#include <string.h>

static bool is_old_type(const impel_type *type)
{
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (!is_old_type(type->fields[i].type))
            return false;
    }
    return type->size <= IMPEL_MAX_TUPLE_BYTES &&
           (type->kind <= IMPEL_KIND_F64 || type->kind == IMPEL_KIND_STRUCT ||
            type->kind == IMPEL_KIND_TUPLE);
}

static map_loop *loop_of(const impel_op_definition *op)
{
    return op->loops ? op->loops->map : text_loop(op);
}

impel_status view_prepare(const impel_view *view)
{
    if (!view)
        return IMPEL_OK;
    if (view->kind > IMPEL_VIEW_CONVERT || !is_old_type(view->type) ||
        (view->kind == IMPEL_VIEW_BUILTIN && view->as.builtin > IMPEL_BUILTIN_GREATER) ||
        (view->kind == IMPEL_VIEW_ARGUMENT && view->as.position > 2) ||
        (view->kind == IMPEL_VIEW_APPLY && view->child_count > IMPEL_MAX_PARAMETERS))
        return services->fail(IMPEL_ERROR_SYSTEM, "serial: a view is newer than 1.0");
    if (view->kind == IMPEL_VIEW_APPLY && !loop_of(view->as.op))
        return IMPEL_ERROR_COMPILE;
    for (uint32_t i = 0; i < view->child_count; i++)
        IMPEL_TRY(view_prepare(view->children[i]));
    return IMPEL_OK;
}

static bool holds(const impel_view *condition, place at)
{
    uint8_t truth = 0;
    view_read(condition, at, &truth);
    return truth != 0;
}

// Moves `at` as an AFFINE or a GATHER does. False after a fault.
static bool move(const impel_view *view, place *at)
{
    if (view->kind == IMPEL_VIEW_AFFINE) {
        at->index = view->as.affine.start + at->index * view->as.affine.stride;
        return true;
    }
    view_read(view->children[1], *at, &at->index);
    if (at->index >= view->as.bound)
        raise_fault(at->plan, IMPEL_FAULT_INDEX);
    return at->index < view->as.bound;
}

static char *element_of(const impel_view *memory, uint64_t index)
{
    return address_of(memory->as.memory) + index * memory->type->size;
}

static uint32_t field_offset(const impel_view *field)
{
    return field->children[0]->type->fields[field->as.position].offset;
}

// Reads the parameters from `next` on, and then runs the operator.
static void apply(const impel_view *view, place at, uint32_t next, const void **values,
                  void *result)
{
    const impel_op_definition *op = view->as.op;
    if (next < view->child_count) {
        value read;
        const bool is_buffer = op->parameters[next].role >= IMPEL_ROLE_READS;
        if (!is_buffer)
            view_read(view->children[next], at, &read);
        values[next] = is_buffer ? element_of(view->children[next], 0) : read.bytes;
        apply(view, at, next + 1, values, result);
        values[next] = NULL;
        return;
    }
    const void *lists[2][IMPEL_MAX_PARAMETERS]; // the captures, and the arguments
    uint32_t counts[2] = {0, 0};
    for (uint32_t i = 0; i < view->child_count; i++) {
        const bool is_argument = op->parameters[i].role == IMPEL_ROLE_ARGUMENT;
        lists[is_argument][counts[is_argument]++] = values[i];
    }
    loop_of(op)(lists[0], 1, lists[1], result);
}

static uint64_t search(const impel_view *view, place at)
{
    value sought;
    uint64_t low = 0;
    uint64_t high = 0;
    view_read(view->children[0], at, &sought);
    view_read(view->children[1], at, &high);
    at.arguments[2] = &sought;
    while (low < high) {
        at.index = low + (high - low) / 2;
        if (holds(view->children[2], at))
            low = at.index + 1;
        else
            high = at.index;
    }
    return low;
}

static void read_field(const impel_view *view, place at, void *result)
{
    value whole;
    view_read(view->children[0], at, &whole);
    memcpy(result, whole.bytes + field_offset(view), view->type->size);
}

static void compute(const impel_view *view, place at, void *result)
{
    uint64_t operands[2] = {0, 0};
    const impel_type *type = view->children[0]->type;
    for (uint32_t i = 0; i < view->child_count; i++)
        view_read(view->children[i], at, &operands[i]);
    if (view->kind == IMPEL_VIEW_CAST)
        number_cast(type, &operands[0], view->type, result);
    else
        number_builtin(view->as.builtin, type, &operands[0], &operands[1], result);
}

void view_read(const impel_view *view, place at, void *result)
{
    const uint32_t size = view->type->size;
    switch (view->kind) {
    case IMPEL_VIEW_MEMORY:
        memcpy(result, element_of(view, at.index), size);
        break;
    case IMPEL_VIEW_AFFINE:
    case IMPEL_VIEW_GATHER:
        if (move(view, &at))
            view_read(view->children[0], at, result);
        else
            memset(result, 0, size);
        break;
    case IMPEL_VIEW_CHOOSE:
        view_read(view->children[holds(view->children[0], at) ? 1 : 2], at, result);
        break;
    case IMPEL_VIEW_ZIP:
        memset(result, 0, size);
        for (uint32_t i = 0; i < view->child_count; i++)
            view_read(view->children[i], at, (char *)result + view->type->fields[i].offset);
        break;
    case IMPEL_VIEW_FIELD:
        read_field(view, at, result);
        break;
    case IMPEL_VIEW_CONSTANT:
        memcpy(result, view->as.constant, size);
        break;
    case IMPEL_VIEW_INDEX:
        *(uint64_t *)result = at.index;
        break;
    case IMPEL_VIEW_ARGUMENT:
        memcpy(result, at.arguments[view->as.position], size);
        break;
    case IMPEL_VIEW_APPLY:
        apply(view, at, 0, (const void *[IMPEL_MAX_PARAMETERS]){NULL}, result);
        break;
    case IMPEL_VIEW_SEARCH:
        *(uint64_t *)result = search(view, at);
        break;
    default:
        compute(view, at, result);
    }
}

static void write_converted(const impel_view *view, place at)
{
    value converted;
    view_read(view->children[1], at, &converted);
    view_write(view->children[0], at, &converted);
}

void view_write(const impel_view *view, place at, const void *written)
{
    at.arguments[0] = written;
    switch (view->kind) {
    case IMPEL_VIEW_MEMORY:
        memcpy(element_of(view, at.index), written, view->type->size);
        break;
    case IMPEL_VIEW_AFFINE:
    case IMPEL_VIEW_GATHER:
        if (move(view, &at))
            view_write(view->children[0], at, written);
        break;
    case IMPEL_VIEW_CHOOSE:
        view_write(view->children[holds(view->children[0], at) ? 1 : 2], at, written);
        break;
    case IMPEL_VIEW_ZIP:
        for (uint32_t i = 0; i < view->child_count; i++)
            view_write(view->children[i], at, (const char *)written + view->type->fields[i].offset);
        break;
    case IMPEL_VIEW_FIELD:
        memcpy(element_of(view->children[0], at.index) + field_offset(view), written,
               view->type->size);
        break;
    case IMPEL_VIEW_CONVERT:
        write_converted(view, at);
        break;
    default:
        break;
    }
}
