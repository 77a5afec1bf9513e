// Chooses the sort task, and puts the keys and whatever moves with them into memory that it takes.
#include "algorithms/lowering/ordering.h"

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/tasks.h"

enum {
    MAX_CARRIED_BYTES = 16
};

// What a sort task may do with the views that it is given.
typedef enum ownership {
    LEAVE_ALONE,
    MAY_REORDER,
} ownership;

impel_comparison comparison_of(lowering *job, const function *less, const impel_type *type)
{
    impel_comparison order = {.less = function_comparison(job, less, type)};
    const bool is_by_bits = less->record && less->record->kind == OP_BY_BITS;
    const function inner = is_by_bits ? function_inside_bits(job, less, type) : *less;
    const bool descending = function_is_builtin(&inner, IMPEL_BUILTIN_GREATER);
    order.by_radix =
        type_is_number(type) && (descending || function_is_builtin(&inner, IMPEL_BUILTIN_LESS));
    if (order.by_radix) {
        order.begin_bit = is_by_bits ? less->record->begin_bit : 0;
        order.end_bit = (uint16_t)(is_by_bits ? less->record->end_bit : 8 * type->size);
        order.descending = descending;
    }
    return order;
}

impel_comparison comparison_up_to(lowering *job, const impel_type *type, uint64_t maximum)
{
    return (impel_comparison){
        .less = expr_less(job, expr_argument(job, 0, type), expr_argument(job, 1, type)),
        .end_bit = (uint16_t)(maximum == 0 ? 0 : 64 - __builtin_clzll(maximum)),
        .by_radix = true};
}

keyed_rows open_keyed_rows(lowering *job, const function *less, rows given)
{
    function compare = *less;
    expr keys = function_take_keys(job, &compare, given.keys);
    keyed_rows keyed = {given, comparison_of(job, &compare, keys->type), keys != given.keys};
    if (keyed.has_own_keys) // each key is extracted once, and the row travels with it
        keyed.columns = (rows){keys, rows_joined(job, given)};
    return keyed;
}

rows unkeyed(lowering *job, const keyed_rows *keyed, rows columns, rows like)
{
    return keyed->has_own_keys ? rows_split(job, columns.values, like) : columns;
}

rows keyed_targets(lowering *job, const keyed_rows *keyed, rows targets)
{
    if (!keyed->has_own_keys)
        return targets;
    return (rows){expr_discard(job, keyed->columns.keys->type), rows_joined(job, targets)};
}

static void add_sort(lowering *job, sorting how, rows memory)
{
    const impel_comparison order = how.order;
    if (how.segments) {
        add_segmented_sort_task(
            job, how.length,
            (impel_segmented_sort_task){*how.segments, memory.keys, memory.values, order});
    } else if (!order.by_radix) {
        add_merge_sort_task(job, how.length,
                            (impel_merge_sort_task){memory.keys, memory.values, order.less});
    } else if (order.begin_bit != order.end_bit) {
        if (memory.keys->type == type_bool())
            memory.keys = expr_reinterpret(job, memory.keys, 0, impel_type_number(IMPEL_KIND_U8));
        add_radix_sort_task(job, how.length,
                            (impel_radix_sort_task){memory.keys, memory.values, order.begin_bit,
                                                    order.end_bit, order.descending});
    }
}

static expr sortable(lowering *job, expr column, uint64_t count, ownership owned)
{
    if (column->kind == IMPEL_VIEW_MEMORY && owned == MAY_REORDER)
        return column;
    return expr_temporary(job, column->type, count);
}

// Large values stay put while their indices are sorted, and are gathered when they are read.
static rows sort_by_index(lowering *job, sorting how, rows unsorted, ownership owned)
{
    const impel_length length = how.length;
    const uint64_t count = length.capacity;
    const rows indexed = {unsorted.keys, expr_cast(job, expr_index(job), type_for_count(count))};
    const rows memory = {sortable(job, indexed.keys, count, owned),
                         sortable(job, indexed.values, count, owned)};
    expr values =
        owned == MAY_REORDER ? materialize(job, length, unsorted.values) : unsorted.values;
    add_row_copy(job, length, indexed, memory);
    add_sort(job, how, memory);
    return (rows){memory.keys, element_at(job, values, length_fixed(count), memory.values)};
}

// `home` is where to sort the values, or NULL.
static rows sort_columns(lowering *job, sorting how, rows unsorted, ownership owned, expr home)
{
    if (unsorted.values && unsorted.values->type->size > MAX_CARRIED_BYTES)
        return sort_by_index(job, how, unsorted, owned);

    rows memory = {sortable(job, unsorted.keys, how.length.capacity, owned), home};
    if (unsorted.values && !home)
        memory.values = sortable(job, unsorted.values, how.length.capacity, owned);
    add_row_copy(job, how.length, unsorted, memory);
    add_sort(job, how, memory);
    return memory;
}

rows sorted_copy(lowering *job, sorting how, rows unsorted)
{
    return sort_columns(job, how, unsorted, LEAVE_ALONE, NULL);
}

rows sorted_in_place(lowering *job, sorting how, rows unsorted)
{
    return sort_columns(job, how, unsorted, MAY_REORDER, NULL);
}

expr sorted_values(lowering *job, sorting how, rows unsorted, expr home)
{
    home = home && home->kind == IMPEL_VIEW_MEMORY ? home : NULL;
    return sort_columns(job, how, unsorted, LEAVE_ALONE, home).values;
}
