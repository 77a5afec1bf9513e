// Chooses among device/reduce_rows.cl, reduce_long_rows.cl, reduce_streams.cl and reduce_tiles.cl
// by the segments' mean length, and launches the one chosen. The last two cope with any lengths.
#include "kernels/primitives/segment_tile.h"

#include "reduce_long_rows.cl.h"
#include "reduce_rows.cl.h"
#include "reduce_streams.cl.h"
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
    // Lanes trade totals once for each pack, so long packs save work.
    TEAM_PACK = 4,
    TILE_PACK = 8,

    SECTOR_BYTES = 32, // the least that a lane should read of a row
    MOST_ROWS_AT_ONCE = 4,
    MOST_LONE_STEPS = 16, // for a team of one, which has no totals to trade
    SHORT_SEGMENTS_AT_ONCE = 4,
    SHORTEST_LONG_ROW = 1024,
    MOST_GROUP_STEPS = 4, // for a row, if there are too few rows to fill the device
    LEAST_LANE_SHARE = 8, // elements of a stream
};

// Where the kernels take over from each other.
typedef struct crossovers {
    uint32_t most_team_steps;
    uint64_t longest_short_mean; // tiles take the mean lengths between these two
    uint64_t shortest_long_mean;
} crossovers;

// A tile holds as many elements as fit in its registers. If those are narrow, or are worked out
// from less data, as the entries of a search for extremes are, it loads too little to keep memory
// busy.
static crossovers crossovers_for(const impel_view *input)
{
    const bool fills_tiles =
        input->kind == IMPEL_VIEW_MEMORY && input->type->size >= sizeof(uint32_t);
    return fills_tiles ? (crossovers){8, 4, UINT64_MAX} : (crossovers){16, 12, 384};
}

#define LONGEST_STREAM (UINT64_C(1) << 30)

enum {
    ENTRY_TOTAL,
    ENTRY_CUT,
    ENTRY_JOIN
};

#define SHARED_FILES segments_cl, segment_cuts_cl, team_totals_cl, segment_parts_cl
#define ENTRIES "reduce_segments", "cut_segments", "join_parts"
static const device_source of_rows = {
    "reduce_rows", {segments_cl, team_totals_cl, reduce_rows_cl}, {"reduce_rows"}};
static const device_source of_long_rows = {
    "reduce_long_rows",
    {segments_cl, team_totals_cl, whole_rows_cl, stretch_total_cl, reduce_long_rows_cl},
    {"reduce_rows"}};
static const device_source of_streams = {
    "reduce_streams",
    {SHARED_FILES, whole_rows_cl, stretch_total_cl, reduce_streams_cl},
    {ENTRIES}};
static const device_source of_tiles = {
    "reduce_tiles",
    {SHARED_FILES, segment_sums_cl, segment_tile_cl, window_scan_cl, reduce_tiles_cl},
    {ENTRIES}};

static demand team_demand(const impel_task *task, tuned row)
{
    const uint32_t bytes = task->as.segmented_reduce.input->type->size;
    return (demand){row, task->length.capacity, bytes, bytes, .least_pack = TEAM_PACK};
}

// Every row starts at a pack. A lane that reads a row in pieces of less than a sector counts on the
// cache to keep the rest, so it takes one row at a time.
static demand row_demand(const kernel *built, const impel_task *task)
{
    const impel_segments *const rows = &task->as.segmented_reduce.segments;
    demand needs = team_demand(task, TUNED_ROW_TOTALS);
    const shape largest = kernel_shape_for(built, needs);
    needs.most_pack = 1U << __builtin_ctzl(rows->row_length | rows->first | largest.pack);
    const bool needs_cache = needs.most_pack * needs.item_bytes < SECTOR_BYTES &&
                             rows->row_length > SECTOR_BYTES / needs.item_bytes;
    needs.most_items = needs.most_pack * (needs_cache ? 1 : MOST_ROWS_AT_ONCE);
    return needs;
}

// The lanes that total one row, or 0 if it would take them too many steps.
static uint32_t team_for(const kernel *built, const impel_task *task, uint32_t most_steps)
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
    return divide_up(packs, team) <= (team == 1 ? MOST_LONE_STEPS : most_steps) ? team : 0;
}

static impel_status plan_rows(kernel *built, const impel_task *task, uint32_t team)
{
    const impel_segments *const rows = &task->as.segmented_reduce.segments;
    const shape fitted = kernel_fit(built, row_demand(built, task));
    const uint32_t at_once = fitted.group / team * (fitted.items / fitted.pack);
    const shares groups = {divide_up(segment_capacity(rows), at_once), .are_apart = true};
    bind_segments(built, task->length, rows);
    kernel_define(built, "TEAM", team);
    kernel_keep(built, &groups, sizeof groups);
    return kernel_finish(built, &of_rows, groups.count);
}

// A shorter row gets a smaller group.
static demand long_row_demand(const kernel *built, const impel_task *task)
{
    const uint32_t bytes = task->as.segmented_reduce.input->type->size;
    demand needs = {TUNED_LONG_ROW_TOTALS, task->length.capacity, bytes, bytes,
                    .local_per_subgroup = bytes};
    const shape largest = kernel_shape_for(built, needs);
    const uint64_t length = task->as.segmented_reduce.segments.row_length;
    needs.most_group = largest.lanes;
    while (needs.most_group < largest.group && (uint64_t)needs.most_group * largest.items < length)
        needs.most_group *= 2;
    return needs;
}

static bool suits_long_rows(const kernel *built, const impel_task *task)
{
    const impel_segments *const rows = &task->as.segmented_reduce.segments;
    const shape fitted = kernel_shape_for(built, long_row_demand(built, task));
    const bool fills_device =
        segment_capacity(rows) >= 2 * (uint64_t)kernel_device(built)->compute_units;
    return rows->row_length > 0 && rows->row_length <= LONGEST_STREAM && fitted.lanes > 1 &&
           (rows->row_length | rows->first) % fitted.pack == 0 &&
           (fills_device || rows->row_length <= (uint64_t)MOST_GROUP_STEPS * fitted.tile);
}

static impel_status plan_long_rows(kernel *built, const impel_task *task)
{
    const impel_segments *const rows = &task->as.segmented_reduce.segments;
    const shares groups = {segment_capacity(rows), .are_apart = true};
    kernel_fit(built, long_row_demand(built, task));
    bind_segments(built, task->length, rows);
    kernel_keep(built, &groups, sizeof groups);
    return kernel_finish(built, &of_long_rows, groups.count);
}

static impel_status finish_with_parts(kernel *built, const impel_task *task,
                                      const device_source *source, uint64_t count)
{
    const uint32_t bytes = task->as.segmented_reduce.input->type->size;
    kernel_scratch(built, "first_parts", "input_t", count, bytes);
    kernel_scratch(built, "last_parts", "input_t", count, bytes);
    kernel_scratch(built, "crossed", "u32", count, sizeof(uint32_t));
    return kernel_finish(built, source, count);
}

// There are as many streams as the device runs at once, and they take whole rows if they can.
static impel_status plan_streams(kernel *built, const impel_task *task, bool are_short)
{
    const impel_segments *const segments = &task->as.segmented_reduce.segments;
    demand needs = team_demand(task, are_short ? TUNED_SHORT_TOTALS : TUNED_LONG_TOTALS);
    needs.least_pack = are_short ? needs.least_pack : 0; // long ones are totalled by whole rows
    const shape fitted = kernel_fit(built, needs);
    const uint64_t streams = kernel_filling_groups(built) * (fitted.group / fitted.lanes);
    uint64_t most =
        min_u64(divide_up(walk_length(task->length, segments), streams), LONGEST_STREAM);
    const bool takes_rows = segments->row_length > 0 && segments->row_length <= most;
    most = round_up(most + 1,
                    takes_rows ? segments->row_length : (uint64_t)fitted.lanes * LEAST_LANE_SHARE);
    kernel_define(built, "SEGMENTS_AT_ONCE", are_short ? SHORT_SEGMENTS_AT_ONCE : 1);
    return finish_with_parts(built, task, &of_streams,
                             share_out(built, task->length, segments, most, 1, streams).count);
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
    const uint32_t tile = kernel_fit(built, needs).tile;
    const shares tiles = share_out(built, task->length, &reduce->segments, tile, CUT_ALIGNMENT,
                                   kernel_filling_groups(built));
    return finish_with_parts(built, task, &of_tiles, tiles.count);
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

    const crossovers limits = crossovers_for(reduce->input);
    const uint32_t team =
        reduce->segments.row_length > 0 ? team_for(built, task, limits.most_team_steps) : 0;
    if (team > 0)
        return plan_rows(built, task, team);
    const uint64_t mean = mean_length(task->length, &reduce->segments);
    if (mean >= SHORTEST_LONG_ROW && suits_long_rows(built, task))
        return plan_long_rows(built, task);
    const bool are_short = mean <= limits.longest_short_mean;
    const bool has_lanes = kernel_shape_for(built, team_demand(task, TUNED_LONG_TOTALS)).lanes > 1;
    if (has_lanes && (are_short || mean >= limits.shortest_long_mean))
        return plan_streams(built, task, are_short);
    return plan_tiles(built, task);
}

static impel_status launch(kernel *built, const impel_task *task, void *queue)
{
    (void)task;
    const shares *const all = kernel_kept(built);
    const uint64_t subgroups = subgroups_for(built, all->count);
    IMPEL_TRY(kernel_launch(built, queue, ENTRY_CUT, all->cutters, 0));
    IMPEL_TRY(kernel_launch(built, queue, ENTRY_TOTAL,
                            kernel_source(built) == &of_streams ? subgroups : all->count,
                            all->count));
    return kernel_launch(built, queue, ENTRY_JOIN, all->are_apart ? 0 : subgroups, all->count);
}

const primitive segmented_reduce_primitive = {plan, launch};
