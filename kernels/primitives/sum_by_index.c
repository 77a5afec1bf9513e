// Plans and launches device/sum_by_index.cl.
#include "kernels/primitives/sum_by_index.h"

#include "base/type.h"
#include "base/view.h"

#include "bin_peers.cl.h"
#include "popular_bins.cl.h"
#include "sum_by_index.cl.h"

enum {
    // Atomics are fast while the sums stay in the cache. With more bins, the elements are sorted.
    BIN_BITS = 20,
    SLOTS = 512,
    MOST_ITEMS = 8,
};

enum {
    ENTRY_CLEAR,
    ENTRY_ADD,
    ENTRY_DELIVER
};

static const device_source source = {"sum_by_index",
                                     {bin_peers_cl, popular_bins_cl, sum_by_index_cl},
                                     {"clear_sums", "add_to_sums", "deliver_sums"}};

static const impel_type *sum_type_for(const impel_type *values)
{
    if (type_is_float(values))
        return impel_type_number(IMPEL_KIND_F64);
    return impel_type_number(values->size > sizeof(uint32_t) ? IMPEL_KIND_U64 : IMPEL_KIND_U32);
}

static bool can_add_atomically(const kernel *built, const impel_type *sum)
{
    return (sum->size == sizeof(uint32_t) || kernel_has(built, IMPEL_FEATURE_ATOMICS_64)) &&
           (!type_is_float(sum) || kernel_has(built, IMPEL_FEATURE_F64));
}

static demand demand_of(const impel_task *task)
{
    const uint32_t bytes = task->as.reduce_by_index.input->type->size;
    return (demand){TUNED_REDUCE_BY_INDEX,
                    task->length.capacity,
                    bytes + (uint32_t)sizeof(uint32_t),
                    bytes,
                    .local_per_subgroup = SLOTS * bytes,
                    .local_fixed = 2 * SLOTS * (uint32_t)sizeof(uint32_t),
                    .most_items = MOST_ITEMS};
}

bool sum_by_index_suits(const kernel *built, const impel_task *task)
{
    const impel_reduce_by_index_task *const reduce = &task->as.reduce_by_index;
    const impel_type *const type = reduce->input->type;
    return view_is_builtin_on_arguments(reduce->combine, IMPEL_BUILTIN_PLUS) &&
           (type_is_integer(type) || type_is_float(type)) && reduce->bin_count <= 1U << BIN_BITS &&
           can_add_atomically(built, sum_type_for(type)) &&
           kernel_is_roomy(built, demand_of(task)) &&
           kernel_shape_for(built, demand_of(task)).lanes > 1;
}

impel_status sum_by_index_plan(kernel *built, const impel_task *task)
{
    const impel_reduce_by_index_task *const reduce = &task->as.reduce_by_index;
    const impel_type *const sum = sum_type_for(reduce->input->type);
    kernel_fit(built, demand_of(task));
    kernel_type(built, "sum_t", sum);
    kernel_define(built, "SUM_BYTES", sum->size);
    kernel_define(built, "SUMS_FLOATS", type_is_float(sum));
    kernel_define(built, "BIN_BITS", BIN_BITS);
    kernel_define(built, "SLOTS", SLOTS);
    kernel_scratch(built, "sums", "sum_t", reduce->bin_count, sum->size);
    return kernel_finish(built, &source,
                         max_u64(groups_for(built, reduce->bin_count),
                                 looping_groups_for(built, task->length.capacity)));
}

bool sum_by_index_was_planned(const kernel *built)
{
    return kernel_source(built) == &source;
}

impel_status sum_by_index_launch(kernel *built, const impel_task *task, void *queue)
{
    const uint64_t bin_groups = groups_for(built, task->as.reduce_by_index.bin_count);
    const uint64_t adders = looping_groups_for(built, task->length.capacity);
    IMPEL_TRY(kernel_launch(built, queue, ENTRY_CLEAR, bin_groups, 0));
    IMPEL_TRY(kernel_launch(built, queue, ENTRY_ADD, adders, adders));
    return kernel_launch(built, queue, ENTRY_DELIVER, bin_groups, 0);
}
