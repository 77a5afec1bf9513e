// Chooses among device/reduce_rows.cl, reduce_streams.cl and reduce_tiles.cl by the segments' mean
// length, and launches the one chosen. The last two cope with any lengths.
#include "kernels/primitives/segment_tile.h"

#include "reduce_rows.cl.h"
#include "reduce_streams.cl.h"
#include "reduce_tiles.cl.h"
#include "segment_cuts.cl.h"
#include "segment_parts.cl.h"
#include "segment_sums.cl.h"
#include "segment_tile.cl.h"
#include "segments.cl.h"
#include "team_totals.cl.h"
#include <stdlib.h>
#define KNOB(name, usual) (getenv(name) ? (uint32_t)atoi(getenv(name)) : (usual))

enum {
    // Lanes trade totals once for each pack, so long packs save work.
    TEAM_PACK = 4,
    TILE_PACK = 8,

    SECTOR_BYTES = 32, // the least that a lane should read of a row
    MOST_TEAM_STEPS = 8,
    MOST_LONE_STEPS = 16, // for a team of one, which has no totals to trade
};

// Tiles take the mean lengths between these two.
#define LONGEST_SHORT_MEAN KNOB("K_SHORT", 16)
#define SHORTEST_LONG_MEAN KNOB("K_LONG", 512)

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
static const device_source of_streams = {
    "reduce_streams", {SHARED_FILES, reduce_streams_cl}, {ENTRIES}};
static const device_source of_tiles = {
    "reduce_tiles", {SHARED_FILES, segment_sums_cl, segment_tile_cl, reduce_tiles_cl}, {ENTRIES}};

static demand team_demand(const impel_task *task, tuned row)
{
    const uint32_t bytes = task->as.segmented_reduce.input->type->size;
    return (demand){row, task->length.capacity, bytes, bytes, .least_pack = TEAM_PACK};
}

// Every row starts at a pack. Rows that are taken at once must fit in the first cache together.
static demand row_demand(const kernel *built, const impel_task *task)
{
    const impel_segments *const rows = &task->as.segmented_reduce.segments;
    demand needs = team_demand(task, TUNED_ROW_TOTALS);
    const shape largest = kernel_shape_for(built, needs);
    needs.most_pack = 1U << __builtin_ctzl(rows->row_length | rows->first | largest.pack);
    needs.most_items = needs.most_pack * KNOB("K_ROWS", 4);
    return needs;
}

// The lanes that total one row, or 0 if it would take them too many steps.
static uint32_t team_for(const kernel *built, const impel_task *task)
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
    return divide_up(packs, team) <= (team == 1 ? MOST_LONE_STEPS : MOST_TEAM_STEPS) ? team : 0;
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
    const shape fitted =
        kernel_fit(built, team_demand(task, are_short ? TUNED_SHORT_TOTALS : TUNED_LONG_TOTALS));
    const uint64_t streams =
        KNOB("K_WAVES", 1) * kernel_filling_groups(built) * (fitted.group / fitted.lanes);
    uint64_t most =
        min_u64(divide_up(walk_length(task->length, segments), streams), LONGEST_STREAM);
    const bool takes_rows = segments->row_length > 0 && segments->row_length <= most;
    most = round_up(most + 1, takes_rows ? segments->row_length : (uint64_t)fitted.lanes * 8);
    kernel_define(built, "SEGMENTS_AT_ONCE", are_short ? KNOB("K_ONCE", 4) : 1);
    return finish_with_parts(built, task, &of_streams,
                             share_out(built, task->length, segments, most, 1).count);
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
    const shares tiles = share_out(built, task->length, &reduce->segments, tile, CUT_ALIGNMENT);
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

    const uint32_t team = reduce->segments.row_length > 0 ? team_for(built, task) : 0;
    if (team > 0)
        return plan_rows(built, task, team);
    const uint64_t mean = mean_length(task->length, &reduce->segments);
    const bool has_lanes = kernel_shape_for(built, team_demand(task, TUNED_LONG_TOTALS)).lanes > 1;
    if (has_lanes && (mean <= LONGEST_SHORT_MEAN || mean >= SHORTEST_LONG_MEAN))
        return plan_streams(built, task, mean <= LONGEST_SHORT_MEAN);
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
