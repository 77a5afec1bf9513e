// Builds the ranges that wrap other ranges, such as slices, zips and maps. The public API calls
// these views; lowering/translate.c turns them into the views that tasks take.
#include "algorithms/values/record.h"

#include "base/type.h"
#include <inttypes.h>
#include <string.h>

enum {
    ACCESS_FLAGS = RANGE_READABLE | RANGE_WRITABLE,
    LENGTH_FLAGS = RANGE_COUNTED | RANGE_ENDLESS,
    INHERITED_FLAGS = ACCESS_FLAGS | LENGTH_FLAGS,
};

static range_record *root_of(impel_range *range)
{
    return (range_record *)range->opaque;
}

static impel_status add_child(impel_range *range, const range_record *child)
{
    range_record *root = root_of(range);
    if ((size_t)root->words + child->words > COUNT_OF(range->opaque)) {
        return fail(IMPEL_ERROR_LIMIT,
                    "the view is too deep or too wide: its parts need more than the %zu bytes that "
                    "a range holds",
                    sizeof(range->opaque));
    }
    memcpy(range->opaque + root->words, child, child->words * sizeof(uint64_t));
    root->words = (uint16_t)(root->words + child->words);
    root->child_count++;
    return IMPEL_OK;
}

static impel_status copy_record(impel_range *range, const range_record *record)
{
    range->type = record->type;
    range->count = record->count;
    memcpy(range->opaque, record, record->words * sizeof(uint64_t));
    root_of(range)->flags &= INHERITED_FLAGS;
    return IMPEL_OK;
}

static impel_status wrap_affine(impel_range *range, const range_record *child, affine indices,
                                uint64_t count)
{
    IMPEL_TRY(range_start(range, RANGE_AFFINE, child->type, count, child->flags & INHERITED_FLAGS,
                          &indices, sizeof(indices)));
    return add_child(range, child);
}

// Slices a record in place. The slice is pushed down towards the leaves, so that it costs nothing
// at run time and a GPU stages only the elements that are used.
static void narrow(range_record *record, uint64_t begin, uint64_t count)
{
    record->count = count;
    record->flags &= ACCESS_FLAGS | RANGE_COUNTED;
    if (record->kind == RANGE_MEMORY) {
        ((storage *)record->held)->offset += begin * record->type->size;
    } else if (record->kind == RANGE_AFFINE || record->kind == RANGE_COUNTING ||
               range_regroups(record)) {
        affine *indices = (affine *)record->held;
        indices->start += begin * indices->stride;
    } else {
        const uint32_t first = record->kind == RANGE_PERMUTED ? 1 : 0;
        for (uint32_t i = first; i < record->child_count; i++)
            narrow((range_record *)range_child(record, i), begin, count);
    }
}

static impel_status make_slice(impel_range *range, const impel_range *whole, uint64_t begin,
                               uint64_t count)
{
    const range_record *record = NULL;
    IMPEL_TRY(range_open(whole, &record));
    if (begin > record->count || count > record->count - begin) {
        return fail(IMPEL_ERROR_LENGTH,
                    "impel_slice: %" PRIu64 " elements from %" PRIu64
                    " on go past the end of a range of %" PRIu64,
                    count, begin, record->count);
    }
    if (count > INT64_MAX) // only impel_discard is that long
        return fail(IMPEL_ERROR_LIMIT, "impel_slice: %" PRIu64 " is not below 2^63", count);
    if ((record->flags & RANGE_COUNTED) && record->kind != RANGE_AFFINE)
        return wrap_affine(range, record, (affine){begin, 1}, count);

    copy_record(range, record);
    narrow(root_of(range), begin, count);
    range->count = count;
    return IMPEL_OK;
}

impel_range impel_slice(impel_range range, uint64_t begin, uint64_t count)
{
    impel_range result;
    return range_or_failure(make_slice(&result, &range, begin, count), &result);
}

bool impel_has_device_length(impel_range range)
{
    const range_record *record = NULL;
    return range_open(&range, &record) == IMPEL_OK && (record->flags & RANGE_COUNTED);
}

static impel_status make_first(impel_range *range, const impel_range *whole,
                               const impel_range *count)
{
    const range_record *elements = NULL;
    const range_record *length = NULL;
    IMPEL_TRY(range_open(whole, &elements));
    IMPEL_TRY(range_open(count, &length));
    IMPEL_TRY(range_check_single(length, "impel_first: the count"));
    if (!type_is_integer(length->type)) {
        return fail(IMPEL_ERROR_TYPE, "impel_first: the count has type %s, not an integer type",
                    length->type->name);
    }
    if (elements->flags & RANGE_ENDLESS)
        return copy_record(range, elements);

    IMPEL_TRY(range_start(range, RANGE_FIRST, elements->type, elements->count,
                          (elements->flags & ACCESS_FLAGS) | RANGE_COUNTED, NULL, 0));
    IMPEL_TRY(add_child(range, elements));
    return add_child(range, length);
}

impel_range impel_first(impel_range range, impel_range count)
{
    impel_range result;
    return range_or_failure(make_first(&result, &range, &count), &result);
}

static impel_status make_strided(impel_range *range, const impel_range *whole, uint64_t stride)
{
    const range_record *record = NULL;
    IMPEL_TRY(range_open(whole, &record));
    if (stride == 0)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_strided: the stride is 0");
    if (stride == 1 || (record->flags & RANGE_ENDLESS))
        return copy_record(range, record);
    return wrap_affine(range, record, (affine){0, stride}, divide_up(record->count, stride));
}

impel_range impel_strided(impel_range range, uint64_t stride)
{
    impel_range result;
    return range_or_failure(make_strided(&result, &range, stride), &result);
}

static impel_status make_reversed(impel_range *range, const impel_range *forward)
{
    const range_record *record = NULL;
    IMPEL_TRY(range_open(forward, &record));
    if (record->flags & RANGE_ENDLESS)
        return copy_record(range, record);
    if (!(record->flags & RANGE_COUNTED))
        return wrap_affine(range, record, (affine){record->count - 1, UINT64_MAX}, record->count);

    IMPEL_TRY(range_start(range, RANGE_REVERSED, record->type, record->count,
                          record->flags & INHERITED_FLAGS, NULL, 0));
    return add_child(range, record);
}

impel_range impel_reversed(impel_range range)
{
    impel_range result;
    return range_or_failure(make_reversed(&result, &range), &result);
}

// `count` is the length of the view. It inherits only those of its child's access flags that are in
// `access`.
static impel_status wrap_regrouping(impel_range *range, range_kind kind, const range_record *child,
                                    uint64_t factor, uint64_t count, uint32_t access)
{
    const regrouping held = {{0, 1}, factor};
    IMPEL_TRY(range_start(range, kind, child->type, count, child->flags & (access | RANGE_COUNTED),
                          &held, sizeof(held)));
    return add_child(range, child);
}

static impel_status make_copies(impel_range *range, range_kind kind, const char *name,
                                const impel_range *original, uint64_t times)
{
    const range_record *record = NULL;
    IMPEL_TRY(range_open(original, &record));
    if (!(record->flags & RANGE_READABLE))
        return fail(IMPEL_ERROR_ARGUMENT, "%s: the range can only be written", name);
    uint64_t count = 0;
    if (__builtin_mul_overflow(record->count, times, &count) || count > INT64_MAX) {
        return fail(IMPEL_ERROR_LIMIT, "%s: %" PRIu64 " times %" PRIu64 " elements are too many",
                    name, times, record->count);
    }
    return wrap_regrouping(range, kind, record, times, count, RANGE_READABLE);
}

impel_range impel_repeated(impel_range range, uint64_t times)
{
    impel_range result;
    return range_or_failure(make_copies(&result, RANGE_REPEATED, __func__, &range, times), &result);
}

impel_range impel_tiled(impel_range range, uint64_t times)
{
    impel_range result;
    return range_or_failure(make_copies(&result, RANGE_TILED, __func__, &range, times), &result);
}

static impel_status make_transposed(impel_range *range, const impel_range *matrix, uint64_t columns)
{
    const range_record *record = NULL;
    IMPEL_TRY(range_open(matrix, &record));
    if (columns == 0)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_transposed: there are no columns");
    if (record->flags & RANGE_ENDLESS)
        return copy_record(range, record);
    if (record->count % columns != 0) {
        return fail(IMPEL_ERROR_LENGTH,
                    "impel_transposed: %" PRIu64 " elements are not whole rows of %" PRIu64,
                    record->count, columns);
    }
    return wrap_regrouping(range, RANGE_TRANSPOSED, record, columns, record->count, ACCESS_FLAGS);
}

impel_range impel_transposed(impel_range matrix, uint64_t columns)
{
    impel_range result;
    return range_or_failure(make_transposed(&result, &matrix, columns), &result);
}

static impel_status make_permuted(impel_range *range, const impel_range *values,
                                  const impel_range *indices)
{
    const range_record *from = NULL;
    const range_record *order = NULL;
    IMPEL_TRY(range_open(values, &from));
    IMPEL_TRY(range_open(indices, &order));
    if (!(order->flags & RANGE_READABLE))
        return fail(IMPEL_ERROR_ARGUMENT, "impel_permuted: the indices can only be written");
    if (!type_is_integer(order->type)) {
        return fail(IMPEL_ERROR_TYPE,
                    "impel_permuted: the indices have type %s, not an integer type",
                    order->type->name);
    }
    IMPEL_TRY(range_start(range, RANGE_PERMUTED, from->type, order->count,
                          (from->flags & ACCESS_FLAGS) | (order->flags & RANGE_COUNTED), NULL, 0));
    IMPEL_TRY(add_child(range, from));
    return add_child(range, order);
}

impel_range impel_permuted(impel_range values, impel_range indices)
{
    impel_range result;
    return range_or_failure(make_permuted(&result, &values, &indices), &result);
}

static impel_status make_map(impel_range *range, range_kind kind, const impel_op *op,
                             const impel_range *inner)
{
    const op_record *function = NULL;
    const range_record *record = NULL;
    IMPEL_TRY(op_open(op, &function));
    IMPEL_TRY(range_open(inner, &record));

    const bool reads = kind == RANGE_MAP;
    const uint32_t access = reads ? RANGE_READABLE : RANGE_WRITABLE;
    if (!(record->flags & access)) {
        return fail(IMPEL_ERROR_ARGUMENT, reads ? "impel_map: the range can only be written"
                                                : "impel_map_into: the range is read-only");
    }
    const impel_type *type = NULL;
    const impel_status typed =
        reads ? op_result_type(function, record, &type) : op_input_type(function, record, &type);
    if (typed != IMPEL_OK)
        return fail(typed, "%s: %s", reads ? "impel_map" : "impel_map_into", impel_error());

    IMPEL_TRY(range_start(range, kind, type, record->count, access | (record->flags & LENGTH_FLAGS),
                          function, op_bytes(function)));
    return add_child(range, record);
}

impel_range impel_map(impel_op op, impel_range range)
{
    impel_range result;
    return range_or_failure(make_map(&result, RANGE_MAP, &op, &range), &result);
}

impel_range impel_map_into(impel_op op, impel_range range)
{
    impel_range result;
    return range_or_failure(make_map(&result, RANGE_MAP_INTO, &op, &range), &result);
}

static impel_status make_column(impel_range *range, const impel_range *rows, uint32_t field)
{
    const range_record *record = NULL;
    IMPEL_TRY(range_open(rows, &record));
    if (record->kind == RANGE_ZIP && field < record->child_count) {
        // Use the column directly, unless that would lose a length on the device that comes from
        // another column.
        const range_record *column = range_child(record, field);
        if ((column->flags & RANGE_COUNTED) == (record->flags & RANGE_COUNTED))
            return copy_record(range, column);
    }
    const impel_type *type = record->type;
    if (!(record->flags & RANGE_READABLE))
        return fail(IMPEL_ERROR_ARGUMENT, "impel_column: the range can only be written");
    if (type_is_number_or_half(type))
        return fail(IMPEL_ERROR_TYPE, "impel_column: %s is not a struct or a zip", type->name);
    if (field >= type->field_count) {
        return fail(IMPEL_ERROR_ARGUMENT,
                    "impel_column: %s has %" PRIu32 " fields, so no field %" PRIu32, type->name,
                    type->field_count, field);
    }
    if (type->fields[field].length != 0) {
        return fail(IMPEL_ERROR_TYPE, "impel_column: field `%s` of %s is an array",
                    type->fields[field].name, type->name);
    }
    const uint64_t position = field;
    IMPEL_TRY(range_start(range, RANGE_COLUMN, type->fields[field].type, record->count,
                          record->flags & INHERITED_FLAGS, &position, sizeof(position)));
    return add_child(range, record);
}

impel_range impel_column(impel_range range, uint32_t field)
{
    impel_range result;
    return range_or_failure(make_column(&result, &range, field), &result);
}

static impel_status make_counting(impel_range *range, const impel_range *first, uint64_t count)
{
    const range_record *value = NULL;
    IMPEL_TRY(range_open(first, &value));
    IMPEL_TRY(range_check_single(value, "impel_counting: the first value"));
    if (!type_is_integer(value->type) && !type_is_float(value->type))
        return fail(IMPEL_ERROR_TYPE, "impel_counting cannot count in %s", value->type->name);

    const affine indices = {0, 1};
    IMPEL_TRY(range_start(range, RANGE_COUNTING, value->type, count, RANGE_READABLE, &indices,
                          sizeof(indices)));
    return add_child(range, value);
}

impel_range impel_range_counting(impel_range first, uint64_t count)
{
    impel_range result;
    return range_or_failure(make_counting(&result, &first, count), &result);
}

static impel_status make_rows(impel_range *range, uint64_t count, uint64_t length)
{
    uint64_t elements = 0;
    if (__builtin_mul_overflow(count, length, &elements) || max_u64(elements, count) > INT64_MAX) {
        return fail(IMPEL_ERROR_LIMIT, "impel_rows: %" PRIu64 " rows of %" PRIu64 " are too many",
                    count, length);
    }
    const impel_range counting = impel_counting(uint64_t, 0, elements + 1);
    const range_record *numbers = NULL;
    IMPEL_TRY(range_open(&counting, &numbers));
    IMPEL_TRY(wrap_affine(range, numbers, (affine){0, length}, count + 1));
    root_of(range)->flags |= RANGE_ROWS;
    return IMPEL_OK;
}

impel_range impel_rows(uint64_t count, uint64_t length)
{
    impel_range result;
    return range_or_failure(make_rows(&result, count, length), &result);
}

static impel_status make_zip(impel_range *range, const impel_range *columns, uint32_t column_count)
{
    if (!columns || column_count == 0)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_zip: there are no columns");
    if (column_count > IMPEL_MAX_COLUMNS) {
        return fail(IMPEL_ERROR_LIMIT,
                    "impel_zip: %" PRIu32 " columns are more than the limit of %d", column_count,
                    IMPEL_MAX_COLUMNS);
    }
    IMPEL_TRY(range_start(range, RANGE_ZIP, NULL, UINT64_MAX, 0, NULL, 0));

    const impel_type *types[IMPEL_MAX_COLUMNS];
    bool is_typed = true;
    uint32_t in_all = ACCESS_FLAGS | RANGE_ENDLESS;
    uint32_t in_any = 0;
    for (uint32_t i = 0; i < column_count; i++) {
        const range_record *column = NULL;
        IMPEL_TRY(range_open(&columns[i], &column));
        if (in_all & RANGE_ENDLESS) {
            range->count = column->count;
        } else if (!(column->flags & RANGE_ENDLESS) && column->count != range->count) {
            return fail(IMPEL_ERROR_LENGTH,
                        "impel_zip: column %" PRIu32 " has length %" PRIu64
                        ", but those before it have length %" PRIu64,
                        i, column->count, range->count);
        }
        IMPEL_TRY(add_child(range, column));
        types[i] = column->type;
        is_typed = is_typed && column->type;
        in_all &= column->flags;
        in_any |= column->flags;
    }
    if (is_typed)
        IMPEL_TRY(range_tuple(types, column_count, &range->type));

    range_record *root = root_of(range);
    root->type = range->type;
    root->count = range->count;
    root->flags = (uint8_t)(in_all | (in_any & RANGE_COUNTED));
    return IMPEL_OK;
}

impel_range impel_range_zip(const impel_range *columns, uint32_t column_count)
{
    impel_range result;
    return range_or_failure(make_zip(&result, columns, column_count), &result);
}

static impel_status make_cast(impel_range *range, const impel_type *type,
                              const impel_range *original)
{
    const range_record *record = NULL;
    IMPEL_TRY(range_open(original, &record));
    IMPEL_TRY(type_canonical(type, &type));
    const impel_type *from = record->type ? record->type : type;
    if (!type_is_number_or_half(type) || !type_is_number_or_half(from)) {
        return fail(IMPEL_ERROR_TYPE, "impel_cast converts between numbers, not from %s to %s",
                    from->name, type->name);
    }
    if (record->type == type)
        return copy_record(range, record);

    IMPEL_TRY(range_start(range, RANGE_CAST, type, record->count, record->flags & INHERITED_FLAGS,
                          NULL, 0));
    return add_child(range, record);
}

impel_range impel_range_cast(const impel_type *type, impel_range range)
{
    impel_range result;
    return range_or_failure(make_cast(&result, type, &range), &result);
}
