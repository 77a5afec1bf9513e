// Fits the primitives to the algorithm slots.
#include "base/linked.h"
#include "kernels/binding.h"
#include "kernels/primitives/primitives.h"

#define ENTRY(NAME, name, ...) [IMPEL_PRIMITIVE_##NAME] = &name##_primitive,
static const primitive *const primitives[IMPEL_PRIMITIVE_SLOTS] = {KERNEL_TASKS(ENTRY)};

// Only a compiled kernel shows how large its groups can be, and whether its cluster fits.
static impel_status plan_task(const impel_task *task, impel_plan *plan)
{
    if (!primitives[task->primitive])
        return IMPEL_DECLINED;
    bool avoids_clusters = false;
    for (uint32_t limit = plan->info->max_group_size;;) {
        first_room room;
        kernel *const built = kernel_begin(plan, limit, &room);
        if (!built)
            return IMPEL_ERROR_OUT_OF_MEMORY;
        built->avoids_clusters = avoids_clusters;
        const impel_status status = primitives[task->primitive]->plan(built, task);
        if (status == IMPEL_OK)
            return kernel_end(built);
        if (built->too_large && built->is_cluster)
            avoids_clusters = true;
        else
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
