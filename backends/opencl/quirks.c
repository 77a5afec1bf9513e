// Recognises the drivers that have quirks.
#include "quirks.h"

#include <stdlib.h>
#include <string.h>

// PoCL takes clang's own options only as part of a definition, and clang then splits at the tabs.
// Without the first, clang prints a count of errors on the process's standard error.
#define POCL_OPTIONS "-DIMPEL_POCL=1\t-fno-caret-diagnostics"

// From version 7, PoCL's compiler can crash on a variable that enters a loop without a value, even
// if that value is never used. This option gives every variable one.
#define POCL_7_OPTIONS POCL_OPTIONS "\t-ftrivial-auto-var-init=pattern"

static opencl_quirks pocl_quirks(cl_device_id device)
{
    char version[48];
    opencl_text(device, CL_DRIVER_VERSION, version, sizeof version);
    return (opencl_quirks){
        .reordering = OPENCL_REORDERING_FULL,
        .compiles_at_launch = true,
        .own_options = strtol(version, NULL, 10) >= 7 ? POCL_7_OPTIONS : POCL_OPTIONS,
    };
}

static opencl_quirks nvidia_quirks(cl_device_id device)
{
    const uint64_t major = opencl_number(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV);
    const uint64_t minor = opencl_number(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
    return (opencl_quirks){
        .reordering = OPENCL_REORDERING_OVERLAPS,
        .ptx_capability = (uint32_t)(10 * major + minor),
        .own_local_bytes = 64,
        .misstates_kernel_limits = true,
        .leaves_markers_untimed = true,
    };
}

opencl_quirks opencl_find_quirks(cl_device_id device)
{
    // PoCL's CUDA driver has NVIDIA's attributes too, but not its compiler.
    if (opencl_has_extension(device, "cl_nv_compiler_options"))
        return nvidia_quirks(device);
    // Of Intel's drivers, only the one for CPUs has this.
    if (opencl_has_extension(device, "cl_intel_exec_by_local_thread"))
        return (opencl_quirks){.shuts_down_at_exit = true};
    char version[128];
    opencl_text(device, CL_DEVICE_VERSION, version, sizeof version);
    return strcasestr(version, "pocl") ? pocl_quirks(device) : (opencl_quirks){0};
}
