// Plans and launches device/reduce_by_key.cl.
#include "kernels/primitives/chain.h"

#include "chain.cl.h"
#include "reduce_by_key.cl.h"
#include "run_starts.cl.h"
#include "run_sums.cl.h"
#include "tagged.cl.h"
#include "tree.cl.h"

// Limits the elements of a work-item, since even a narrow key or value takes a whole register.
#define MOST_ITEMS 32

static const device_source source = {
    "reduce_by_key",
    {run_sums_cl, run_starts_cl, tree_cl, tagged_cl, chain_cl, reduce_by_key_cl},
    {"clear_states", "sum_totals", "reduce_runs"}};

static impel_status plan(kernel *built, const impel_task *task)
{
    const impel_reduce_by_key_task *const runs = &task->as.reduce_by_key;
    const uint64_t capacity = task->length.capacity;
    kernel_length(built, "length_of", task->length);
    kernel_reader(built, "keys", runs->keys, TILED);
    kernel_reader(built, "values", runs->values, TILED);
    kernel_writer(built, "keys_out", runs->keys_out, ONE_BY_ONE);
    kernel_writer(built, "values_out", runs->values_out, ONE_BY_ONE);
    kernel_writer(built, "count", runs->count, ONE_BY_ONE);
    kernel_operator(built, "equal", runs->equal, runs->keys->type);
    kernel_operator(built, "combine", runs->combine, runs->values->type);
    kernel_capacity(built, "out_capacity", runs->out_capacity, capacity);

    const uint32_t sum_bytes = pair_bytes(runs->values->type, bind_tally(built, capacity));
    const uint32_t bytes = runs->keys->type->size + runs->values->type->size;
    // A constant value, such as the 1 that run-length encoding counts with, takes no registers.
    const uint32_t held_bytes =
        runs->values->kind == IMPEL_VIEW_CONSTANT ? runs->keys->type->size : bytes;
    // Wide keys have their own tile shape, with more groups and so fewer registers for each. Wide
    // values under narrow keys do not use it, because adding them up needs those registers.
    const bool has_wide_keys = runs->keys->type->size > sizeof(uint64_t) && held_bytes > PACK_BYTES;
    const demand needs = {has_wide_keys ? TUNED_REDUCE_BY_KEY_WIDE : TUNED_REDUCE_BY_KEY,
                          capacity,
                          held_bytes,
                          .local_per_item = bytes,
                          .local_fixed = sum_bytes,
                          .most_items = MOST_ITEMS};
    kernel_fit(built, chain_demand(needs, sum_bytes, sum_bytes));
    const uint64_t tiles = tiles_for(built, capacity);
    chain_bind(built, tiles, sum_bytes, true);
    return kernel_finish(built, &source, tiles);
}

const primitive reduce_by_key_primitive = {plan, chain_launch_task};
