// Plans and launches device/select.cl.
#include "kernels/primitives/chain.h"

#include "chain.cl.h"
#include "count_sums.cl.h"
#include "select.cl.h"
#include "tagged.cl.h"
#include "tree.cl.h"

// A test that compares neighbours, as in impel_unique, loads one extra element for each pack.
// Longer packs make that cheaper.
#define LEAST_PACK 4

static const device_source source = {"select",
                                     {count_sums_cl, tree_cl, tagged_cl, chain_cl, select_cl},
                                     {"clear_states", "sum_totals", "select_tiles"}};

static impel_status plan(kernel *built, const impel_task *task)
{
    const bool in_place = task->primitive == IMPEL_PRIMITIVE_SELECT_IN_PLACE;
    const impel_select_task *const select =
        in_place ? &task->as.select_in_place.select : &task->as.select;
    const uint64_t capacity = task->length.capacity;
    const uint32_t bytes = select->input->type->size;
    kernel_length(built, "length_of", task->length);
    kernel_reader(built, "input", select->input, TILED);
    kernel_tester(built, "keep", select->keep, select->input->type);
    kernel_writer(built, "selected", select->selected, ONE_BY_ONE);
    kernel_writer(built, "rejected", select->rejected, ONE_BY_ONE);
    kernel_writer(built, "count", select->count, ONE_BY_ONE);
    kernel_capacity(built, "selected_capacity", select->selected_capacity, capacity);
    kernel_capacity(built, "rejected_capacity", select->rejected_capacity,
                    select->rejected ? capacity : 0);

    const uint32_t link_bytes = bind_tally(built, capacity)->size;
    const demand needs = {TUNED_SELECT, task->length.capacity, .item_bytes = bytes,
                          .local_per_item = bytes,
                          .least_pack = bytes <= sizeof(uint64_t) ? LEAST_PACK : 0};
    kernel_fit(built, chain_demand(needs, sizeof(uint32_t), link_bytes));
    const uint64_t tiles = tiles_for(built, capacity);
    if (in_place && tiles > 1 && !states_can_pass(built, kernel_shape(built), link_bytes))
        return IMPEL_DECLINED;
    kernel_define(built, "IN_PLACE", in_place);
    chain_bind(built, tiles, link_bytes, true);
    return kernel_finish(built, &source, tiles);
}

const primitive select_primitive = {plan, chain_launch_task};
const primitive select_in_place_primitive = {plan, chain_launch_task};
