// Collects a kernel's bindings, their launch parameters, and its signature: a list of numbers that
// identifies the generated source. A warm call looks its program up by the signature, so nothing
// here makes or reads text.
#include "kernels/binding.h"

#include "base/operator.h"
#include "base/plan.h"
#include <string.h>

// After a failure, append returns a dummy of this type, so that its callers need no check.
typedef union any_item {
    binding binding;
    node node;
    launch_word word;
} any_item;

static bool move_to_plan(kernel *built, item_list *moved, uint32_t room, size_t item_bytes)
{
    void *const items = plan_allocate(built->plan, room * item_bytes);
    if (items)
        *moved =
            (item_list){memcpy(items, moved->items, moved->count * item_bytes), moved->count, room};
    else
        built->status = IMPEL_ERROR_OUT_OF_MEMORY;
    return items;
}

static inline void *append(kernel *built, item_list *to, size_t item_bytes)
{
    static _Thread_local any_item nowhere;
    if (to->count == to->room &&
        (built->status != IMPEL_OK || !move_to_plan(built, to, 4 * to->room, item_bytes)))
        return &nowhere;
    return (char *)to->items + to->count++ * item_bytes;
}

// Gives NULL after a failure.
static inline void *append_many(kernel *built, item_list *to, uint32_t count, size_t item_bytes)
{
    const bool has_room = to->room - to->count >= count;
    if (built->status != IMPEL_OK ||
        (!has_room && !move_to_plan(built, to, 4 * to->room + count, item_bytes)))
        return NULL;
    to->count += count;
    return (char *)to->items + (to->count - count) * item_bytes;
}

static void sign(kernel *built, uint64_t value)
{
    *(uint64_t *)append(built, &built->signature, sizeof value) = value;
}

static uint16_t add_word(kernel *built, uint64_t value, const impel_memory *memory)
{
    *(launch_word *)append(built, &built->words, sizeof(launch_word)) =
        (launch_word){value, memory, 0};
    return (uint16_t)(built->words.count - 1);
}

kernel *kernel_begin(impel_plan *plan, kernel_target target, uint32_t group_limit, first_room *room)
{
    kernel *const built = plan_allocate(plan, sizeof *built);
    if (!built)
        return NULL;
    built->plan = plan;
    built->target = target;
    built->group_limit = group_limit;
    built->bindings = (item_list){room->bindings, 0, COUNT_OF(room->bindings)};
    built->nodes = (item_list){room->nodes, 0, COUNT_OF(room->nodes)};
    built->words = (item_list){room->words, 0, COUNT_OF(room->words)};
    built->signature = (item_list){room->signature, 0, COUNT_OF(room->signature)};
    sign(built, (uintptr_t)target.packed);
    add_word(built, 0, NULL);
    add_word(built, 0, NULL);
    add_word(built, 0, &plan->fault);
    return built;
}

impel_status kernel_end(kernel *built)
{
    built->bindings = built->nodes = built->signature = (item_list){0};
    return move_to_plan(built, &built->words, built->words.count, sizeof(launch_word))
               ? IMPEL_OK
               : built->status;
}

// A call's views lie side by side in its memory, so few of them share a hint.
static uint32_t hint_for(const impel_view *view)
{
    return (uint32_t)((uintptr_t)view / sizeof *view % NODE_HINTS);
}

const node *kernel_node(const kernel *built, const impel_view *view)
{
    const node *const nodes = built->nodes.items;
    for (uint32_t after = built->hints[hint_for(view)]; after > 0; after--)
        if (nodes[after - 1].view == view)
            return &nodes[after - 1];
    return NULL;
}

static void add_constant(kernel *built, const impel_view *view)
{
    for (uint32_t at = 0; at < view->type->size; at += sizeof(uint64_t)) {
        uint64_t value = 0;
        memcpy(&value, (const char *)view->as.constant + at,
               min_u64(sizeof value, view->type->size - at));
        add_word(built, value, NULL);
    }
}

int32_t neighbor_distance(const impel_view *affine)
{
    const uint64_t start = affine->as.affine.start;
    return affine->as.affine.stride == 1 ? (start == 1) - (start == UINT64_MAX) : 0;
}

// Adds the view's launch parameters. Returns, for the signature, whatever the view's generated text
// depends on besides its kind, type and children.
static uint64_t add_parameters(kernel *built, const impel_view *view)
{
    const canonical_op *op = NULL;
    switch (view->kind) {
    case IMPEL_VIEW_MEMORY:
        add_word(built, 0, &view->as.memory);
        return 0;
    case IMPEL_VIEW_AFFINE:
        add_word(built, view->as.affine.start, NULL);
        add_word(built, view->as.affine.stride, NULL);
        return min_u64(view->as.affine.stride, 2) | (uint64_t)(neighbor_distance(view) + 1) << 2;
    case IMPEL_VIEW_GATHER:
        add_word(built, view->as.bound, NULL);
        built->plan->may_fault = true;
        return 0;
    case IMPEL_VIEW_CONSTANT:
        add_constant(built, view);
        return 0;
    case IMPEL_VIEW_FIELD:
    case IMPEL_VIEW_ARGUMENT:
        return view->as.position;
    case IMPEL_VIEW_BUILTIN:
        return view->as.builtin;
    case IMPEL_VIEW_APPLY:
        built->status = op_canonical(view->as.op, &op);
        if (op && op->iterates) {
            built->iterates = true;
            built->loop_reads = built->loop_reads || op_captures_buffer(view->as.op);
        }
        return (uintptr_t)op;
    case IMPEL_VIEW_SEARCH:
        built->iterates = built->loop_reads = true;
        return 0;
    default:
        return 0;
    }
}

static void add_view(kernel *built, const impel_view *view)
{
    if (built->status != IMPEL_OK)
        return;
    const node *const known = view ? kernel_node(built, view) : NULL;
    if (known || !view) {
        sign(built, known ? (uint64_t)(known + 1 - (const node *)built->nodes.items) << 8 : 0);
        return;
    }
    if (built->nodes.count == MAX_NODES) {
        built->status = fail(IMPEL_ERROR_LIMIT, "its views have over %d parts", MAX_NODES);
        return;
    }
    const node added = {view, (uint16_t)built->words.count, 0};
    const uint64_t detail = add_parameters(built, view);
    *(node *)append(built, &built->nodes, sizeof added) = added;
    built->hints[hint_for(view)] = (uint16_t)built->nodes.count;
    uint64_t *const signature = append_many(built, &built->signature, 2, sizeof *signature);
    if (!signature)
        return;
    // The top byte of a user-space address is unused, so shifting one by 8 bits loses nothing.
    signature[0] = view->kind | (uintptr_t)view->type << 8;
    signature[1] = view->child_count | detail << 8;
    for (uint32_t i = 0; i < view->child_count; i++)
        add_view(built, view->children[i]);
}

bool child_is_direct(const impel_view *view, uint32_t child, bool writing)
{
    switch (view->kind) {
    case IMPEL_VIEW_AFFINE:
        return false;
    case IMPEL_VIEW_GATHER:
        return child == 1;
    case IMPEL_VIEW_CHOOSE:
    case IMPEL_VIEW_SEARCH:
        return child == 0;
    case IMPEL_VIEW_FIELD:
        return !writing;
    case IMPEL_VIEW_APPLY:
        return view->as.op->parameters[child].role == IMPEL_ROLE_ARGUMENT;
    default:
        return true;
    }
}

bool child_is_written(const impel_view *view, uint32_t child)
{
    return view->kind == IMPEL_VIEW_ZIP || (view->kind == IMPEL_VIEW_CHOOSE) == (child > 0);
}

static void mark_tiled(kernel *built, const impel_view *view, bool writing)
{
    const uint8_t how = writing ? TILE_WRITES : TILE_READS;
    node *const marked = (node *)kernel_node(built, view);
    if (marked->tiled & how)
        return;
    marked->tiled |= how;
    if (node_is_packed(marked))
        built->widest_packed = (uint32_t)max_u64(built->widest_packed, view->type->size);
    for (uint32_t i = 0; i < view->child_count; i++)
        if (child_is_direct(view, i, writing))
            mark_tiled(built, view->children[i], writing && child_is_written(view, i));
}

// Adds a binding, and extends the signature. Names are string literals, so the signature holds
// their addresses instead of their text.
static inline __attribute__((always_inline)) void bind(kernel *built, binding added)
{
    *(binding *)append(built, &built->bindings, sizeof added) = added;
    sign(built, (uintptr_t)added.name);
    if (added.kind == BINDING_DEFINE)
        sign(built, added.value);
    if (added.type)
        sign(built, (uintptr_t)added.type);
    if (added.kind >= BINDING_LENGTH)
        add_view(built, added.view);
    if (added.tiled && added.view && built->status == IMPEL_OK)
        mark_tiled(built, added.view, added.kind == BINDING_WRITER);
}

void kernel_define(kernel *built, const char *name, uint64_t value)
{
    bind(built, (binding){BINDING_DEFINE, .name = name, .value = value});
}

void kernel_define_each(kernel *built, const char *const *names, const uint64_t *values,
                        uint32_t count)
{
    binding *const bindings = append_many(built, &built->bindings, count, sizeof *bindings);
    uint64_t *const signature = append_many(built, &built->signature, count + 1, sizeof *signature);
    if (!bindings || !signature)
        return;
    signature[0] = (uintptr_t)names;
    for (uint32_t i = 0; i < count; i++) {
        bindings[i] = (binding){BINDING_DEFINE, .name = names[i], .value = values[i]};
        signature[i + 1] = values[i];
    }
}

void kernel_type(kernel *built, const char *name, const impel_type *type)
{
    bind(built, (binding){BINDING_TYPE, .name = name, .type = type});
}

void kernel_scalar(kernel *built, const char *name, uint64_t value)
{
    bind(built, (binding){BINDING_SCALAR, .word = add_word(built, value, NULL), .name = name});
}

void kernel_capacity(kernel *built, const char *name, uint64_t capacity, uint64_t most_needed)
{
    built->plan->may_fault = built->plan->may_fault || capacity < most_needed;
    kernel_scalar(built, name, capacity);
}

void kernel_may_fault(kernel *built)
{
    built->plan->may_fault = true;
}

uint64_t kernel_reserve(kernel *built, uint64_t count, uint32_t element_bytes)
{
    impel_plan *const plan = built->plan;
    const uint64_t at = count ? round_up(plan->scratch_bytes, PART_ALIGNMENT) : 0;
    if (count > (INT64_MAX / 2 - at) / element_bytes && built->status == IMPEL_OK)
        built->status = fail(IMPEL_ERROR_LIMIT, "the size of its scratch overflows");
    else if (count)
        plan->scratch_bytes = at + count * element_bytes;
    return at;
}

void kernel_scratch_at(kernel *built, const char *name, const char *element, uint64_t place)
{
    bind(built, (binding){BINDING_POINTER, .word = add_word(built, place, &built->plan->scratch),
                          .name = name, .element = element});
}

void kernel_scratch(kernel *built, const char *name, const char *element, uint64_t count,
                    uint32_t element_bytes)
{
    kernel_scratch_at(built, name, element, kernel_reserve(built, count, element_bytes));
}

void kernel_keep(kernel *built, const void *figures, size_t bytes)
{
    void *const copy = plan_allocate(built->plan, bytes);
    if (copy)
        built->kept = memcpy(copy, figures, bytes);
    else
        built->status = IMPEL_ERROR_OUT_OF_MEMORY;
}

const void *kernel_kept(const kernel *built)
{
    return built->kept;
}

void kernel_pointer(kernel *built, const char *name, const char *element,
                    const impel_memory *memory)
{
    static const impel_memory none = {0};
    const uint16_t at = add_word(built, 0, memory ? memory : &none);
    bind(built, (binding){BINDING_POINTER, .word = at, .name = name, .element = element});
}

void kernel_length(kernel *built, const char *name, impel_length length)
{
    built->plan->may_fault = built->plan->may_fault || length.count;
    bind(built, (binding){BINDING_LENGTH, .word = add_word(built, length.capacity, NULL),
                          .name = name, .view = length.count});
}

void kernel_reader(kernel *built, const char *name, const impel_view *view, access_form form)
{
    bind(built, (binding){BINDING_READER, form == TILED, .name = name, .view = view});
}

void kernel_tester(kernel *built, const char *name, const impel_view *view,
                   const impel_type *argument)
{
    bind(built, (binding){BINDING_TESTER, true, .name = name, .view = view, .type = argument});
}

void kernel_writer(kernel *built, const char *name, const impel_view *view, access_form form)
{
    bind(built, (binding){BINDING_WRITER, form == TILED, .name = name, .view = view});
}

void kernel_operator(kernel *built, const char *name, const impel_view *view,
                     const impel_type *type)
{
    bind(built, (binding){BINDING_OPERATOR, .name = name, .view = view, .type = type});
}

void kernel_group_action(kernel *built, const char *name, const impel_view *view)
{
    bind(built, (binding){BINDING_GROUP_ACTION, .name = name, .view = view});
}
