// Plans device/reduce_cluster.cl.
#include "kernels/primitives/reduce_cluster.h"

#include "base/type.h"
#include "base/view.h"
#include "reduce_cluster.cl.h"

// What a mailbox can combine. The device source has the same numbers.
typedef enum operation {
    NO_OPERATION,
    ADD_32,
    MIN_32,
    MAX_32,
    AND_32,
    OR_32,
    XOR_32,
    ADD_64,
} operation;

static const device_source source = {"reduce_cluster", {reduce_cluster_cl}, {"reduce_cluster"}};

static operation operation_of(const impel_view *combine)
{
    if (combine->kind != IMPEL_VIEW_BUILTIN ||
        !view_is_builtin_on_arguments(combine, combine->as.builtin) ||
        !type_is_integer(combine->type) || combine->type->size < sizeof(uint32_t))
        return NO_OPERATION;
    if (combine->type->size == sizeof(uint64_t))
        return combine->as.builtin == IMPEL_BUILTIN_PLUS ? ADD_64 : NO_OPERATION;
    switch (combine->as.builtin) {
    case IMPEL_BUILTIN_PLUS:
        return ADD_32;
    case IMPEL_BUILTIN_MIN:
        return MIN_32;
    case IMPEL_BUILTIN_MAX:
        return MAX_32;
    case IMPEL_BUILTIN_BIT_AND:
        return AND_32;
    case IMPEL_BUILTIN_BIT_OR:
        return OR_32;
    case IMPEL_BUILTIN_BIT_XOR:
        return XOR_32;
    default:
        return NO_OPERATION;
    }
}

static demand demand_of(const impel_task *task)
{
    const uint32_t bytes = task->as.reduce.input->type->size;
    return (demand){TUNED_REDUCE_CLUSTER,        task->length.capacity,       bytes, bytes,
                    .local_per_subgroup = bytes, .local_fixed = MAILBOX_BYTES};
}

bool reduce_cluster_suits(const kernel *built, const impel_task *task)
{
    const uint64_t capacity = task->length.capacity;
    if (kernel_cluster_groups(built) == 1 ||
        capacity > kernel_crossover(built, TUNED_REDUCE_CLUSTER, capacity) ||
        kernel_iterates(built) || operation_of(task->as.reduce.combine) == NO_OPERATION)
        return false;
    const shape fitted = kernel_shape_for(built, demand_of(task));
    return fitted.lanes > 1 && capacity > fitted.tile;
}

impel_status reduce_cluster_plan(kernel *built, const impel_task *task)
{
    kernel_define(built, "OPERATION", operation_of(task->as.reduce.combine));
    kernel_define_cluster(built, kernel_cluster_groups(built));
    kernel_fit(built, demand_of(task));
    return kernel_finish(built, &source, kernel_cluster_groups(built));
}
