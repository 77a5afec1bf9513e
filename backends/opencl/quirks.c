// Recognises the drivers that have quirks.
#include "quirks.h"

#include <string.h>

static const opencl_quirks pocl_quirks = {
    .compiles_at_launch = true,
    // PoCL takes clang's own options only as part of a definition, and clang then splits at the
    // tab.
    .quiet_option = "-DIMPEL_QUIET=1\t-fno-caret-diagnostics",
};

static opencl_quirks nvidia_quirks(cl_device_id device)
{
    const uint64_t major = opencl_number(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV);
    const uint64_t minor = opencl_number(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
    return (opencl_quirks){
        .ptx_capability = (uint32_t)(10 * major + minor),
        .own_local_bytes = 64,
        .misstates_kernel_limits = true,
        .starts_in_order = true,
        .leaves_markers_untimed = true,
    };
}

opencl_quirks opencl_find_quirks(cl_device_id device)
{
    // PoCL's CUDA driver has NVIDIA's attributes too, but not its compiler.
    if (opencl_has_extension(device, "cl_nv_compiler_options"))
        return nvidia_quirks(device);
    char version[128];
    opencl_text(device, CL_DEVICE_VERSION, version, sizeof version);
    return strcasestr(version, "pocl") ? pocl_quirks : (opencl_quirks){0};
}
