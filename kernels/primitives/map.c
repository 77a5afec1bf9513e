// Plans and launches device/map.cl.
#include "kernels/primitives/primitives.h"

#include "map.cl.h"

static const device_source source = {"map", {map_cl}, {"map_tiles"}};

// The most groups for each compute unit, when groups loop over tiles. It is several times what a
// unit runs at once, which balances the load if tiles take unequal times.
#define GROUPS_A_UNIT 32

static uint64_t groups_of(const kernel *built, const impel_task *task)
{
    const uint64_t tiles = tiles_for(built, task->length.capacity);
    const uint64_t units = max_u64(kernel_device(built)->compute_units, 1);
    return task->length.count ? min_u64(tiles, units * GROUPS_A_UNIT) : tiles;
}

static impel_status plan(kernel *built, const impel_task *task)
{
    const impel_map_task *const map = &task->as.map;
    kernel_length(built, "length_of", task->length);
    kernel_reader(built, "input", map->input, TILED);
    kernel_writer(built, "output", map->output, TILED);
    kernel_define(built, "TAKES_TURNS", task->length.count != NULL);
    kernel_fit(built, (demand){TUNED_MAP, task->length.capacity,
                               .item_bytes = map->input->type->size, .passes_through = true});
    return kernel_finish(built, &source, groups_of(built, task));
}

static impel_status launch(kernel *built, const impel_task *task, void *queue)
{
    const uint64_t groups = groups_of(built, task);
    return kernel_launch(built, queue, 0, groups, groups);
}

const primitive map_primitive = {plan, launch};
