// Runs work-group kernels. A kernel is an action whose argument is its group's position in the
// grid.
#include <impel/group.h>

#include "algorithms/lowering/expression.h"
#include "algorithms/lowering/function.h"
#include "algorithms/lowering/length.h"
#include "algorithms/lowering/tasks.h"
#include "base/operator.h"
#include <inttypes.h>

// A GPU divides slowly, and a group may have little other work. For numbers below 2^31, multiplying
// by 2^63 / divisor, rounded up, gives the same quotient.
IMPEL_FUNCTION(uint32_t, quotient, (uint32_t number, uint64_t reciprocal), {
    const uint64_t low = (uint64_t)number * (uint32_t)reciprocal;
    return (uint32_t)(((uint64_t)number * (uint32_t)(reciprocal >> 32) + (low >> 32)) >> 31);
});

// A group's position in the grid, from its index, with x varying fastest. `over_x` and `over_y` are
// the reciprocals of the grid's sizes.
IMPEL_MAP(place_of, impel_xyz, (uint64_t, index), IMPEL_CAPTURE(impel_xyz, size),
          IMPEL_CAPTURE(uint64_t, over_x), IMPEL_CAPTURE(uint64_t, over_y), {
              const int32_t row = (int32_t)quotient((uint32_t)index, over_x);
              const int32_t layer = (int32_t)quotient((uint32_t)row, over_y);
              const impel_xyz place = {(int32_t)index - row * size.x, row - layer * size.y, layer};
              return place;
          });

static uint64_t reciprocal_of(uint64_t divisor)
{
    return divide_up(UINT64_C(1) << 63, max_u64(divisor, 1));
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
        const impel_xyz size = {(int32_t)grid.x, (int32_t)grid.y, (int32_t)grid.z};
        expr place =
            function_call(job, place_of(size, reciprocal_of(grid.x), reciprocal_of(grid.y)),
                          (expr[]){expr_index(job)}, 1);
        expr run = function_run_group(job, &action, place, expr_constant(job, place->type, &size));
        add_for_each_group_task(job, length_fixed(count),
                                (impel_for_each_group_task){run, op_group_needs(op).local_bytes});
    }
    return lowering_finish(job);
}
