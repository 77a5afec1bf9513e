// From the records of a range to the views that read it, write it and give its length.
#include "algorithms/lowering/translate.h"

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/function.h"
#include "algorithms/lowering/indices.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/overlap.h"
#include "algorithms/lowering/tasks.h"
#include <string.h>

typedef struct lowered_value {
    struct lowered_value *next;
    const range_record *range;
    expr single;   // at index 0
    expr as_count; // the same as uint64_t, once it has been asked for
} lowered_value;

static bool same_records(const range_record *a, const range_record *b)
{
    return a->words == b->words && memcmp(a, b, a->words * sizeof(uint64_t)) == 0;
}

// Translates a range of one element, or reuses an earlier translation. Equal counts are then the
// same view, which lets length_joined see that two lengths agree. A value that an output may
// overwrite is copied first.
static lowered_value *lower_value(lowering *job, const char *name, const range_record *range)
{
    for (lowered_value *value = job->values; value; value = value->next) {
        if (same_records(value->range, range))
            return value;
    }
    expr single = translate_read(job, name, range);
    if (overlap_find(job, range).kind != OVERLAP_NONE)
        single = materialize(job, length_fixed(1), single);

    lowered_value *value = call_allocate(job->call, sizeof(*value));
    if (value) {
        *value = (lowered_value){job->values, range, single, NULL};
        job->values = value;
    }
    return value;
}

expr translate_value(lowering *job, const char *name, const range_record *range)
{
    if (range->kind == RANGE_CONSTANT)
        return translate_read(job, name, range);
    const lowered_value *value = lower_value(job, name, range);
    return value ? expr_broadcast(job, value->single) : expr_failed();
}

static expr translate_count(lowering *job, const char *name, const range_record *range)
{
    lowered_value *value = lower_value(job, name, range);
    if (!value)
        return expr_failed();
    if (!value->as_count)
        value->as_count = expr_cast(job, value->single, type_u64());
    return value->as_count;
}

impel_length translate_length(lowering *job, const char *name, const range_record *range)
{
    impel_length length = length_fixed(range->count);
    if (!(range->flags & RANGE_COUNTED))
        return length;
    if (range->kind == RANGE_PERMUTED)
        return translate_length(job, name, range_child(range, 1));
    if (range->kind == RANGE_ZIP) {
        for (uint32_t i = 0; i < range->child_count; i++) {
            const impel_length column = translate_length(job, name, range_child(range, i));
            length = column.count ? length_joined(job, length, column) : length;
        }
        return length;
    }

    length = translate_length(job, name, range_child(range, 0));
    if (range->kind == RANGE_FIRST)
        return length_shortened(job, length, translate_count(job, name, range_child(range, 1)));
    if (range->kind == RANGE_AFFINE)
        return length_strided(job, length, *range_affine(range), range->count);
    if (range->kind == RANGE_TRANSPOSED)
        return length_of_whole_rows(job, length, range_regrouping(range)->factor);
    if (range_regroups(range))
        return length_multiplied(job, length, range_regrouping(range)->factor);
    return length;
}

// For a view that repeats or transposes: the index of each of its elements in its child. `length`
// is the child's length.
static expr regrouped_index(lowering *job, const range_record *view, impel_length length)
{
    const regrouping *const held = range_regrouping(view);
    const index_below index = {expr_affine(job, expr_index(job), held->indices.start, 1),
                               held->indices.start + view->count};
    if (view->kind == RANGE_REPEATED)
        return index_quotient(job, index, expr_u64(job, held->factor));
    if (view->kind == RANGE_TILED)
        return index_remainder(job, index, length_value(job, length));
    return index_transposed(job, index, length, held->factor);
}

// Applies a view that only changes indices. `elements` is the translation of its first child, for
// reading or for writing.
static expr reindex(lowering *job, const char *name, const range_record *view, expr elements)
{
    if (view->kind == RANGE_AFFINE)
        return expr_affine(job, elements, range_affine(view)->start, range_affine(view)->stride);

    const impel_length length = translate_length(job, name, range_child(view, 0));
    if (range_regroups(view))
        return element_at(job, elements, length, regrouped_index(job, view, length));
    return element_at(job, elements, length, translate_read(job, name, range_child(view, 1)));
}

static expr read_counting(lowering *job, const char *name, const range_record *range)
{
    expr first = translate_value(job, name, range_child(range, 0));
    expr indices = expr_affine(job, expr_index(job), range_affine(range)->start, 1);
    return expr_plus(job, first, expr_cast(job, indices, range->type));
}

static expr read_zip(lowering *job, const char *name, const range_record *range)
{
    expr columns[IMPEL_MAX_COLUMNS];
    for (uint32_t i = 0; i < range->child_count; i++)
        columns[i] = translate_read(job, name, range_child(range, i));
    return expr_zip(job, range->type, columns);
}

static expr read_map(lowering *job, const char *name, const range_record *range)
{
    function op = {.name = name, .record = (const op_record *)range->held};
    if (op.record->kind == OP_BUILTIN && !builtin_gives_bool(op.record->builtin))
        op.operand_type = range->type;
    return function_map(job, &op, translate_read(job, name, range_child(range, 0)));
}

// A bool in the user's memory may be any byte, and all but 0 are true. Backends must see only 0 and
// 1, so it is read as a uint8_t and cast.
static expr read_memory(lowering *job, const range_record *range)
{
    const bool is_bool = range->type == type_bool();
    const impel_type *stored = is_bool ? impel_type_number(IMPEL_KIND_U8) : range->type;
    expr memory = expr_storage(job, range_storage(range), stored, range->count, USE_READ);
    return expr_cast(job, memory, range->type);
}

static expr read_constant(lowering *job, const range_record *range)
{
    if (range->type == type_bool())
        return expr_bool(job, *(const uint8_t *)range->held != 0);
    return expr_constant(job, range->type, range->held);
}

expr translate_read(lowering *job, const char *name, const range_record *range)
{
    switch (range->kind) {
    case RANGE_MEMORY:
        return read_memory(job, range);
    case RANGE_CONSTANT:
        return read_constant(job, range);
    case RANGE_COUNTING:
        return read_counting(job, name, range);
    case RANGE_ZIP:
        return read_zip(job, name, range);
    case RANGE_MAP:
        return read_map(job, name, range);
    default:
        break;
    }

    expr inner = translate_read(job, name, range_child(range, 0));
    switch (range->kind) {
    case RANGE_CAST:
        return expr_cast(job, inner, range->type);
    case RANGE_COLUMN:
        return expr_read_column(job, inner, (uint32_t)range->held[0]);
    case RANGE_FIRST:
        return inner;
    case RANGE_REVERSED:
        return elements_reversed(job, inner, translate_length(job, name, range));
    default:
        return reindex(job, name, range, inner);
    }
}

static expr refuse_type(lowering *job, writing how, const impel_type *type, const char *wanted)
{
    call_fail(job->call, IMPEL_ERROR_TYPE, "`%s` has type %s, which cannot hold every %s%s",
              how.name, wanted, type->name, type_is_number_or_half(type) ? "; use impel_cast" : "");
    return expr_failed();
}

// Wraps `target` so that it accepts elements of `type`, and converts them to its own.
static expr accepting(lowering *job, writing how, expr target, const impel_type *type)
{
    if (target->type == type)
        return target;
    expr written = expr_argument(job, 0, type);
    if (!expr_converts(written, target->type))
        return refuse_type(job, how, type, target->type->name);
    return expr_store(job, written, expr_convert(job, written, target->type), target);
}

static expr write_zip(lowering *job, writing how, const range_record *range, const impel_type *type)
{
    if (type->field_count != range->child_count || type_has_array_field(type))
        return refuse_type(job, how, type, range->type ? range->type->name : "zip");
    expr columns[IMPEL_MAX_COLUMNS];
    for (uint32_t i = 0; i < range->child_count; i++)
        columns[i] = translate_write(job, how, range_child(range, i), type->fields[i].type);
    return expr_zip(job, type, columns);
}

static expr write_map(lowering *job, writing how, const range_record *range, const impel_type *type)
{
    const function op = {
        .name = how.name, .record = (const op_record *)range->held, .operand_type = range->type};
    expr written = expr_argument(job, 0, type);
    expr value = function_map(job, &op, written);
    return expr_store(job, written, value,
                      translate_write(job, how, range_child(range, 0), value->type));
}

static expr write_cast(lowering *job, writing how, const range_record *range)
{
    const range_record *inner = range_child(range, 0);
    expr target = translate_write(job, how, inner, inner->type ? inner->type : range->type);
    expr written = expr_argument(job, 0, range->type);
    return expr_store(job, written, expr_cast(job, written, target->type), target);
}

// How the child of a view is written, if the view leaves some of the child's bytes alone or may
// write any of its elements.
static writing partial_writing(writing how)
{
    const storage_use kept = how.use & USE_READ;
    return (writing){how.name, UINT64_MAX, kept | USE_WRITE};
}

static expr write_column(lowering *job, writing how, const range_record *range)
{
    const range_record *rows = range_child(range, 0);
    return expr_column(job, translate_write(job, partial_writing(how), rows, rows->type),
                       (uint32_t)range->held[0]);
}

// An output's count is not the length of any task, so no task would report a bad one. It is checked
// here.
static expr write_reversed(lowering *job, writing how, const range_record *range,
                           const impel_type *type)
{
    const range_record *forward = range_child(range, 0);
    expr target = translate_write(job, partial_writing(how), forward, type);
    impel_length length = translate_length(job, how.name, forward);
    length.count = length_checked(job, length);
    return elements_reversed(job, target, length);
}

static expr write_memory(lowering *job, writing how, const range_record *range)
{
    return expr_storage(job, range_storage(range), range->type, min_u64(range->count, how.count),
                        how.use);
}

expr translate_write(lowering *job, writing how, const range_record *range, const impel_type *type)
{
    switch (range->kind) {
    case RANGE_MEMORY:
        return accepting(job, how, write_memory(job, how, range), type);
    case RANGE_CAST:
        return accepting(job, how, write_cast(job, how, range), type);
    case RANGE_COLUMN:
        return accepting(job, how, write_column(job, how, range), type);
    case RANGE_DISCARD:
        return expr_discard(job, type);
    case RANGE_ZIP:
        return write_zip(job, how, range, type);
    case RANGE_MAP_INTO:
        return write_map(job, how, range, type);
    case RANGE_REVERSED:
        return write_reversed(job, how, range, type);
    case RANGE_FIRST:
        return translate_write(job, how, range_child(range, 0), type);
    default:
        return reindex(job, how.name, range,
                       translate_write(job, partial_writing(how), range_child(range, 0), type));
    }
}

const impel_type *translate_type(lowering *job, const range_record *range,
                                 const impel_type *fallback)
{
    if (range->type)
        return range->type;
    if (range->kind == RANGE_DISCARD || range->kind == RANGE_MAP_INTO)
        return fallback;
    if (range->kind != RANGE_ZIP)
        return translate_type(job, range_child(range, 0), fallback);
    if (fallback->field_count != range->child_count)
        return fallback;

    const impel_type *columns[IMPEL_MAX_COLUMNS];
    const impel_type *tuple = fallback;
    for (uint32_t i = 0; i < range->child_count; i++)
        columns[i] = translate_type(job, range_child(range, i), fallback->fields[i].type);
    return call_check(job->call, type_tuple(columns, range->child_count, &tuple)) ? tuple
                                                                                  : fallback;
}
