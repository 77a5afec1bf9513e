// Chooses the sort task, and copies the keys and values into plain memory where the task needs
// that.
#include "algorithms/lowering/ordering.h"

#include "algorithms/lowering/adapters.h"
#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/halves.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/tasks.h"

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

static expr memory_to_sort(lowering *job, expr column, const expr *home, uint64_t count)
{
    return home && (*home)->kind == IMPEL_VIEW_MEMORY ? *home
                                                      : expr_temporary(job, column->type, count);
}

expr gathered_by(lowering *job, impel_length length, expr elements, expr indices,
                 bool is_overwritten)
{
    if (is_overwritten)
        elements = materialize(job, length, elements);
    return element_at(job, elements, length_fixed(length.capacity), indices);
}

sort_layout lay_out_sort(lowering *job, impel_length length, rows unsorted, const rows *home,
                         bool is_overwritten)
{
    const uint64_t count = length.capacity;
    sort_layout layout = {.carried = unsorted};
    layout.memory.keys = layout.sorted.keys =
        memory_to_sort(job, unsorted.keys, home ? &home->keys : NULL, count);
    if (unsorted.values && unsorted.values->type->size > MAX_CARRIED_BYTES) {
        layout.carried.values = expr_narrow_index(job, count);
        layout.memory.values = expr_temporary(job, layout.carried.values->type, count);
        layout.sorted.values =
            gathered_by(job, length, unsorted.values, layout.memory.values, is_overwritten);
    } else if (unsorted.values) {
        layout.memory.values = layout.sorted.values =
            memory_to_sort(job, unsorted.values, home ? &home->values : NULL, count);
    }
    return layout;
}

static rows sort_as_laid_out(lowering *job, sorting how, sort_layout layout)
{
    add_row_copy(job, how.length, layout.carried, layout.memory);
    add_sort(job, how, layout.memory);
    return layout.sorted;
}

rows sorted_copy(lowering *job, sorting how, rows unsorted)
{
    return sort_as_laid_out(job, how, lay_out_sort(job, how.length, unsorted, NULL, false));
}

rows sorted_at(lowering *job, sorting how, rows unsorted, rows home)
{
    return sort_as_laid_out(job, how, lay_out_sort(job, how.length, unsorted, &home, true));
}

rows sorted_in_place(lowering *job, sorting how, rows unsorted)
{
    return sorted_at(job, how, unsorted, unsorted);
}
