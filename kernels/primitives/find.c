// Plans and launches device/find.cl.
#include "kernels/primitives/primitives.h"
#include "kernels/primitives/states.h"

#include "find.cl.h"
#include "tagged.cl.h"

enum {
    ENTRY_CLEAR = STATE_ENTRIES,
    ENTRY_TILE,
    ENTRY_ELEMENT
};

static const device_source source = {
    "find", {tagged_cl, find_cl}, {"clear_states", "find_clear", "find_tile", "find_element"}};

// Whether the last group may wait for the others. If groups can start in any order, it could be
// waiting for groups that have no room to start.
static bool can_wait(const kernel *built)
{
    return states_can_pass(built, kernel_shape(built), sizeof(uint32_t)) &&
           kernel_has(built, IMPEL_FEATURE_ORDERED_GROUPS);
}

static bool is_one_launch(const kernel *built, uint64_t tiles)
{
    return tiles == 1 || (can_wait(built) && tiles <= kernel_filling_groups(built));
}

static impel_status plan(kernel *built, const impel_task *task)
{
    kernel_length(built, "length_of", task->length);
    kernel_reader(built, "found", task->as.find.found, TILED);
    kernel_writer(built, "index", task->as.find.index, ONE_BY_ONE);
    kernel_fit(built, (demand){TUNED_FIND, task->length.capacity,
                               .local_per_subgroup = sizeof(uint32_t), .passes_through = true});
    const uint64_t tiles = tiles_for(built, task->length.capacity);
    const uint64_t last_groups = is_one_launch(built, tiles) ? tiles : 1;
    kernel_type(built, "link_t", impel_type_number(IMPEL_KIND_U32));
    states_bind(built, last_groups, sizeof(uint32_t), can_wait(built));
    kernel_scalar(built, "last_groups", last_groups);
    kernel_scratch(built, "best_tile", "u32", !is_one_launch(built, tiles), sizeof(uint32_t));
    return kernel_finish(built, &source, tiles);
}

static impel_status launch(kernel *built, const impel_task *task, void *queue)
{
    const uint64_t tiles = tiles_for(built, task->length.capacity);
    if (is_one_launch(built, tiles)) {
        IMPEL_TRY(states_reset(built, queue));
        return kernel_launch(built, queue, ENTRY_ELEMENT, tiles, 0);
    }
    const uint64_t groups = kernel_resident_groups(built, tiles);
    IMPEL_TRY(kernel_launch(built, queue, ENTRY_CLEAR, 1, 0));
    IMPEL_TRY(kernel_launch(built, queue, ENTRY_TILE, groups, groups));
    return kernel_launch(built, queue, ENTRY_ELEMENT, 1, groups);
}

const primitive find_primitive = {plan, launch};
