// Plans and launches device/scan.cl.
#include "kernels/primitives/chain.h"

#include "chain.cl.h"
#include "scan.cl.h"
#include "scan_kernel.cl.h"
#include "scan_sums.cl.h"
#include "tagged.cl.h"
#include "tree.cl.h"

static const device_source source = {
    "scan",
    {scan_sums_cl, tree_cl, tagged_cl, chain_cl, scan_cl, scan_kernel_cl},
    {"clear_states", "sum_totals", "scan_tiles"}};

static impel_status plan(kernel *built, const impel_task *task)
{
    const impel_scan_task *const scan = &task->as.scan;
    const uint32_t bytes = scan->input->type->size;
    kernel_length(built, "length_of", task->length);
    kernel_reader(built, "input", scan->input, TILED);
    kernel_reader(built, "initial", scan->initial, ONE_BY_ONE);
    kernel_writer(built, "output", scan->output, TILED);
    kernel_operator(built, "combine", scan->combine, scan->input->type);
    kernel_define(built, "IS_EXCLUSIVE", scan->initial && task->primitive == IMPEL_PRIMITIVE_SCAN);
    const tuned row = bytes > sizeof(uint32_t) ? TUNED_SCAN_WIDE : TUNED_SCAN;
    // Lanes shuffle one total for each pack. That is too often if a pack is a single large element,
    // so ask for at least two.
    const demand needs = {row, task->length.capacity, .item_bytes = bytes, .least_pack = 2};
    kernel_fit(built, chain_demand(needs, bytes, bytes));

    const uint64_t tiles = tiles_for(built, task->length.capacity);
    chain_bind(built, tiles, bytes, !task->reproducible);
    return kernel_finish(built, &source, tiles);
}

const primitive scan_primitive = {plan, chain_launch_task};
const primitive scan_from_primitive = {plan, chain_launch_task};
