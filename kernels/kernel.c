// Runs a primitive's planner, finds or compiles the kernel that it has bound, and launches that.
// fit.c has the part of kernel.h that chooses the tile shape.
#include "kernels/kernel.h"

#include "base/ledger.h"
#include "base/plan.h"
#include "kernels/program.h"

uint32_t kernel_cluster_groups(const kernel *built)
{
    const bool usable = kernel_has(built, IMPEL_FEATURE_CLUSTERS) && !built->avoids_clusters;
    return usable ? kernel_device(built)->cluster_groups : 1;
}

void kernel_define_cluster(kernel *built, uint32_t groups)
{
    built->is_cluster = groups > 1;
    kernel_define(built, "CLUSTER", groups);
}

// Only a compiled kernel shows how large its groups can be, and whether its cluster fits.
impel_status kernel_plan(impel_plan *plan, kernel_target target, kernel_planner *planner,
                         const void *request, kernel **made)
{
    const uint64_t scratch_before = plan->scratch_bytes;
    bool avoids_clusters = false;
    for (uint32_t limit = target.info->max_group_size;;) {
        first_room room;
        kernel *const built = *made = kernel_begin(plan, target, limit, &room);
        if (!built)
            return IMPEL_ERROR_OUT_OF_MEMORY;
        built->avoids_clusters = avoids_clusters;
        plan->scratch_bytes = scratch_before;
        const impel_status status = planner(built, request);
        if (status == IMPEL_OK)
            return kernel_end(built);
        if (built->too_large && built->is_cluster)
            avoids_clusters = true;
        else
            limit = built->shape.group / 2;
        if (!built->too_large || limit == 0)
            return status;
    }
}

impel_status kernel_plan_next(kernel *built, kernel_planner *planner, const void *request)
{
    return kernel_plan(built->plan, built->target, planner, request, &built->next);
}

const kernel *kernel_next(const kernel *built)
{
    return built->next;
}

uint32_t kernel_group_limit(const kernel *built)
{
    return built->group_limit;
}

shape kernel_shape(const kernel *built)
{
    return built->shape;
}

const device_source *kernel_source(const kernel *built)
{
    return built->source;
}

static impel_status check_arguments(const kernel *built)
{
    const launch_word *const words = built->words.items;
    uint32_t count = built->words.count;
    if (!kernel_has(built, IMPEL_FEATURE_ADDRESSES))
        for (uint32_t i = 0; i < built->words.count; i++)
            count += words[i].memory != NULL;
    const uint64_t limit =
        min_u64(kernel_device(built)->argument_bytes, MAX_WORDS * sizeof(uint64_t));
    if (count * sizeof(uint64_t) <= limit)
        return IMPEL_OK;
    return fail(IMPEL_ERROR_LIMIT,
                "its views, values and captures take %zu bytes of kernel "
                "arguments; the limit on this device is %lu",
                count * sizeof(uint64_t), limit);
}

impel_status kernel_finish(kernel *built, const device_source *source, uint64_t most_groups)
{
    IMPEL_TRY(built->status);
    IMPEL_TRY(check_arguments(built));
    if (most_groups > INT32_MAX)
        return fail(IMPEL_ERROR_LIMIT, "the input needs over %d work-groups", INT32_MAX);
    built->source = source;
    return program_find(built);
}

uint64_t kernel_filling_groups(const kernel *built)
{
    return max_u64(kernel_device(built)->compute_units, 1) * max_u64(built->resident, 4);
}

uint64_t kernel_resident_groups(const kernel *built, uint64_t tiles)
{
    return min_u64(tiles, max_u64(kernel_filling_groups(built), tiles * built->shape.tile >> 30));
}

impel_status kernel_launch(const kernel *built, void *queue, uint32_t entry, uint64_t groups,
                           uint64_t launch_value)
{
    if (groups == 0)
        return IMPEL_OK;
    uint64_t values[MAX_WORDS];
    void *handles[MAX_WORDS];
    uint64_t misaligned = 0;
    impel_launch launch = {
        .struct_size = sizeof launch,
        .group_count = (uint32_t)groups,
        .group_size = built->shape.group,
        .local_bytes = built->local_bytes,
        .word_count = built->words.count,
        .handles = handles,
        .words = values,
    };
    const launch_word *const words = built->words.items;
    for (uint32_t i = 0; i < built->words.count; i++) {
        const impel_memory *const memory = words[i].memory;
        values[i] = words[i].value + (memory ? memory->offset : 0);
        if (memory && kernel_has(built, IMPEL_FEATURE_ADDRESSES))
            values[i] += (uintptr_t)memory->handle;
        else if (memory)
            handles[launch.handle_count++] = memory->handle;
        misaligned |= values[i] & words[i].pack_mask;
    }
    values[WORD_LAUNCH_VALUE] = launch_value;
    values[WORD_ALIGNED] = misaligned == 0;

    ledger_count(plan_ledger(built->plan), IMPEL_COUNTER_LAUNCHES);
    return built->plan->backend->launch(queue, built->entries[entry], &launch);
}
