// Builds impel_op values: built-in operators, definitions bound to their captures, and wrappers
// such as impel_by.
#include "algorithms/values/record.h"

#include "algorithms/values/conversion.h"
#include "base/entry.h"
#include "dialect/check.h"
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

_Static_assert(offsetof(op_record, kind) == offsetof(impel_op, opaque), "a record overlays an op");

static const char *const builtin_names[] = {
    [IMPEL_BUILTIN_IDENTITY] = "IMPEL_IDENTITY",
    [IMPEL_BUILTIN_NEGATE] = "IMPEL_NEGATE",
    [IMPEL_BUILTIN_LOGICAL_NOT] = "IMPEL_LOGICAL_NOT",
    [IMPEL_BUILTIN_PLUS] = "IMPEL_PLUS",
    [IMPEL_BUILTIN_MINUS] = "IMPEL_MINUS",
    [IMPEL_BUILTIN_MULTIPLIES] = "IMPEL_MULTIPLIES",
    [IMPEL_BUILTIN_DIVIDES] = "IMPEL_DIVIDES",
    [IMPEL_BUILTIN_MIN] = "IMPEL_MIN",
    [IMPEL_BUILTIN_MAX] = "IMPEL_MAX",
    [IMPEL_BUILTIN_BIT_AND] = "IMPEL_BIT_AND",
    [IMPEL_BUILTIN_BIT_OR] = "IMPEL_BIT_OR",
    [IMPEL_BUILTIN_BIT_XOR] = "IMPEL_BIT_XOR",
    [IMPEL_BUILTIN_EQUAL] = "IMPEL_EQUAL",
    [IMPEL_BUILTIN_NOT_EQUAL] = "IMPEL_NOT_EQUAL",
    [IMPEL_BUILTIN_LESS] = "IMPEL_LESS",
    [IMPEL_BUILTIN_GREATER] = "IMPEL_GREATER",
};

const char *builtin_name(impel_builtin builtin)
{
    return builtin_names[builtin];
}

static op_record *start(impel_op *op, op_kind kind)
{
    op_record *record = (op_record *)op;
    *record = (op_record){.kind = (uint8_t)kind};
    return record;
}

// Appends `part` to the record's held words.
static impel_status hold(op_record *record, const void *part, size_t bytes)
{
    const size_t room = sizeof(impel_op) - sizeof(op_record);
    const size_t words = record->held_words + words_for(bytes);
    if (words * sizeof(uint64_t) > room) {
        return fail(IMPEL_ERROR_LIMIT,
                    "the captures and parts need more than the %zu bytes that an operator holds",
                    room);
    }
    record->held[words - 1] = 0; // clear the padding, since records are compared as words
    memcpy(record->held + record->held_words, part, bytes);
    record->held_words = (uint32_t)words;
    return IMPEL_OK;
}

static impel_op op_or_failure(impel_status status, impel_op *op)
{
    if (status != IMPEL_OK) {
        failure *carried = (failure *)start(op, OP_FAILED)->held;
        carried->status = status;
        const size_t room = sizeof(impel_op) - sizeof(op_record) - sizeof(failure);
        (void)snprintf(carried->message, room, "%s", impel_error());
    }
    return *op;
}

static impel_status check_definition(const op_record *record)
{
    if (!record->definition)
        return fail(IMPEL_ERROR_ARGUMENT, "the operator is zeroed");

    const canonical_op *canonical = NULL;
    IMPEL_TRY(op_canonical(record->definition, &canonical));
    const impel_op_definition *definition = &canonical->definition;
    for (uint32_t i = 0; i < definition->parameter_count && record->held_words == 0; i++) {
        if (definition->parameters[i].role != IMPEL_ROLE_ARGUMENT) {
            return fail(IMPEL_ERROR_ARGUMENT, "operator `%s` lacks its captures; use impel_op_bind",
                        definition->name);
        }
    }
    return dialect_check(canonical);
}

impel_status op_open(const impel_op *op, const op_record **record)
{
    const op_record *root = (const op_record *)op;
    *record = root;
    if (root->kind == OP_FAILED) {
        const failure *carried = (const failure *)root->held;
        return fail(carried->status, "%s", carried->message);
    }
    return root->kind == OP_DEFINED ? check_definition(root) : IMPEL_OK;
}

static impel_status make_builtin(impel_op *op, impel_builtin builtin)
{
    if ((size_t)builtin >= COUNT_OF(builtin_names) || !builtin_names[builtin])
        return fail(IMPEL_ERROR_ARGUMENT, "there is no built-in operator %d", (int)builtin);
    start(op, OP_BUILTIN)->builtin = (uint8_t)builtin;
    return IMPEL_OK;
}

impel_op impel_op_builtin(impel_builtin builtin)
{
    impel_op op;
    return op_or_failure(make_builtin(&op, builtin), &op);
}

static impel_status hold_buffer(op_record *record, const impel_parameter *parameter,
                                const impel_range *range)
{
    const range_record *buffer = NULL;
    IMPEL_TRY(range_open(range, &buffer));
    while (buffer->kind == RANGE_FIRST)
        buffer = range_child(buffer, 0);

    if (buffer->kind != RANGE_MEMORY)
        return fail(IMPEL_ERROR_ARGUMENT, "it must be a buffer or a host array, not a view");
    if (buffer->type != parameter->type) {
        return fail(IMPEL_ERROR_TYPE, "it must have elements of %s, not %s", parameter->type->name,
                    buffer->type->name);
    }
    if (parameter->role == IMPEL_ROLE_WRITES && !(buffer->flags & RANGE_WRITABLE))
        return fail(IMPEL_ERROR_ARGUMENT, "it is written, but the range is read-only");

    const captured_buffer captured = {*range_storage(buffer), buffer->count};
    return hold(record, &captured, sizeof(captured));
}

static impel_status hold_capture(op_record *record, const impel_parameter *parameter,
                                 const void *capture)
{
    if (!capture)
        return fail(IMPEL_ERROR_ARGUMENT, "it is missing");
    if (parameter->role == IMPEL_ROLE_VALUE)
        return hold(record, capture, parameter->type->size);
    return hold_buffer(record, parameter, capture);
}

static impel_status make_bound(impel_op *op, const impel_op_definition *definition,
                               const void *const *captures)
{
    if (!definition)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_op_bind: the definition is NULL");
    const canonical_op *canonical = NULL;
    IMPEL_TRY(op_canonical(definition, &canonical));

    op_record *record = start(op, OP_DEFINED);
    record->definition = definition;
    for (uint32_t i = 0; i < canonical->definition.parameter_count; i++) {
        const impel_parameter *parameter = &canonical->definition.parameters[i];
        if (parameter->role == IMPEL_ROLE_ARGUMENT)
            continue;
        const impel_status status = hold_capture(record, parameter, captures ? *captures++ : NULL);
        if (status != IMPEL_OK) {
            return fail(status, "capture `%s` of operator `%s`: %s", parameter->name,
                        canonical->definition.name, impel_error());
        }
    }
    return IMPEL_OK;
}

impel_op impel_op_bind(const impel_op_definition *definition, const void *const *captures)
{
    impel_op op;
    return op_or_failure(make_bound(&op, definition, captures), &op);
}

static impel_status hold_op(op_record *record, const impel_op *op)
{
    const op_record *inner = NULL;
    IMPEL_TRY(op_open(op, &inner));
    if (inner->kind == OP_STENCIL)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_stencil can only be an algorithm's predicate");
    return hold(record, inner, op_bytes(inner));
}

static impel_status make_by(impel_op *op, const impel_op *key, const impel_op *compare)
{
    op_record *record = start(op, OP_BY);
    IMPEL_TRY(hold_op(record, key));
    return hold_op(record, compare);
}

impel_op impel_by(impel_op key, impel_op compare)
{
    impel_op op;
    return op_or_failure(make_by(&op, &key, &compare), &op);
}

static impel_status make_by_bits(impel_op *op, uint32_t begin, uint32_t end,
                                 const impel_op *compare)
{
    if (begin > end || end > 64) {
        return fail(IMPEL_ERROR_ARGUMENT,
                    "impel_by_bits: %" PRIu32 " to %" PRIu32 " is not a range of bits", begin, end);
    }
    op_record *record = start(op, OP_BY_BITS);
    record->begin_bit = (uint8_t)begin;
    record->end_bit = (uint8_t)end;
    return hold_op(record, compare);
}

impel_op impel_by_bits(uint32_t begin, uint32_t end, impel_op compare)
{
    impel_op op;
    return op_or_failure(make_by_bits(&op, begin, end, &compare), &op);
}

static impel_status make_by_columns(impel_op *op, const impel_op *ops, uint32_t count)
{
    if (!ops || count == 0)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_by_columns: there are no operators");
    op_record *record = start(op, OP_BY_COLUMNS);
    for (uint32_t i = 0; i < count; i++)
        IMPEL_TRY(hold_op(record, &ops[i]));
    return IMPEL_OK;
}

impel_op impel_op_by_columns(const impel_op *ops, uint32_t op_count)
{
    impel_op op;
    return op_or_failure(make_by_columns(&op, ops, op_count), &op);
}

static impel_status make_stencil(impel_op *op, const impel_range *stencil,
                                 const impel_op *predicate)
{
    const range_record *tested = NULL;
    IMPEL_TRY(range_open(stencil, &tested));
    op_record *record = start(op, OP_STENCIL);
    IMPEL_TRY(hold_op(record, predicate));
    return hold(record, tested, tested->words * sizeof(uint64_t));
}

impel_op impel_stencil(impel_range stencil, impel_op predicate)
{
    impel_op op;
    return op_or_failure(make_stencil(&op, &stencil, &predicate), &op);
}

// Checks that impel_map or impel_map_into can apply `op`. `*definition` is NULL unless it is a
// user's operator.
static impel_status open_for_view(const op_record *op, const impel_op_definition **definition)
{
    *definition = NULL;
    if (op->kind == OP_STENCIL)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_stencil can only be an algorithm's predicate");
    if (op->kind != OP_DEFINED)
        return IMPEL_OK;

    const canonical_op *canonical = NULL;
    IMPEL_TRY(op_canonical(op->definition, &canonical));
    *definition = &canonical->definition;
    if (!canonical->definition.result)
        return fail(IMPEL_ERROR_TYPE, "operator `%s` has no result", canonical->definition.name);
    return IMPEL_OK;
}

static known known_column(const range_record *rows, uint32_t position)
{
    const range_record *column = rows->kind == RANGE_ZIP ? range_child(rows, position) : NULL;
    return (known){rows->type->fields[position].type,
                   column && column->kind == RANGE_CONSTANT ? column->held : NULL};
}

static impel_status binary_result_type(impel_builtin builtin, const range_record *input,
                                       const impel_type **result)
{
    const impel_type *pair = input->type;
    if (pair->field_count != 2 || type_has_array_field(pair)) {
        return fail(IMPEL_ERROR_TYPE, "%s takes a zip of 2 columns, not %s", builtin_name(builtin),
                    pair->name);
    }
    LIBRARY_SCOPE(); // whether a constant fits a type is computed in floating point
    *result = known_common_type(known_column(input, 0), known_column(input, 1));
    if (!*result) {
        return fail(IMPEL_ERROR_TYPE, "%s has no type that holds both %s and %s; use impel_cast",
                    builtin_name(builtin), pair->fields[0].type->name, pair->fields[1].type->name);
    }
    return IMPEL_OK;
}

impel_status op_result_type(const op_record *op, const range_record *input,
                            const impel_type **result)
{
    const impel_op_definition *definition = NULL;
    IMPEL_TRY(open_for_view(op, &definition));
    if (definition)
        *result = definition->result;
    else if (op->kind != OP_BUILTIN || builtin_gives_bool(op->builtin))
        *result = type_bool();
    else if (builtin_is_unary(op->builtin))
        *result = input->type;
    else
        return binary_result_type(op->builtin, input, result);
    return IMPEL_OK;
}

impel_status op_input_type(const op_record *op, const range_record *target,
                           const impel_type **input)
{
    const impel_op_definition *definition = NULL;
    IMPEL_TRY(open_for_view(op, &definition));
    if (!definition) {
        const bool keeps_type = op->kind == OP_BUILTIN && builtin_is_unary(op->builtin) &&
                                !builtin_gives_bool(op->builtin);
        *input = keeps_type ? target->type : NULL;
        return IMPEL_OK;
    }

    const impel_type *arguments[IMPEL_MAX_PARAMETERS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < definition->parameter_count; i++) {
        if (definition->parameters[i].role == IMPEL_ROLE_ARGUMENT)
            arguments[count++] = definition->parameters[i].type;
    }
    if (count == 0)
        return fail(IMPEL_ERROR_TYPE, "operator `%s` takes no argument", definition->name);
    *input = arguments[0];
    return count == 1 ? IMPEL_OK : range_tuple(arguments, count, input);
}
