// Chooses among the radix sorts. A small input gets device/radix_alone.cl. A larger one gets
// device/radix_sweep.cl, which may skip the low digits of wide keys (see ties.h). A device without
// sub-groups and look-back uses device/radix_baseline.cl for all sizes.
#include "kernels/primitives/radix_sweep.h"
#include "kernels/primitives/ties.h"

#include "radix_alone.cl.h"
#include "radix_baseline.cl.h"
#include "radix_buffers.cl.h"
#include "radix_keys.cl.h"
#include "radix_tile.cl.h"

#define BASELINE_BITS 4
#define BASELINE_DIGITS (1U << BASELINE_BITS)

enum {
    BASELINE_COUNT,
    BASELINE_SCAN,
    BASELINE_MOVE,
    BASELINE_FINISH
};

static const device_source one_group = {
    "radix_group",
    {radix_keys_cl, radix_buffers_cl, radix_tile_cl, radix_alone_cl},
    {"radix_alone"}};
static const device_source one_cluster = {
    "radix_cluster",
    {radix_keys_cl, radix_buffers_cl, radix_tile_cl, radix_alone_cl},
    {"radix_alone"}};
static const device_source baseline = {"radix_baseline",
                                       {radix_keys_cl, radix_buffers_cl, radix_baseline_cl},
                                       {"radix_count", "radix_scan", "radix_move", "radix_finish"}};

static uint32_t value_bytes(const sort_job *sort)
{
    return sort->values ? sort->values->type->size : 0;
}

static demand alone_demand(const sort_job *sort, tuned row)
{
    const uint32_t key_bytes = sort->keys->type->size;
    demand needs = radix_tile_demand(sort, impel_type_number(IMPEL_KIND_U32));
    needs.primitive = row;
    needs.least_group = 0;               // fits_alone rejects a group that is too small
    needs.item_bytes = sizeof(uint32_t); // no elements are held in registers
    needs.local_per_item =
        2 * (key_bytes + (uint32_t)round_up(value_bytes(sort), sizeof(uint32_t)));
    needs.local_per_subgroup += (uint32_t)sizeof(uint32_t);
    needs.local_fixed += SWEEP_DIGITS * (uint32_t)sizeof(uint32_t) + key_bytes * MAILBOX_BYTES;
    return needs;
}

static bool fits_alone(const kernel *built, const sort_job *sort, tuned row, uint32_t groups)
{
    const shape fitted = kernel_shape_for(built, alone_demand(sort, row));
    return fitted.lanes > 1 && fitted.group >= SWEEP_DIGITS &&
           sort->length.capacity <= (uint64_t)groups * fitted.tile;
}

static impel_status plan_alone(kernel *built, const sort_job *sort, tuned row, uint32_t groups)
{
    kernel_length(built, "length_of", sort->length);
    bind_radix_order(built, sort);
    kernel_fit(built, alone_demand(sort, row));
    bind_radix_tile(built, sort, impel_type_number(IMPEL_KIND_U32), (spare_copy){0, 0});
    kernel_define_cluster(built, groups);
    return kernel_finish(built, groups > 1 ? &one_cluster : &one_group, groups);
}

static impel_status plan_baseline(kernel *built, const sort_job *sort)
{
    const uint64_t capacity = sort->length.capacity;
    const uint32_t bytes = sort->keys->type->size + value_bytes(sort);
    kernel_length(built, "length_of", sort->length);
    bind_radix_order(built, sort);
    bind_sorted(built, "bits_t", sort, spare_for(built, sort, capacity));
    kernel_fit(
        built,
        (demand){TUNED_RADIX_BASELINE, capacity, bytes, .shuffled_bytes = NO_SUBGROUPS,
                 .local_per_item = bytes,
                 .local_per_subgroup = BASELINE_DIGITS * sizeof(uint32_t) + sizeof(uint64_t),
                 .local_fixed = (BASELINE_DIGITS + 1) * (sizeof(uint64_t) + sizeof(uint32_t)),
                 .layout = LAYOUT_BLOCKED});
    const uint64_t sweepers = looping_groups_for(built, capacity);
    kernel_define(built, "DIGIT_BITS", BASELINE_BITS);
    kernel_scalar(built, "sweepers", sweepers);
    kernel_scratch(built, "counts", "u64", sweepers * BASELINE_DIGITS, sizeof(uint64_t));
    return kernel_finish(built, &baseline, sweepers);
}

// How many groups sort the input in one launch, or 0 if it is too long for that.
static uint32_t groups_alone(const kernel *built, const sort_job *sort)
{
    if (fits_alone(built, sort, TUNED_RADIX_GROUP, 1))
        return 1;
    const uint32_t groups = kernel_cluster_groups(built);
    const bool fits = groups > 1 && sort->keys->type->size >= sizeof(uint32_t) &&
                      fits_alone(built, sort, TUNED_RADIX_CLUSTER, groups);
    return fits ? groups : 0;
}

static impel_status plan_sweep(kernel *built, const sort_job *sort)
{
    return leading_digits_suit(built, sort) ? leading_digits_plan(built, sort)
                                            : sweep_plan(built, sort, NULL);
}

static impel_status plan(kernel *built, const impel_task *task)
{
    const impel_radix_sort_task *const asked = &task->as.radix_sort;
    const sort_job sort = {task->length, asked->keys, asked->values,
                           .order = {NULL, (uint16_t)asked->begin_bit, (uint16_t)asked->end_bit,
                                     asked->descending, .by_radix = true}};
    if (!sweep_suits(built, task->length.capacity))
        return plan_baseline(built, &sort);
    const uint32_t groups = groups_alone(built, &sort);
    if (groups > 0)
        return plan_alone(built, &sort, groups > 1 ? TUNED_RADIX_CLUSTER : TUNED_RADIX_GROUP,
                          groups);
    return plan_sweep(built, &sort);
}

// Plans a sort whose keys are computed from the elements, which only device/radix_sweep.cl can do.
static impel_status plan_by(kernel *built, const impel_task *task)
{
    const impel_radix_sort_by_task *const asked = &task->as.radix_sort_by;
    sort_job sort = {task->length, asked->key, asked->elements,
                     .order = {NULL, (uint16_t)asked->begin_bit, (uint16_t)asked->end_bit,
                               asked->descending, .by_radix = true}};
    if (!sweep_suits(built, task->length.capacity) || groups_alone(built, &sort) > 0)
        return IMPEL_DECLINED;
    sort.maps_keys = true;
    return plan_sweep(built, &sort);
}

static impel_status launch_baseline(const kernel *built, const impel_task *task, void *queue)
{
    const impel_radix_sort_task *const sort = &task->as.radix_sort;
    const uint64_t sweepers = looping_groups_for(built, task->length.capacity);
    const uint64_t passes = divide_up(sort->end_bit - sort->begin_bit, BASELINE_BITS);
    for (uint64_t pass = 0; pass < passes; pass++) {
        IMPEL_TRY(kernel_launch(built, queue, BASELINE_COUNT, sweepers, pass));
        IMPEL_TRY(kernel_launch(built, queue, BASELINE_SCAN, 1, pass));
        IMPEL_TRY(kernel_launch(built, queue, BASELINE_MOVE, sweepers, pass));
    }
    return kernel_launch(built, queue, BASELINE_FINISH, passes % 2 ? sweepers : 0, 0);
}

static impel_status launch(kernel *built, const impel_task *task, void *queue)
{
    if (kernel_source(built) == &one_group)
        return kernel_launch(built, queue, 0, 1, 0);
    if (kernel_source(built) == &one_cluster)
        return kernel_launch(built, queue, 0, kernel_cluster_groups(built), 0);
    if (!is_sweep(built))
        return launch_baseline(built, task, queue);
    IMPEL_TRY(sweep_launch(built, queue));
    return kernel_next(built) ? ties_launch(kernel_next(built), queue) : IMPEL_OK;
}

const primitive radix_sort_primitive = {plan, launch};
const primitive radix_sort_by_primitive = {plan_by, launch};
