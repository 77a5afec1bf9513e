// Chooses among device/reduce_rows.cl, reduce_long_rows.cl, reduce_batches.cl and reduce_tiles.cl
// by the segments' mean length, and launches the one chosen. The last two cope with any lengths.
#include "kernels/primitives/reduce_batches.h"
#include "kernels/primitives/segment_tile.h"

#include "reduce_long_rows.cl.h"
#include "reduce_rows.cl.h"
#include "reduce_tiles.cl.h"
#include "segment_cuts.cl.h"
#include "segment_parts.cl.h"
#include "segment_sums.cl.h"
#include "segment_tile.cl.h"
#include "segments.cl.h"
#include "stretch_total.cl.h"
#include "team_totals.cl.h"
#include "whole_rows.cl.h"
#include "window_scan.cl.h"

enum {
    // The least packs for reduce_rows.cl and reduce_tiles.cl. Lanes shuffle totals once for each
    // pack, so long packs save work.
    TEAM_PACK = 4,
    TILE_PACK = 8,

    SECTOR_BYTES = 32, // a cache sector: the least that a work-item should read of a row
    MOST_PACKS_AT_ONCE = 4,
    MOST_PACKS_A_LANE = 32, // of one row, in reduce_rows.cl
    SHORTEST_FOR_A_GROUP = 1024,
    LONG_ROW_PACKS = 4, // for each work-item of reduce_long_rows.cl, at the least
};

// The limits at which the planner switches from one kernel to another.
typedef struct crossovers {
    uint32_t most_packs_a_lane;  // in a team of several lanes, which pays for shuffles
    uint64_t longest_short_mean; // reduce_tiles.cl takes the means between these two
    uint64_t shortest_long_mean;
} crossovers;

// A tile holds as many elements as fit in its registers. If the elements are narrow, or are
// computed from less data (like the key and index pairs of a search for extremes), a tile loads too
// few bytes to keep memory busy. The other kernels then get a wider range of lengths.
//
// In rows of an odd length, reduce_rows.cl loads the elements one by one. The other kernels load
// whole packs, so they overtake it sooner if the elements are in memory and have at most 4 bytes.
static crossovers crossovers_for(const impel_view *input)
{
    if (input->kind != IMPEL_VIEW_MEMORY)
        return (crossovers){MOST_PACKS_A_LANE, 16, 384};
    if (input->type->size < sizeof(uint32_t))
        return (crossovers){16, 16, 384};
    return (crossovers){input->type->size == sizeof(uint32_t) ? 8 : MOST_PACKS_A_LANE, 6, 512};
}

enum {
    ENTRY_TOTAL,
    ENTRY_CUT,
    ENTRY_JOIN
};

static const device_source of_rows = {
    "reduce_rows", {segments_cl, team_totals_cl, reduce_rows_cl}, {"reduce_rows"}};
static const device_source of_long_rows = {
    "reduce_long_rows",
    {team_totals_cl, whole_rows_cl, stretch_total_cl, reduce_long_rows_cl},
    {"reduce_long_rows"}};
static const device_source of_tiles = {"reduce_tiles",
                                       {segments_cl, segment_cuts_cl, team_totals_cl,
                                        segment_parts_cl, segment_sums_cl, segment_tile_cl,
                                        window_scan_cl, reduce_tiles_cl},
                                       {"reduce_segments", "cut_segments", "join_parts"}};

// Chooses a pack that every row starts at a multiple of.
static demand row_demand(const kernel *built, const impel_task *task)
{
    const impel_segments *const rows = &task->as.segmented_reduce.segments;
    const uint32_t bytes = task->as.segmented_reduce.input->type->size;
    demand needs = {TUNED_ROW_TOTALS, task->length.capacity, bytes, bytes, .least_pack = TEAM_PACK};
    const shape largest = kernel_shape_for(built, needs);
    needs.most_pack = 1U << __builtin_ctzl(rows->row_length | rows->first | largest.pack);
    needs.most_items = needs.most_pack * MOST_PACKS_AT_ONCE;
    return needs;
}

// If a pack is smaller than a cache sector, a work-item relies on the cache to keep the rest of the
// sector until it needs it. It then takes only one row at a time.
static bool stays_in_one_row(const impel_segments *rows, demand needs)
{
    return needs.most_pack * needs.item_bytes < SECTOR_BYTES &&
           rows->row_length > SECTOR_BYTES / needs.item_bytes;
}

// How many lanes reduce one row together. Returns 0 if each would have so many packs that another
// kernel is better.
static uint32_t team_for(const kernel *built, const impel_task *task, uint32_t most_packs)
{
    const uint64_t length = task->as.segmented_reduce.segments.row_length;
    const demand needs = row_demand(built, task);
    const shape fitted = kernel_shape_for(built, needs);
    const uint64_t packs = length / fitted.pack;
    const uint64_t most =
        min_u64(min_u64(packs, fitted.lanes), length * needs.item_bytes / SECTOR_BYTES);
    uint32_t team = 1;
    while (2 * (uint64_t)team <= most)
        team *= 2;
    return divide_up(packs, team) <= (team == 1 ? MOST_PACKS_A_LANE : most_packs) ? team : 0;
}

static impel_status plan_rows(kernel *built, const impel_task *task, uint32_t team)
{
    const impel_segments *const rows = &task->as.segmented_reduce.segments;
    const demand needs = row_demand(built, task);
    const shape fitted = kernel_fit(built, needs);
    const bool stays = stays_in_one_row(rows, needs);
    const uint32_t at_once = fitted.group / team * (stays ? 1 : fitted.items / fitted.pack);
    const shares groups = {divide_up(segment_capacity(rows), at_once), .are_apart = true};
    bind_segments(built, task->length, rows);
    kernel_define(built, "TEAM", team);
    kernel_define(built, "STAYS_IN_ONE_ROW", stays);
    kernel_keep(built, &groups, sizeof groups);
    return kernel_finish(built, &of_rows, groups.count);
}

// Asks for the smallest tile that holds a whole row. Each work-item loads LONG_ROW_PACKS packs, or
// more if the largest work-group would not cover the row with so few.
static demand long_row_demand(const kernel *built, const impel_task *task)
{
    const uint64_t length = task->as.segmented_reduce.segments.row_length;
    const uint32_t bytes = task->as.segmented_reduce.input->type->size;
    demand needs = {
        TUNED_LONG_TOTALS, task->length.capacity, bytes, bytes, .local_per_subgroup = bytes,
        .least_pack = 2,   .passes_through = true};
    const shape largest = kernel_shape_for(built, needs);
    needs.most_items = LONG_ROW_PACKS * largest.pack;
    while (needs.most_items < largest.items && (uint64_t)needs.most_items * largest.group < length)
        needs.most_items *= 2;
    needs.most_group = largest.lanes;
    while (needs.most_group < largest.group &&
           (uint64_t)needs.most_items * needs.most_group < length)
        needs.most_group *= 2;
    return needs;
}

static impel_status plan_long_rows(kernel *built, const impel_task *task)
{
    const impel_segments *const rows = &task->as.segmented_reduce.segments;
    if (rows->row_length == 0)
        return IMPEL_DECLINED;
    const demand needs = long_row_demand(built, task);
    const shape fitted = kernel_shape_for(built, needs);
    if (fitted.lanes == 1 || rows->row_length > fitted.tile ||
        (rows->row_length | rows->first) % fitted.pack != 0)
        return IMPEL_DECLINED;
    kernel_fit(built, needs);
    const shares groups = {segment_capacity(rows), .are_apart = true};
    kernel_define(built, "WHOLE_PACKS", true);
    kernel_scalar(built, "first_offset", rows->first);
    kernel_scalar(built, "row_length", rows->row_length);
    kernel_keep(built, &groups, sizeof groups);
    return kernel_finish(built, &of_long_rows, groups.count);
}

static impel_status plan_tiles(kernel *built, const impel_task *task)
{
    const impel_segmented_reduce_task *const reduce = &task->as.segmented_reduce;
    demand needs = tile_demand(task, reduce->input, TUNED_SEGMENTED_REDUCE);
    needs.local_per_item = reduce->input->type->size;
    needs.least_pack = TILE_PACK;
    if (!tiles_fit(built, needs))
        return IMPEL_DECLINED;
    kernel_define(built, "STARTS_FROM_INITIAL", 0);
    kernel_fit(built, needs);
    const shares tiles = share_out(built, task->length, &reduce->segments);
    kernel_scratch(built, "first_parts", "input_t", tiles.count, reduce->input->type->size);
    kernel_scratch(built, "last_parts", "input_t", tiles.count, reduce->input->type->size);
    kernel_scratch(built, "crossed", "u32", tiles.count, sizeof(uint32_t));
    return kernel_finish(built, &of_tiles, tiles.count);
}

static impel_status plan(kernel *built, const impel_task *task)
{
    const impel_segmented_reduce_task *const reduce = &task->as.segmented_reduce;
    if (has_fixed_order(task, reduce->input))
        return IMPEL_DECLINED;
    kernel_reader(built, "input", reduce->input, TILED);
    kernel_reader(built, "initial", reduce->initial, ONE_BY_ONE);
    kernel_writer(built, "output", reduce->output, ONE_BY_ONE);
    kernel_operator(built, "combine", reduce->combine, reduce->input->type);

    const uint64_t capacity = task->length.capacity;
    const crossovers limits = crossovers_for(reduce->input);
    const uint64_t mean = mean_length(task->length, &reduce->segments);
    if (mean >= SHORTEST_FOR_A_GROUP) {
        impel_status status = plan_long_rows(built, task);
        if (status == IMPEL_DECLINED)
            status = batches_plan(built, task, TEAM_GROUP);
        return status == IMPEL_DECLINED ? plan_tiles(built, task) : status;
    }
    const uint32_t team =
        reduce->segments.row_length > 0 ? team_for(built, task, limits.most_packs_a_lane) : 0;
    if (team > 0)
        return plan_rows(built, task, team);
    // Tiles take three launches, which a small input of narrow elements does not repay.
    const bool is_small = reduce->input->type->size <= sizeof(uint32_t) &&
                          capacity < kernel_crossover(built, TUNED_SEGMENTED_REDUCE, capacity);
    const bool suits_tiles =
        !is_small && mean > limits.longest_short_mean && mean < limits.shortest_long_mean;
    const impel_status status =
        suits_tiles ? IMPEL_DECLINED : batches_plan(built, task, TEAM_SUBGROUP);
    return status == IMPEL_DECLINED ? plan_tiles(built, task) : status;
}

static impel_status launch(kernel *built, const impel_task *task, void *queue)
{
    (void)task;
    if (batches_were_planned(built))
        return batches_launch(built, queue);
    const shares *const all = kernel_kept(built);
    IMPEL_TRY(kernel_launch(built, queue, ENTRY_CUT, all->cutters, 0));
    IMPEL_TRY(kernel_launch(built, queue, ENTRY_TOTAL, all->count, all->count));
    return kernel_launch(built, queue, ENTRY_JOIN,
                         all->are_apart ? 0 : subgroups_for(built, all->count), all->count);
}

const primitive segmented_reduce_primitive = {plan, launch};
