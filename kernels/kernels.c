// Offers the generated kernels to the core as a backend's algorithm slots. It passes each task to
// its primitive's planner, and later to its launcher.
#include "kernels/kernels.h"

#include "base/linked.h"
#include "kernels/packs/targets.h"
#include "kernels/primitives/primitives.h"

#define ENTRY(NAME, name, ...) [IMPEL_PRIMITIVE_##NAME] = &name##_primitive,
static const primitive *const primitives[IMPEL_PRIMITIVE_SLOTS] = {KERNEL_TASKS(ENTRY)};

static impel_status plan_primitive(kernel *built, const void *request)
{
    const impel_task *const task = request;
    return primitives[task->primitive]->plan(built, task);
}

impel_status kernels_plan_for(kernel_target target, const impel_task *task, impel_plan *plan)
{
    kernel *built = NULL;
    if (!primitives[task->primitive])
        return IMPEL_DECLINED;
    if (!target.shapes)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    plan->scratch_bytes = 0;
    plan->may_fault = false;
    const impel_status status = kernel_plan(plan, target, plan_primitive, task, &built);
    plan->state = built;
    return status;
}

// Tries the packs first. A pack's kernels were compiled with the tile shapes of its target, so the
// task is planned for each target in turn. The device's own shapes, tuned or not, are used only if
// no pack has the kernels.
static impel_status plan_task(const impel_task *task, impel_plan *plan)
{
    for (const packed_target *each = packed_targets_of(plan); each; each = each->next) {
        const impel_status status = kernels_plan_for(
            (kernel_target){&each->info, &each->shapes, .packed = each}, task, plan);
        if (status != IMPEL_ERROR_UNSUPPORTED)
            return status;
    }
    return kernels_plan_for((kernel_target){plan->info, .shapes = shape_table_of(plan)}, task,
                            plan);
}

static impel_status enqueue_task(const impel_task *task, const impel_plan *plan, void *queue)
{
    return primitives[task->primitive]->launch(plan->state, task, queue);
}

const impel_primitive_slots generated_kernels = {plan_task, enqueue_task};
