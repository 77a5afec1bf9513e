// The OpenCL backend: finds the usable devices of every platform.
#include "compiler.h"

#include "backends/common/clash.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_PLATFORMS = 32,
    MAX_DEVICES = 128,
    MAX_DIMENSIONS = 16,
};

static cl_device_id devices[MAX_DEVICES];
static uint32_t usable_count;

// Says why the kernels cannot run on a device; else NULL.
static const char *objection(cl_device_id device)
{
    char version[32];
    char profile[32];
    opencl_text(device, CL_DEVICE_OPENCL_C_VERSION, version, sizeof version);
    opencl_text(device, CL_DEVICE_PROFILE, profile, sizeof profile);
    if (!opencl_number(device, CL_DEVICE_AVAILABLE))
        return "is not available";
    if (!opencl_number(device, CL_DEVICE_COMPILER_AVAILABLE))
        return "has no compiler";
    if (strcmp(version, "OpenCL C 1.2") < 0)
        return "is older than OpenCL 1.2";
    if (!opencl_number(device, CL_DEVICE_ENDIAN_LITTLE))
        return "is big-endian";
    if (strcmp(profile, "FULL_PROFILE") != 0 && !opencl_has_extension(device, "cles_khr_int64"))
        return "has no 64-bit integers";
    return NULL;
}

// `reason` receives why the platform, or the last of its devices to be passed over, is of no use.
static void add_devices(cl_platform_id platform, uint32_t position, char *reason, size_t size)
{
    cl_device_id found[MAX_DEVICES];
    cl_uint count = 0;
    const cl_int result = cl.GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, found, &count);
    if (result != CL_SUCCESS || count == 0) {
        (void)snprintf(reason, size, "platform %u has no device (result %d)", position, result);
        core->log(IMPEL_LOG_SELECT, "opencl: %s", reason);
        return;
    }
    for (cl_uint i = 0; i < count && i < MAX_DEVICES && usable_count < MAX_DEVICES; i++) {
        const char *fault = objection(found[i]);
        if (!fault) {
            devices[usable_count++] = found[i];
            continue;
        }
        char name[128];
        opencl_text(found[i], CL_DEVICE_NAME, name, sizeof name);
        (void)snprintf(reason, size, "device \"%s\" %s", name, fault);
        core->log(IMPEL_LOG_SELECT, "opencl: %s", reason);
    }
}

static void load_drivers(void)
{
    cl_uint count = 0;
    (void)cl.GetPlatformIDs(0, NULL, &count);
}

static impel_status probe(uint32_t *device_count)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    IMPEL_TRY(opencl_driver_open());
    if (is_loaded("libamd_comgr") && is_loaded("libLLVM") && would_crash(load_drivers))
        return core->fail(IMPEL_ERROR_NO_BACKEND,
                          "an OpenCL driver cannot share libLLVM with HIP's compiler, which this "
                          "process has loaded; use IMPEL_BACKEND=opencl");
    const cl_int result = cl.GetPlatformIDs(MAX_PLATFORMS, platforms, &count);
    if (result == CL_PLATFORM_NOT_FOUND_KHR || (result == CL_SUCCESS && count == 0))
        return core->fail(IMPEL_ERROR_NO_BACKEND, "there is no OpenCL platform");
    IMPEL_TRY(opencl_check(result, "list its platforms"));

    char reason[192] = "";
    usable_count = 0;
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++)
        add_devices(platforms[i], i, reason, sizeof reason);
    compiler_watch_exit();
    if (usable_count == 0)
        return core->fail(IMPEL_ERROR_NO_BACKEND, "there is no usable OpenCL device: %s", reason);
    *device_count = usable_count;
    return IMPEL_OK;
}

static uint32_t clamped(uint64_t value)
{
    return value < UINT32_MAX ? (uint32_t)value : UINT32_MAX;
}

static impel_device_kind kind_of(cl_device_id device)
{
    if (!(opencl_number(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) ||
        (opencl_number(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU)) // a simulator claims both
        return IMPEL_DEVICE_SOFTWARE;
    return opencl_number(device, CL_DEVICE_HOST_UNIFIED_MEMORY) ? IMPEL_DEVICE_INTEGRATED_GPU
                                                                : IMPEL_DEVICE_DISCRETE_GPU;
}

static impel_status describe(uint32_t index, impel_device_info *info)
{
    cl_device_id device = devices[index];
    size_t extents[MAX_DIMENSIONS] = {0};
    IMPEL_TRY(opencl_check(
        cl.GetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof extents, extents, NULL),
        "describe a device"));
    const uint64_t group_size = opencl_number(device, CL_DEVICE_MAX_WORK_GROUP_SIZE);

    opencl_text(device, CL_DEVICE_NAME, info->name, sizeof info->name);
    opencl_compiler_describe(device, info);
    info->kind = kind_of(device);
    info->memory_bytes = opencl_number(device, CL_DEVICE_GLOBAL_MEM_SIZE);
    info->compute_units = clamped(opencl_number(device, CL_DEVICE_MAX_COMPUTE_UNITS));
    info->max_group_size = clamped(group_size < extents[0] ? group_size : extents[0]);
    info->argument_bytes = clamped(opencl_number(device, CL_DEVICE_MAX_PARAMETER_SIZE));
    info->local_bytes = clamped(opencl_number(device, CL_DEVICE_LOCAL_MEM_SIZE));
    info->local_bytes -= opencl_find_quirks(device).own_local_bytes;
    // Only NVIDIA's driver answers this. The size of cache that it gives is not the shared one's.
    if (info_has_resources(info))
        info->unit_registers = clamped(opencl_number(device, CL_DEVICE_REGISTERS_PER_BLOCK_NV));
    return IMPEL_OK;
}

static impel_status open_device(uint32_t index, void **device)
{
    cl_device_id id = devices[index];
    const cl_context_properties properties[] = {
        CL_CONTEXT_PLATFORM, (cl_context_properties)opencl_number(id, CL_DEVICE_PLATFORM), 0};
    cl_int result = CL_SUCCESS;
    cl_context context = cl.CreateContext(properties, 1, &id, NULL, NULL, &result);
    IMPEL_TRY(opencl_check(result, "create a context"));
    return opencl_device_create(context, id, device);
}

// A sub-device counts as the device that it is part of.
static impel_status find_device(cl_device_id id, uint32_t *index)
{
    while (id) {
        for (*index = 0; *index < usable_count; ++*index) {
            if (devices[*index] == id)
                return IMPEL_OK;
        }
        if (cl.GetDeviceInfo(id, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), &id, NULL))
            break;
    }
    return core->fail(IMPEL_ERROR_ARGUMENT, "the cl_device_id is not of a usable OpenCL device");
}

static impel_status device_wrap(impel_native_device native, uint32_t *index, void **device)
{
    cl_device_id id = (cl_device_id)native.device;
    if (!native.context)
        return core->fail(IMPEL_ERROR_ARGUMENT, "the cl_context is NULL");
    IMPEL_TRY(find_device(id, index));
    IMPEL_TRY(opencl_check(cl.RetainContext(native.context), "keep the context"));
    return opencl_device_create(native.context, id, device);
}

static impel_native_device device_native(void *opaque)
{
    const opencl_device *device = opaque;
    return (impel_native_device){device->context, (uintptr_t)device->id};
}

const impel_backend *impel_plugin(const impel_services *services)
{
    static impel_backend backend = {
        .struct_size = sizeof backend,
        .abi_major = IMPEL_ABI_MAJOR,
        .abi_minor = IMPEL_ABI_MINOR,
        .name = "opencl",
        .priority = 200,
        .probe = probe,
        .describe = describe,
        .open = open_device,
        .prelude = opencl_prelude,
        .compile = opencl_compile,
        .device_wrap = device_wrap,
        .device_native = device_native,
    };
    core = services;
    opencl_fill_slots(&backend);
    return &backend;
}
