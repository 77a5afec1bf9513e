// The backend's table, and its planning, which refuses whatever is newer than 1.0.
#include "serial.h"

#include <stdio.h>
#include <unistd.h>

const impel_services *services;

static impel_status prepare_all(const impel_view *const *views, size_t count)
{
    for (size_t i = 0; i < count; i++)
        IMPEL_TRY(view_prepare(views[i]));
    return IMPEL_OK;
}

#define PREPARE(...)                                 \
    prepare_all((const impel_view *[]){__VA_ARGS__}, \
                sizeof((const impel_view *[]){__VA_ARGS__}) / sizeof(void *))

// A sort needs a second copy of its rows.
static impel_status plan_sort(const impel_task *task, impel_plan *plan, const impel_view *keys,
                              const impel_view *values, const impel_view *less)
{
    const uint64_t capacity = task->length.capacity;
    const uint32_t value_size = values ? values->type->size : 0;
    if (keys->kind != IMPEL_VIEW_MEMORY || (values && values->kind != IMPEL_VIEW_MEMORY) ||
        value_size > 16)
        return services->fail(IMPEL_ERROR_SYSTEM, "serial: a sort breaks the rules of 1.0");
    plan->scratch_bytes = capacity * (keys->type->size + value_size);
    return PREPARE(keys, values, less);
}

static impel_status plan_task(const impel_task *task, impel_plan *plan)
{
    if (task->abi_minor != 0)
        return services->fail(IMPEL_ERROR_SYSTEM, "serial: the task is newer than 1.0");
    plan->may_fault = true;
    IMPEL_TRY(view_prepare(task->length.count));
    const __typeof__(task->as) *as = &task->as;
    switch (task->primitive) {
    case IMPEL_PRIMITIVE_MAP:
        return PREPARE(as->map.input, as->map.output);
    case IMPEL_PRIMITIVE_REDUCE:
        plan->scratch_bytes = 64 * (uint64_t)as->reduce.input->type->size;
        return PREPARE(as->reduce.input, as->reduce.combine, as->reduce.initial, as->reduce.output);
    case IMPEL_PRIMITIVE_SCAN:
        plan->scratch_bytes = 128 * (uint64_t)as->scan.input->type->size;
        return PREPARE(as->scan.input, as->scan.combine, as->scan.initial, as->scan.output);
    case IMPEL_PRIMITIVE_SELECT:
        return PREPARE(as->select.input, as->select.keep, as->select.selected, as->select.rejected,
                       as->select.count);
    case IMPEL_PRIMITIVE_REDUCE_BY_KEY:
        plan->scratch_bytes = 64 * (uint64_t)as->reduce_by_key.values->type->size;
        return PREPARE(as->reduce_by_key.keys, as->reduce_by_key.values, as->reduce_by_key.equal,
                       as->reduce_by_key.combine, as->reduce_by_key.keys_out,
                       as->reduce_by_key.values_out, as->reduce_by_key.count);
    case IMPEL_PRIMITIVE_RADIX_SORT:
        return plan_sort(task, plan, as->radix_sort.keys, as->radix_sort.values, NULL);
    case IMPEL_PRIMITIVE_MERGE_SORT:
        return plan_sort(task, plan, as->merge_sort.keys, as->merge_sort.values,
                         as->merge_sort.less);
    case IMPEL_PRIMITIVE_MERGE:
        return PREPARE(as->merge.second_length.count, as->merge.first_keys, as->merge.second_keys,
                       as->merge.first_values, as->merge.second_values, as->merge.values_out,
                       as->merge.keys_out, as->merge.less, as->merge.count);
    case IMPEL_PRIMITIVE_FIND:
        return PREPARE(as->find.found, as->find.index);
    case IMPEL_PRIMITIVE_HISTOGRAM:
        return PREPARE(as->histogram.bins, as->histogram.counts);
    default:
        return services->fail(IMPEL_ERROR_SYSTEM, "serial: the primitive is newer than 1.0");
    }
}

static impel_status probe(uint32_t *device_count)
{
    *device_count = 1;
    return IMPEL_OK;
}

static impel_status describe(uint32_t index, impel_device_info *info)
{
    (void)index;
    snprintf(info->name, sizeof info->name, "The ten primitives of 1.0");
    info->kind = IMPEL_DEVICE_SOFTWARE;
    info->features = IMPEL_FEATURE_ADDRESSES | IMPEL_FEATURE_HOST_MEMORY | IMPEL_FEATURE_F64 |
                     IMPEL_FEATURE_IEEE | IMPEL_FEATURE_ATOMICS_64;
    info->memory_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    info->compute_units = 1;
    return IMPEL_OK;
}

const impel_backend *impel_plugin(const impel_services *given)
{
    static impel_backend backend = {
        .struct_size = sizeof backend,
        .abi_major = IMPEL_ABI_MAJOR,
        .abi_minor = IMPEL_ABI_MINOR,
        .name = "serial",
        .on_request = true,
        .probe = probe,
        .describe = describe,
    };
    for (int primitive = 0; primitive <= IMPEL_PRIMITIVE_HISTOGRAM; primitive++)
        backend.primitives[primitive] = (impel_primitive_slots){plan_task, serial_enqueue};
    services = given;
    return &backend;
}
