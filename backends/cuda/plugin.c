// The CUDA backend: finds NVIDIA's devices, and leaves the rest to the code shared with HIP.
#include "compiler.h"
#include "driver.h"
#include "targets.h"

#include <cuda.h>
#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#endif

static uint32_t attribute(int ordinal, CUdevice_attribute which)
{
    return gpu_attribute(&cuda_driver, ordinal, (int)which);
}

static uint32_t capability(int ordinal)
{
    return 10 * attribute(ordinal, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
           attribute(ordinal, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

static impel_status probe(uint32_t *device_count)
{
    int count = 0;
    int version = 0;
    IMPEL_TRY(cuda_driver_open());
    IMPEL_TRY(gpu_check(&cuda_driver, cuda_driver.device_count(&count), "count its devices"));
    IMPEL_TRY(gpu_check(&cuda_driver, cuda_driver.driver_version(&version), "give its version"));
    if (count == 0)
        return core->fail(IMPEL_ERROR_NO_BACKEND, "there is no NVIDIA device");
    *device_count = (uint32_t)count;

    // An NVRTC for all the devices is best, but an old card must not spoil the first, the fastest.
    uint32_t oldest = capability(0);
    for (int ordinal = 1; ordinal < count; ordinal++)
        oldest = capability(ordinal) < oldest ? capability(ordinal) : oldest;
    if (oldest < capability(0) && cuda_compiler_open(version, oldest) == IMPEL_OK)
        return IMPEL_OK;
    return unless_packs_may_serve(cuda_compiler_open(version, capability(0)));
}

static impel_status describe(uint32_t index, impel_device_info *info)
{
    const int ordinal = (int)index;
    cuda_compiler_describe((cuda_target){.capability = capability(ordinal)}, info);
    info->kind = attribute(ordinal, CU_DEVICE_ATTRIBUTE_INTEGRATED) ? IMPEL_DEVICE_INTEGRATED_GPU
                                                                    : IMPEL_DEVICE_DISCRETE_GPU;
    info->compute_units = attribute(ordinal, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    info->max_group_size = attribute(ordinal, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    info->local_bytes = attribute(ordinal, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    if (info->local_bytes == 0)
        info->local_bytes = attribute(ordinal, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
    if (info_has_resources(info)) {
        info->unit_registers =
            attribute(ordinal, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR);
        info->unit_work_items =
            attribute(ordinal, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
        info->unit_local_bytes =
            attribute(ordinal, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);
        info->cache_bytes = attribute(ordinal, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
    }
    return gpu_describe(&cuda_driver, ordinal, info);
}

static impel_status open_in_context(void *context, int ordinal, void **device)
{
    IMPEL_TRY(cuda_compiler_check_target(capability(ordinal)));
    const CUmemPoolProps pool = {
        .allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
        .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = ordinal},
    };
    const bool has_pools = attribute(ordinal, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED);
    IMPEL_TRY(gpu_device_create(&cuda_driver, context, ordinal, has_pools ? &pool : NULL, device));
    ((gpu_device *)*device)->launches_early = capability(ordinal) >= FIRST_THAT_AWAITS;
    return IMPEL_OK;
}

static impel_status open_device(uint32_t index, void **device)
{
    void *context = NULL;
    IMPEL_TRY(cuda_primary_context((int)index, &context));
    return open_in_context(context, (int)index, device);
}

// Without a context, the device's primary one is meant.
static impel_status device_wrap(impel_native_device native, uint32_t *index, void **device)
{
    int ordinal = (int)native.device;
    if (native.context)
        IMPEL_TRY(cuda_context_device(native.context, &ordinal));
    else
        IMPEL_TRY(cuda_primary_context(ordinal, &native.context));
    *index = (uint32_t)ordinal;
    return open_in_context(native.context, ordinal, device);
}

static impel_native_device device_native(void *opaque)
{
    const gpu_device *device = opaque;
    return (impel_native_device){device->context, (uintptr_t)device->ordinal};
}

static impel_status compile(void *device, const char *source, void **binary, size_t *bytes)
{
    const cuda_target target = {.capability = capability(((gpu_device *)device)->ordinal)};
    return cuda_compile(target, source, binary, bytes);
}

static impel_status target_rank(uint32_t index, const impel_device_info *target, uint32_t *rank)
{
    return cuda_target_rank(capability((int)index), target, rank);
}

#ifdef NVTX_VERSION
static void trace_begin(const char *name)
{
    (void)nvtxRangePushA(name);
}

static void trace_end(void)
{
    (void)nvtxRangePop();
}
#endif

const impel_backend *impel_plugin(const impel_services *services)
{
    static impel_backend backend = {
        .struct_size = sizeof backend,
        .abi_major = IMPEL_ABI_MAJOR,
        .abi_minor = IMPEL_ABI_MINOR,
        .name = "cuda",
        .priority = 300,
        .probe = probe,
        .describe = describe,
        .open = open_device,
        .prelude = cuda_prelude,
        .compile = compile,
        .target_describe = cuda_target_describe,
        .target_compile = cuda_target_compile,
        .target_rank = target_rank,
        .compiler_status = cuda_compiler_status,
        .device_wrap = device_wrap,
        .device_native = device_native,
#ifdef NVTX_VERSION
        .trace_begin = trace_begin,
        .trace_end = trace_end,
#endif
    };
    core = services;
    gpu_fill_slots(&backend);
    return &backend;
}
