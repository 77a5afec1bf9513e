// Plans and launches device/reduce.cl.
#include "kernels/primitives/primitives.h"
#include "kernels/primitives/reduce_cluster.h"
#include "kernels/primitives/states.h"

#include "reduce.cl.h"
#include "tagged.cl.h"
#include "whole_rows.cl.h"

// In a reduction of one launch, how many tiles' sums each work-item of the last tile waits for.
#define GATHERED 4

enum {
    ENTRY_INPUT = STATE_ENTRIES,
    ENTRY_PARTIALS
};

static const device_source source = {"reduce",
                                     {tagged_cl, whole_rows_cl, reduce_cl},
                                     {"clear_states", "reduce_input", "reduce_partials"}};

// The number of launches after the first. It is 0 if the last tile can gather the others' sums in
// the stream's look-back buffer. Doing that in scratch would gain nothing, since clearing the
// scratch costs as much as a second launch.
static uint64_t last_level_of(const kernel *built, const impel_task *task)
{
    const uint32_t bytes = task->as.reduce.input->type->size;
    uint64_t tiles = tiles_for(built, task->length.capacity);
    if (states_can_pass(built, kernel_shape(built), bytes) &&
        states_fit_buffer(built, tiles, bytes) &&
        tiles <= (uint64_t)GATHERED * kernel_shape(built).group)
        return 0;
    uint64_t level = 0;
    for (; tiles > 1; tiles = tiles_for(built, tiles))
        level++;
    return level;
}

static impel_status plan(kernel *built, const impel_task *task)
{
    const impel_reduce_task *const reduce = &task->as.reduce;
    const uint32_t bytes = reduce->input->type->size;
    kernel_length(built, "length_of", task->length);
    kernel_reader(built, "input", reduce->input, TILED);
    kernel_reader(built, "initial", reduce->initial, ONE_BY_ONE);
    kernel_writer(built, "output", reduce->output, ONE_BY_ONE);
    kernel_operator(built, "combine", reduce->combine, reduce->input->type);
    if (reduce_cluster_suits(built, task))
        return reduce_cluster_plan(built, task);

    kernel_define(built, "GATHERED", GATHERED);
    // Bytes stay four to a register until they are combined, so a work-item has room for more of
    // them. It needs more, too, to keep enough loads in flight.
    const bool loads_bytes = kernel_widest_packed(built) == 1 && bytes <= sizeof(uint32_t);
    const tuned row = bytes > sizeof(uint64_t) ? TUNED_REDUCE_WIDE : TUNED_REDUCE;
    kernel_fit(built, (demand){row, task->length.capacity, loads_bytes ? 2 : bytes, bytes,
                               .local_per_subgroup = bytes, .passes_through = loads_bytes});

    const uint64_t tiles = tiles_for(built, task->length.capacity);
    const uint64_t last_level = last_level_of(built, task);
    kernel_type(built, "link_t", reduce->input->type);
    states_bind(built, last_level == 0 ? tiles : 1, bytes,
                states_can_pass(built, kernel_shape(built), bytes));
    kernel_scalar(built, "last_level", last_level);
    kernel_scratch(built, "even_partials", "input_t", last_level > 0 ? tiles : 0, bytes);
    kernel_scratch(built, "odd_partials", "input_t", last_level > 1 ? tiles_for(built, tiles) : 0,
                   bytes);
    return kernel_finish(built, &source, tiles);
}

static impel_status launch(kernel *built, const impel_task *task, void *queue)
{
    if (kernel_source(built) != &source)
        return kernel_launch(built, queue, 0, kernel_cluster_groups(built), 0);
    const uint64_t last_level = last_level_of(built, task);
    uint64_t tiles = tiles_for(built, task->length.capacity);
    IMPEL_TRY(states_reset(built, queue));
    IMPEL_TRY(kernel_launch(built, queue, ENTRY_INPUT, tiles, 0));
    for (uint64_t level = 1; level <= last_level; level++) {
        tiles = tiles_for(built, tiles);
        IMPEL_TRY(kernel_launch(built, queue, ENTRY_PARTIALS, tiles, level));
    }
    return IMPEL_OK;
}

const primitive reduce_primitive = {plan, launch};
