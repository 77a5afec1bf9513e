// Plans and launches device/segmented_sort.cl, and after it the sort of the segments that are too
// long for that.
#include "kernels/primitives/local_sort.h"
#include "kernels/primitives/merge_path.h"
#include "kernels/primitives/merge_sort.h"
#include "kernels/primitives/radix_sweep.h"
#include "kernels/primitives/segment_cuts.h"

#include "local_counting.cl.h"
#include "local_radix.cl.h"
#include "local_sort.cl.h"
#include "long_list.cl.h"
#include "merge_items.cl.h"
#include "radix_buffers.cl.h"
#include "radix_keys.cl.h"
#include "radix_tile.cl.h"
#include "segment_batches.cl.h"
#include "segment_cuts.cl.h"
#include "segmented_sort.cl.h"
#include "segments.cl.h"

// The smaller tile is used only if it holds this many segments of the mean length. Otherwise too
// many segments would not fit in it.
#define SEGMENTS_IN_A_TILE 8

// This must match device/local_sort.cl.
#define LONGEST_TRANSPOSED 64

// With a longer mean, few batches are short enough for device/local_counting.cl.
#define LONGEST_COUNTED_MEAN 28

// With more bits to sort than this, merging is faster than the extra radix passes.
#define MOST_RADIX_BITS 32

// Rows from this length on are radix sorted one to a group. That costs less than the extra pass
// that separates the rows of a batch again.
#define SHORTEST_LONE_ROW 1024

// For segments of varying length, launch this many times the groups that fill the device, which
// balances the load.
#define WAVES 2

enum {
    ENTRY_CUT,
    ENTRY_SORT
};

#define SHARED_FILES \
    long_list_cl, segments_cl, segment_cuts_cl, segment_batches_cl, merge_items_cl, local_sort_cl
static const device_source comparing_source = {
    "segmented_sort", {SHARED_FILES, segmented_sort_cl}, {"cut_segments", "sort_segments"}};
static const device_source radix_source = {"segmented_radix_sort",
                                           {SHARED_FILES, radix_keys_cl, radix_buffers_cl,
                                            radix_tile_cl, local_radix_cl, local_counting_cl,
                                            segmented_sort_cl},
                                           {"cut_segments", "sort_segments"}};

// How batches are sorted, and what that needs.
typedef struct method {
    bool by_radix;
    bool also_counts;
    demand needs;
} method;

static impel_status plan_long(kernel *built, const void *request)
{
    const sort_job *const sort = request;
    if (sort->order.by_radix && sweep_suits(built, sort->length.capacity))
        return sweep_plan(built, sort, NULL);
    return merge_sort_plan(built, sort);
}

static method comparing(const sort_job *sort, tuned row)
{
    method how = {.needs = local_sort_demand(sort, row)};
    how.needs.local_per_thread += 2 * (uint32_t)sizeof(uint32_t); // the bits for starts and gaps
    how.needs.local_fixed += 640;
    return how;
}

static method by_radix(const sort_job *sort, tuned row, bool also_counts)
{
    method how = comparing(sort, row);
    const uint32_t value_bytes = sort->values ? sort->values->type->size : 0;
    how.by_radix = true;
    how.also_counts = also_counts;
    how.needs.item_bytes = sizeof(uint32_t);
    how.needs.local_per_item = (uint32_t)max_u64(
        max_u64(sort->keys->type->size + sizeof(uint32_t), also_counts ? sizeof(uint64_t) : 0),
        value_bytes);
    how.needs.local_per_thread = sizeof(uint32_t);
    how.needs.local_per_subgroup = SWEEP_DIGITS * sizeof(uint32_t);
    how.needs.local_fixed += 2 * SWEEP_DIGITS * (uint32_t)sizeof(uint32_t);
    return how;
}

static bool can_rank(const kernel *built, method how)
{
    const shape fitted = kernel_shape_for(built, how.needs);
    return fitted.lanes >= 32 && fitted.group >= SWEEP_DIGITS && kernel_is_roomy(built, how.needs);
}

// Only the mean length is known on the host, so every method must cope with segments of any length.
static method choose_method(const kernel *built, const sort_job *sort)
{
    const impel_segments *const segments = sort->segments;
    const bool are_rows = segments->row_length > 0;
    const uint64_t length = mean_length(sort->length, segments);
    if (sort->order.by_radix && sort->order.end_bit - sort->order.begin_bit <= MOST_RADIX_BITS &&
        !segments->has_gaps && !(are_rows && length <= LONGEST_TRANSPOSED)) {
        const method small = by_radix(sort, TUNED_RADIX_SEGMENTS, length <= LONGEST_COUNTED_MEAN);
        const method large = by_radix(sort, TUNED_RADIX_LONG_SEGMENTS, false);
        const bool fit = length * (are_rows ? 1 : SEGMENTS_IN_A_TILE) <=
                         kernel_shape_for(built, small.needs).tile;
        if (!fit && can_rank(built, large))
            return large;
        if (can_rank(built, small))
            return small;
    }
    const method small = comparing(sort, TUNED_SHORT_SEGMENTS);
    return length * SEGMENTS_IN_A_TILE <= kernel_shape_for(built, small.needs).tile
               ? small
               : comparing(sort, TUNED_LONG_SEGMENTS);
}

static void bind_method(kernel *built, const sort_job *sort, method how)
{
    const uint64_t row_length = sort->segments->row_length;
    const bool may_merge = row_length == 0 || row_length > LONGEST_TRANSPOSED;
    kernel_type(built, "order_t", sort->keys->type);
    kernel_operator(built, "less", sort->order.less, sort->keys->type);
    kernel_define(built, "MAY_TEAR", may_tear(sort->order.less));
    kernel_define(built, "HAS_GAPS", sort->segments->has_gaps);
    kernel_define(built, "SORTS_BY_COUNTING", how.also_counts);
    kernel_define(built, "SORTS_BY_MERGING", may_merge && !how.by_radix);
    kernel_define(built, "SORTS_BY_RADIX", how.by_radix);
    if (how.by_radix) {
        bind_radix_order(built, sort);
        bind_radix_tile(built, sort, impel_type_number(IMPEL_KIND_U32), (spare_copy){0, 0});
    } else {
        bind_sorted(built, "order_t", sort, (spare_copy){0, 0});
    }
}

// Whether most batches will nearly fill the tile, as they do when the segments are short.
static bool fills_tiles(const kernel *built, const sort_job *sort)
{
    const uint64_t length = mean_length(sort->length, sort->segments);
    return length * SEGMENTS_IN_A_TILE <= kernel_shape(built).tile && length < SHORTEST_LONE_ROW;
}

// Divides the segments among groups, and returns the number of groups.
static uint64_t share_out(kernel *built, sort_job *sort, method how)
{
    const impel_segments *const segments = sort->segments;
    const uint32_t tile = kernel_shape(built).tile;
    kernel_define(built, "CUT_ALIGNMENT", 1);
    if (segments->row_length > 0) {
        const bool is_alone = how.by_radix && segments->row_length >= SHORTEST_LONE_ROW;
        const uint64_t rows = is_alone ? 1 : tile / segments->row_length;
        kernel_scalar(built, "share", rows);
        bind_long_list(built, NULL);
        return divide_up(segment_capacity(segments), rows);
    }
    sort->listed = reserve_long_list(built, sort->length.capacity, tile);
    bind_long_list(built, &sort->listed);
    const uint64_t positions = walk_length(sort->length, segments);
    const uint64_t share = divide_up(positions, WAVES * kernel_filling_groups(built));
    return bind_cuts(built, positions, max_u64(share, tile - tile / 4));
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
    const method how = choose_method(built, &sort);
    if (!kernel_is_roomy(built, how.needs))
        return IMPEL_DECLINED;
    if (row_length > kernel_shape_for(built, how.needs).tile)
        return plan_long(built, &sort);

    bind_segments(built, task->length, sort.segments);
    bind_method(built, &sort, how);
    kernel_fit(built, how.needs);
    if (how.by_radix)
        kernel_define(built, "FILLS_TILES", fills_tiles(built, &sort));
    const uint64_t groups = share_out(built, &sort, how);
    kernel_keep(built, &groups, sizeof groups);
    IMPEL_TRY(kernel_finish(built, how.by_radix ? &radix_source : &comparing_source, groups));
    return sort.listed.most > 0 ? kernel_plan_next(built, plan_long, &sort) : IMPEL_OK;
}

static impel_status launch(kernel *built, const impel_task *task, void *queue)
{
    const kernel *long_sort = built;
    if (kernel_source(built) == &comparing_source || kernel_source(built) == &radix_source) {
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
