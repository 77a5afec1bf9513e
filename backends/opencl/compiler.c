// Chooses a device's build options, and turns source into a program binary.
#include "compiler.h"

#include "backends/common/ptx.h"
#include "backends/opencl/prelude.cl.h"

#include <stdio.h>

enum {
    OPTION_BYTES = 96,
    FIRST_WITH_SCOPES = 70, // the PTX in the prelude needs sm_70
    MAX_CONTEXT_DEVICES = 64,
};

static bool has_fp32(cl_device_id device, cl_device_fp_config wanted)
{
    return (opencl_number(device, CL_DEVICE_SINGLE_FP_CONFIG) & wanted) == wanted;
}

static void choose_options(cl_device_id device, char options[OPTION_BYTES])
{
    const bool rounds = has_fp32(device, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
    const bool has_ptx = opencl_find_quirks(device).ptx_capability >= FIRST_WITH_SCOPES;
    // Without -w, some drivers print a count of warnings on the process's standard error.
    (void)snprintf(options, OPTION_BYTES, "-cl-std=CL1.2 -w%s%s",
                   rounds ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
                   has_ptx ? " -DIMPEL_PTX" : "");
}

void opencl_compiler_describe(cl_device_id device, impel_device_info *info)
{
    char version[96];
    char driver[48];
    char options[OPTION_BYTES];
    opencl_text(device, CL_DEVICE_VERSION, version, sizeof version);
    opencl_text(device, CL_DRIVER_VERSION, driver, sizeof driver);
    choose_options(device, options);
    (void)snprintf(info->compiler, sizeof info->compiler, "%s, driver %s, %s", version, driver,
                   options);

    info->features = 0;
    info->subgroup_width = 1;
    if (opencl_has_extension(device, "cl_khr_fp64"))
        info->features |= IMPEL_FEATURE_F64;
    if (opencl_has_extension(device, "cl_khr_int64_base_atomics"))
        info->features |= IMPEL_FEATURE_ATOMICS_64;
    if (has_fp32(device, CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST |
                             CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT))
        info->features |= IMPEL_FEATURE_IEEE;

    const uint32_t capability = opencl_find_quirks(device).ptx_capability;
    if (capability)
        (void)snprintf(info->architecture, sizeof info->architecture, "sm_%u", capability);
    if (capability >= FIRST_WITH_SCOPES) {
        info->features |=
            IMPEL_FEATURE_SUBGROUPS | IMPEL_FEATURE_LOOK_BACK | IMPEL_FEATURE_ORDERED_GROUPS;
        info->subgroup_width = 32;
    }
}

const char *opencl_prelude(void *device)
{
    (void)device;
    return prelude_cl;
}

static impel_status fail_with_log(const opencl_device *device, cl_program program)
{
    size_t size = 0;
    (void)cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = core->allocate(size + 1);
    if (!log)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    (void)cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    const impel_status status = core->fail(IMPEL_ERROR_COMPILE, "%s", log);
    core->release(log);
    return status;
}

// If the driver refuses `more_options`, which may be NULL, it is asked again without them.
static impel_status build(const opencl_device *device, cl_program program, const char *more_options)
{
    char options[OPTION_BYTES];
    char extended[2 * OPTION_BYTES];
    choose_options(device->id, options);
    cl_int result = CL_INVALID_BUILD_OPTIONS;
    if (more_options) {
        (void)snprintf(extended, sizeof extended, "%s %s", options, more_options);
        result = cl.BuildProgram(program, 1, &device->id, extended, NULL, NULL);
    }
    if (result == CL_INVALID_BUILD_OPTIONS)
        result = cl.BuildProgram(program, 1, &device->id, options, NULL, NULL);
    return result == CL_BUILD_PROGRAM_FAILURE ? fail_with_log(device, program)
                                              : opencl_check(result, "build a program");
}

impel_status opencl_build(const opencl_device *device, cl_program program)
{
    return build(device, program, device->quirks.own_options);
}

// With PTX, the prelude adds a member of no size to each struct with padding. An operator then does
// not compile if it initialises such a struct inside an array or another struct without the inner
// braces. That is valid C, so a source that fails is tried again without the member.
static impel_status build_source(const opencl_device *device, cl_program program)
{
    const impel_status status = opencl_build(device, program);
    if (status != IMPEL_ERROR_COMPILE || device->quirks.ptx_capability == 0)
        return status;
    core->log(IMPEL_LOG_COMPILE, "opencl: compiling again, without the guard for padded structs");
    return build(device, program, "-DIMPEL_PLAIN_STRUCTS");
}

// A program lists a binary for each device of its context, and only ours has been built.
static impel_status fetch_binary(cl_program program, void **binary, size_t *bytes)
{
    size_t sizes[MAX_CONTEXT_DEVICES] = {0};
    void *binaries[MAX_CONTEXT_DEVICES] = {NULL};
    size_t list_bytes = 0;
    IMPEL_TRY(opencl_check(
        cl.GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, &list_bytes),
        "size a program's binary"));
    size_t ours = 0;
    while (ours + 1 < MAX_CONTEXT_DEVICES && sizes[ours] == 0)
        ours++;
    if (sizes[ours] == 0)
        return core->fail(IMPEL_ERROR_SYSTEM, "the OpenCL driver gives no program binary");
    binaries[ours] = core->allocate(sizes[ours]);
    if (!binaries[ours])
        return IMPEL_ERROR_OUT_OF_MEMORY;
    const cl_int result =
        cl.GetProgramInfo(program, CL_PROGRAM_BINARIES, list_bytes, binaries, NULL);
    if (result != CL_SUCCESS) {
        core->release(binaries[ours]);
        return opencl_check(result, "give a program's binary");
    }
    *binary = binaries[ours];
    *bytes = sizes[ours];
    return IMPEL_OK;
}

// A driver that takes inline PTX gives PTX as its binary.
static impel_status mend_binary(const opencl_device *device, void **binary, size_t *bytes)
{
    if (!device->quirks.ptx_capability || !ptx_needs_mending(*binary, *bytes))
        return IMPEL_OK;
    const impel_status status = ptx_mend(binary, bytes);
    if (status != IMPEL_OK)
        core->release(*binary);
    return status;
}

impel_status opencl_compile(void *device, const char *source, void **binary, size_t *bytes)
{
    cl_context context = ((opencl_device *)device)->context;
    cl_int result = CL_SUCCESS;
    IMPEL_TRY(compiler_check());
    cl_program program = cl.CreateProgramWithSource(context, 1, &source, NULL, &result);
    IMPEL_TRY(opencl_check(result, "create a program"));
    impel_status status = build_source(device, program);
    if (status == IMPEL_OK)
        status = fetch_binary(program, binary, bytes);
    if (status == IMPEL_OK)
        status = mend_binary(device, binary, bytes);
    (void)cl.ReleaseProgram(program);
    compiler_watch_exit();
    return status;
}
