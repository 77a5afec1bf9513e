// Plans and launches device/merge_sort.cl.
#include "kernels/primitives/merge_sort.h"

#include "kernels/primitives/merge_path.h"

#include "long_list.cl.h"
#include "merge_items.cl.h"
#include "merge_path.cl.h"
#include "merge_sort.cl.h"
#include "pieces.cl.h"

enum {
    ENTRY_LIST,
    ENTRY_SORT,
    ENTRY_SPLIT,
    ENTRY_MERGE
};

static const device_source source = {
    "merge_sort",
    {long_list_cl, pieces_cl, merge_items_cl, merge_path_cl, merge_sort_cl},
    {"list_tiles", "sort_tiles", "find_splits", "merge_runs"}};

typedef struct launches {
    uint64_t passes;
    uint64_t tiles;
    uint64_t listers; // these two are numbers of groups
    uint64_t takers;
} launches;

static uint64_t passes_for(uint64_t tiles)
{
    return tiles > 1 ? 64 - (uint64_t)__builtin_clzl(tiles - 1) : 0;
}

impel_status merge_sort_plan(kernel *built, const sort_job *sort)
{
    const uint64_t capacity = sort->length.capacity;
    const uint32_t bytes = entry_bytes(sort);
    kernel_length(built, "length_of", sort->length);
    kernel_type(built, "order_t", sort->keys->type);
    kernel_operator(built, "less", sort->order.less, sort->keys->type);
    kernel_define(built, "MAY_TEAR", may_tear(sort->order.less));
    const tuned row = bytes > sizeof(uint64_t) ? TUNED_MERGE_SORT_WIDE : TUNED_MERGE_SORT;
    const demand needs = {row,
                          capacity,
                          bytes,
                          .local_per_item = bytes,
                          .local_fixed = bytes,
                          .layout = LAYOUT_BLOCKED};
    kernel_fit(built, tears_demand(needs, 1));

    const bool is_listed = sort->extent == LISTED_SEGMENTS;
    launches counts = {passes_for(tiles_for(built, longest_segment(sort))),
                       .tiles = bind_pieces(built, sort)};
    counts.listers = is_listed ? groups_for(built, most_segments(sort)) : 0;
    counts.takers = is_listed ? kernel_resident_groups(built, counts.tiles) : counts.tiles;
    kernel_keep(built, &counts, sizeof counts);
    bind_sorted(built, "order_t", sort, spare_for(built, sort, counts.passes > 0 ? capacity : 0));
    kernel_scalar(built, "passes", counts.passes);
    kernel_scalar(built, "takers", counts.takers);
    bind_splits(built, capacity, counts.tiles, 1);
    return kernel_finish(built, &source, counts.tiles);
}

impel_status merge_sort_launch(const kernel *built, void *queue)
{
    const launches *const counts = kernel_kept(built);
    IMPEL_TRY(kernel_launch(built, queue, ENTRY_LIST, counts->listers, counts->listers));
    IMPEL_TRY(kernel_launch(built, queue, ENTRY_SORT, counts->takers, 0));
    for (uint64_t pass = 0; pass < counts->passes; pass++) {
        IMPEL_TRY(
            kernel_launch(built, queue, ENTRY_SPLIT, split_groups(built, counts->tiles), pass));
        IMPEL_TRY(kernel_launch(built, queue, ENTRY_MERGE, counts->takers, pass));
    }
    return IMPEL_OK;
}

static impel_status plan(kernel *built, const impel_task *task)
{
    const impel_merge_sort_task *const asked = &task->as.merge_sort;
    return merge_sort_plan(built, &(sort_job){task->length, asked->keys, asked->values,
                                              .order = {.less = asked->less}});
}

static impel_status launch(kernel *built, const impel_task *task, void *queue)
{
    (void)task;
    return merge_sort_launch(built, queue);
}

const primitive merge_sort_primitive = {plan, launch};
