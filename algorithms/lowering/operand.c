// The checks that every algorithm makes of its ranges: access, length, overlap and type.
#include "algorithms/lowering/operand.h"

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/overlap.h"
#include "algorithms/lowering/tasks.h"
#include "algorithms/lowering/translate.h"
#include <inttypes.h>

static const range_record *open_range(lowering *job, const char *name, const impel_range *range)
{
    const range_record *record = NULL;
    return call_ok(job->call) && lowering_check(job, name, range_open(range, &record)) ? record
                                                                                       : NULL;
}

static bool check_readable(lowering *job, const char *name, const range_record *range)
{
    if (range && !(range->flags & RANGE_READABLE))
        call_fail(job->call, IMPEL_ERROR_ARGUMENT, "`%s` is read, but can only be written", name);
    return range && call_ok(job->call);
}

const range_record *open_readable(lowering *job, const char *name, const impel_range *range)
{
    const range_record *record = open_range(job, name, range);
    return check_readable(job, name, record) ? record : NULL;
}

bool check_aliasing(lowering *job, const char *name, const range_record *range, aliasing allowed)
{
    const overlap met = overlap_find(job, range);
    if (met.kind >= OVERLAP_EXACT && allowed == APART) {
        call_fail(job->call, IMPEL_ERROR_OVERLAP, "`%s` overlaps `%s`", name, met.output);
    } else if (met.kind == OVERLAP_OTHER) {
        call_fail(job->call, IMPEL_ERROR_OVERLAP,
                  "`%s` overlaps `%s`; they must be apart or the very same elements", name,
                  met.output);
    }
    return met.kind != OVERLAP_NONE && allowed == IN_PLACE;
}

static source unopened_source(const char *name, aliasing allowed)
{
    return (source){name, expr_failed(), length_fixed(0), allowed, false, expr_failed()};
}

source open_record(lowering *job, const char *name, const range_record *range, aliasing allowed)
{
    source input = unopened_source(name, allowed);
    if (!check_readable(job, name, range))
        return input;
    input.is_overwritten = check_aliasing(job, name, range, allowed);
    input.elements = translate_read(job, name, range);
    input.length = translate_length(job, name, range);
    return input;
}

source open_input(lowering *job, const char *name, const impel_range *range, aliasing allowed)
{
    return open_record(job, name, open_range(job, name, range), allowed);
}

source open_indices(lowering *job, const char *name, const impel_range *range)
{
    source indices = open_input(job, name, range, APART);
    if (!type_is_integer(indices.elements->type)) {
        call_fail(job->call, IMPEL_ERROR_TYPE, "`%s` has type %s, not an integer type", name,
                  indices.elements->type->name);
    }
    indices.elements = expr_cast(job, indices.elements, type_u64());
    return indices;
}

static source as_mutable(lowering *job, sink output)
{
    const char *const name = output.name;
    const range_record *record = output.range;
    source input = unopened_source(name, IN_PLACE);
    if (!check_readable(job, name, record))
        return input;

    // Translate for writing first. Reading the same memory then reuses that view.
    const writing how = {name, record->count, USE_READ | USE_WRITE};
    input.target = translate_write(job, how, record, record->type);
    input.elements = translate_read(job, name, record);
    input.length = translate_length(job, name, record);
    input.is_overwritten = true;
    return input;
}

source open_mutable(lowering *job, const char *name, const impel_range *range)
{
    return as_mutable(job, open_output_up_to(job, name, range, UINT64_MAX));
}

source_pair open_mutable_pair(lowering *job, const char *first_name, const impel_range *first,
                              const char *second_name, const impel_range *second)
{
    // Open both as outputs before reading either, since one range's count may be stored in the
    // other.
    const sink first_out = open_output_up_to(job, first_name, first, UINT64_MAX);
    const sink second_out = open_output_up_to(job, second_name, second, UINT64_MAX);
    source_pair both = {.first = as_mutable(job, first_out)};
    both.second = as_mutable(job, second_out);
    join_lengths(job, &both.first, &both.second);
    return both;
}

expr open_value(lowering *job, const char *name, const impel_range *range)
{
    const range_record *record = open_range(job, name, range);
    if (!record || !lowering_check(job, name, range_check_single(record, "a value")))
        return expr_failed();
    return translate_value(job, name, record);
}

// One number stands for every column of a zip or a struct.
static expr initial_as(lowering *job, expr value, const impel_type *type)
{
    if (!type_is_number_or_half(value->type) || type_is_number_or_half(type) ||
        type_has_array_field(type))
        return convert_argument(job, "initial", value, type);
    expr *columns = expr_list(job, type->field_count);
    for (uint32_t i = 0; columns && i < type->field_count; i++)
        columns[i] = initial_as(job, value, type->fields[i].type);
    return expr_zip(job, type, columns);
}

expr open_initial(lowering *job, const impel_range *range, const impel_type *type)
{
    return initial_as(job, open_value(job, "initial", range), type);
}

expr open_value_as(lowering *job, const char *name, const impel_range *range,
                   const impel_type *type)
{
    return convert_argument(job, name, open_value(job, name, range), type);
}

void join_lengths(lowering *job, source *a, source *b)
{
    if (a->length.capacity != b->length.capacity) {
        call_fail(job->call, IMPEL_ERROR_LENGTH,
                  "`%s` has length %" PRIu64 ", but `%s` has length %" PRIu64, a->name,
                  a->length.capacity, b->name, b->length.capacity);
    }
    a->length = length_joined(job, a->length, b->length);
    b->length = a->length;
}

expr convert_argument(lowering *job, const char *name, expr elements, const impel_type *type)
{
    if (!expr_converts(elements, type)) {
        const bool are_numbers =
            type_is_number_or_half(elements->type) && type_is_number_or_half(type);
        call_fail(job->call, IMPEL_ERROR_TYPE, "`%s` has type %s, which does not convert to %s%s",
                  name, elements->type->name, type->name,
                  are_numbers ? " without loss; use impel_cast" : "");
    }
    return expr_convert(job, elements, type);
}

void join_types(lowering *job, source *a, source *b)
{
    const impel_type *common = expr_common_type(a->elements, b->elements);
    if (!common) {
        call_fail(
            job->call, IMPEL_ERROR_TYPE,
            "`%s` has type %s and `%s` has type %s, and neither holds every value of the other",
            a->name, a->elements->type->name, b->name, b->elements->type->name);
        return;
    }
    a->elements = expr_convert(job, a->elements, common);
    b->elements = expr_convert(job, b->elements, common);
}

sink open_output_up_to(lowering *job, const char *name, const impel_range *range, uint64_t most)
{
    const range_record *record = open_range(job, name, range);
    if (record && !(record->flags & RANGE_WRITABLE)) {
        call_fail(job->call, IMPEL_ERROR_ARGUMENT, "`%s` is written, but is %s", name,
                  record->kind == RANGE_MEMORY ? "read-only (const) memory" : "a read-only view");
    }
    if (!record || !call_ok(job->call))
        return (sink){.name = name};

    const uint64_t capacity = min_u64(record->count, most);
    overlap_add_output(job, name, record, capacity);
    return (sink){.name = name, .range = record, .capacity = capacity};
}

sink open_output(lowering *job, const char *name, const impel_range *range, uint64_t needed)
{
    sink output = open_output_up_to(job, name, range, needed);
    output.needed = needed;
    return output;
}

static void check_room(lowering *job, const sink *output)
{
    if (output->capacity < output->needed) {
        call_fail(job->call, IMPEL_ERROR_LENGTH,
                  "`%s` has length %" PRIu64 ", but needs a length of %" PRIu64, output->name,
                  output->capacity, output->needed);
    }
}

sink open_result(lowering *job, const char *name, const impel_range *range)
{
    const sink result = open_output(job, name, range, 1);
    check_room(job, &result);
    return result;
}

sink open_output_whole(lowering *job, const char *name, const impel_range *range)
{
    const sink output = open_output_up_to(job, name, range, UINT64_MAX);
    if (output.range && (output.range->flags & RANGE_ENDLESS)) {
        call_fail(job->call, IMPEL_ERROR_LENGTH,
                  "`%s` needs a length, which impel_discard has only through impel_slice", name);
    }
    return output;
}

impel_length sink_length(lowering *job, const sink *output)
{
    return output->range ? translate_length(job, output->name, output->range) : length_fixed(0);
}

const impel_type *sink_type(lowering *job, const sink *output, const impel_type *fallback)
{
    return output->range ? translate_type(job, output->range, fallback) : fallback;
}

// `count` is the number of elements to write if that is on the device, and otherwise NULL. With a
// count, only the device can tell whether they fit, so a short output gets a bounds check.
static expr write_as(lowering *job, const sink *output, const impel_type *type, expr count,
                     storage_use use)
{
    if (!count)
        check_room(job, output);
    if (!output->range || !call_ok(job->call))
        return expr_failed();
    expr target = translate_write(job, (writing){output->name, output->capacity, use},
                                  output->range, output->rounds_to ? output->rounds_to : type);
    if (output->rounds_to) {
        expr written = expr_argument(job, 0, type);
        target = expr_store(job, written, expr_cast(job, written, output->rounds_to), target);
    }
    const bool may_overflow = output->capacity < output->needed;
    return may_overflow ? expr_gather(job, target, expr_index(job), output->capacity) : target;
}

expr write_all(lowering *job, const sink *output, const impel_type *type, impel_length length)
{
    const bool writes_all = !length.count && length.capacity == output->capacity;
    return write_as(job, output, type, length.count, writes_all ? USE_OVERWRITE : USE_WRITE);
}

expr write_among(lowering *job, const sink *output, const impel_type *type, impel_length length)
{
    return write_as(job, output, type, length.count, USE_WRITE);
}

expr write_some(lowering *job, const sink *output, const impel_type *type)
{
    return write_as(job, output, type, NULL, USE_WRITE);
}

expr write_result(lowering *job, const sink *result, const impel_type *type)
{
    return write_all(job, result, type, length_fixed(1));
}

const impel_type *sink_count_type(lowering *job, const sink *output, uint64_t maximum)
{
    const impel_type *type = sink_type(job, output, type_u64());
    if (!type_is_integer(type)) {
        call_fail(job->call, IMPEL_ERROR_TYPE, "`%s` has type %s, not an integer type",
                  output->name, type->name);
        return type_u64();
    }
    if (integer_maximum(type) < maximum) {
        call_fail(job->call, IMPEL_ERROR_TYPE, "`%s` has type %s, which cannot hold %" PRIu64,
                  output->name, type->name, maximum);
    }
    return type;
}

expr write_counts(lowering *job, const sink *output, uint64_t maximum, impel_length length)
{
    const impel_type *type = sink_count_type(job, output, maximum);
    expr target = write_all(job, output, type, length);
    if (type == type_u64())
        return target;
    expr count = expr_argument(job, 0, type_u64());
    return expr_store(job, count, expr_cast(job, count, type), target);
}

expr write_count(lowering *job, const sink *result, uint64_t maximum)
{
    return write_counts(job, result, maximum, length_fixed(1));
}

expr convert_for_output(lowering *job, expr elements, const sink *output)
{
    // Converting a struct that an operator returns would run the operator once for each field.
    if (elements->kind == IMPEL_VIEW_APPLY && !type_is_number_or_half(elements->type))
        return elements;
    const impel_type *type = sink_type(job, output, elements->type);
    return expr_converts(elements, type) ? expr_convert(job, elements, type) : elements;
}

void write_elements(lowering *job, impel_length length, expr elements, const sink *output)
{
    // If the output may be too short, lower the task's capacity to match it. A count above that is
    // then a fault, with no need to check each index.
    sink room = *output;
    if (length.count && room.capacity < room.needed)
        room.needed = length.capacity = room.capacity;
    elements = convert_for_output(job, elements, &room);
    add_map(job, length, elements, write_all(job, &room, elements->type, length));
}
