// Plans and launches device/segmented_sort.cl, and after it the sort of the segments that are too
// long for that.
#include "kernels/primitives/local_sort.h"
#include "kernels/primitives/merge_path.h"
#include "kernels/primitives/merge_sort.h"
#include "kernels/primitives/radix_sweep.h"
#include "kernels/primitives/segment_cuts.h"

#include "local_sort.cl.h"
#include "long_list.cl.h"
#include "merge_items.cl.h"
#include "segment_cuts.cl.h"
#include "segmented_sort.cl.h"

// With a mean length of over this fraction of a tile, too much of each tile would stay empty.
#define SEGMENTS_IN_A_TILE 8

// Groups of ragged segments run in this many waves, which evens out their work.
#define WAVES 2

enum {
    ENTRY_CUT,
    ENTRY_SORT
};

static const device_source source = {
    "segmented_sort",
    {long_list_cl, segment_cuts_cl, merge_items_cl, local_sort_cl, segmented_sort_cl},
    {"cut_segments", "sort_segments"}};

static impel_status plan_long(kernel *built, const void *request)
{
    const sort_job *const sort = request;
    if (sort->order.by_radix && sweep_suits(built, sort->length.capacity))
        return sweep_plan(built, sort, NULL);
    return merge_sort_plan(built, sort);
}

static demand demand_for(const sort_job *sort, tuned row)
{
    demand needs = local_sort_demand(sort, row);
    needs.local_per_thread += (sort->segments->has_gaps ? 2 : 1) * (uint32_t)sizeof(uint32_t);
    needs.local_fixed += 32;
    return needs;
}

static demand choose_demand(const kernel *built, const sort_job *sort)
{
    const uint64_t mean = sort->length.capacity / max_u64(segment_capacity(sort->segments), 1);
    const demand small = demand_for(sort, TUNED_SHORT_SEGMENTS);
    return mean * SEGMENTS_IN_A_TILE <= kernel_shape_for(built, small).tile
               ? small
               : demand_for(sort, TUNED_LONG_SEGMENTS);
}

// Gives the number of groups.
static uint64_t share_out(kernel *built, sort_job *sort)
{
    const impel_segments *const segments = sort->segments;
    const uint32_t tile = kernel_shape(built).tile;
    if (segments->row_length > 0) {
        const uint64_t rows = tile / segments->row_length;
        kernel_scalar(built, "share", rows);
        bind_long_list(built, NULL);
        return divide_up(segment_capacity(segments), rows);
    }
    sort->listed = reserve_long_list(built, sort->length.capacity, tile);
    bind_long_list(built, &sort->listed);
    kernel_define(built, "CUT_ALIGNMENT", 1);
    const uint64_t steps = walk_length(sort->length, segments);
    const uint64_t share = divide_up(steps, WAVES * kernel_filling_groups(built));
    return bind_cuts(built, steps, max_u64(share, tile - tile / 4));
}

static impel_status plan(kernel *built, const impel_task *task)
{
    const impel_segmented_sort_task *const asked = &task->as.segmented_sort;
    const uint64_t row_length = asked->segments.row_length;
    sort_job sort = {task->length,
                     asked->keys,
                     asked->values,
                     asked->order,
                     row_length > 0 ? LONG_ROWS : LISTED_SEGMENTS,
                     .segments = &asked->segments};
    const demand needs = choose_demand(built, &sort);
    if (!kernel_is_roomy(built, needs))
        return IMPEL_DECLINED;
    if (row_length > kernel_shape_for(built, needs).tile)
        return plan_long(built, &sort);

    bind_segments(built, task->length, sort.segments);
    kernel_type(built, "order_t", sort.keys->type);
    kernel_operator(built, "less", sort.order.less, sort.keys->type);
    kernel_define(built, "MAY_TEAR", !sort.order.by_radix && may_tear(sort.order.less));
    kernel_define(built, "HAS_GAPS", sort.segments->has_gaps);
    bind_sorted(built, "order_t", &sort, (spare_copy){0, 0});
    kernel_fit(built, needs);
    const uint64_t groups = share_out(built, &sort);
    kernel_keep(built, &groups, sizeof groups);
    IMPEL_TRY(kernel_finish(built, &source, groups));
    return sort.listed.most > 0 ? kernel_plan_next(built, plan_long, &sort) : IMPEL_OK;
}

static impel_status launch(kernel *built, const impel_task *task, void *queue)
{
    const kernel *long_sort = built;
    if (kernel_source(built) == &source) {
        const uint64_t groups = *(const uint64_t *)kernel_kept(built);
        if (task->as.segmented_sort.segments.row_length == 0)
            IMPEL_TRY(kernel_launch(built, queue, ENTRY_CUT, subgroups_for(built, groups + 1), 0));
        IMPEL_TRY(kernel_launch(built, queue, ENTRY_SORT, groups, 0));
        long_sort = kernel_next(built);
    }
    if (!long_sort)
        return IMPEL_OK;
    return is_sweep(long_sort) ? sweep_launch(long_sort, queue)
                               : merge_sort_launch(long_sort, queue);
}

const primitive segmented_sort_primitive = {plan, launch};
