// Plans and launches device/segmented_reduce.cl and device/segmented_scan.cl, which share their
// tiles.
#include "kernels/primitives/chain.h"
#include "kernels/primitives/segment_cuts.h"

#include "chain.cl.h"
#include "segment_cuts.cl.h"
#include "segment_sums.cl.h"
#include "segment_tile.cl.h"
#include "segmented_reduce.cl.h"
#include "segmented_scan.cl.h"
#include "segments.cl.h"
#include "tagged.cl.h"

// A pack's flags are one word, and a window starts at a multiple of this many elements.
#define CUT_ALIGNMENT 32

// Lanes trade totals once for each pack, so long packs save work. But they make stores less even.
#define REDUCED_PACK 8
#define SCANNED_PACK 2

// Work-items that fold longer rows than this would all use the same few banks of local memory.
#define LONGEST_FOLDED_ROW 12

enum {
    REDUCE_CUT,
    REDUCE_TILES,
    REDUCE_JOIN
};
enum {
    SCAN_CUT = CHAIN_ENTRIES
};

static const device_source reduce_source = {
    "segmented_reduce",
    {segments_cl, segment_cuts_cl, segment_sums_cl, segment_tile_cl, segmented_reduce_cl},
    {"cut_segments", "reduce_segments", "join_parts"}};
static const device_source scan_source = {
    "segmented_scan",
    {segments_cl, segment_cuts_cl, segment_sums_cl, segment_tile_cl, tagged_cl, chain_cl,
     segmented_scan_cl},
    {"clear_states", "sum_totals", "scan_segments", "cut_segments"}};

typedef struct launches {
    uint64_t tiles;
    uint64_t cutters; // groups
    bool are_apart;   // no segment crosses from one tile to the next
} launches;

static uint32_t link_bytes(const impel_view *input)
{
    return pair_bytes(input->type, impel_type_number(IMPEL_KIND_U32));
}

static demand tile_demand(const impel_task *task, const impel_view *input, tuned row)
{
    return (demand){row,
                    task->length.capacity,
                    input->type->size,
                    input->type->size,
                    .local_per_thread = sizeof(uint32_t), // a flag for each item
                    .local_per_subgroup = link_bytes(input),
                    .local_fixed = 3 * link_bytes(input) + 32,
                    .most_items = CUT_ALIGNMENT};
}

// The order of a reproducible total depends on the elements' indices, which these tiles ignore.
static bool suits(const kernel *built, const impel_task *task, const impel_view *input,
                  demand needs)
{
    return !(task->reproducible && type_holds_float(input->type)) &&
           kernel_is_roomy(built, needs) &&
           kernel_shape_for(built, needs).tile >= 4 * CUT_ALIGNMENT;
}

// A bit for each multiple of `row_length` below 32.
static uint32_t row_edges(uint64_t row_length)
{
    uint32_t edges = 0;
    for (uint64_t place = 0; place < 32; place += row_length)
        edges |= 1U << place;
    return edges;
}

static launches share_out(kernel *built, impel_length length, const impel_segments *segments)
{
    const uint32_t tile = kernel_shape(built).tile;
    launches counts = {0};
    bind_segments(built, length, segments);
    kernel_define(built, "CUT_ALIGNMENT", CUT_ALIGNMENT);
    if (segments->row_length > 0) {
        const uint64_t lead = segments->first % CUT_ALIGNMENT;
        kernel_scalar(built, "row_edges", row_edges(segments->row_length));
        counts.tiles = tiles_for(built, lead + segment_capacity(segments) * segments->row_length);
        counts.are_apart = lead == 0 && tile % segments->row_length == 0;
    } else {
        counts.tiles = bind_cuts(built, walk_length(length, segments), tile - CUT_ALIGNMENT);
        counts.cutters = subgroups_for(built, counts.tiles + 1);
    }
    counts.are_apart = counts.are_apart || counts.tiles == 1;
    kernel_keep(built, &counts, sizeof counts);
    return counts;
}

static impel_status plan_reduce(kernel *built, const impel_task *task)
{
    const impel_segmented_reduce_task *const reduce = &task->as.segmented_reduce;
    const uint32_t bytes = reduce->input->type->size;
    kernel_reader(built, "input", reduce->input, TILED);
    kernel_reader(built, "initial", reduce->initial, ONE_BY_ONE);
    kernel_writer(built, "output", reduce->output, ONE_BY_ONE);
    kernel_operator(built, "combine", reduce->combine, reduce->input->type);
    kernel_define(built, "STARTS_FROM_INITIAL", 0);
    demand needs = tile_demand(task, reduce->input, TUNED_SEGMENTED_REDUCE);
    needs.local_per_item = bytes;
    needs.least_pack = REDUCED_PACK;
    kernel_define(built, "FOLDS_ROWS",
                  reduce->segments.row_length > 0 &&
                      reduce->segments.row_length <= LONGEST_FOLDED_ROW);
    if (!suits(built, task, reduce->input, needs))
        return IMPEL_DECLINED;
    kernel_fit(built, needs);

    const uint64_t tiles = share_out(built, task->length, &reduce->segments).tiles;
    kernel_scratch(built, "first_parts", "input_t", tiles, bytes);
    kernel_scratch(built, "last_parts", "input_t", tiles, bytes);
    kernel_scratch(built, "crossed", "u32", tiles, sizeof(uint32_t));
    return kernel_finish(built, &reduce_source, tiles);
}

static impel_status launch_reduce(kernel *built, const impel_task *task, void *queue)
{
    (void)task;
    const launches *const counts = kernel_kept(built);
    IMPEL_TRY(kernel_launch(built, queue, REDUCE_CUT, counts->cutters, 0));
    IMPEL_TRY(kernel_launch(built, queue, REDUCE_TILES, counts->tiles, 0));
    return kernel_launch(built, queue, REDUCE_JOIN,
                         counts->are_apart ? 0 : subgroups_for(built, counts->tiles),
                         counts->tiles);
}

static impel_status plan_scan(kernel *built, const impel_task *task)
{
    const impel_segmented_scan_task *const scan = &task->as.segmented_scan;
    kernel_reader(built, "input", scan->input, TILED);
    kernel_reader(built, "initial", scan->initial, ONE_BY_ONE);
    kernel_writer(built, "output", scan->output, TILED);
    kernel_operator(built, "combine", scan->combine, scan->input->type);
    kernel_define(built, "STARTS_FROM_INITIAL", scan->initial != NULL);
    demand needs = tile_demand(task, scan->input, TUNED_SEGMENTED_SCAN);
    needs.least_pack = SCANNED_PACK;
    if (!suits(built, task, scan->input, needs))
        return IMPEL_DECLINED;
    kernel_fit(built, needs);

    const launches counts = share_out(built, task->length, &scan->segments);
    chain_bind(built, counts.are_apart ? 1 : counts.tiles, link_bytes(scan->input), true);
    return kernel_finish(built, &scan_source, counts.tiles);
}

static impel_status launch_scan(kernel *built, const impel_task *task, void *queue)
{
    (void)task;
    const launches *const counts = kernel_kept(built);
    IMPEL_TRY(kernel_launch(built, queue, SCAN_CUT, counts->cutters, 0));
    if (counts->are_apart)
        return kernel_launch(built, queue, ENTRY_CHAIN_TILES, counts->tiles, 0);
    return chain_launch(built, queue, counts->tiles);
}

const primitive segmented_reduce_primitive = {plan_reduce, launch_reduce};
const primitive segmented_scan_primitive = {plan_scan, launch_scan};
