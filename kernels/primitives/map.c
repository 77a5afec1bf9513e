// Plans and launches device/map.cl.
#include "kernels/primitives/primitives.h"

#include "map.cl.h"

static const device_source source = {"map", {map_cl}, {"map_tiles"}};

static impel_status plan(kernel *built, const impel_task *task)
{
    const impel_map_task *const map = &task->as.map;
    kernel_length(built, "length_of", task->length);
    kernel_reader(built, "input", map->input, TILED);
    kernel_writer(built, "output", map->output, TILED);
    kernel_fit(built,
               (demand){TUNED_MAP, task->length.capacity, .item_bytes = map->input->type->size});
    return kernel_finish(built, &source, tiles_for(built, task->length.capacity));
}

static impel_status launch(kernel *built, const impel_task *task, void *queue)
{
    return kernel_launch(built, queue, 0, tiles_for(built, task->length.capacity), 0);
}

const primitive map_primitive = {plan, launch};
