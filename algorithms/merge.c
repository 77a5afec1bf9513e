// Merges and set operations. Each is one merge task; they differ only in which elements it keeps.
#include <impel/merge.h>

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/function.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/tasks.h"

enum {
    KEEP_UNION =
        IMPEL_KEEP_FIRST_MATCHED | IMPEL_KEEP_FIRST_UNMATCHED | IMPEL_KEEP_SECOND_UNMATCHED,
    KEEP_INTERSECTION = IMPEL_KEEP_FIRST_MATCHED,
    KEEP_DIFFERENCE = IMPEL_KEEP_FIRST_UNMATCHED,
    KEEP_SYMMETRIC_DIFFERENCE = IMPEL_KEEP_FIRST_UNMATCHED | IMPEL_KEEP_SECOND_UNMATCHED,
};

// The keys, or the values, of both inputs and of the output. A range that is absent is NULL.
typedef struct columns {
    const impel_range *first;
    const impel_range *second;
    const impel_range *out;
} columns;

static const columns no_values = {NULL, NULL, NULL};

static uint64_t most_kept(uint32_t keep, uint64_t first, uint64_t second)
{
    if (keep == KEEP_INTERSECTION)
        return min_u64(first, second);
    if (keep == KEEP_DIFFERENCE)
        return first;
    return first + min_u64(second, UINT64_MAX - first);
}

static sink open_merged(lowering *job, const char *name, const impel_range *range, uint32_t keep,
                        uint64_t most)
{
    return keep == IMPEL_KEEP_ALL ? open_output(job, name, range, most)
                                  : open_output_up_to(job, name, range, most);
}

static expr write_merged(lowering *job, const sink *output, const impel_type *type,
                         impel_length first_length, const impel_merge_task *merge)
{
    if (merge->keep != IMPEL_KEEP_ALL)
        return write_some(job, output, type);
    if (first_length.count || merge->second_length.count)
        return write_among(job, output, type,
                           first_length.count ? first_length : merge->second_length);
    return write_all(job, output, type, length_fixed(output->capacity));
}

// Opens the values into `merge`, and joins their lengths with those of their keys.
static void open_values(lowering *job, columns values, const sink *output, source *first_keys,
                        source *second_keys, impel_merge_task *merge)
{
    source first = open_input(job, "first_values", values.first, APART);
    join_lengths(job, first_keys, &first);
    first.elements = convert_for_output(job, first.elements, output);
    if (values.second) {
        source second = open_input(job, "second_values", values.second, APART);
        join_lengths(job, second_keys, &second);
        second.elements = convert_for_output(job, second.elements, output);
        join_types(job, &first, &second);
        merge->second_values = second.elements;
    } else {
        merge->second_values = expr_constant(job, first.elements->type, NULL); // never kept
    }
    merge->first_values = first.elements;
}

static impel_status merge(lowering *job, uint32_t keep, columns keys, columns values,
                          const impel_op *less, const impel_range *count)
{
    const bool by_key = values.first != NULL;
    const uint64_t most = most_kept(keep, keys.first->count, keys.second->count);
    const sink keys_out = open_merged(job, by_key ? "keys_out" : "output", keys.out, keep, most);
    const sink values_out =
        by_key ? open_merged(job, "values_out", values.out, keep, most) : keys_out;
    const sink count_out = count ? open_result(job, "count", count) : keys_out;
    source first = open_input(job, by_key ? "first_keys" : "first", keys.first, APART);
    source second = open_input(job, by_key ? "second_keys" : "second", keys.second, APART);
    join_types(job, &first, &second);
    const function order = open_function(job, "less", less);

    impel_merge_task task = {0};
    if (by_key)
        open_values(job, values, &values_out, &first, &second, &task);
    task.second_length = second.length;
    task.first_keys = first.elements;
    task.second_keys = second.elements;
    task.less = function_comparison(job, &order, first.elements->type);
    task.keep = keep;
    task.keys_out = write_merged(job, &keys_out, first.elements->type, first.length, &task);
    if (by_key)
        task.values_out =
            write_merged(job, &values_out, task.first_values->type, first.length, &task);
    task.out_capacity = min_u64(keys_out.capacity, values_out.capacity);
    task.count = count ? write_count(job, &count_out, most) : expr_discard(job, type_u64());
    add_merge_task(job, first.length, task);
    return lowering_finish(job);
}

impel_status impel_merge(const impel_policy *policy, impel_range first, impel_range second,
                         impel_range output, impel_op less)
{
    return merge(lowering_begin(__func__, policy), IMPEL_KEEP_ALL,
                 (columns){&first, &second, &output}, no_values, &less, NULL);
}

impel_status impel_merge_by_key(const impel_policy *policy, impel_range first_keys,
                                impel_range second_keys, impel_range first_values,
                                impel_range second_values, impel_range keys_out,
                                impel_range values_out, impel_op less)
{
    return merge(lowering_begin(__func__, policy), IMPEL_KEEP_ALL,
                 (columns){&first_keys, &second_keys, &keys_out},
                 (columns){&first_values, &second_values, &values_out}, &less, NULL);
}

impel_status impel_set_union(const impel_policy *policy, impel_range first, impel_range second,
                             impel_range output, impel_op less, impel_range count)
{
    return merge(lowering_begin(__func__, policy), KEEP_UNION, (columns){&first, &second, &output},
                 no_values, &less, &count);
}

impel_status impel_set_intersection(const impel_policy *policy, impel_range first,
                                    impel_range second, impel_range output, impel_op less,
                                    impel_range count)
{
    return merge(lowering_begin(__func__, policy), KEEP_INTERSECTION,
                 (columns){&first, &second, &output}, no_values, &less, &count);
}

impel_status impel_set_difference(const impel_policy *policy, impel_range first, impel_range second,
                                  impel_range output, impel_op less, impel_range count)
{
    return merge(lowering_begin(__func__, policy), KEEP_DIFFERENCE,
                 (columns){&first, &second, &output}, no_values, &less, &count);
}

impel_status impel_set_symmetric_difference(const impel_policy *policy, impel_range first,
                                            impel_range second, impel_range output, impel_op less,
                                            impel_range count)
{
    return merge(lowering_begin(__func__, policy), KEEP_SYMMETRIC_DIFFERENCE,
                 (columns){&first, &second, &output}, no_values, &less, &count);
}

impel_status impel_set_union_by_key(const impel_policy *policy, impel_range first_keys,
                                    impel_range second_keys, impel_range first_values,
                                    impel_range second_values, impel_range keys_out,
                                    impel_range values_out, impel_op less, impel_range count)
{
    return merge(lowering_begin(__func__, policy), KEEP_UNION,
                 (columns){&first_keys, &second_keys, &keys_out},
                 (columns){&first_values, &second_values, &values_out}, &less, &count);
}

impel_status impel_set_intersection_by_key(const impel_policy *policy, impel_range first_keys,
                                           impel_range second_keys, impel_range first_values,
                                           impel_range keys_out, impel_range values_out,
                                           impel_op less, impel_range count)
{
    return merge(lowering_begin(__func__, policy), KEEP_INTERSECTION,
                 (columns){&first_keys, &second_keys, &keys_out},
                 (columns){&first_values, NULL, &values_out}, &less, &count);
}

impel_status impel_set_difference_by_key(const impel_policy *policy, impel_range first_keys,
                                         impel_range second_keys, impel_range first_values,
                                         impel_range keys_out, impel_range values_out,
                                         impel_op less, impel_range count)
{
    return merge(lowering_begin(__func__, policy), KEEP_DIFFERENCE,
                 (columns){&first_keys, &second_keys, &keys_out},
                 (columns){&first_values, NULL, &values_out}, &less, &count);
}

impel_status impel_set_symmetric_difference_by_key(const impel_policy *policy,
                                                   impel_range first_keys, impel_range second_keys,
                                                   impel_range first_values,
                                                   impel_range second_values, impel_range keys_out,
                                                   impel_range values_out, impel_op less,
                                                   impel_range count)
{
    return merge(lowering_begin(__func__, policy), KEEP_SYMMETRIC_DIFFERENCE,
                 (columns){&first_keys, &second_keys, &keys_out},
                 (columns){&first_values, &second_values, &values_out}, &less, &count);
}
