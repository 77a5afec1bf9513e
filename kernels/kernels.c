// Fits the primitives to the algorithm slots.
#include "base/linked.h"
#include "kernels/binding.h"
#include "kernels/primitives/primitives.h"

#define ENTRY(NAME, name, ...) [IMPEL_PRIMITIVE_##NAME] = &name##_primitive,
static const primitive *const primitives[IMPEL_PRIMITIVE_SLOTS] = {KERNEL_TASKS(ENTRY)};

static impel_status plan_primitive(kernel *built, const void *request)
{
    const impel_task *const task = request;
    return primitives[task->primitive]->plan(built, task);
}

static impel_status plan_task(const impel_task *task, impel_plan *plan)
{
    kernel *built = NULL;
    if (!primitives[task->primitive])
        return IMPEL_DECLINED;
    plan->scratch_bytes = 0;
    const impel_status status = kernel_plan(plan, plan_primitive, task, &built);
    plan->state = built;
    return status;
}

static impel_status enqueue_task(const impel_task *task, const impel_plan *plan, void *queue)
{
    return primitives[task->primitive]->launch(plan->state, task, queue);
}

const impel_primitive_slots generated_kernels = {plan_task, enqueue_task};
