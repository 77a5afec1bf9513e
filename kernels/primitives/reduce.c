// Plans and launches device/reduce.cl.
#include "kernels/primitives/primitives.h"

#include "reduce.cl.h"

enum {
    ENTRY_INPUT,
    ENTRY_PARTIALS
};

static const device_source source = {"reduce", {reduce_cl}, {"reduce_input", "reduce_partials"}};

static impel_status plan(kernel *built, const impel_task *task)
{
    const impel_reduce_task *const reduce = &task->as.reduce;
    const uint32_t bytes = reduce->input->type->size;
    kernel_length(built, "length_of", task->length);
    kernel_reader(built, "input", reduce->input, TILED);
    kernel_reader(built, "initial", reduce->initial, ONE_BY_ONE);
    kernel_writer(built, "output", reduce->output, ONE_BY_ONE);
    kernel_operator(built, "combine", reduce->combine, reduce->input->type);
    kernel_fit(built, (demand){TUNED_REDUCE, bytes, bytes, .local_per_subgroup = bytes});

    const uint64_t tiles = tiles_for(built, task->length.capacity);
    uint64_t last_level = 0;
    for (uint64_t left = tiles; left > 1; left = tiles_for(built, left))
        last_level++;
    kernel_scalar(built, "last_level", last_level);
    kernel_scratch(built, "even_partials", "input_t", last_level > 0 ? tiles : 0, bytes);
    kernel_scratch(built, "odd_partials", "input_t", last_level > 1 ? tiles_for(built, tiles) : 0,
                   bytes);
    return kernel_finish(built, &source, tiles);
}

static impel_status launch(const kernel *built, const impel_task *task, void *queue)
{
    uint64_t tiles = tiles_for(built, task->length.capacity);
    IMPEL_TRY(kernel_launch(built, queue, ENTRY_INPUT, tiles, 0));
    for (uint64_t level = 1; tiles > 1; level++) {
        tiles = tiles_for(built, tiles);
        IMPEL_TRY(kernel_launch(built, queue, ENTRY_PARTIALS, tiles, level));
    }
    return IMPEL_OK;
}

const primitive reduce_primitive = {plan, launch};
