// Builds a device's table of tile shapes. Only the H100's shapes have been measured. Another GPU
// gets them scaled to its own resources, or gets a cautious table if too little is known of it.
#include "kernels/tuning/tuning.h"

#include "base/allocate.h"
#include "base/arithmetic.h"
#include "base/ledger.h"
#include "base/plan.h"
#include "base/words.h"
#include "kernels/tuning/saved.h"
#include "kernels/tuning/tables.h"
#include "kernels/tuning/text.h"
#include <stdio.h>
#include <stdlib.h>

// Prefetching is turned off if the shared cache has less than this for each compute unit.
// Prefetched data would then evict data that is in use.
#define LEAST_CACHE_A_UNIT (UINT64_C(256) << 10)

// Every GPU of the last ten years can hold this many work-items on a compute unit.
#define USUAL_WORK_ITEMS 1024

#define ROOMIEST_GROUP 512

static void lay_over(tuning rows[TUNED_COUNT], const tuning given[TUNED_COUNT])
{
    for (uint32_t row = 0; row < TUNED_COUNT; row++)
        if (given[row].group > 0)
            rows[row] = given[row];
}

// Scales an H100 shape to another GPU. Each work-item keeps as many elements and registers as on an
// H100, and a compute unit gets as many work-items as it has room for. kernel_fit deals with local
// memory later.
static tuning scaled_to(const impel_device_info *device, tuning shape, tuning cautious)
{
    uint64_t work_items = (uint64_t)shape.group * shape.resident;
    work_items = work_items * device->unit_registers / HOPPER_REGISTERS;
    work_items =
        min_u64(work_items, device->unit_work_items ? device->unit_work_items : USUAL_WORK_ITEMS);
    // The largest groups use every register on an H100, and other compilers need a few more. So
    // these groups get fewer elements for each work-item.
    if (shape.group > ROOMIEST_GROUP && shape.item_bytes > cautious.item_bytes)
        shape.item_bytes = cautious.item_bytes;
    // One sub-group adds up the totals of all the sub-groups, one in each lane. So a group cannot
    // have more sub-groups than a sub-group has lanes.
    const uint64_t most_group = (uint64_t)device->subgroup_width * device->subgroup_width;
    shape.group = (uint32_t)min_u64(shape.group, most_group);
    shape.resident = (uint32_t)max_u64(work_items / shape.group, 1);

    // A prefetch must reach beyond the tiles that are being worked on. Their number grows with the
    // compute units, so the distance does too.
    const uint64_t units = max_u64(device->compute_units, 1);
    shape.ahead_kib = device->cache_bytes / units < LEAST_CACHE_A_UNIT
                          ? 0
                          : (uint32_t)divide_up(shape.ahead_kib * units, HOPPER_UNITS);
    return shape;
}

static bool is_measured(const impel_device_info *device)
{
    return strcmp(device->architecture, "sm_90") == 0 &&
           !list_has_word(secure_getenv("IMPEL_DISABLE"), "measured_shapes");
}

static const char *take_built_in(const impel_device_info *device, shape_table *table)
{
    const bool is_software = device->kind == IMPEL_DEVICE_SOFTWARE;
    const bool is_derived = !is_software && !is_measured(device) && device->unit_registers > 0 &&
                            device->features & IMPEL_FEATURE_SUBGROUPS;
    for (input_size size = INPUT_LARGE; size < INPUT_SIZES; size++) {
        tuning *const rows = table->rows[size];
        lay_over(rows, cautious_shapes);
        if (is_software)
            lay_over(rows, software_shapes);
        else if (is_derived || is_measured(device))
            for (input_size larger = INPUT_LARGE; larger <= size; larger++)
                lay_over(rows, hopper_shapes[larger]);
        for (uint32_t row = 0; is_derived && row < TUNED_COUNT; row++)
            rows[row] = scaled_to(device, rows[row], cautious_shapes[row]);
    }
    table->unit_local_bytes = is_derived ? device->unit_local_bytes : 0;
    if (is_software)
        return "the table for software devices";
    if (is_derived)
        return "derived from the device's resources";
    return is_measured(device) ? "measured on an H100" : "the table for unknown GPUs";
}

static void take_text(shape_table *table, const char *text, const char *source)
{
    const size_t length = strlen(table->origin);
    if (shapes_read(text, table) > 0)
        (void)snprintf(table->origin + length, sizeof table->origin - length, ", then %s", source);
}

void shape_table_build_untuned(const impel_device_info *device, shape_table *table)
{
    (void)snprintf(table->origin, sizeof table->origin, "%s", take_built_in(device, table));
    take_text(table, device->tile_shapes, "the plugin's");
}

void shape_table_build(const impel_device_info *device, shape_table *table)
{
    shape_table_build_untuned(device, table);
    char *const saved = saved_shapes_read(device);
    take_text(table, saved, "`impel tune`");
    host_release(saved);
    take_text(table, secure_getenv("IMPEL_TUNE"), "IMPEL_TUNE");
}

const shape_table *shape_table_of(const impel_plan *plan)
{
    ledger *const kept = plan_ledger(plan);
    shape_table *known = atomic_load_explicit(&kept->shapes, memory_order_acquire);
    shape_table *const made = known ? NULL : host_allocate(sizeof *made);
    if (!made)
        return known;
    shape_table_build(plan->info, made);
    if (atomic_compare_exchange_strong(&kept->shapes, &known, made))
        return made;
    host_release(made); // another thread came first
    return known;
}
