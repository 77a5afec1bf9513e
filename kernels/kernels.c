// Fits the primitives to the algorithm slots.
#include "base/linked.h"
#include "kernels/binding.h"
#include "kernels/primitives/primitives.h"

static const primitive *const primitives[] = {
    [IMPEL_PRIMITIVE_MAP] = &map_primitive,
    [IMPEL_PRIMITIVE_REDUCE] = &reduce_primitive,
    [IMPEL_PRIMITIVE_SCAN] = &scan_primitive,
    [IMPEL_PRIMITIVE_SELECT] = &select_primitive,
    [IMPEL_PRIMITIVE_REDUCE_BY_KEY] = &reduce_by_key_primitive,
    [IMPEL_PRIMITIVE_RADIX_SORT] = &radix_sort_primitive,
    [IMPEL_PRIMITIVE_MERGE_SORT] = &merge_sort_primitive,
    [IMPEL_PRIMITIVE_MERGE] = &merge_primitive,
    [IMPEL_PRIMITIVE_FIND] = &find_primitive,
    [IMPEL_PRIMITIVE_HISTOGRAM] = &histogram_primitive,
};

// Only a compiled kernel shows how large its groups can be.
static impel_status plan_task(const impel_task *task, impel_plan *plan)
{
    for (uint32_t limit = plan->info->max_group_size;;) {
        first_room room;
        kernel *const built = kernel_begin(plan, limit, &room);
        if (!built)
            return IMPEL_ERROR_OUT_OF_MEMORY;
        const impel_status status = primitives[task->primitive]->plan(built, task);
        if (status == IMPEL_OK)
            return kernel_end(built);
        limit = built->shape.group / 2;
        if (!built->too_large || limit == 0)
            return status;
    }
}

static impel_status enqueue_task(const impel_task *task, const impel_plan *plan, void *queue)
{
    return primitives[task->primitive]->launch(plan->state, task, queue);
}

const impel_primitive_slots generated_kernels = {plan_task, enqueue_task};
