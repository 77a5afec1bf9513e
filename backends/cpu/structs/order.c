// The built-in orders of structs and zips, which compare one field after another. The library
// spells such an order as `less || (ties && later fields)`, over and over. This reads the list of
// fields back from that, and gives up at the first view that it does not expect.
#include "backends/cpu/structs/order_loops.h"

typedef struct reading {
    cpu_operands keys;
    cpu_key_fields fields;
} reading;

typedef struct fused_order {
    cpu_key_lead lead;
    cpu_key_fields fields;
} fused_order;

static bool read_order(reading *r, const impel_view *less);

// Whether `ties` holds just where the fields from `*next` on are equal. Moves `*next` past them.
static bool read_ties(reading *r, const impel_view *ties, uint32_t *next)
{
    if (view_is_builtin(ties, IMPEL_BUILTIN_BIT_AND))
        return read_ties(r, ties->children[0], next) && read_ties(r, ties->children[1], next);
    cpu_key_field field;
    return view_is_builtin(ties, IMPEL_BUILTIN_EQUAL) && *next < r->fields.count &&
           cpu_find_field(&r->keys, ties, &field) &&
           cpu_are_same_field(&field, &r->fields.each[(*next)++]);
}

// Whether `loses` is the opposite order of the fields from `first` on.
static bool is_opposite(const reading *r, const impel_view *loses, uint32_t first)
{
    reading other = {.keys = r->keys};
    bool opposite = read_order(&other, loses) && first + other.fields.count == r->fields.count;
    for (uint32_t i = 0; opposite && i < other.fields.count; i++) {
        const cpu_key_field *field = &r->fields.each[first + i];
        opposite = cpu_are_same_field(field, &other.fields.each[i]) &&
                   field->descending != other.fields.each[i].descending;
    }
    return opposite;
}

static bool read_order(reading *r, const impel_view *less)
{
    if (view_is_builtin(less, IMPEL_BUILTIN_LESS) || view_is_builtin(less, IMPEL_BUILTIN_GREATER)) {
        cpu_key_field *field = &r->fields.each[r->fields.count];
        if (r->fields.count == CPU_MAX_KEY_FIELDS || !cpu_find_field(&r->keys, less, field))
            return false;
        field->descending ^= less->as.builtin == IMPEL_BUILTIN_GREATER;
        r->fields.count++;
        return true;
    }
    uint32_t first = r->fields.count;
    if (!view_is_builtin(less, IMPEL_BUILTIN_BIT_OR) ||
        !view_is_builtin(less->children[1], IMPEL_BUILTIN_BIT_AND) ||
        !read_order(r, less->children[0]))
        return false;
    const impel_view *ties = less->children[1]->children[0];
    const bool breaks_ties = view_is_builtin(ties, IMPEL_BUILTIN_LOGICAL_NOT)
                                 ? is_opposite(r, ties->children[0], first)
                                 : read_ties(r, ties, &first) && first == r->fields.count;
    return breaks_ties && read_order(r, less->children[1]->children[1]);
}

const impel_view *cpu_fuse_order(cpu_compiler *compiler, const impel_view *less)
{
    reading r = {0};
    fused_order *made = read_order(&r, less) ? cpu_allocate(compiler, sizeof *made) : NULL;
    if (!made)
        return NULL;
    made->fields = r.fields;
    const impel_loops *loops =
        cpu_field_loops(&made->fields, r.keys.each[0]->type->size, &made->lead);
    return loops ? cpu_fused_view(compiler, less->type, &r.keys, 2, loops, IMPEL__LEVEL_COUNT,
                                  &made->lead)
                 : NULL;
}
