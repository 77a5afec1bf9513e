// Selection by rank: top_k and nth_element. Each is one high-level task.
#include <impel/sort.h>

#include "algorithms/lowering/length.h"
#include "algorithms/lowering/ordering.h"
#include "algorithms/lowering/tasks.h"
#include <inttypes.h>

// `values` and `values_out` may be NULL.
static impel_status top_k(lowering *job, const impel_range *keys, const impel_range *values,
                          const impel_range *keys_out, const impel_range *values_out,
                          const impel_op *less, const impel_range *count)
{
    const sink count_out = open_result(job, "count", count);
    // k is the length of `keys_out`, or of `values_out` if the keys go to impel_discard, which has
    // no length.
    const bool is_by_values = values && keys_out->count == UINT64_MAX;
    const uint64_t wanted =
        min_u64(is_by_values ? values_out->count : keys_out->count, keys->count);
    const table columns = open_table_copy(job, keys, values, keys_out, values_out, wanted);
    if (values && columns.capacity < wanted) {
        call_fail(job->call, IMPEL_ERROR_LENGTH,
                  "`values_out` has length %" PRIu64 ", but needs a length of %" PRIu64,
                  columns.capacity, wanted);
    }
    const function order = open_function(job, "less", less);

    const impel_length room =
        sink_length(job, is_by_values ? &columns.values_out : &columns.keys_out);
    const impel_length written = length_shorter(job, columns.keys.length, room);
    const keyed_rows keyed = open_keyed_rows(job, &order, columns.elements);
    const rows out = keyed_targets(job, &keyed, columns.targets);
    add_top_k_task(job, columns.keys.length,
                   (impel_top_k_task){keyed.columns.keys, keyed.columns.values, keyed.order,
                                      written, out.keys, out.values});
    add_map(job, length_fixed(1), length_value(job, written), write_count(job, &count_out, wanted));
    return lowering_finish(job);
}

impel_status impel_top_k(const impel_policy *policy, impel_range input, impel_range output,
                         impel_op less, impel_range count)
{
    return top_k(lowering_begin(__func__, policy), &input, NULL, &output, NULL, &less, &count);
}

impel_status impel_top_k_by_key(const impel_policy *policy, impel_range keys, impel_range values,
                                impel_range keys_out, impel_range values_out, impel_op less,
                                impel_range count)
{
    return top_k(lowering_begin(__func__, policy), &keys, &values, &keys_out, &values_out, &less,
                 &count);
}

impel_status impel_nth_element(const impel_policy *policy, impel_range range, uint64_t nth,
                               impel_op less)
{
    lowering *job = lowering_begin(__func__, policy);
    const table column = open_table(job, &range, NULL);
    const impel_length length = column.keys.length;
    const function order = open_function(job, "less", &less);
    if (nth > length.capacity) {
        call_fail(job->call, IMPEL_ERROR_LENGTH,
                  "`nth` is %" PRIu64 ", past the end of `range`, which has length %" PRIu64, nth,
                  length.capacity);
    }

    const keyed_rows keyed = open_keyed_rows(job, &order, column.elements);
    const rows out = keyed_targets(job, &keyed, column.targets);
    add_nth_element_task(job, length,
                         (impel_nth_element_task){keyed.columns.keys, keyed.columns.values,
                                                  keyed.order, nth, out.keys, out.values});
    return lowering_finish(job);
}
