// The HIP backend: finds AMD's devices, and leaves the rest to the code shared with CUDA.
#include "compiler.h"
#include "driver.h"
#include "targets.h"

#include <hip/hip_runtime_api.h>

enum {
    MAX_DEVICES = 64
};

// Only the devices that hiprtc can compile for.
static int ordinals[MAX_DEVICES];
static uint32_t usable_count;

static uint32_t attribute(int ordinal, hipDeviceAttribute_t which)
{
    return gpu_attribute(&hip_driver, ordinal, (int)which);
}

static impel_status find_target(int ordinal, hip_target *target)
{
    target->wave_width = attribute(ordinal, hipDeviceAttributeWarpSize);
    return hip_architecture(ordinal, target->name, sizeof target->name);
}

static impel_status probe(uint32_t *device_count)
{
    int version = 0;
    int count = 0;
    IMPEL_TRY(hip_compiler_check_clash());
    IMPEL_TRY(hip_driver_open(&version));
    IMPEL_TRY(gpu_check(&hip_driver, hip_driver.device_count(&count), "count its devices"));
    if (count == 0)
        return core->fail(IMPEL_ERROR_NO_BACKEND, "there is no AMD device");
    IMPEL_TRY(unless_packs_may_serve(hip_compiler_open(version)));

    impel_status status = IMPEL_OK;
    usable_count = 0;
    for (int ordinal = 0; ordinal < count && usable_count < MAX_DEVICES; ordinal++) {
        hip_target target;
        status = find_target(ordinal, &target);
        if (status == IMPEL_OK)
            status = hip_compiler_check_target(&target);
        if (status == IMPEL_OK)
            ordinals[usable_count++] = ordinal;
        else
            core->log(IMPEL_LOG_SELECT, "hip: passed over the runtime's device %d", ordinal);
    }
    *device_count = usable_count;
    return usable_count > 0 ? IMPEL_OK : status;
}

static impel_status describe(uint32_t index, impel_device_info *info)
{
    const int ordinal = ordinals[index];
    hip_target target;
    IMPEL_TRY(find_target(ordinal, &target));
    hip_compiler_describe(&target, info);
    info->kind = attribute(ordinal, hipDeviceAttributeIntegrated) ? IMPEL_DEVICE_INTEGRATED_GPU
                                                                  : IMPEL_DEVICE_DISCRETE_GPU;
    info->compute_units = attribute(ordinal, hipDeviceAttributeMultiprocessorCount);
    info->max_group_size = attribute(ordinal, hipDeviceAttributeMaxThreadsPerBlock);
    info->local_bytes = attribute(ordinal, hipDeviceAttributeMaxSharedMemoryPerBlock);
    // On AMD's cards, one work-group may take all of a compute unit's registers and local memory.
    if (info_has_resources(info)) {
        info->unit_registers = attribute(ordinal, hipDeviceAttributeMaxRegistersPerBlock);
        info->unit_work_items = attribute(ordinal, hipDeviceAttributeMaxThreadsPerMultiProcessor);
        info->unit_local_bytes = info->local_bytes;
        info->cache_bytes = attribute(ordinal, hipDeviceAttributeL2CacheSize);
    }
    return gpu_describe(&hip_driver, ordinal, info);
}

// HIP's stream-ordered pool is not used. Freeing into it queues a marker, which may land behind
// another stream's held work, and some releases fail to allocate from it where hipMalloc works.
static impel_status open_device(uint32_t index, void **device)
{
    const int ordinal = ordinals[index];
    return gpu_device_create(&hip_driver, hip_context(ordinal), ordinal, NULL, device);
}

static impel_status device_wrap(impel_native_device native, uint32_t *index, void **device)
{
    for (*index = 0; *index < usable_count; ++*index) {
        if ((uintptr_t)ordinals[*index] == native.device)
            return open_device(*index, device);
    }
    return core->fail(IMPEL_ERROR_ARGUMENT, "HIP has no usable device %d", (int)native.device);
}

static impel_native_device device_native(void *device)
{
    return (impel_native_device){NULL, (uintptr_t)((gpu_device *)device)->ordinal};
}

static impel_status compile(void *device, const char *source, void **binary, size_t *bytes)
{
    hip_target target;
    IMPEL_TRY(compiler_check()); // the runtime goes at exit too
    IMPEL_TRY(find_target(((gpu_device *)device)->ordinal, &target));
    return hip_compile(&target, source, binary, bytes);
}

static impel_status target_rank(uint32_t index, const impel_device_info *target, uint32_t *rank)
{
    hip_target own;
    IMPEL_TRY(find_target(ordinals[index], &own));
    *rank = 0;
    return hip_target_check(&own, target);
}

const impel_backend *impel_plugin(const impel_services *services)
{
    static impel_backend backend = {
        .struct_size = sizeof backend,
        .abi_major = IMPEL_ABI_MAJOR,
        .abi_minor = IMPEL_ABI_MINOR,
        .name = "hip",
        .priority = 300,
        .probe = probe,
        .describe = describe,
        .open = open_device,
        .prelude = hip_prelude,
        .compile = compile,
        .target_describe = hip_target_describe,
        .target_compile = hip_target_compile,
        .target_rank = target_rank,
        .compiler_status = hip_compiler_status,
        .device_wrap = device_wrap,
        .device_native = device_native,
    };
    core = services;
    gpu_fill_slots(&backend);
    return &backend;
}
