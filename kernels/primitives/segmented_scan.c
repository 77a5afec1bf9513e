// Plans and launches device/segmented_scan.cl.
#include "kernels/primitives/chain.h"
#include "kernels/primitives/segment_tile.h"

#include "chain.cl.h"
#include "segment_cuts.cl.h"
#include "segment_sums.cl.h"
#include "segment_tile.cl.h"
#include "segmented_scan.cl.h"
#include "segments.cl.h"
#include "tagged.cl.h"
#include "window_scan.cl.h"

enum {
    ENTRY_CUT = CHAIN_ENTRIES
};

static const device_source source = {
    "segmented_scan",
    {segments_cl, segment_cuts_cl, segment_sums_cl, segment_tile_cl, window_scan_cl, tagged_cl,
     chain_cl, segmented_scan_cl},
    {"clear_states", "sum_totals", "scan_segments", "cut_segments"}};

static impel_status plan(kernel *built, const impel_task *task)
{
    const impel_segmented_scan_task *const scan = &task->as.segmented_scan;
    kernel_reader(built, "input", scan->input, TILED);
    kernel_reader(built, "initial", scan->initial, ONE_BY_ONE);
    kernel_writer(built, "output", scan->output, TILED);
    kernel_operator(built, "combine", scan->combine, scan->input->type);
    kernel_define(built, "STARTS_FROM_INITIAL", scan->initial != NULL);
    demand needs = tile_demand(task, scan->input, TUNED_SEGMENTED_SCAN);
    needs.least_pack = WINDOW_PACK;
    if (has_fixed_order(task, scan->input) || !tiles_fit(built, needs))
        return IMPEL_DECLINED;

    kernel_fit(built, needs);
    const shares tiles = share_out(built, task->length, &scan->segments);
    chain_bind(built, tiles.are_apart ? 1 : tiles.count, link_bytes(scan->input), true);
    return kernel_finish(built, &source, tiles.count);
}

static impel_status launch(kernel *built, const impel_task *task, void *queue)
{
    (void)task;
    const shares *const tiles = kernel_kept(built);
    IMPEL_TRY(kernel_launch(built, queue, ENTRY_CUT, tiles->cutters, 0));
    if (tiles->are_apart)
        return kernel_launch(built, queue, ENTRY_CHAIN_TILES, tiles->count, 0);
    return chain_launch(built, queue, tiles->count);
}

const primitive segmented_scan_primitive = {plan, launch};
