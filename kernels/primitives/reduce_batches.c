// Sizes the batches and regions of device/reduce_batches.cl.
#include "kernels/primitives/reduce_batches.h"

#include "kernels/primitives/segment_cuts.h"
#include "kernels/primitives/states.h"

#include "reduce_batches.cl.h"
#include "segments.cl.h"
#include "stretch_total.cl.h"
#include "tagged.cl.h"
#include "team_totals.cl.h"
#include "whole_rows.cl.h"

enum {
    ENTRY_BATCHES = STATE_ENTRIES
};

enum {
    BATCH_ELEMENTS = 1024, // what a sub-group's batch should hold
    LONGEST_BATCH = 256,   // in segments

    // A batch is light, and so is reduced by its own team, if it has no more elements than
    // LIGHT_TILES of the team's tiles. For a sub-group, LIGHT_MEANS times the mean batch is light
    // too.
    LIGHT_TILES = 4,
    LIGHT_MEANS = 8,

    // How many elements a work-item loads at once when it reduces a segment by itself.
    FEWEST_FOLDED = 4,
    MOST_FOLDED = 16,
};

// Limits what one team reduces at once, since the kernel counts those elements in 32 bits.
#define LONGEST_SLICE (UINT64_C(1) << 30)

static const device_source source = {
    "reduce_batches",
    {segments_cl, team_totals_cl, tagged_cl, whole_rows_cl, stretch_total_cl, reduce_batches_cl},
    {"clear_states", "reduce_batches"}};

typedef struct batching {
    uint64_t batch; // segments
    uint64_t batch_count;
    uint64_t most_light; // elements
    uint64_t region;
    uint64_t batch_groups;
    uint64_t region_groups;
    uint32_t teams; // in a group
} batching;

static tuned row_for(batch_team team)
{
    return team == TEAM_GROUP ? TUNED_LONG_TOTALS : TUNED_SHORT_TOTALS;
}

static demand demand_of(const kernel *built, const impel_task *task, batch_team team)
{
    const uint32_t bytes = task->as.segmented_reduce.input->type->size;
    return (demand){row_for(team),
                    task->length.capacity,
                    bytes,
                    bytes,
                    .local_per_subgroup = bytes,
                    .most_pack = kernel_device(built)->subgroup_width,
                    .least_pack = 2,
                    .passes_through = true};
}

// The group size for one segment of `mean` elements. Shorter segments get smaller groups.
static uint32_t group_for(shape largest, uint64_t mean)
{
    uint32_t group = largest.lanes;
    while (group < largest.group && (uint64_t)group * largest.items < mean)
        group *= 2;
    return group;
}

// With few segments, batches are short enough to give every sub-group of the device one. Very short
// segments leave a quarter of the sub-groups to the regions, so that all can run at once.
static uint64_t batch_for(const impel_segments *segments, uint64_t mean, uint32_t lanes,
                          uint64_t device_teams)
{
    const uint64_t teams = mean < lanes ? device_teams - device_teams / 4 : device_teams;
    const uint64_t filling = divide_up(segment_capacity(segments) + 1, teams);
    const uint64_t wanted = divide_up(BATCH_ELEMENTS, max_u64(mean, 1));
    const uint64_t batch = min_u64(min_u64(wanted, filling), LONGEST_BATCH);
    return mean < lanes || batch > lanes ? round_up(batch, lanes) : batch;
}

static batching batching_for(const impel_task *task, batch_team team, shape fitted,
                             uint64_t filling_groups)
{
    const impel_segments *const segments = &task->as.segmented_reduce.segments;
    const uint64_t length = task->length.capacity;
    const uint64_t mean = mean_length(task->length, segments);
    batching made = {.teams = team == TEAM_GROUP ? 1 : fitted.group / fitted.lanes};
    const uint64_t device_teams = filling_groups * made.teams;
    made.batch = team == TEAM_GROUP ? 1 : batch_for(segments, mean, fitted.lanes, device_teams);
    made.batch_count = max_u64(divide_up(segment_capacity(segments), made.batch), 1);

    const uint64_t team_tile = fitted.tile / made.teams;
    uint64_t light = LIGHT_TILES * team_tile;
    if (team == TEAM_SUBGROUP)
        light = max_u64(light, LIGHT_MEANS * made.batch * (mean + 1));
    else if (made.batch_count >= filling_groups / 2 && segments->row_length > 0)
        light = max_u64(light, mean); // enough rows to fill the device without regions
    const uint64_t shortest_region = mean < fitted.lanes ? light : light / LIGHT_TILES;
    const uint64_t share = max_u64(divide_up(length, device_teams), shortest_region);
    made.region = min_u64(round_up(share, team_tile), LONGEST_SLICE);
    made.most_light = min_u64(max_u64(light, made.region), LONGEST_SLICE);

    const bool are_rows = segments->row_length > 0;
    const uint64_t most_in_batch = are_rows ? made.batch * segments->row_length : length;
    const bool may_be_heavy = most_in_batch > made.most_light;
    const bool are_all_heavy = may_be_heavy && are_rows && made.batch == 1;
    made.region_groups = may_be_heavy ? divide_up(length, made.region * made.teams) : 0;
    made.batch_groups = are_all_heavy ? 0 : divide_up(made.batch_count, made.teams);
    return made;
}

impel_status batches_plan(kernel *built, const impel_task *task, batch_team team)
{
    const impel_segments *const segments = &task->as.segmented_reduce.segments;
    const impel_type *const total = task->as.segmented_reduce.input->type;
    const uint64_t mean = mean_length(task->length, segments);
    demand needs = demand_of(built, task, team);
    const shape largest = kernel_shape_for(built, needs);
    if (!states_can_pass(built, largest, total->size))
        return IMPEL_DECLINED;
    needs.most_group = team == TEAM_GROUP ? group_for(largest, mean) : 0;
    // Work-items reduce most very short segments by themselves, so that code gets more registers,
    // and the code in which lanes share a segment gets fewer.
    const bool are_very_short = mean < largest.lanes;
    const uint64_t folded = are_very_short ? min_u64(largest.items, MOST_FOLDED) : 0;
    needs.most_items = are_very_short ? MOST_FOLDED / 2 : 0;
    kernel_define(built, "FOLDED_AT_ONCE", max_u64(folded, FEWEST_FOLDED));
    const shape fitted = kernel_fit(built, needs);
    const batching made = batching_for(task, team, fitted, kernel_filling_groups(built));
    const uint64_t regions = made.region_groups * made.teams;
    bind_segments(built, task->length, segments);
    kernel_define(built, "BY_GROUP", team == TEAM_GROUP);
    kernel_define(built, "WHOLE_PACKS",
                  segments->row_length > 0 &&
                      (segments->row_length | segments->first) % fitted.pack == 0);
    kernel_type(built, "link_t", total);
    // With segments of varying length, always compile the code for regions. A short input launches
    // none, but then shares its kernel with long inputs.
    states_bind(built, regions, total->size, regions > 0 || segments->row_length == 0);
    const uint64_t input_bytes = max_u64(kernel_widest_packed(built), 1);
    const uint64_t ahead_bytes =
        (uint64_t)kernel_tuning(built, row_for(team), task->length.capacity).ahead_kib << 10;
    kernel_define(built, "INPUT_BYTES", input_bytes);
    kernel_scalar(built, "segments_ahead", ahead_bytes / input_bytes / max_u64(mean, 1));
    kernel_scalar(built, "batch", made.batch);
    kernel_scalar(built, "batch_count", made.batch_count);
    kernel_scalar(built, "most_light", made.most_light);
    kernel_scalar(built, "region", made.region);
    kernel_scalar(built, "region_groups", made.region_groups);
    const uint64_t groups = made.batch_groups + made.region_groups;
    kernel_keep(built, &groups, sizeof groups);
    return kernel_finish(built, &source, groups);
}

bool batches_were_planned(const kernel *built)
{
    return kernel_source(built) == &source;
}

impel_status batches_launch(kernel *built, void *queue)
{
    const uint64_t groups = *(const uint64_t *)kernel_kept(built);
    IMPEL_TRY(states_reset(built, queue));
    return kernel_launch(built, queue, ENTRY_BATCHES, groups, groups);
}
