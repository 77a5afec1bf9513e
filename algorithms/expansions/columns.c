// Expands the reduction and the scan of a matrix's columns. Each column is a segment of the
// transposed matrix.
#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/indices.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/tasks.h"

static impel_segments columns_as_segments(lowering *job, impel_length length, uint64_t columns)
{
    return (impel_segments){length_fixed(columns + 1),
                            expr_times(job, expr_index(job), matrix_rows(job, length, columns)),
                            .row_length = length.count ? 0 : length.capacity / columns};
}

static expr transposed(lowering *job, expr matrix, impel_length length, uint64_t columns)
{
    const index_below index = {expr_index(job), length.capacity};
    return expr_gather(job, matrix, index_transposed(job, index, length, columns), length.capacity);
}

void expand_column_reduce(lowering *job, impel_length length, const impel_column_reduce_task *task)
{
    add_segmented_reduce_task(
        job, length,
        (impel_segmented_reduce_task){columns_as_segments(job, length, task->columns),
                                      transposed(job, task->input, length, task->columns),
                                      task->combine, task->initial, task->output});
}

void expand_column_scan(lowering *job, impel_length length, const impel_column_scan_task *task)
{
    add_segmented_scan_task(
        job, length,
        (impel_segmented_scan_task){columns_as_segments(job, length, task->columns),
                                    transposed(job, task->input, length, task->columns),
                                    task->combine, task->initial,
                                    transposed(job, task->output, length, task->columns)});
}
