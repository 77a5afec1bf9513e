// The library spells such an order as `less || (ties && later fields)`, over and over. This reads
// the list of fields back from that, and gives up at the first view that it does not expect.
#include "backends/cpu/sorting/fields.h"

#include "backends/cpu/sorting/field_loops.h"
#include "base/array_piece.h"

// Some bytes of one of the two keys.
typedef struct operand {
    const impel_view *key;
    cpu_key_field field;
} operand;

typedef struct reading {
    const impel_view *keys[2];
    cpu_key_fields fields;
} reading;

typedef struct fused {
    impel_view view;
    impel_view capture;
    const impel_view *children[3];
    impel_parameter parameters[3];
    impel_op_definition definition;
    cpu_key_lead lead;
    cpu_key_fields fields;
} fused;

static bool is_builtin(const impel_view *view, impel_builtin builtin)
{
    return view->kind == IMPEL_VIEW_BUILTIN && view->as.builtin == builtin;
}

static bool find_operand(const impel_view *view, operand *found)
{
    *found = (operand){.field = {view->type, .size = view->type->size}};
    if (view->kind == IMPEL_VIEW_APPLY && view->as.op->loops == &array_piece_loops) {
        const piece_place *place = view->children[1]->as.constant;
        if (place->packed_count > 0 && (place->element_bytes > 1 || place->is_signed))
            return false;
        if (place->packed_count > 0)
            found->field = (cpu_key_field){.size = place->packed_count};
        found->field.offset = place->offset;
        view = view->children[0];
    }
    for (; view->kind == IMPEL_VIEW_FIELD; view = view->children[0])
        found->field.offset += view->children[0]->type->fields[view->as.position].offset;
    found->key = view;
    return view->kind == IMPEL_VIEW_ARGUMENT && view->as.position < 2;
}

static bool are_same(const cpu_key_field *a, const cpu_key_field *b)
{
    return a->number == b->number && a->offset == b->offset && a->size == b->size;
}

// The field that a built-in operator takes from both keys. It is descending if the second is first.
static bool find_field(reading *r, const impel_view *call, cpu_key_field *field)
{
    operand a;
    operand b;
    if (!find_operand(call->children[0], &a) || !find_operand(call->children[1], &b) ||
        a.key->type != b.key->type || a.key->as.position == b.key->as.position ||
        !are_same(&a.field, &b.field))
        return false;
    r->keys[a.key->as.position] = a.key;
    r->keys[b.key->as.position] = b.key;
    *field = a.field;
    field->descending = a.key->as.position == 1;
    return true;
}

static bool read_order(reading *r, const impel_view *less);

// Whether `ties` holds just where the fields from `*next` on are equal. Moves `*next` past them.
static bool read_ties(reading *r, const impel_view *ties, uint32_t *next)
{
    if (is_builtin(ties, IMPEL_BUILTIN_BIT_AND))
        return read_ties(r, ties->children[0], next) && read_ties(r, ties->children[1], next);
    cpu_key_field field;
    return is_builtin(ties, IMPEL_BUILTIN_EQUAL) && *next < r->fields.count &&
           find_field(r, ties, &field) && are_same(&field, &r->fields.each[(*next)++]);
}

// Whether `loses` is the opposite order of the fields from `first` on.
static bool is_opposite(const reading *r, const impel_view *loses, uint32_t first)
{
    reading other = {0};
    bool opposite = read_order(&other, loses) && first + other.fields.count == r->fields.count;
    for (uint32_t i = 0; opposite && i < other.fields.count; i++) {
        const cpu_key_field *field = &r->fields.each[first + i];
        opposite = are_same(field, &other.fields.each[i]) &&
                   field->descending != other.fields.each[i].descending;
    }
    return opposite;
}

static bool read_order(reading *r, const impel_view *less)
{
    if (is_builtin(less, IMPEL_BUILTIN_LESS) || is_builtin(less, IMPEL_BUILTIN_GREATER)) {
        cpu_key_field *field = &r->fields.each[r->fields.count];
        if (r->fields.count == CPU_MAX_KEY_FIELDS || !find_field(r, less, field))
            return false;
        field->descending ^= less->as.builtin == IMPEL_BUILTIN_GREATER;
        r->fields.count++;
        return true;
    }
    uint32_t first = r->fields.count;
    if (!is_builtin(less, IMPEL_BUILTIN_BIT_OR) ||
        !is_builtin(less->children[1], IMPEL_BUILTIN_BIT_AND) || !read_order(r, less->children[0]))
        return false;
    const impel_view *ties = less->children[1]->children[0];
    const bool breaks_ties = is_builtin(ties, IMPEL_BUILTIN_LOGICAL_NOT)
                                 ? is_opposite(r, ties->children[0], first)
                                 : read_ties(r, ties, &first) && first == r->fields.count;
    return breaks_ties && read_order(r, less->children[1]->children[1]);
}

static const impel_view *fuse(cpu_compiler *compiler, const impel_view *less)
{
    reading r = {0};
    fused *made = read_order(&r, less) ? cpu_allocate(compiler, sizeof *made) : NULL;
    if (!made)
        return less;
    made->fields = r.fields;
    const impel_loops *loops = cpu_field_loops(&made->fields, r.keys[0]->type->size, &made->lead);
    if (!loops)
        return less;
    made->capture = (impel_view){IMPEL_VIEW_CONSTANT, .as.constant = &made->lead};
    made->children[0] = r.keys[0];
    made->children[1] = r.keys[1];
    made->children[2] = &made->capture;
    made->parameters[0].role = made->parameters[1].role = IMPEL_ROLE_ARGUMENT;
    made->parameters[2].role = IMPEL_ROLE_VALUE;
    made->definition = (impel_op_definition){.parameters = made->parameters,
                                             .parameter_count = 3,
                                             .level_count = IMPEL__LEVEL_COUNT,
                                             .loops = loops};
    made->view =
        (impel_view){IMPEL_VIEW_APPLY, 3, less->type, made->children, .as.op = &made->definition};
    return &made->view;
}

const impel_view *cpu_fuse_comparison(cpu_compiler *compiler, const impel_view *less)
{
    const bool is_one_step =
        less->kind != IMPEL_VIEW_BUILTIN || less->children[0]->kind == IMPEL_VIEW_ARGUMENT;
    return is_one_step ? less : fuse(compiler, less);
}
