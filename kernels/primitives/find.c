// Plans and launches device/find.cl.
#include "kernels/primitives/primitives.h"
#include "kernels/primitives/states.h"

#include "find.cl.h"
#include "tagged.cl.h"

enum {
    ENTRY_AT_ONCE = STATE_ENTRIES
};

enum {
    ENTRY_CLEAR,
    ENTRY_TILE,
    ENTRY_ELEMENT
};

static const device_source at_once = {
    "find", {tagged_cl, find_cl}, {"clear_states", "find_at_once"}};
static const device_source in_stages = {
    "find", {find_cl}, {"find_clear", "find_tile", "find_element"}};

// In one launch, the last group waits for the others. If groups can start in any order, it could be
// waiting for groups that have no room to start.
static bool suits_one_launch(const kernel *built)
{
    return states_can_pass(built, kernel_shape(built), sizeof(uint32_t)) &&
           kernel_has(built, IMPEL_FEATURE_ORDERED_GROUPS) &&
           kernel_has(built, IMPEL_FEATURE_ATOMICS_64);
}

static impel_status plan(kernel *built, const impel_task *task)
{
    kernel_length(built, "length_of", task->length);
    kernel_reader(built, "found", task->as.find.found, TILED);
    kernel_writer(built, "index", task->as.find.index, ONE_BY_ONE);
    kernel_fit(built, (demand){TUNED_FIND, task->length.capacity,
                               .local_per_subgroup = sizeof(uint32_t), .passes_through = true});
    const uint64_t tiles = tiles_for(built, task->length.capacity);
    const uint64_t groups = kernel_resident_groups(built, tiles);
    kernel_scalar(built, "searchers", groups);
    if (suits_one_launch(built)) {
        kernel_type(built, "link_t", impel_type_number(IMPEL_KIND_U32));
        states_bind(built, groups > 1 ? groups + 1 : 0, sizeof(uint32_t), true);
        return kernel_finish(built, &at_once, tiles);
    }
    kernel_define(built, "LOOK_BACK", false);
    kernel_scratch(built, "best_tile", "u32", tiles > 1, sizeof(uint32_t));
    return kernel_finish(built, &in_stages, tiles);
}

static impel_status launch(kernel *built, const impel_task *task, void *queue)
{
    const uint64_t tiles = tiles_for(built, task->length.capacity);
    const uint64_t groups = kernel_resident_groups(built, tiles);
    if (kernel_source(built) == &at_once) {
        IMPEL_TRY(states_reset(built, queue));
        return kernel_launch(built, queue, ENTRY_AT_ONCE, groups, tiles);
    }
    if (tiles > 1) {
        IMPEL_TRY(kernel_launch(built, queue, ENTRY_CLEAR, 1, 0));
        IMPEL_TRY(kernel_launch(built, queue, ENTRY_TILE, groups, 0));
    }
    return kernel_launch(built, queue, ENTRY_ELEMENT, 1, tiles);
}

const primitive find_primitive = {plan, launch};
