// Builds expressions. Simplifying them here keeps simple calls in the forms that backends run
// fastest.
#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/halves.h"
#include "base/operator.h"
#include "base/view.h"

#include <string.h>

// A backend may expand a shared child at each of its uses, so nested views can grow exponentially.
// This limits the number of nodes after that expansion.
enum {
    MAX_WEIGHT = 10000
};

typedef struct weighed_view {
    impel_view view;
    uint32_t weight; // its number of nodes, counting a shared child at each use
    expr children[];
} weighed_view;

typedef struct lowered_leaf {
    struct lowered_leaf *next;
    storage where;
    uint64_t count;
    storage_use use;
    expr view;
} lowered_leaf;

expr expr_failed(void)
{
    static const impel_view failed = {.kind = IMPEL_VIEW_INDEX, .type = IMPEL_TYPE(uint64_t)};
    return &failed;
}

static expr or_failed(expr view)
{
    return view ? view : expr_failed();
}

static uint32_t weight_of(expr view)
{
    return view->child_count == 0 ? 1 : ((const weighed_view *)view)->weight;
}

// This is inlined so that each caller writes its view's members straight to their place. Copying a
// struct that was just built on the stack makes the processor wait for those writes.
static inline __attribute__((always_inline)) expr make(lowering *job, impel_view view)
{
    weighed_view *made = call_allocate(job->call, sizeof(*made) + view.child_count * sizeof(expr));
    if (!made)
        return expr_failed();
    if (view.type && view.type->alignment > IMPEL_SCRATCH_ALIGNMENT)
        call_align_widely(job->call);
    made->view = (impel_view){view.kind, view.child_count, view.type, made->children, view.as};
    made->weight = 1;
    for (uint32_t i = 0; i < view.child_count; i++) {
        made->children[i] = view.children[i];
        made->weight += weight_of(view.children[i]);
    }
    if (made->weight > MAX_WEIGHT) {
        call_fail(job->call, IMPEL_ERROR_LIMIT,
                  "the views are too deep: they expand to over %d operations", MAX_WEIGHT);
    }
    return &made->view;
}

expr expr_make(lowering *job, impel_view view)
{
    return make(job, view);
}

static expr make_with(lowering *job, impel_view_kind kind, const impel_type *type,
                      uint32_t child_count, const expr *children)
{
    return make(job, (impel_view){kind, child_count, type, children, {{0}}});
}

expr expr_storage(lowering *job, const storage *where, const impel_type *type, uint64_t count,
                  storage_use use)
{
    for (const lowered_leaf *leaf = job->leaves; leaf; leaf = leaf->next) {
        if (memcmp(&leaf->where, where, sizeof(*where)) == 0 && leaf->view->type == type &&
            leaf->count == count && (leaf->use & use) == use)
            return leaf->view;
    }
    expr view = call_storage(job->call, where, type, count, use);
    lowered_leaf *leaf = call_allocate(job->call, sizeof(*leaf));
    if (!leaf)
        return expr_failed();
    *leaf = (lowered_leaf){job->leaves, *where, count, use, view};
    job->leaves = leaf;
    return view;
}

expr expr_temporary(lowering *job, const impel_type *type, uint64_t count)
{
    return or_failed(call_temporary(job->call, type, count));
}

expr expr_reinterpret(lowering *job, expr memory, uint64_t bytes, const impel_type *type)
{
    if (bytes == 0 && type == memory->type)
        return memory;
    return or_failed(call_offset(job->call, memory, bytes, type));
}

expr expr_constant(lowering *job, const impel_type *type, const void *value)
{
    const uint32_t slack = type->alignment > IMPEL_SCRATCH_ALIGNMENT ? type->alignment : 0;
    char *copy = call_allocate(job->call, type->size + slack);
    if (copy && slack)
        copy += -(uintptr_t)copy % slack;
    if (copy && value)
        memcpy(copy, value, type->size);
    return make(job, (impel_view){.kind = IMPEL_VIEW_CONSTANT, .type = type, .as.constant = copy});
}

static expr converted_constant(lowering *job, known from, const impel_type *type)
{
    uint64_t converted = 0;
    if (!call_ok(job->call))
        return expr_failed();
    constant_convert(from, type, &converted);
    return expr_constant(job, type, &converted);
}

expr expr_integer(lowering *job, const impel_type *type, uint64_t value)
{
    return converted_constant(job, (known){type_u64(), &value}, type);
}

expr expr_u64(lowering *job, uint64_t value)
{
    return expr_constant(job, type_u64(), &value);
}

expr expr_bool(lowering *job, bool value)
{
    return expr_constant(job, type_bool(), &value);
}

expr expr_index(lowering *job)
{
    return make_with(job, IMPEL_VIEW_INDEX, type_u64(), 0, NULL);
}

expr expr_narrow_index(lowering *job, uint64_t count)
{
    return expr_cast(job, expr_index(job), type_for_count(count));
}

expr expr_argument(lowering *job, uint32_t position, const impel_type *type)
{
    return make(job,
                (impel_view){.kind = IMPEL_VIEW_ARGUMENT, .type = type, .as.position = position});
}

expr expr_discard(lowering *job, const impel_type *type)
{
    return make_with(job, IMPEL_VIEW_DISCARD, type, 0, NULL);
}

static bool ignores_index(expr view)
{
    return view->kind == IMPEL_VIEW_CONSTANT || view->kind == IMPEL_VIEW_DISCARD ||
           (view->kind == IMPEL_VIEW_AFFINE && view->as.affine.stride == 0);
}

static expr make_affine(lowering *job, expr elements, uint64_t start, uint64_t stride)
{
    if (ignores_index(elements))
        return elements;
    return make(
        job,
        (impel_view){IMPEL_VIEW_AFFINE, 1, elements->type, &elements, {.affine = {start, stride}}});
}

bool expr_has_random_access(expr view)
{
    bool reads = view->kind == IMPEL_VIEW_GATHER || view->kind == IMPEL_VIEW_SEARCH ||
                 (view->kind == IMPEL_VIEW_APPLY && op_captures_buffer(view->as.op));
    for (uint32_t i = 0; i < view->child_count; i++)
        reads = reads || expr_has_random_access(view->children[i]);
    return reads;
}

expr *expr_list(lowering *job, uint32_t count)
{
    return (expr *)call_allocate(job->call, count * sizeof(expr));
}

expr expr_affine(lowering *job, expr elements, uint64_t start, uint64_t stride)
{
    if (start == 0 && stride == 1)
        return elements;
    if (elements->kind == IMPEL_VIEW_MEMORY && stride == 1 && start <= INT64_MAX)
        return expr_reinterpret(job, elements, start * elements->type->size, elements->type);
    if (elements->kind == IMPEL_VIEW_AFFINE) {
        const uint64_t inner_stride = elements->as.affine.stride;
        return expr_affine(job, elements->children[0],
                           elements->as.affine.start + start * inner_stride, stride * inner_stride);
    }
    if (elements->kind != IMPEL_VIEW_ZIP)
        return make_affine(job, elements, start, stride);

    expr *columns = expr_list(job, elements->child_count);
    for (uint32_t i = 0; columns && i < elements->child_count; i++)
        columns[i] = expr_affine(job, elements->children[i], start, stride);
    return expr_zip(job, elements->type, columns);
}

expr expr_broadcast(lowering *job, expr elements)
{
    return expr_affine(job, elements, 0, 0);
}

expr expr_neighbor(lowering *job, expr elements, int64_t distance)
{
    return make_affine(job, elements, (uint64_t)distance, 1);
}

expr expr_gather(lowering *job, expr elements, expr index, uint64_t bound)
{
    const expr children[] = {elements, index};
    return make(job,
                (impel_view){IMPEL_VIEW_GATHER, 2, elements->type, children, {.bound = bound}});
}

expr expr_search(lowering *job, expr needle, expr count, expr goes_on)
{
    return make_with(job, IMPEL_VIEW_SEARCH, type_u64(), 3, (expr[]){needle, count, goes_on});
}

expr expr_zip(lowering *job, const impel_type *type, const expr *fields)
{
    if (!fields)
        return expr_failed();
    return make_with(job, IMPEL_VIEW_ZIP, type, type->field_count, fields);
}

expr expr_pair(lowering *job, expr first, expr second)
{
    const impel_type *const types[] = {first->type, second->type};
    const impel_type *pair = NULL;
    if (!call_ok(job->call) || !call_check(job->call, type_tuple(types, 2, &pair)))
        return expr_failed();
    return make_with(job, IMPEL_VIEW_ZIP, pair, 2, (expr[]){first, second});
}

expr expr_field(lowering *job, expr elements, uint32_t position)
{
    if (position >= elements->type->field_count) // only once the call has failed
        return expr_failed();
    const impel_field *field = &elements->type->fields[position];
    if (elements->kind == IMPEL_VIEW_ZIP)
        return elements->children[position];
    if (elements->kind == IMPEL_VIEW_CONSTANT) {
        const uint8_t *bytes = (const uint8_t *)elements->as.constant + field->offset;
        return field->type == type_bool() ? expr_bool(job, *bytes != 0)
                                          : expr_constant(job, field->type, bytes);
    }
    return make(job,
                (impel_view){IMPEL_VIEW_FIELD, 1, field->type, &elements, {.position = position}});
}

// The member of type `type` that lies `offset` bytes into each element of `memory`. A FIELD view
// can be written only directly on MEMORY, not on another FIELD. So a nested member becomes a
// strided view of the memory, or a zip of strided views.
static expr nested_member(lowering *job, expr memory, uint64_t offset, const impel_type *type)
{
    const uint32_t size = memory->type->size;
    if (offset % type->alignment != 0 || memory->type->alignment < type->alignment) {
        call_fail(job->call, IMPEL_ERROR_TYPE,
                  "impel_column cannot reach %s two levels into %s, which is packed", type->name,
                  memory->type->name);
    }
    if (size % type->size == 0)
        return expr_affine(job, expr_reinterpret(job, memory, offset, type), 0, size / type->size);
    if (type_has_array_field(type)) {
        call_fail(job->call, IMPEL_ERROR_TYPE,
                  "impel_column cannot reach %s, which has an array field, two levels into %s",
                  type->name, memory->type->name);
    }
    expr *fields = expr_list(job, type->field_count);
    for (uint32_t i = 0; fields && i < type->field_count; i++)
        fields[i] =
            nested_member(job, memory, offset + type->fields[i].offset, type->fields[i].type);
    return expr_zip(job, type, fields);
}

expr expr_column(lowering *job, expr elements, uint32_t position)
{
    if (!call_ok(job->call))
        return expr_failed();
    const expr *children = elements->children;
    if (elements->kind == IMPEL_VIEW_AFFINE) {
        return expr_affine(job, expr_column(job, children[0], position), elements->as.affine.start,
                           elements->as.affine.stride);
    }
    if (elements->kind == IMPEL_VIEW_GATHER) {
        return expr_gather(job, expr_column(job, children[0], position), children[1],
                           elements->as.bound);
    }
    if (elements->kind == IMPEL_VIEW_FIELD && children[0]->kind == IMPEL_VIEW_MEMORY) {
        const impel_field *outer = &children[0]->type->fields[elements->as.position];
        const impel_field *inner = &outer->type->fields[position];
        return nested_member(job, children[0], (uint64_t)outer->offset + inner->offset,
                             inner->type);
    }
    return expr_field(job, elements, position);
}

// Avoids the strided views of expr_column in two cases. A bool in a user's struct may be any byte,
// and the backend turns it into 0 or 1 only if it is read as a FIELD. And a member of a packed
// struct may be misaligned.
expr expr_read_column(lowering *job, expr elements, uint32_t position)
{
    const bool holds_bool =
        position < elements->type->field_count &&
        type_kinds(elements->type->fields[position].type) & type_kinds(type_bool());
    const bool may_be_packed = elements->kind == IMPEL_VIEW_FIELD &&
                               type_kinds(elements->children[0]->type) & KIND_OF_UNUSUAL_LAYOUT;
    return holds_bool || may_be_packed ? expr_field(job, elements, position)
                                       : expr_column(job, elements, position);
}

static known known_of(expr value)
{
    return (known){value->type, value->kind == IMPEL_VIEW_CONSTANT ? value->as.constant : NULL};
}

long double expr_number(expr constant)
{
    return constant_number(known_of(constant));
}

expr expr_cast(lowering *job, expr number, const impel_type *type)
{
    if (number->type == type)
        return number;
    if (number->kind == IMPEL_VIEW_CONSTANT && known_converts(known_of(number), type))
        return converted_constant(job, known_of(number), type);
    if (type_is_half(number->type) || type_is_half(type))
        return half_cast(job, number, type);
    return make_with(job, IMPEL_VIEW_CAST, type, 1, &number);
}

static expr make_builtin(lowering *job, impel_builtin builtin, uint32_t count, const expr *operands)
{
    if (type_is_half(operands[0]->type))
        return half_builtin(job, builtin, operands[0], operands[count - 1]);
    const impel_type *type = builtin_gives_bool(builtin) ? type_bool() : operands[0]->type;
    return make(job, (impel_view){IMPEL_VIEW_BUILTIN, count, type, operands, {.builtin = builtin}});
}

expr expr_unary(lowering *job, impel_builtin builtin, expr operand)
{
    return make_builtin(job, builtin, 1, &operand);
}

expr expr_binary(lowering *job, impel_builtin builtin, expr a, expr b)
{
    return make_builtin(job, builtin, 2, (expr[]){a, b});
}

expr expr_plus(lowering *job, expr a, expr b)
{
    return expr_binary(job, IMPEL_BUILTIN_PLUS, a, b);
}

expr sum_operator(lowering *job, const impel_type *type)
{
    return expr_plus(job, expr_argument(job, 0, type), expr_argument(job, 1, type));
}

expr expr_minus(lowering *job, expr a, expr b)
{
    return expr_binary(job, IMPEL_BUILTIN_MINUS, a, b);
}

expr expr_times(lowering *job, expr a, expr b)
{
    return expr_binary(job, IMPEL_BUILTIN_MULTIPLIES, a, b);
}

expr expr_less(lowering *job, expr a, expr b)
{
    return expr_binary(job, IMPEL_BUILTIN_LESS, a, b);
}

expr expr_equal(lowering *job, expr a, expr b)
{
    return expr_binary(job, IMPEL_BUILTIN_EQUAL, a, b);
}

expr expr_and(lowering *job, expr a, expr b)
{
    return expr_binary(job, IMPEL_BUILTIN_BIT_AND, a, b);
}

expr expr_or(lowering *job, expr a, expr b)
{
    return expr_binary(job, IMPEL_BUILTIN_BIT_OR, a, b);
}

expr expr_not(lowering *job, expr condition)
{
    if (view_is_builtin(condition, IMPEL_BUILTIN_EQUAL))
        return make_builtin(job, IMPEL_BUILTIN_NOT_EQUAL, 2, condition->children);
    return expr_unary(job, IMPEL_BUILTIN_LOGICAL_NOT, condition);
}

expr expr_choose(lowering *job, expr condition, expr yes, expr no)
{
    return make_with(job, IMPEL_VIEW_CHOOSE, yes->type, 3, (expr[]){condition, yes, no});
}

expr expr_checked(lowering *job, expr index, uint64_t bound)
{
    return expr_gather(job, expr_index(job), index, bound);
}

expr expr_first_or(lowering *job, expr at_zero, expr later)
{
    return expr_choose(job, expr_equal(job, expr_index(job), expr_u64(job, 0)), at_zero, later);
}

// A task's operator never moves the index, so after substitution `a` and `b` are still read at the
// same index as the result.
expr expr_apply(lowering *job, expr op, expr a, expr b)
{
    if (op->kind == IMPEL_VIEW_ARGUMENT)
        return op->as.position == 0 ? a : b;
    expr *children = op->child_count > 0 ? expr_list(job, op->child_count) : NULL;
    if (!children)
        return op;
    for (uint32_t i = 0; i < op->child_count; i++)
        children[i] = expr_apply(job, op->children[i], a, b);
    if (op->kind == IMPEL_VIEW_FIELD)
        return expr_field(job, children[0], op->as.position);
    impel_view applied = *op;
    applied.children = children;
    return make(job, applied);
}

bool expr_converts(expr value, const impel_type *type)
{
    if (value->kind != IMPEL_VIEW_ZIP || !types_have_one_shape(value->type, type))
        return known_converts(known_of(value), type);
    for (uint32_t i = 0; i < value->child_count; i++) {
        if (!expr_converts(value->children[i], type->fields[i].type))
            return false;
    }
    return true;
}

expr expr_convert(lowering *job, expr value, const impel_type *type)
{
    if (value->type == type || !call_ok(job->call))
        return value;
    if (type_is_number_or_half(type))
        return expr_cast(job, value, type);

    expr *fields = expr_list(job, type->field_count);
    for (uint32_t i = 0; fields && i < type->field_count; i++)
        fields[i] = expr_convert(job, expr_field(job, value, i), type->fields[i].type);
    return expr_zip(job, type, fields);
}

const impel_type *expr_common_type(expr a, expr b)
{
    const impel_type *common = known_common_type(known_of(a), known_of(b));
    if (common)
        return common;
    // A zip may convert by the values of its constant columns.
    if (expr_converts(b, a->type))
        return a->type;
    return expr_converts(a, b->type) ? b->type : NULL;
}

expr expr_store(lowering *job, expr written, expr value, expr target)
{
    if (value == written)
        return target;
    if (target->kind == IMPEL_VIEW_DISCARD && value->kind == IMPEL_VIEW_CAST)
        return expr_store(job, written, value->children[0],
                          expr_discard(job, value->children[0]->type));
    return make_with(job, IMPEL_VIEW_CONVERT, written->type, 2, (expr[]){target, value});
}

expr expr_store_if(lowering *job, expr condition, expr target)
{
    return expr_choose(job, condition, target, expr_discard(job, target->type));
}

expr expr_tee(lowering *job, expr first, expr second)
{
    if (second->kind == IMPEL_VIEW_DISCARD)
        return first;
    expr written = expr_argument(job, 0, first->type);
    return expr_store(job, written, expr_pair(job, written, written),
                      expr_pair(job, first, second));
}

const impel_type *type_for_count(uint64_t maximum)
{
    return maximum <= UINT32_MAX ? type_u32() : type_u64();
}
