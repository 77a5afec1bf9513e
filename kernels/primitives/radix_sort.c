// Plans and launches device/radix_sweep.cl, or device/radix_alone.cl for a small input. Without
// sub-groups and look-back, device/radix_baseline.cl does all sizes.
#include "kernels/primitives/sorted.h"

#include "base/type.h"
#include "radix_alone.cl.h"
#include "radix_baseline.cl.h"
#include "radix_keys.cl.h"
#include "radix_sweep.cl.h"
#include "radix_tile.cl.h"

#define SWEEP_BITS 8
#define SWEEP_DIGITS (1U << SWEEP_BITS)
#define BASELINE_BITS 4
#define BASELINE_DIGITS (1U << BASELINE_BITS)

// A one-sweep state keeps two bits for its tag.
#define MAX_NARROW_COUNT ((UINT64_C(1) << 30) - 1)

// The least that a one-sweep kernel needs for elements of 24 bytes.
#define MIN_SWEEP_LOCAL_BYTES 32768

enum {
    SWEEP_CLEAR,
    SWEEP_COUNT,
    SWEEP_PASS,
    SWEEP_FINISH
};
enum {
    BASELINE_COUNT,
    BASELINE_SCAN,
    BASELINE_MOVE,
    BASELINE_FINISH
};

static const device_source sweep = {"radix_sweep",
                                    {radix_keys_cl, radix_tile_cl, radix_sweep_cl},
                                    {"radix_clear", "radix_count", "radix_sweep", "radix_finish"}};
static const device_source one_group = {
    "radix_group", {radix_keys_cl, radix_tile_cl, radix_alone_cl}, {"radix_alone"}};
static const device_source one_cluster = {
    "radix_cluster", {radix_keys_cl, radix_tile_cl, radix_alone_cl}, {"radix_alone"}};
static const device_source baseline = {"radix_baseline",
                                       {radix_keys_cl, radix_baseline_cl},
                                       {"radix_count", "radix_scan", "radix_move", "radix_finish"}};

static uint64_t passes_of(const impel_radix_sort_task *sort, uint32_t digit_bits)
{
    return divide_up(sort->end_bit - sort->begin_bit, digit_bits);
}

static uint32_t element_bytes(const impel_radix_sort_task *sort)
{
    return sort->keys->type->size + (sort->values ? sort->values->type->size : 0);
}

// Groups that loop over the tiles.
static uint64_t sweepers_for(const kernel *built, uint64_t capacity)
{
    return kernel_resident_groups(built, tiles_for(built, capacity));
}

static bool can_sweep(const kernel *built, uint64_t capacity)
{
    return kernel_has(built, IMPEL_FEATURE_SUBGROUPS) &&
           kernel_has(built, IMPEL_FEATURE_LOOK_BACK) &&
           kernel_group_limit(built) >= SWEEP_DIGITS &&
           kernel_device(built)->subgroup_width >= 32 &&
           kernel_device(built)->local_bytes >= MIN_SWEEP_LOCAL_BYTES &&
           (capacity <= MAX_NARROW_COUNT || kernel_has(built, IMPEL_FEATURE_ATOMICS_64));
}

// For device/radix_tile.cl, whose counts are of type `state`.
static demand tile_demand(const impel_task *task, const impel_type *state)
{
    const impel_radix_sort_task *const sort = &task->as.radix_sort;
    const uint32_t key_bytes = sort->keys->type->size;
    const uint32_t bytes = (uint32_t)max_u64(key_bytes, element_bytes(sort) - key_bytes);
    const tuned for_keys = key_bytes > sizeof(uint32_t) ? TUNED_RADIX_WIDE : TUNED_RADIX_KEYS;
    return (demand){sort->values ? TUNED_RADIX_PAIRS : for_keys,
                    task->length.capacity,
                    bytes,
                    .local_per_item = bytes,
                    .local_per_subgroup = SWEEP_DIGITS * sizeof(uint32_t),
                    .local_fixed = (SWEEP_DIGITS + 8) * (state->size + (uint32_t)sizeof(uint32_t)),
                    .least_local = SWEEP_DIGITS * key_bytes * (uint32_t)sizeof(uint32_t),
                    .layout = LAYOUT_STRIPED};
}

static void bind_tile(kernel *built, const impel_task *task, const impel_type *state,
                      uint64_t spare_count)
{
    const impel_radix_sort_task *const sort = &task->as.radix_sort;
    bind_sorted(built, "bits_t", sort->keys, sort->values, spare_count);
    kernel_define(built, "DIGIT_BITS", SWEEP_BITS);
    kernel_type(built, "state_t", state);
    kernel_scalar(built, "passes", passes_of(sort, SWEEP_BITS));
}

static demand alone_demand(const impel_task *task, tuned row)
{
    const impel_radix_sort_task *const sort = &task->as.radix_sort;
    const uint32_t key_bytes = sort->keys->type->size;
    const uint32_t value_bytes =
        (uint32_t)round_up(element_bytes(sort) - key_bytes, sizeof(uint32_t));
    demand needs = tile_demand(task, impel_type_number(IMPEL_KIND_U32));
    needs.primitive = row;
    needs.item_bytes = sizeof(uint32_t); // none are held in registers
    needs.local_per_item = 2 * (key_bytes + value_bytes);
    needs.local_per_subgroup += (uint32_t)sizeof(uint32_t);
    needs.local_fixed += SWEEP_DIGITS * (uint32_t)sizeof(uint32_t) + key_bytes * MAILBOX_BYTES;
    return needs;
}

static bool fits_alone(const kernel *built, const impel_task *task, tuned row, uint32_t groups)
{
    const shape fitted = kernel_shape_for(built, alone_demand(task, row));
    return fitted.lanes > 1 && fitted.group >= SWEEP_DIGITS &&
           task->length.capacity <= (uint64_t)groups * fitted.tile;
}

static impel_status plan_alone(kernel *built, const impel_task *task, tuned row, uint32_t groups)
{
    kernel_fit(built, alone_demand(task, row));
    bind_tile(built, task, impel_type_number(IMPEL_KIND_U32), 0);
    kernel_define_cluster(built, groups);
    return kernel_finish(built, groups > 1 ? &one_cluster : &one_group, groups);
}

static impel_status plan_sweep(kernel *built, const impel_task *task)
{
    const uint64_t capacity = task->length.capacity;
    const bool wide = capacity > MAX_NARROW_COUNT;
    const impel_type *const state = impel_type_number(wide ? IMPEL_KIND_U64 : IMPEL_KIND_U32);
    const uint64_t most_passes = task->as.radix_sort.keys->type->size;
    kernel_fit(built, tile_demand(task, state));
    const uint64_t tiles = tiles_for(built, capacity);
    bind_tile(built, task, state, capacity);
    kernel_define(built, "WIDE_COUNTS", wide);
    kernel_scalar(built, "sweepers", sweepers_for(built, capacity));
    kernel_scratch(built, "summary", "u32", most_passes * (SWEEP_DIGITS + 2), state->size);
    kernel_scratch(built, "states", "state_t", tiles * SWEEP_DIGITS, state->size);
    return kernel_finish(built, &sweep, tiles);
}

static impel_status plan_baseline(kernel *built, const impel_task *task)
{
    const impel_radix_sort_task *const sort = &task->as.radix_sort;
    const uint32_t bytes = element_bytes(sort);
    bind_sorted(built, "bits_t", sort->keys, sort->values, task->length.capacity);
    kernel_fit(
        built,
        (demand){TUNED_RADIX_BASELINE, task->length.capacity, bytes, .shuffled_bytes = NO_SUBGROUPS,
                 .local_per_item = bytes,
                 .local_per_subgroup = BASELINE_DIGITS * sizeof(uint32_t) + sizeof(uint64_t),
                 .local_fixed = (BASELINE_DIGITS + 1) * (sizeof(uint64_t) + sizeof(uint32_t)),
                 .layout = LAYOUT_BLOCKED});
    const uint64_t sweepers = sweepers_for(built, task->length.capacity);
    kernel_define(built, "DIGIT_BITS", BASELINE_BITS);
    kernel_scalar(built, "sweepers", sweepers);
    kernel_scratch(built, "counts", "u64", sweepers * BASELINE_DIGITS, sizeof(uint64_t));
    return kernel_finish(built, &baseline, sweepers);
}

static impel_status plan(kernel *built, const impel_task *task)
{
    const impel_radix_sort_task *const sort = &task->as.radix_sort;
    const impel_type *const key = sort->keys->type;
    const uint64_t sign = type_is_signed_integer(key) ? UINT64_C(1) << (8 * key->size - 1) : 0;
    kernel_length(built, "length_of", task->length);
    kernel_type(built, "bits_t", carried_type(key));
    kernel_define(built, "FLOAT_KEYS", type_is_float(key));
    kernel_scalar(built, "flip", sort->descending ? ~sign : sign);
    kernel_scalar(built, "begin_bit", sort->begin_bit);
    kernel_scalar(built, "end_bit", sort->end_bit);
    if (!can_sweep(built, task->length.capacity))
        return plan_baseline(built, task);
    if (fits_alone(built, task, TUNED_RADIX_GROUP, 1))
        return plan_alone(built, task, TUNED_RADIX_GROUP, 1);
    const uint32_t groups = kernel_cluster_groups(built);
    if (groups > 1 && key->size >= sizeof(uint32_t) &&
        fits_alone(built, task, TUNED_RADIX_CLUSTER, groups))
        return plan_alone(built, task, TUNED_RADIX_CLUSTER, groups);
    return plan_sweep(built, task);
}

static impel_status launch_sweep(const kernel *built, const impel_task *task, void *queue)
{
    const uint64_t sweepers = sweepers_for(built, task->length.capacity);
    const uint64_t tiles = tiles_for(built, task->length.capacity);
    IMPEL_TRY(kernel_launch(built, queue, SWEEP_CLEAR, 1, 0));
    IMPEL_TRY(kernel_launch(built, queue, SWEEP_COUNT, sweepers, 0));
    for (uint64_t pass = 0; pass < passes_of(&task->as.radix_sort, SWEEP_BITS); pass++)
        IMPEL_TRY(kernel_launch(built, queue, SWEEP_PASS, tiles, pass));
    return kernel_launch(built, queue, SWEEP_FINISH, sweepers, 0);
}

static impel_status launch_baseline(const kernel *built, const impel_task *task, void *queue)
{
    const uint64_t sweepers = sweepers_for(built, task->length.capacity);
    const uint64_t passes = passes_of(&task->as.radix_sort, BASELINE_BITS);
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
    return kernel_source(built) == &sweep ? launch_sweep(built, task, queue)
                                          : launch_baseline(built, task, queue);
}

const primitive radix_sort_primitive = {plan, launch};
