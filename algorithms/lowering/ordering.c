// Chooses the sort task, and puts the keys and whatever moves with them into memory that it takes.
#include "algorithms/lowering/ordering.h"

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/length.h"

enum {
    MAX_CARRIED_BYTES = 16
};

// What a sort task may do with the views that it is given.
typedef enum ownership {
    LEAVE_ALONE,
    MAY_REORDER,
} ownership;

static void add_sort(lowering *job, impel_length length, const function *less, rows memory)
{
    const impel_type *type = memory.keys->type;
    impel_radix_sort_task radix = {memory.keys, memory.values, 0, 8 * type->size, false};
    function order = *less;
    if (less->record && less->record->kind == OP_BY_BITS) {
        order = function_inside_bits(job, less, type);
        radix.begin_bit = less->record->begin_bit;
        radix.end_bit = less->record->end_bit;
    }
    radix.descending = function_is_builtin(&order, IMPEL_BUILTIN_GREATER);

    if (!type_is_number(type) ||
        !(radix.descending || function_is_builtin(&order, IMPEL_BUILTIN_LESS))) {
        const impel_merge_sort_task merge = {memory.keys, memory.values,
                                             function_comparison(job, less, type)};
        add_task(job, &(impel_task){.primitive = IMPEL_PRIMITIVE_MERGE_SORT,
                                    .length = length,
                                    .as.merge_sort = merge});
    } else if (radix.begin_bit != radix.end_bit) {
        if (type->kind == IMPEL_KIND_BOOL)
            radix.keys = expr_reinterpret(job, memory.keys, 0, impel_type_number(IMPEL_KIND_U8));
        add_task(job, &(impel_task){.primitive = IMPEL_PRIMITIVE_RADIX_SORT,
                                    .length = length,
                                    .as.radix_sort = radix});
    }
}

static expr sortable(lowering *job, expr column, uint64_t count, ownership owned)
{
    if (column->kind == IMPEL_VIEW_MEMORY && owned == MAY_REORDER)
        return column;
    return expr_temporary(job, column->type, count);
}

// Large values stay put while their indices are sorted, and are gathered when they are read.
static rows sort_by_index(lowering *job, impel_length length, const function *less, rows unsorted,
                          ownership owned)
{
    const uint64_t count = length.capacity;
    const rows indexed = {unsorted.keys, expr_cast(job, expr_index(job), type_for_count(count))};
    const rows memory = {sortable(job, indexed.keys, count, owned),
                         sortable(job, indexed.values, count, owned)};
    expr values =
        owned == MAY_REORDER ? materialize(job, length, unsorted.values) : unsorted.values;
    add_row_copy(job, length, indexed, memory);
    add_sort(job, length, less, memory);
    return (rows){memory.keys, element_at(job, values, length_fixed(count), memory.values)};
}

// `less` compares the keys themselves. `home` is where to sort the values, or NULL.
static rows sort_columns(lowering *job, impel_length length, const function *less, rows unsorted,
                         ownership owned, expr home)
{
    if (unsorted.values && unsorted.values->type->size > MAX_CARRIED_BYTES)
        return sort_by_index(job, length, less, unsorted, owned);

    rows memory = {sortable(job, unsorted.keys, length.capacity, owned), home};
    if (unsorted.values && !home)
        memory.values = sortable(job, unsorted.values, length.capacity, owned);
    add_row_copy(job, length, unsorted, memory);
    add_sort(job, length, less, memory);
    return memory;
}

static rows sort_rows(lowering *job, impel_length length, const function *less, rows unsorted,
                      ownership owned)
{
    function compare = *less;
    expr keys = function_take_keys(job, &compare, unsorted.keys);
    if (keys == unsorted.keys)
        return sort_columns(job, length, &compare, unsorted, owned, NULL);

    // Each key is extracted once, and the rows travel with it.
    const rows carried = {keys, rows_joined(job, unsorted)};
    return rows_split(job, sort_columns(job, length, &compare, carried, owned, NULL).values,
                      unsorted);
}

rows sorted_copy(lowering *job, impel_length length, const function *less, rows unsorted)
{
    return sort_rows(job, length, less, unsorted, LEAVE_ALONE);
}

rows sorted_in_place(lowering *job, impel_length length, const function *less, rows unsorted)
{
    return sort_rows(job, length, less, unsorted, MAY_REORDER);
}

expr sorted_values(lowering *job, impel_length length, const function *less, rows unsorted,
                   expr home)
{
    function compare = *less;
    unsorted.keys = function_take_keys(job, &compare, unsorted.keys);
    home = home && home->kind == IMPEL_VIEW_MEMORY ? home : NULL;
    return sort_columns(job, length, &compare, unsorted, LEAVE_ALONE, home).values;
}

rows sorted_by_number(lowering *job, impel_length length, expr numbers, uint64_t maximum,
                      rows unsorted)
{
    const uint32_t bits = maximum == 0 ? 0 : 64 - (uint32_t)__builtin_clzll(maximum);
    const impel_op by_bits = impel_by_bits(0, bits, IMPEL_LESS);
    const function less = open_function(job, "less", &by_bits);
    const rows carried = {numbers, rows_joined(job, unsorted)};
    return rows_split(job, sort_columns(job, length, &less, carried, MAY_REORDER, NULL).values,
                      unsorted);
}
