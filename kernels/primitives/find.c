// Plans and launches device/find.cl.
#include "kernels/primitives/primitives.h"

#include "find.cl.h"

enum {
    ENTRY_CLEAR,
    ENTRY_TILE,
    ENTRY_ELEMENT
};

static const device_source source = {
    "find", {find_cl}, {"find_clear", "find_tile", "find_element"}};

static impel_status plan(kernel *built, const impel_task *task)
{
    kernel_length(built, "length_of", task->length);
    kernel_reader(built, "found", task->as.find.found, TILED);
    kernel_writer(built, "index", task->as.find.index, ONE_BY_ONE);
    kernel_fit(built, (demand){TUNED_FIND, task->length.capacity,
                               .local_per_thread = sizeof(uint32_t), .passes_through = true});
    const uint64_t tiles = tiles_for(built, task->length.capacity);
    kernel_scratch(built, "best_tile", "u32", tiles > 1, sizeof(uint32_t));
    return kernel_finish(built, &source, tiles);
}

static impel_status launch(kernel *built, const impel_task *task, void *queue)
{
    const uint64_t tiles = tiles_for(built, task->length.capacity);
    const uint64_t groups = tiles > 1 ? kernel_resident_groups(built, tiles) : 0;
    IMPEL_TRY(kernel_launch(built, queue, ENTRY_CLEAR, tiles > 1, 0));
    IMPEL_TRY(kernel_launch(built, queue, ENTRY_TILE, groups, groups));
    return kernel_launch(built, queue, ENTRY_ELEMENT, 1, groups);
}

const primitive find_primitive = {plan, launch};
