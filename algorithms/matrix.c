// Reductions and scans down the columns of a matrix. Each algorithm is one high-level task.
#include <impel/matrix.h>

#include "algorithms/lowering/combiner.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/tasks.h"
#include <inttypes.h>

static source open_matrix(lowering *job, const impel_range *matrix, uint64_t columns,
                          aliasing allowed)
{
    source in = open_input(job, "matrix", matrix, allowed);
    if (columns == 0) {
        call_fail(job->call, IMPEL_ERROR_ARGUMENT, "`columns` is 0");
    } else if (in.length.capacity % columns != 0) {
        call_fail(job->call, IMPEL_ERROR_LENGTH,
                  "`matrix` has length %" PRIu64 ", which is not whole rows of %" PRIu64,
                  in.length.capacity, columns);
    }
    in.length = length_of_whole_rows(job, in.length, columns);
    return in;
}

// Fills in everything in the task except its output. `initial` may be NULL.
static impel_column_task open_task(lowering *job, const source *in, uint64_t columns, sink *out,
                                   const impel_range *initial, const impel_op *combine)
{
    const combiner total = open_combiner(job, combine, out, in->elements->type);
    impel_column_task task = {columns, .combine = combiner_operator(job, &total)};
    task.input = convert_argument(job, "matrix", in->elements, total.type);
    task.initial = initial ? open_initial(job, initial, total.type) : NULL;
    return task;
}

impel_status impel_reduce_columns(const impel_policy *policy, impel_range matrix, uint64_t columns,
                                  impel_range output, impel_range initial, impel_op combine)
{
    lowering *job = lowering_begin(__func__, policy);
    sink out = open_output(job, "output", &output, columns);
    const source in = open_matrix(job, &matrix, columns, APART);
    impel_column_task task = open_task(job, &in, columns, &out, &initial, &combine);
    task.output = write_all(job, &out, task.input->type, length_fixed(columns));
    add_column_reduce_task(job, in.length, task);
    return lowering_finish(job);
}

// `initial` may be NULL.
static impel_status scan_columns(lowering *job, const impel_range *matrix, uint64_t columns,
                                 const impel_range *output, const impel_range *initial,
                                 const impel_op *combine)
{
    sink out = open_output(job, "output", output, matrix->count);
    const source in = open_matrix(job, matrix, columns, IN_PLACE);
    impel_column_task task = open_task(job, &in, columns, &out, initial, combine);
    task.output = write_all(job, &out, task.input->type, in.length);
    add_column_scan_task(job, in.length, task);
    return lowering_finish(job);
}

impel_status impel_inclusive_scan_columns(const impel_policy *policy, impel_range matrix,
                                          uint64_t columns, impel_range output, impel_op combine)
{
    return scan_columns(lowering_begin(__func__, policy), &matrix, columns, &output, NULL,
                        &combine);
}

impel_status impel_exclusive_scan_columns(const impel_policy *policy, impel_range matrix,
                                          uint64_t columns, impel_range output, impel_range initial,
                                          impel_op combine)
{
    return scan_columns(lowering_begin(__func__, policy), &matrix, columns, &output, &initial,
                        &combine);
}
