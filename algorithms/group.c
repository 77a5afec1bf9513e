// Work-group kernels. A kernel is an action on the place of a group, so its expansion is a map.
#include <impel/group.h>

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/function.h"
#include "algorithms/lowering/indices.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/tasks.h"
#include "base/operator.h"
#include <inttypes.h>

// The place of group i, with x varying fastest.
static expr place_in_grid(lowering *job, impel_grid grid, uint64_t count, const impel_type *type)
{
    const uint64_t sizes[] = {grid.x, grid.y, grid.z};
    expr along[COUNT_OF(sizes)];
    expr index = expr_index(job);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        expr size = expr_u64(job, max_u64(sizes[i], 1));
        expr further = index_quotient(job, (index_below){index, count}, size);
        const bool is_last = i + 1 == COUNT_OF(sizes);
        along[i] =
            expr_cast(job, is_last ? index : expr_minus(job, index, expr_times(job, further, size)),
                      type->fields[i].type);
        index = further;
    }
    return expr_zip(job, type, along);
}

static const canonical_op *open_kernel(lowering *job, const function *kernel)
{
    const canonical_op *op = NULL;
    if (kernel->record && kernel->record->kind == OP_DEFINED)
        call_check(job->call, op_canonical(kernel->record->definition, &op));
    if (!op || !op->is_group_kernel) {
        call_fail(job->call, IMPEL_ERROR_TYPE, "`kernel` was not defined by IMPEL_GROUP_KERNEL");
    } else if (op_group_needs(op).local_bytes > IMPEL_MAX_GROUP_BYTES) {
        call_fail(job->call, IMPEL_ERROR_LIMIT,
                  "kernel %s needs %" PRIu32 " bytes of local memory for its group arrays, and no "
                  "device gives it more than %d",
                  op->definition.name, op_group_needs(op).local_bytes, IMPEL_MAX_GROUP_BYTES);
    }
    return call_ok(job->call) ? op : NULL;
}

impel_status impel_for_each_group(const impel_policy *policy, impel_grid grid, impel_op kernel)
{
    lowering *job = lowering_begin(__func__, policy);
    uint64_t count = 0;
    if (__builtin_mul_overflow(grid.x, grid.y, &count) ||
        __builtin_mul_overflow(count, grid.z, &count) ||
        (count | grid.x | grid.y | grid.z) > INT32_MAX) {
        call_fail(job->call, IMPEL_ERROR_LIMIT,
                  "`grid` has %" PRIu64 " by %" PRIu64 " by %" PRIu64
                  " groups; the limit is 2^31 - 1",
                  grid.x, grid.y, grid.z);
    }
    const function action = open_function(job, "kernel", &kernel);
    const canonical_op *op = open_kernel(job, &action);
    if (op) {
        const impel_type *type = function_argument_type(&action, 0);
        const impel_xyz size = {(int32_t)grid.x, (int32_t)grid.y, (int32_t)grid.z};
        expr run = function_run_group(job, &action, place_in_grid(job, grid, count, type),
                                      expr_constant(job, type, &size));
        add_for_each_group_task(job, length_fixed(count),
                                (impel_for_each_group_task){run, op_group_needs(op).local_bytes});
    }
    return lowering_finish(job);
}

void expand_for_each_group(lowering *job, impel_length length,
                           const impel_for_each_group_task *task)
{
    add_map(job, length, task->kernel, expr_discard(job, task->kernel->type));
}
