// Built-in arithmetic on structs, which works on each field on its own. Sums of the commonest
// structs have loops of their own, and the rest go field by field.
#include "backends/cpu/evaluation/numbers.h"
#include "backends/cpu/structs/field_by_field.h"
#include "backends/cpu/structs/operands.h"

// clang-format off

// Wider vectors would do nothing for these, so there is one level.
#define DEFINE_SUM(n, T, count) \
    typedef struct n##_times_##count { T fields[count]; } n##_times_##count; \
    IMPEL__INLINE n##_times_##count impel__body_##n##_##count(int nothing IMPEL__MAYBE_UNUSED, \
                                                              n##_times_##count a, \
                                                              n##_times_##count b) \
    { \
        for (uint32_t i = 0; i < (count); i++) \
            a.fields[i] += b.fields[i]; \
        return a; \
    } \
    IMPEL__LOOPS_FOLD(0, n##_##count, n##_times_##count, 2, (n##_times_##count, a), \
                      (n##_times_##count, b), ~)
#define DEFINE_SUMS(n, T) DEFINE_SUM(n, T, 2) DEFINE_SUM(n, T, 3) DEFINE_SUM(n, T, 4)
#define SUMS(n) {IMPEL__SET_FOLD(0, n##_2) IMPEL__SET_FOLD(0, n##_3) IMPEL__SET_FOLD(0, n##_4)}

DEFINE_SUMS(u32, uint32_t)
DEFINE_SUMS(u64, uint64_t)
DEFINE_SUMS(f32, float)
DEFINE_SUMS(f64, double)

// By whether the fields are floats, whether they have 64 bits, and how many there are from 2.
static const impel_loops sums[2][2][3] = {{SUMS(u32), SUMS(u64)}, {SUMS(f32), SUMS(f64)}};

// clang-format on

typedef struct reading {
    cpu_operands operands;
    const impel_view *first; // the operator on the first field
    uint32_t level;
    cpu_fields fields;
} reading;

// Whether `part` of the result, which is `offset` bytes in, comes from that part of the operands.
static bool read_part(reading *r, const impel_view *part, uint32_t offset)
{
    for (uint32_t i = 0; part->kind == IMPEL_VIEW_ZIP && i < part->child_count; i++) {
        if (!read_part(r, part->children[i], offset + part->type->fields[i].offset))
            return false;
    }
    if (part->kind == IMPEL_VIEW_ZIP)
        return true;
    cpu_key_field field;
    r->first = r->first ? r->first : part;
    if (part->kind != IMPEL_VIEW_BUILTIN || part->as.builtin != r->first->as.builtin ||
        part->type->kind == IMPEL_KIND_BOOL || r->fields.count == CPU_MAX_FIELDS ||
        !cpu_find_field(&r->operands, part, &field) || field.descending ||
        field.number != part->type || field.offset != offset)
        return false;
    const impel_loops *levels = cpu_builtin_loops(part->as.builtin, part->type->kind);
    if (levels)
        r->fields.each[r->fields.count++] = (cpu_field){&levels[r->level], offset, field.size};
    return levels != NULL;
}

static const impel_loops *loops_for(const reading *r, const impel_type *whole)
{
    const cpu_fields *fields = &r->fields;
    const impel_type *number = r->first->type;
    const bool is_packed = whole->alignment < number->alignment;
    if (!is_packed && fields->are_alike && r->first->as.builtin == IMPEL_BUILTIN_PLUS &&
        fields->count >= 2 && fields->count <= 4 && number->size >= sizeof(uint32_t))
        return &sums[type_is_float(number)][number->size == sizeof(uint64_t)][fields->count - 2];
    return fields->each[0].loops->reduce ? &cpu_folding_fields : &cpu_mapping_fields;
}

const impel_view *cpu_fuse_arithmetic(cpu_compiler *compiler, const impel_view *zip)
{
    const impel_view_kind first = zip->children[0]->kind;
    if ((first != IMPEL_VIEW_BUILTIN && first != IMPEL_VIEW_ZIP) ||
        zip->type->size > CPU_MOST_FIELD_BYTES)
        return NULL;
    reading r = {.level = compiler->level, .fields.size = zip->type->size};
    if (!read_part(&r, zip, 0) || !r.first || r.operands.each[0]->type != zip->type)
        return NULL;
    uint32_t filled = 0;
    r.fields.are_alike = true;
    for (uint32_t i = 0; i < r.fields.count; i++) {
        filled += r.fields.each[i].size;
        r.fields.are_alike &= r.fields.each[i].loops == r.fields.each[0].loops;
    }
    r.fields.has_padding = filled < r.fields.size;
    r.fields.are_alike &= !r.fields.has_padding;
    r.fields.operands = r.first->child_count;
    cpu_fields *kept = cpu_allocate(compiler, sizeof *kept);
    if (!kept)
        return NULL;
    *kept = r.fields;
    return cpu_fused_view(compiler, zip->type, &r.operands, kept->operands,
                          loops_for(&r, zip->type), 1, kept);
}
