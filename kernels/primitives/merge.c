// Plans and launches device/merge.cl.
#include "kernels/primitives/chain.h"
#include "kernels/primitives/merge_path.h"

#include "chain.cl.h"
#include "count_sums.cl.h"
#include "merge.cl.h"
#include "merge_items.cl.h"
#include "merge_path.cl.h"
#include "tagged.cl.h"
#include "tree.cl.h"

enum {
    ENTRY_SPLIT = CHAIN_ENTRIES
};

static const device_source source = {
    "merge",
    {count_sums_cl, tree_cl, tagged_cl, chain_cl, merge_items_cl, merge_path_cl, merge_cl},
    {"clear_states", "sum_totals", "merge_tiles", "find_splits"}};

static uint64_t capacity_of(const impel_task *task)
{
    return task->length.capacity + task->as.merge.second_length.capacity;
}

static void bind_views(kernel *built, const impel_task *task)
{
    const impel_merge_task *const merge = &task->as.merge;
    kernel_define(built, "SECOND_INPUT", 1);
    kernel_define(built, "HAS_VALUES", merge->first_values != NULL);
    kernel_length(built, "length_of", task->length);
    kernel_length(built, "second_length_of", merge->second_length);
    kernel_type(built, "order_t", merge->first_keys->type);
    if (merge->first_values)
        kernel_type(built, "value_t", merge->first_values->type);
    kernel_reader(built, "first_keys", merge->first_keys, ONE_BY_ONE);
    kernel_reader(built, "second_keys", merge->second_keys, ONE_BY_ONE);
    kernel_reader(built, "first_values", merge->first_values, ONE_BY_ONE);
    kernel_reader(built, "second_values", merge->second_values, ONE_BY_ONE);
    kernel_writer(built, "keys_out", merge->keys_out, ONE_BY_ONE);
    kernel_writer(built, "values_out", merge->values_out, ONE_BY_ONE);
    kernel_writer(built, "count", merge->count, ONE_BY_ONE);
    kernel_operator(built, "less", merge->less, merge->first_keys->type);
}

static impel_status plan(kernel *built, const impel_task *task)
{
    const impel_merge_task *const merge = &task->as.merge;
    const impel_type *const key = merge->first_keys->type;
    const uint32_t bytes =
        merge->first_values ? pair_bytes(key, merge->first_values->type) : key->size;
    const bool is_set_operation = merge->keep != IMPEL_KEEP_ALL;
    bind_views(built, task);
    kernel_define(built, "MAY_TEAR", 1); // the inputs may not be sorted
    kernel_define(built, "IS_SET_OPERATION", is_set_operation);
    if (is_set_operation)
        kernel_may_fault(built);
    kernel_scalar(built, "keep", merge->keep);
    kernel_capacity(built, "out_capacity", merge->out_capacity, capacity_of(task));

    const uint32_t link_bytes = bind_tally(built, capacity_of(task))->size;
    const tuned for_merges = bytes > sizeof(uint64_t)   ? TUNED_MERGE_WIDE
                             : bytes < sizeof(uint32_t) ? TUNED_MERGE_NARROW
                                                        : TUNED_MERGE;
    const demand needs = {is_set_operation ? TUNED_SET : for_merges,
                          capacity_of(task),
                          bytes,
                          .local_per_item = bytes,
                          .local_fixed = 2 * bytes,
                          .layout = LAYOUT_BLOCKED};
    kernel_fit(built, chain_demand(tears_demand(needs, is_set_operation ? 2 : 1), sizeof(uint32_t),
                                   link_bytes));
    const uint64_t tiles = tiles_for(built, capacity_of(task));
    chain_bind(built, is_set_operation ? tiles : 1, link_bytes, true);
    bind_splits(built, capacity_of(task), tiles, 2);
    return kernel_finish(built, &source, tiles);
}

static impel_status launch(kernel *built, const impel_task *task, void *queue)
{
    const uint64_t tiles = tiles_for(built, capacity_of(task));
    IMPEL_TRY(kernel_launch(built, queue, ENTRY_SPLIT, split_groups(built, tiles), 0));
    if (task->as.merge.keep != IMPEL_KEEP_ALL)
        return chain_launch(built, queue, tiles);
    return kernel_launch(built, queue, ENTRY_CHAIN_TILES, tiles, 0);
}

const primitive merge_primitive = {plan, launch};
