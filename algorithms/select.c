// Stream compaction: the algorithms that keep some elements and pack them together.
#include <impel/select.h>

#include "algorithms/lowering/condition.h"
#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/in_place.h"
#include "algorithms/lowering/table.h"
#include "algorithms/lowering/tasks.h"

// The ranges of one selection. The algorithm then says what to keep.
typedef struct selection {
    sink count;
    table columns;
    expr key; // of the row that is being tested
} selection;

// `keys_out` and `values_out` are NULL for a selection in place. `values` and `values_out` are NULL
// except in the _by_key forms.
static selection open_selection(lowering *job, const impel_range *keys, const impel_range *values,
                                const impel_range *keys_out, const impel_range *values_out,
                                const impel_range *count)
{
    selection picks = {.count = open_result(job, "count", count)};
    picks.columns = keys_out ? open_table_copy(job, keys, values, keys_out, values_out, keys->count)
                             : open_table(job, keys, values);
    const rows input = picks.columns.elements;
    picks.key = rows_split(job, expr_argument(job, 0, rows_joined(job, input)->type), input).keys;
    return picks;
}

static impel_status finish_selection(lowering *job, const selection *picks, expr keep)
{
    const table *columns = &picks->columns;
    const impel_length length = columns->keys.length;
    impel_select_task select = {.input = rows_joined(job, columns->elements),
                                .keep = keep,
                                .selected = rows_joined(job, columns->targets),
                                .selected_capacity = columns->capacity,
                                .count = write_count(job, &picks->count, length.capacity)};
    if (columns->keys.is_overwritten)
        add_selection_in_place(job, length, select, NULL);
    else
        add_select_task(job, length, select);
    return lowering_finish(job);
}

static expr passes(lowering *job, selection *picks, const impel_op *predicate)
{
    const function test = open_predicate(job, "predicate", predicate, &picks->columns.keys);
    return function_test(job, &test, picks->key);
}

static expr differs(lowering *job, const selection *picks, const impel_range *value)
{
    return expr_not(job, equals_value(job, picks->key, "value", value));
}

static expr starts_run(lowering *job, const selection *picks, const impel_op *equal)
{
    const function same = open_function(job, "equal", equal);
    return run_starts(job, &same, picks->columns.elements.keys, picks->key);
}

impel_status impel_copy_if(const impel_policy *policy, impel_range input, impel_range output,
                           impel_op predicate, impel_range count)
{
    lowering *job = lowering_begin(__func__, policy);
    selection picks = open_selection(job, &input, NULL, &output, NULL, &count);
    return finish_selection(job, &picks, passes(job, &picks, &predicate));
}

impel_status impel_remove(const impel_policy *policy, impel_range range, impel_range value,
                          impel_range count)
{
    lowering *job = lowering_begin(__func__, policy);
    const selection picks = open_selection(job, &range, NULL, NULL, NULL, &count);
    return finish_selection(job, &picks, differs(job, &picks, &value));
}

impel_status impel_remove_if(const impel_policy *policy, impel_range range, impel_op predicate,
                             impel_range count)
{
    lowering *job = lowering_begin(__func__, policy);
    selection picks = open_selection(job, &range, NULL, NULL, NULL, &count);
    return finish_selection(job, &picks, expr_not(job, passes(job, &picks, &predicate)));
}

impel_status impel_remove_copy(const impel_policy *policy, impel_range input, impel_range output,
                               impel_range value, impel_range count)
{
    lowering *job = lowering_begin(__func__, policy);
    const selection picks = open_selection(job, &input, NULL, &output, NULL, &count);
    return finish_selection(job, &picks, differs(job, &picks, &value));
}

impel_status impel_remove_copy_if(const impel_policy *policy, impel_range input, impel_range output,
                                  impel_op predicate, impel_range count)
{
    lowering *job = lowering_begin(__func__, policy);
    selection picks = open_selection(job, &input, NULL, &output, NULL, &count);
    return finish_selection(job, &picks, expr_not(job, passes(job, &picks, &predicate)));
}

impel_status impel_unique(const impel_policy *policy, impel_range range, impel_op equal,
                          impel_range count)
{
    lowering *job = lowering_begin(__func__, policy);
    const selection picks = open_selection(job, &range, NULL, NULL, NULL, &count);
    return finish_selection(job, &picks, starts_run(job, &picks, &equal));
}

impel_status impel_unique_copy(const impel_policy *policy, impel_range input, impel_range output,
                               impel_op equal, impel_range count)
{
    lowering *job = lowering_begin(__func__, policy);
    const selection picks = open_selection(job, &input, NULL, &output, NULL, &count);
    return finish_selection(job, &picks, starts_run(job, &picks, &equal));
}

impel_status impel_unique_by_key(const impel_policy *policy, impel_range keys, impel_range values,
                                 impel_op equal, impel_range count)
{
    lowering *job = lowering_begin(__func__, policy);
    const selection picks = open_selection(job, &keys, &values, NULL, NULL, &count);
    return finish_selection(job, &picks, starts_run(job, &picks, &equal));
}

impel_status impel_unique_by_key_copy(const impel_policy *policy, impel_range keys,
                                      impel_range values, impel_range keys_out,
                                      impel_range values_out, impel_op equal, impel_range count)
{
    lowering *job = lowering_begin(__func__, policy);
    const selection picks = open_selection(job, &keys, &values, &keys_out, &values_out, &count);
    return finish_selection(job, &picks, starts_run(job, &picks, &equal));
}

impel_status impel_unique_count(const impel_policy *policy, impel_range input, impel_op equal,
                                impel_range count)
{
    lowering *job = lowering_begin(__func__, policy);
    const sink out = open_result(job, "count", &count);
    const source in = open_input(job, "input", &input, APART);
    const function same = open_function(job, "equal", &equal);
    add_count(job, in.length, run_starts(job, &same, in.elements, in.elements), &out);
    return lowering_finish(job);
}
