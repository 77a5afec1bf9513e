// Plans and launches device/scan_in_runs.cl.
#include "kernels/primitives/chain.h"
#include "kernels/primitives/window_scan.h"

#include "chain.cl.h"
#include "run_starts.cl.h"
#include "scan_in_runs.cl.h"
#include "scan_kernel.cl.h"
#include "segment_sums.cl.h"
#include "tagged.cl.h"
#include "window_scan.cl.h"

static const device_source source = {"scan_in_runs",
                                     {segment_sums_cl, run_starts_cl, window_scan_cl, tagged_cl,
                                      chain_cl, scan_in_runs_cl, scan_kernel_cl},
                                     {"clear_states", "sum_totals", "scan_tiles"}};

static impel_status plan(kernel *built, const impel_task *task)
{
    const impel_scan_in_runs_task *const scan = &task->as.scan_in_runs;
    if (!scan->keys || has_fixed_order(task, scan->input))
        return IMPEL_DECLINED;
    kernel_length(built, "length_of", task->length);
    kernel_reader(built, "keys", scan->keys, TILED);
    kernel_reader(built, "input", scan->input, TILED);
    kernel_reader(built, "initial", scan->initial, ONE_BY_ONE);
    kernel_writer(built, "output", scan->output, TILED);
    kernel_operator(built, "equal", scan->equal, scan->keys->type);
    kernel_operator(built, "combine", scan->combine, scan->input->type);
    kernel_define(built, "STARTS_FROM_INITIAL", scan->initial != NULL);

    demand needs = window_demand(task, scan->input, TUNED_SCAN_IN_RUNS);
    needs.item_bytes += scan->keys->type->size;
    needs.least_pack = WINDOW_PACK;
    if (!kernel_is_roomy(built, needs))
        return IMPEL_DECLINED;
    kernel_fit(built, needs);
    const uint64_t tiles = tiles_for(built, task->length.capacity);
    chain_bind(built, tiles, link_bytes(scan->input), true);
    return kernel_finish(built, &source, tiles);
}

const primitive scan_in_runs_primitive = {plan, chain_launch_task};
