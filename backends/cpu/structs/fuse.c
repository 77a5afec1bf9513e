// Finds the fields that views take from structs, and makes the view of a fused operator.
#include "backends/cpu/structs/fuse.h"

#include "backends/cpu/structs/operands.h"
#include "base/array_piece.h"

typedef struct fused {
    impel_view view;
    impel_view capture;
    const impel_view *children[3];
    impel_parameter parameters[3];
    impel_op_definition definition;
} fused;

// Gives the struct that `view` is a field of, or NULL.
static const impel_view *struct_of(const impel_view *view, cpu_key_field *field)
{
    *field = (cpu_key_field){view->type, .size = view->type->size};
    if (view->kind == IMPEL_VIEW_APPLY && view->as.op->loops == &array_piece_loops) {
        const piece_place *place = view->children[1]->as.constant;
        if (place->packed_count > 0 && (place->element_bytes > 1 || place->is_signed))
            return NULL;
        if (place->packed_count > 0)
            *field = (cpu_key_field){.size = place->packed_count};
        field->offset = place->offset;
        view = view->children[0];
    }
    for (; view->kind == IMPEL_VIEW_FIELD; view = view->children[0])
        field->offset += view->children[0]->type->fields[view->as.position].offset;
    return type_is_number(view->type) ? NULL : view;
}

static bool are_same(const impel_view *a, const impel_view *b)
{
    return a == b || (a->kind == IMPEL_VIEW_ARGUMENT && b->kind == IMPEL_VIEW_ARGUMENT &&
                      a->as.position == b->as.position);
}

bool cpu_find_field(cpu_operands *operands, const impel_view *call, cpu_key_field *field)
{
    cpu_key_field other;
    const impel_view *a = struct_of(call->children[0], field);
    const impel_view *b = a ? struct_of(call->children[call->child_count - 1], &other) : NULL;
    if (!b || a->type != b->type || !cpu_are_same_field(field, &other))
        return false;
    if (!operands->each[0]) {
        // A task can use an operator's own loops only if that takes argument 0 first.
        const bool swaps = b->kind == IMPEL_VIEW_ARGUMENT && b->as.position == 0;
        *operands = (cpu_operands){{swaps ? b : a, swaps ? a : b}};
    }
    field->descending = !are_same(a, operands->each[0]);
    return are_same(a, operands->each[field->descending]) &&
           are_same(b, operands->each[!field->descending]);
}

const impel_view *cpu_fused_view(cpu_compiler *compiler, const impel_type *result,
                                 const cpu_operands *operands, uint32_t count,
                                 const impel_loops *loops, uint32_t level_count, const void *state)
{
    fused *made = cpu_allocate(compiler, sizeof *made);
    if (!made)
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        made->children[i] = operands->each[i];
        made->parameters[i].role = IMPEL_ROLE_ARGUMENT;
    }
    made->capture = (impel_view){IMPEL_VIEW_CONSTANT, .as.constant = state};
    made->children[count] = &made->capture;
    made->parameters[count].role = IMPEL_ROLE_VALUE;
    made->definition = (impel_op_definition){.parameters = made->parameters,
                                             .parameter_count = count + 1,
                                             .level_count = level_count,
                                             .loops = loops};
    made->view = (impel_view){IMPEL_VIEW_APPLY, count + 1, result, made->children,
                              .as.op = &made->definition};
    return &made->view;
}

const impel_view *cpu_fuse(cpu_compiler *compiler, const impel_view *view)
{
    if (view->kind == IMPEL_VIEW_ZIP)
        return cpu_fuse_arithmetic(compiler, view);
    if (view_is_builtin(view, IMPEL_BUILTIN_BIT_AND))
        return cpu_fuse_equality(compiler, view);
    const bool compares =
        view_is_builtin(view, IMPEL_BUILTIN_LESS) || view_is_builtin(view, IMPEL_BUILTIN_GREATER);
    cpu_key_field field;
    if (view_is_builtin(view, IMPEL_BUILTIN_BIT_OR) ||
        (compares && struct_of(view->children[0], &field)))
        return cpu_fuse_order(compiler, view);
    return NULL;
}
