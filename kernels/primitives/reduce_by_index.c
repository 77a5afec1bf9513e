// Plans and launches device/reduce_by_index.cl. Sums into many bins go to sum_by_index.h instead.
#include "kernels/primitives/sum_by_index.h"

#include "bin_peers.cl.h"
#include "reduce_by_index.cl.h"

enum {
    FEWEST_BIN_BITS = 3, // tasks with up to 8 bins all share one kernel
    // A table for each work-item is fastest, until the tables take so much local memory that few
    // groups fit on a compute unit.
    MOST_OWN_TABLE_BYTES = 192,
    FEWEST_WORK_ITEMS = 64,
    // Tables for more bins than this leave room for so few sub-groups that atomics are faster.
    MOST_BINS_TO_SUM_IN_TABLES = 2048,
};

enum {
    ENTRY_FILL,
    ENTRY_JOIN
};

static const device_source source = {
    "reduce_by_index", {bin_peers_cl, reduce_by_index_cl}, {"fill_bins", "join_bins"}};

static impel_status plan_tables(kernel *built, const impel_task *task)
{
    const impel_reduce_by_index_task *const reduce = &task->as.reduce_by_index;
    const impel_type *const type = reduce->input->type;
    uint32_t bin_bits = FEWEST_BIN_BITS;
    while (UINT64_C(1) << bin_bits < reduce->bin_count)
        bin_bits++;
    const uint64_t table_bytes = (uint64_t)(type->size + 1) << bin_bits; // with the flags
    if (table_bytes > kernel_device(built)->local_bytes)
        return IMPEL_DECLINED;

    demand needs = {TUNED_REDUCE_BY_INDEX, task->length.capacity,
                    type->size + (uint32_t)sizeof(uint32_t), .shuffled_bytes = type->size};
    if (table_bytes <= MOST_OWN_TABLE_BYTES)
        needs.local_per_thread = (uint32_t)table_bytes;
    else
        needs.local_per_subgroup = (type->size + (uint32_t)sizeof(uint32_t)) << bin_bits;
    const shape fitted = kernel_shape_for(built, needs);
    if (fitted.group < FEWEST_WORK_ITEMS || !kernel_is_roomy(built, needs))
        return IMPEL_DECLINED;
    kernel_fit(built, needs);

    const uint64_t fillers = looping_groups_for(built, task->length.capacity);
    kernel_define(built, "BIN_BITS", bin_bits);
    kernel_define(built, "OWN_TABLES", needs.local_per_thread > 0 || fitted.lanes == 1);
    kernel_scalar(built, "fillers", fillers);
    kernel_scratch(built, "partials", "u32", fillers * reduce->bin_count,
                   pair_bytes(type, impel_type_number(IMPEL_KIND_U32)));
    return kernel_finish(built, &source, fillers);
}

static impel_status plan(kernel *built, const impel_task *task)
{
    const impel_reduce_by_index_task *const reduce = &task->as.reduce_by_index;
    if (has_fixed_order(task, reduce->input))
        return IMPEL_DECLINED;
    kernel_length(built, "length_of", task->length);
    kernel_reader(built, "bins", reduce->bins, TILED);
    kernel_reader(built, "input", reduce->input, TILED);
    kernel_reader(built, "initial", reduce->initial, ONE_BY_ONE);
    kernel_writer(built, "output", reduce->output, ONE_BY_ONE);
    kernel_operator(built, "combine", reduce->combine, reduce->input->type);
    kernel_scalar(built, "bin_count", reduce->bin_count);

    const bool has_many_bins = reduce->bin_count > MOST_BINS_TO_SUM_IN_TABLES;
    if (has_many_bins && sum_by_index_suits(built, task))
        return sum_by_index_plan(built, task);
    return plan_tables(built, task);
}

static impel_status launch(kernel *built, const impel_task *task, void *queue)
{
    if (sum_by_index_was_planned(built))
        return sum_by_index_launch(built, task, queue);
    IMPEL_TRY(kernel_launch(built, queue, ENTRY_FILL,
                            looping_groups_for(built, task->length.capacity), 0));
    return kernel_launch(built, queue, ENTRY_JOIN,
                         subgroups_for(built, task->as.reduce_by_index.bin_count), 0);
}

const primitive reduce_by_index_primitive = {plan, launch};
