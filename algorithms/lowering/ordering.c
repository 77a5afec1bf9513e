// Chooses the sort task, and copies the keys and values into plain memory where the task needs
// that.
#include "algorithms/lowering/ordering.h"

#include "algorithms/lowering/adapters.h"
#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/halves.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/tasks.h"

// What a sort task may do with the views that it is given.
typedef enum ownership {
    LEAVE_ALONE,
    MAY_REORDER,
} ownership;

// Describes `less`, which has no impel_by around it, on keys of `type`.
static impel_comparison comparison_of(lowering *job, const function *less, const impel_type *type,
                                      bool needs_less)
{
    impel_comparison order = {0};
    const bool is_by_bits = less->record && less->record->kind == OP_BY_BITS;
    const function inner = is_by_bits ? function_inside_bits(job, less, type) : *less;
    const bool descending = function_is_builtin(&inner, IMPEL_BUILTIN_GREATER);
    order.by_radix = type_is_number_or_half(type) && function_is_builtin_order(&inner);
    if (order.by_radix) {
        order.begin_bit = is_by_bits ? less->record->begin_bit : 0;
        order.end_bit = (uint16_t)(is_by_bits ? less->record->end_bit : 8 * type->size);
        order.descending = descending;
    }
    if (needs_less || !order.by_radix)
        order.less = function_comparison(job, less, type);
    return order;
}

impel_comparison comparison_up_to(lowering *job, const impel_type *type, uint64_t maximum)
{
    return (impel_comparison){
        .less = expr_less(job, expr_argument(job, 0, type), expr_argument(job, 1, type)),
        .end_bit = (uint16_t)(maximum == 0 ? 0 : 64 - __builtin_clzll(maximum)),
        .by_radix = true};
}

static keyed_rows keyed_by(lowering *job, function compare, expr keys, rows given, bool needs_less)
{
    keyed_rows keyed = {given, comparison_of(job, &compare, keys->type, needs_less),
                        keys != given.keys};
    if (keyed.has_derived_keys) // each key is extracted once, and the row travels with it
        keyed.columns = (rows){keys, rows_joined(job, given)};
    return keyed;
}

expr compared_keys(lowering *job, function *compare, expr elements)
{
    expr keys = function_take_keys(job, compare, elements);
    return type_is_half(keys->type) && function_is_builtin_order(compare) ? half_rank(job, keys)
                                                                          : keys;
}

keyed_rows open_keyed_rows(lowering *job, const function *less, rows given)
{
    function compare = *less;
    expr keys = compared_keys(job, &compare, given.keys);
    return keyed_by(job, compare, keys, given, true);
}

keyed_rows open_sorted_rows(lowering *job, const function *less, rows given, bool has_segments)
{
    function compare = *less;
    expr keys = function_take_keys(job, &compare, given.keys);
    return keyed_by(job, compare, keys, given, has_segments);
}

rows keyed_targets(lowering *job, const keyed_rows *keyed, rows targets)
{
    if (!keyed->has_derived_keys)
        return targets;
    return (rows){expr_discard(job, keyed->columns.keys->type), rows_joined(job, targets)};
}

void add_sort(lowering *job, sorting how, rows memory)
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

static expr memory_to_sort(lowering *job, expr column, uint64_t count, ownership owned)
{
    if (column->kind == IMPEL_VIEW_MEMORY && owned == MAY_REORDER)
        return column;
    return expr_temporary(job, column->type, count);
}

// For values too large for a sort task to move: sorts their indices instead, and gives a view that
// gathers the values.
static rows sort_by_index(lowering *job, sorting how, rows unsorted, ownership owned)
{
    const impel_length length = how.length;
    const uint64_t count = length.capacity;
    const rows indexed = {unsorted.keys, expr_cast(job, expr_index(job), type_for_count(count))};
    const rows memory = {memory_to_sort(job, indexed.keys, count, owned),
                         memory_to_sort(job, indexed.values, count, owned)};
    expr values =
        owned == MAY_REORDER ? materialize(job, length, unsorted.values) : unsorted.values;
    add_row_copy(job, length, indexed, memory);
    add_sort(job, how, memory);
    return (rows){memory.keys, element_at(job, values, length_fixed(count), memory.values)};
}

static rows sort_columns(lowering *job, sorting how, rows unsorted, ownership owned)
{
    if (unsorted.values && unsorted.values->type->size > MAX_CARRIED_BYTES)
        return sort_by_index(job, how, unsorted, owned);

    rows memory = {memory_to_sort(job, unsorted.keys, how.length.capacity, owned), NULL};
    if (unsorted.values)
        memory.values = memory_to_sort(job, unsorted.values, how.length.capacity, owned);
    add_row_copy(job, how.length, unsorted, memory);
    add_sort(job, how, memory);
    return memory;
}

rows sorted_copy(lowering *job, sorting how, rows unsorted)
{
    return sort_columns(job, how, unsorted, LEAVE_ALONE);
}

rows sorted_in_place(lowering *job, sorting how, rows unsorted)
{
    return sort_columns(job, how, unsorted, MAY_REORDER);
}
