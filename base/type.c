// Makes canonical types: checks a description of a struct or a tuple, lays it out as C would, and
// interns it in a table that lasts as long as the process.
#include "base/type.h"

#include "base/arena.h"
#include "base/arithmetic.h"
#include "base/hash.h"
#include "base/hash_table.h"
#include "base/process.h"
#include "base/report.h"
#include "base/token.h"
#include <impel/task.h>
#include <stdio.h>

#define MAX_FIELDS 64
#define MAX_NESTING 16

typedef struct known_type {
    impel_type type;
    hash_link link;
    uint64_t kinds;   // see type_kinds
    const void *memo; // points to this struct, so that a canonical type needs no search
    uint32_t nesting; // how many structs deep it is, itself included
} known_type;

// Guarded by LOCK_CANONICAL.
static hash_table known_types;
static arena kept;

#define DESCRIPTION(KIND, name, T, ...) [IMPEL_KIND_##KIND] = IMPEL_TYPE(T),

const impel_type *impel_type_number(impel_kind kind)
{
    static const impel_type *const numbers[] = {NUMBER_TYPES(DESCRIPTION, ~)};
    return (size_t)kind < COUNT_OF(numbers) ? numbers[kind] : NULL;
}

uint64_t type_hash(const impel_type *type)
{
    return type_is_number(type) ? type->kind : ((const known_type *)type)->link.hash;
}

uint32_t inner_dimensions(const impel_field_layout *layout)
{
    uint32_t count = 0;
    while (count < COUNT_OF(layout->inner_lengths) && layout->inner_lengths[count])
        count++;
    return count;
}

uint64_t type_kinds(const impel_type *type)
{
    return type_is_number(type) ? UINT64_C(1) << type->kind : ((const known_type *)type)->kinds;
}

static uint32_t nesting_of(const impel_type *type)
{
    return type_is_number(type) ? 0 : ((const known_type *)type)->nesting;
}

// Sets the offsets and size as C would, and raises the alignment to what the fields need.
static impel_status lay_out(impel_type *type, impel_field *fields)
{
    uint64_t size = 0;
    for (uint32_t i = 0; i < type->field_count; i++) {
        const impel_type *const member = fields[i].type;
        const uint32_t alignment = type->layouts ? type->layouts[i].alignment : member->alignment;
        size = round_up(size, alignment);
        fields[i].offset = (uint32_t)size;
        size += member->size * max_u64(fields[i].length, 1);
        type->alignment = (uint32_t)max_u64(type->alignment, alignment);
    }
    size = round_up(size, type->alignment);
    const int limit =
        type->kind == IMPEL_KIND_TUPLE ? IMPEL_MAX_TUPLE_BYTES : IMPEL_MAX_ELEMENT_BYTES;
    if (size > (uint64_t)limit)
        return fail(IMPEL_ERROR_LIMIT, "an element of %s has %lu bytes; the limit is %d",
                    type->name, size, limit);
    type->size = (uint32_t)size;
    return IMPEL_OK;
}

static bool same_type(const impel_type *a, const impel_type *b)
{
    if (a->kind != b->kind || a->field_count != b->field_count || a->alignment != b->alignment ||
        !a->layouts != !b->layouts ||
        (a->layouts && memcmp(a->layouts, b->layouts, a->field_count * sizeof *a->layouts) != 0) ||
        (a->kind == IMPEL_KIND_STRUCT && strcmp(a->name, b->name) != 0))
        return false;
    for (uint32_t i = 0; i < a->field_count; i++)
        if (a->fields[i].type != b->fields[i].type || a->fields[i].length != b->fields[i].length ||
            strcmp(a->fields[i].name, b->fields[i].name) != 0)
            return false;
    return true;
}

// A tuple is named after its columns, as in "(float, uint32_t)".
static const char *keep_name(const impel_type *type)
{
    if (type->kind == IMPEL_KIND_STRUCT)
        return arena_copy_text(&kept, type->name, strlen(type->name));
    char name[512];
    size_t length = 0;
    for (uint32_t i = 0; i < type->field_count && length < sizeof name; i++)
        length +=
            (size_t)snprintf(name + length, sizeof name - length, "%s%s%s", i ? ", " : "(",
                             type->fields[i].type->name, i + 1 < type->field_count ? "" : ")");
    return arena_copy_text(&kept, name, min_u64(length, sizeof name - 1));
}

// Whether IMPEL_STRUCT would have laid these fields out otherwise.
static bool has_unusual_layout(const impel_type *type)
{
    uint32_t widest = 1;
    for (uint32_t i = 0; type->layouts && i < type->field_count; i++) {
        const impel_field_layout *const layout = &type->layouts[i];
        if (layout->alignment != type->fields[i].type->alignment || layout->inner_lengths[0] != 0)
            return true;
        widest = (uint32_t)max_u64(widest, layout->alignment);
    }
    return type->layouts && widest != type->alignment;
}

static known_type *keep(const impel_type *type, uint64_t hash, uint32_t nesting)
{
    known_type *const known = arena_allocate(&kept, sizeof *known);
    impel_field *const fields = arena_allocate(&kept, type->field_count * sizeof *fields);
    const char *const name = keep_name(type);
    const size_t layout_bytes = type->layouts ? type->field_count * sizeof *type->layouts : 0;
    impel_field_layout *const layouts = arena_allocate(&kept, layout_bytes);
    if (!known || !fields || !name || !layouts)
        return NULL;
    uint64_t kinds = has_unusual_layout(type) ? KIND_OF_UNUSUAL_LAYOUT : 0;
    for (uint32_t i = 0; i < type->field_count; i++) {
        kinds |= type_kinds(type->fields[i].type);
        fields[i] = type->fields[i];
        fields[i].name = arena_copy_text(&kept, fields[i].name, strlen(fields[i].name));
        if (!fields[i].name)
            return NULL;
    }
    *known = (known_type){*type, .kinds = kinds, .memo = known, .nesting = nesting};
    known->type.name = name;
    known->type.fields = fields;
    known->type.layouts = type->layouts ? memcpy(layouts, type->layouts, layout_bytes) : NULL;
    known->type.memo = &known->memo;
    hash_table_add(&known_types, &known->link, hash);
    return known;
}

static uint64_t hash_layout(uint64_t hash, const impel_field_layout *layout)
{
    for (size_t i = 0; i < COUNT_OF(layout->inner_lengths); i++)
        hash = hash_word(hash, layout->inner_lengths[i]);
    return hash_word(hash, (uint64_t)layout->is_carried << 16 | layout->alignment);
}

static impel_status too_deep(const char *name)
{
    return fail(IMPEL_ERROR_LIMIT, "struct %s is nested over %d deep", name, MAX_NESTING);
}

// Finds or adds the canonical type with these fields, whose own types must be canonical already.
// `type` supplies the kind, the name and any unusual layout.
static impel_status intern(impel_type type, impel_field *fields, uint32_t count,
                           const impel_type **canonical)
{
    const char *const name = type.name;
    type.struct_size = sizeof type;
    type.fields = fields;
    type.field_count = count;
    IMPEL_TRY(lay_out(&type, fields));
    uint64_t hash = type.kind == IMPEL_KIND_STRUCT ? hash_text(HASH_START, name) : HASH_START;
    uint32_t nesting = 0;
    for (uint32_t i = 0; i < count; i++) {
        nesting = (uint32_t)max_u64(nesting, nesting_of(fields[i].type));
        hash = hash_word(hash_word(hash, type_hash(fields[i].type)), fields[i].length);
        hash = hash_text(hash, fields[i].name);
        if (type.layouts)
            hash = hash_layout(hash_word(hash, type.alignment), &type.layouts[i]);
    }
    nesting += type.kind == IMPEL_KIND_STRUCT;
    if (nesting > MAX_NESTING)
        return too_deep(name);

    lock(LOCK_CANONICAL);
    hash_link *same = hash_table_first(&known_types, hash);
    while (same && !same_type(&CONTAINER_OF(same, known_type, link)->type, &type))
        same = hash_table_next(same);
    const known_type *const known =
        same ? CONTAINER_OF(same, known_type, link) : keep(&type, hash, nesting);
    unlock(LOCK_CANONICAL);
    if (!known)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    *canonical = &known->type;
    return IMPEL_OK;
}

static impel_status resolve(const impel_type *type, uint32_t depth, const impel_type **canonical);

static bool is_alignment(uint32_t bytes)
{
    return __builtin_popcount(bytes) == 1 && bytes <= IMPEL_MAX_ALIGNMENT;
}

// Copies the layout of an adopted struct, one that the program declared itself, to `made`. The
// layout is left out if IMPEL_STRUCT would have made the same struct.
static impel_status adopt_layout(impel_type *made, const impel_type *given,
                                 const impel_field *resolved)
{
    if (given->struct_size <= offsetof(impel_type, layouts) || !given->layouts)
        return IMPEL_OK;
    bool carries = false;
    for (uint32_t i = 0; i < given->field_count; i++) {
        const impel_field_layout *const layout = &given->layouts[i];
        uint64_t row = 1;
        for (uint32_t k = 0; k < inner_dimensions(layout); k++)
            row = min_u64(row * layout->inner_lengths[k], UINT32_MAX);
        if (!is_alignment(layout->alignment) || !is_alignment(given->alignment) ||
            resolved[i].length % row != 0 || (layout->inner_lengths[0] && !resolved[i].length))
            return fail(IMPEL_ERROR_TYPE, "field %s of struct %s has an impossible layout",
                        resolved[i].name, given->name);
        carries = carries || layout->is_carried;
    }
    const impel_type adopted = {.alignment = given->alignment,
                                .fields = resolved,
                                .field_count = given->field_count,
                                .layouts = given->layouts};
    if (carries || has_unusual_layout(&adopted)) {
        made->layouts = given->layouts;
        made->alignment = given->alignment;
    }
    return IMPEL_OK;
}

static impel_status resolve_struct(const impel_type *given, uint32_t depth,
                                   const impel_type **canonical)
{
    const char *const name = given->name;
    const impel_field *const fields = given->fields;
    const uint32_t count = given->field_count;
    if (!is_identifier(name) || !fields || count == 0)
        return fail(IMPEL_ERROR_ARGUMENT, "a struct needs a C name and at least one field");
    if (count > MAX_FIELDS)
        return fail(IMPEL_ERROR_LIMIT, "struct %s has over %d fields", name, MAX_FIELDS);
    if (depth >= MAX_NESTING) // also stops a struct that contains itself
        return too_deep(name);
    impel_field resolved[MAX_FIELDS];
    for (uint32_t i = 0; i < count; i++) {
        if (!is_identifier(fields[i].name))
            return fail(IMPEL_ERROR_ARGUMENT, "field %u of struct %s needs a C name", i, name);
        resolved[i] = fields[i];
        IMPEL_TRY(resolve(fields[i].type, depth + 1, &resolved[i].type));
    }
    impel_type made = {.kind = IMPEL_KIND_STRUCT, .name = name};
    IMPEL_TRY(adopt_layout(&made, given, resolved));
    return intern(made, resolved, count, canonical);
}

static impel_status resolve(const impel_type *type, uint32_t depth, const impel_type **canonical)
{
    if (!type)
        return fail(IMPEL_ERROR_ARGUMENT, "the element type is NULL");
    *canonical =
        type->memo ? __atomic_load_n(type->memo, __ATOMIC_ACQUIRE) : impel_type_number(type->kind);
    if (*canonical)
        return IMPEL_OK;
    if (type->kind != IMPEL_KIND_STRUCT)
        return fail(IMPEL_ERROR_TYPE, "%d is no kind of element", type->kind);

    const impel_status status = resolve_struct(type, depth, canonical);
    if (!*canonical)
        return status;
    bool natural = type->size == (*canonical)->size;
    for (uint32_t i = 0; i < type->field_count; i++)
        natural = natural && type->fields[i].offset == (*canonical)->fields[i].offset;
    if (!natural)
        return fail(IMPEL_ERROR_TYPE, "struct %s is packed or padded unlike a plain C struct",
                    type->name);
    if (type->memo)
        __atomic_store_n(type->memo, *canonical, __ATOMIC_RELEASE);
    return IMPEL_OK;
}

impel_status type_canonical(const impel_type *type, const impel_type **canonical)
{
    return resolve(type, 0, canonical);
}

impel_status type_tuple(const impel_type *const *columns, uint32_t count, const impel_type **tuple)
{
    if (count == 0 || count > MAX_FIELDS)
        return fail(IMPEL_ERROR_LIMIT, "a tuple has from 1 to %d columns", MAX_FIELDS);
    impel_field fields[MAX_FIELDS];
    char names[MAX_FIELDS][4] = {{0}};
    for (uint32_t i = 0; i < count; i++) {
        names[i][0] = 'f';
        names[i][1] = (char)('0' + i / 10);
        names[i][i < 10 ? 1 : 2] = (char)('0' + i % 10);
        fields[i] = (impel_field){.name = names[i], .type = columns[i]};
    }
    return intern((impel_type){.kind = IMPEL_KIND_TUPLE, .name = "a zip"}, fields, count, tuple);
}

impel_status impel_type_struct(const char *name, const impel_field *fields, uint32_t field_count,
                               const impel_type **type)
{
    if (!type)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_type_struct: `type` is NULL");
    const impel_type given = {.name = name, .fields = fields, .field_count = field_count};
    return resolve_struct(&given, 0, type);
}
