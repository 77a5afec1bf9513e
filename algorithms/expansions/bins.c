// Expands reduce_by_index. A stable sort by bin makes each bin a segment, for a segmented reduce.
#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/ordering.h"
#include "algorithms/lowering/tasks.h"

void expand_reduce_by_index(lowering *job, impel_length length,
                            const impel_reduce_by_index_task *task)
{
    // Elements whose bin is out of range go to one extra bin, which sorts after the last segment.
    expr bins = expr_binary(job, IMPEL_BUILTIN_MIN, task->bins,
                            expr_integer(job, type_u32(), task->bin_count));
    const sorting how = {length, comparison_up_to(job, type_u32(), task->bin_count), NULL};
    const rows sorted = sorted_copy(job, how, (rows){bins, task->input});

    const impel_length offset_count = length_fixed((uint64_t)task->bin_count + 1);
    expr starts =
        expr_search(job, expr_cast(job, expr_index(job), type_u32()), length_value(job, length),
                    expr_less(job, sorted.keys, expr_argument(job, 2, type_u32())));
    const impel_segments segments = {offset_count,
                                     .offsets = materialize(job, offset_count, starts)};
    add_segmented_reduce_task(job, length,
                              (impel_segmented_reduce_task){segments, sorted.values, task->combine,
                                                            task->initial, task->output});
}
