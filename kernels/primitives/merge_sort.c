// Plans and launches device/merge_sort.cl.
#include "kernels/primitives/merge_path.h"
#include "kernels/primitives/sorted.h"

#include "merge_path.cl.h"
#include "merge_sort.cl.h"

enum {
    ENTRY_SORT,
    ENTRY_SPLIT,
    ENTRY_MERGE
};

static const device_source source = {
    "merge_sort", {merge_path_cl, merge_sort_cl}, {"sort_tiles", "find_splits", "merge_runs"}};

static uint64_t passes_for(uint64_t tiles)
{
    return tiles > 1 ? 64 - (uint64_t)__builtin_clzl(tiles - 1) : 0;
}

static impel_status plan(kernel *built, const impel_task *task)
{
    const impel_merge_sort_task *const sort = &task->as.merge_sort;
    const impel_type *const key = sort->keys->type;
    const uint32_t bytes = sort->values ? pair_bytes(key, sort->values->type) : key->size;
    kernel_length(built, "length_of", task->length);
    kernel_type(built, "order_t", key);
    kernel_operator(built, "less", sort->less, key);
    const demand needs = {TUNED_MERGE_SORT,        task->length.capacity, bytes,
                          .local_per_item = bytes, .local_fixed = bytes,  .layout = LAYOUT_BLOCKED};
    kernel_fit(built, tears_demand(needs, 1));

    const uint64_t tiles = tiles_for(built, task->length.capacity);
    bind_sorted(built, "order_t", sort->keys, sort->values, tiles > 1 ? task->length.capacity : 0);
    kernel_scalar(built, "passes", passes_for(tiles));
    bind_splits(built, task->length.capacity, 1);
    return kernel_finish(built, &source, tiles);
}

static impel_status launch(kernel *built, const impel_task *task, void *queue)
{
    const uint64_t tiles = tiles_for(built, task->length.capacity);
    IMPEL_TRY(kernel_launch(built, queue, ENTRY_SORT, tiles, 0));
    for (uint64_t pass = 0; pass < passes_for(tiles); pass++) {
        IMPEL_TRY(kernel_launch(built, queue, ENTRY_SPLIT, split_groups(built, tiles), pass));
        IMPEL_TRY(kernel_launch(built, queue, ENTRY_MERGE, tiles, pass));
    }
    return IMPEL_OK;
}

const primitive merge_sort_primitive = {plan, launch};
