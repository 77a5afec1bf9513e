// Plans and launches device/run_length_decode.cl.
#include "kernels/primitives/primitives.h"

#include "greatest_marks.cl.h"
#include "run_length_decode.cl.h"
#include "tree.cl.h"

// Limits the elements of a work-item, which also holds a run number for each.
#define MOST_ITEMS 32

static const device_source source = {
    "run_length_decode", {greatest_marks_cl, tree_cl, run_length_decode_cl}, {"decode_runs"}};

static impel_status plan(kernel *built, const impel_task *task)
{
    const impel_run_length_decode_task *const decode = &task->as.run_length_decode;
    kernel_length(built, "length_of", task->length);
    kernel_length(built, "run_count", decode->runs);
    kernel_reader(built, "ends", decode->ends, ONE_BY_ONE);
    kernel_reader(built, "values", decode->values, ONE_BY_ONE);
    kernel_writer(built, "output", decode->output, TILED);
    const demand needs = {TUNED_RUN_LENGTH_DECODE,
                          task->length.capacity,
                          decode->values->type->size,
                          sizeof(uint32_t),
                          .local_per_item = sizeof(uint16_t),
                          .local_per_subgroup = sizeof(uint32_t),
                          .local_fixed = 2 * sizeof(uint64_t),
                          .most_items = MOST_ITEMS};
    if (!kernel_is_roomy(built, needs))
        return IMPEL_DECLINED;
    kernel_fit(built, needs);
    return kernel_finish(built, &source, tiles_for(built, task->length.capacity));
}

static impel_status launch(kernel *built, const impel_task *task, void *queue)
{
    return kernel_launch(built, queue, 0, tiles_for(built, task->length.capacity), 0);
}

const primitive run_length_decode_primitive = {plan, launch};
