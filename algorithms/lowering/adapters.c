// An adapter is expanded into applications of the operators that it holds.
#include "algorithms/lowering/adapters.h"

#include "algorithms/lowering/arrays.h"
#include "algorithms/lowering/expression.h"
#include <inttypes.h>

static function inner_function(const function *outer, const op_record *record)
{
    return (function){.name = outer->name, .record = record};
}

expr function_take_keys(lowering *job, function *compare, expr elements)
{
    while (compare->record && compare->record->kind == OP_BY) {
        const function key = inner_function(compare, op_inner(compare->record));
        elements = function_map(job, &key, elements);
        *compare = inner_function(compare, op_next(key.record));
    }
    return elements;
}

static expr apply_by(lowering *job, const function *op, const expr *arguments)
{
    function compare = *op;
    expr a = function_take_keys(job, &compare, arguments[0]);
    compare = *op;
    expr b = function_take_keys(job, &compare, arguments[1]);
    return function_compare(job, &compare, a, b);
}

function function_inside_bits(lowering *job, const function *by_bits, const impel_type *type)
{
    if (!type_is_integer(type) || type_is_signed_integer(type)) {
        call_fail(job->call, IMPEL_ERROR_TYPE,
                  "`%s`: impel_by_bits compares unsigned integers, not %s", by_bits->name,
                  type->name);
    } else if (by_bits->record->end_bit > 8 * type->size) {
        call_fail(job->call, IMPEL_ERROR_ARGUMENT, "`%s`: impel_by_bits ends at bit %d, past %s",
                  by_bits->name, by_bits->record->end_bit, type->name);
    }
    return inner_function(by_bits, op_inner(by_bits->record));
}

static expr chosen_bits(lowering *job, const function *by_bits, expr number)
{
    const op_record *record = by_bits->record;
    const function compare = function_inside_bits(job, by_bits, number->type);
    const uint64_t mask = bits_between(record->begin_bit, record->end_bit);
    expr bits =
        expr_binary(job, IMPEL_BUILTIN_BIT_AND, number, expr_integer(job, number->type, mask));

    // A built-in comparison gives the same answer without the shift.
    if (compare.record->kind == OP_BUILTIN || mask == 0)
        return bits;
    expr lowest = expr_integer(job, number->type, UINT64_C(1) << record->begin_bit);
    return expr_binary(job, IMPEL_BUILTIN_DIVIDES, bits, lowest);
}

static expr apply_by_bits(lowering *job, const function *op, const expr *arguments)
{
    const impel_type *common = expr_common_type(arguments[0], arguments[1]);
    expr bits[2];
    for (size_t i = 0; i < COUNT_OF(bits); i++)
        bits[i] =
            chosen_bits(job, op, common ? expr_convert(job, arguments[i], common) : arguments[i]);
    const function compare = inner_function(op, op_inner(op->record));
    return function_compare(job, &compare, bits[0], bits[1]);
}

function function_for_column(const function *by_columns, uint32_t position)
{
    const op_record *record = op_inner(by_columns->record);
    for (uint32_t i = 0; i < position; i++)
        record = op_next(record);
    return inner_function(by_columns, record);
}

uint32_t function_column_count(const function *by_columns)
{
    uint32_t count = 0;
    while (function_for_column(by_columns, count).record != op_next(by_columns->record))
        count++;
    return count;
}

uint32_t function_compared_columns(lowering *job, const function *by_columns,
                                   const impel_type *type)
{
    const uint32_t count = function_column_count(by_columns);
    if (count > type->field_count) {
        call_fail(job->call, IMPEL_ERROR_TYPE,
                  "`%s`: impel_by_columns has %" PRIu32 " comparisons, but %s has %" PRIu32
                  " columns",
                  by_columns->name, count, type->name, type->field_count);
    }
    return call_ok(job->call) ? count : 0;
}

// A column that is an array is compared in pieces, which only the built-in orders can do.
static column_pieces comparable_pieces(lowering *job, const function *compare, expr whole,
                                       uint32_t position)
{
    if (whole->type->fields[position].length > 0 && !function_is_builtin_order(compare)) {
        call_fail(job->call, IMPEL_ERROR_TYPE,
                  "`%s`: field `%s` of %s is an array, so it takes IMPEL_LESS or IMPEL_GREATER",
                  compare->name, whole->type->fields[position].name, whole->type->name);
    }
    return pieces_of_column(job, whole, position);
}

static expr apply_by_columns(lowering *job, const function *op, const expr *arguments)
{
    function_compared_columns(job, op, arguments[1]->type);
    uint32_t column = function_compared_columns(job, op, arguments[0]->type);
    expr later = NULL; // whether the later columns put the first argument first
    while (column-- > 0) {
        const function compare = function_for_column(op, column);
        const column_pieces a = comparable_pieces(job, &compare, arguments[0], column);
        const column_pieces b = comparable_pieces(job, &compare, arguments[1], column);
        if (a.count != b.count) {
            call_fail(job->call, IMPEL_ERROR_TYPE, "`%s`: %s and %s differ in column %" PRIu32,
                      op->name, arguments[0]->type->name, arguments[1]->type->name, column);
        }
        for (uint32_t i = a.count; i-- > 0 && call_ok(job->call);) {
            expr wins = function_compare(job, &compare, a.each[i], b.each[i]);
            expr loses = function_compare(job, &compare, b.each[i], a.each[i]);
            later = later ? expr_or(job, wins, expr_and(job, expr_not(job, loses), later)) : wins;
        }
    }
    return later ? later : expr_failed();
}

expr apply_adapter(lowering *job, const function *adapter, const expr arguments[2])
{
    if (adapter->record->kind == OP_BY_COLUMNS)
        return apply_by_columns(job, adapter, arguments);
    return adapter->record->kind == OP_BY ? apply_by(job, adapter, arguments)
                                          : apply_by_bits(job, adapter, arguments);
}
