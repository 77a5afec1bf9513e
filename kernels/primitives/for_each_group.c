// Plans and launches device/for_each_group.cl.
#include "kernels/primitives/primitives.h"

#include "base/operator.h"
#include "for_each_group.cl.h"

#define SMALLEST_GROUP 32
#define RESERVED_BYTES 192 // local memory that kernel_fit's padding and rounding up take

static const device_source source = {"for_each_group", {for_each_group_cl}, {"run_groups"}};

static impel_status plan(kernel *built, const impel_task *task)
{
    const impel_for_each_group_task *const asked = &task->as.for_each_group;
    const impel_device_info *const device = kernel_device(built);
    const uint32_t room =
        device->local_bytes - (uint32_t)min_u64(device->local_bytes, RESERVED_BYTES);
    if (asked->local_bytes > room)
        return fail(IMPEL_ERROR_LIMIT,
                    "kernel %s needs %u bytes of local memory for its group arrays, and %s has %u",
                    asked->kernel->as.op->name, asked->local_bytes, device->name, room);

    const canonical_op *op = NULL;
    IMPEL_TRY(op_canonical(asked->kernel->as.op, &op));
    const group_needs needs = op_group_needs(op);
    uint32_t group = SMALLEST_GROUP;
    while (group < needs.most_turns)
        group *= 2;
    kernel_group_action(built, "run_group", asked->kernel);
    kernel_define(built, "SWAPS_IN_GROUP", needs.swaps_in_group);
    kernel_define(built, "ARRAY_BYTES", asked->local_bytes);
    kernel_define(built, "ARRAY_ALIGNMENT", IMPEL_MAX_ALIGNMENT);
    kernel_fit(built,
               (demand){TUNED_FOR_EACH_GROUP, task->length.capacity, .shuffled_bytes = NO_SUBGROUPS,
                        .local_fixed = asked->local_bytes + IMPEL_MAX_ALIGNMENT,
                        .layout = LAYOUT_STRIPED, .most_group = group});
    return kernel_finish(built, &source, task->length.capacity);
}

static impel_status launch(kernel *built, const impel_task *task, void *queue)
{
    return kernel_launch(built, queue, 0, task->length.capacity, 0);
}

const primitive for_each_group_primitive = {plan, launch};
