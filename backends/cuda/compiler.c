// Finds an NVRTC that suits the driver and the GPU, and chooses its options.
#include "compiler.h"

#include "backends/common/gpu/rtc.h"
#include "backends/common/ptx.h"
#include "backends/cuda/prelude.cl.h"
#include "literals.h"

#include <dlfcn.h>
#include <limits.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert((int)RTC_OUT_OF_MEMORY == NVRTC_ERROR_OUT_OF_MEMORY &&
                   (int)RTC_COMPILATION == NVRTC_ERROR_COMPILATION,
               "NVRTC's results are those of rtc.h");

enum {
    OLDEST_MAJOR = 12, // the first with C++20
    MAX_ARCHITECTURES = 64,
    KERNEL_ARGUMENT_BYTES = 4096,
    PORTABLE_CLUSTER_GROUPS = 8,
};

static rtc_compiler compiler = {.title = "NVRTC"};
static rtc_output cubin;
static rtc_output ptx;
static __typeof__(nvrtcGetNumSupportedArchs) *count_architectures;
static __typeof__(nvrtcGetSupportedArchs) *list_architectures;

#define SYMBOL(field, name, parameters) {"nvrtc" #name, &compiler.field, SYMBOL_REQUIRED},
static const library_symbol symbols[] = {
    {"nvrtcGetErrorString", &compiler.explain, SYMBOL_REQUIRED},
    {"nvrtcGetCUBINSize", &cubin.size, SYMBOL_REQUIRED},
    {"nvrtcGetCUBIN", &cubin.get, SYMBOL_REQUIRED},
    {"nvrtcGetPTXSize", &ptx.size, SYMBOL_REQUIRED},
    {"nvrtcGetPTX", &ptx.get, SYMBOL_REQUIRED},
    {"nvrtcGetNumSupportedArchs", &count_architectures, SYMBOL_REQUIRED},
    {"nvrtcGetSupportedArchs", &list_architectures, SYMBOL_REQUIRED},
    RTC_FUNCTIONS(SYMBOL)};

static struct {
    int driver_version;
    uint32_t oldest_capability;
    int major;
    int minor;
    bool is_open;
} setup;

// The newest architecture that NVRTC knows and that a GPU of this capability runs, or 0.
static uint32_t best_target(uint32_t capability)
{
    int known[MAX_ARCHITECTURES];
    int count = 0;
    if (!setup.is_open) // so only packs give kernels, and those may be for this very GPU
        return capability;
    if (count_architectures(&count) != NVRTC_SUCCESS || count > MAX_ARCHITECTURES ||
        list_architectures(known) != NVRTC_SUCCESS)
        return 0;
    uint32_t best = 0;
    for (int i = 0; i < count; i++) {
        if ((uint32_t)known[i] <= capability && (uint32_t)known[i] > best)
            best = (uint32_t)known[i];
    }
    return best;
}

// A driver loads the machine code of any NVRTC of its own major version, but no newer PTX.
static bool driver_takes_ptx(void)
{
    return 1000 * setup.major + 10 * setup.minor <= setup.driver_version;
}

static const char *objection_to_target(uint32_t capability)
{
    const uint32_t target = best_target(capability);
    if (target == 0)
        return "it is too new for a GPU that old";
    if (target != capability && !driver_takes_ptx())
        return "it does not know the GPU, and its PTX is too new for the driver";
    return NULL;
}

// NVRTC opens its other half by soname, which may only work if that is loaded already.
static bool load_builtins(const char *nvrtc_path)
{
    const char *slash = strrchr(nvrtc_path, '/');
    const int folder_length = slash ? (int)(slash + 1 - nvrtc_path) : 0;
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%.*slibnvrtc-builtins.so.%d.%d", folder_length, nvrtc_path,
                   setup.major, setup.minor);
    return dlopen(path, RTLD_NOW | RTLD_LOCAL) ||
           dlopen(path + folder_length, RTLD_NOW | RTLD_LOCAL);
}

static const char *objection(const char *path)
{
    if (compiler.version(&setup.major, &setup.minor) != RTC_SUCCESS || setup.major < OLDEST_MAJOR)
        return "it is older than 12.0";
    if (setup.major > setup.driver_version / 1000)
        return "it is too new for the driver";
    Dl_info found;
    void *function = NULL;
    memcpy(&function, &compiler.version, sizeof function);
    if (!load_builtins(dladdr(function, &found) ? found.dli_fname : path))
        return "its libnvrtc-builtins is missing";
    setup.is_open = true;
    const char *const fault = objection_to_target(setup.oldest_capability);
    setup.is_open = !fault;
    return fault;
}

impel_status cuda_compiler_open(int driver_version, uint32_t capability)
{
    static const char *const names[] = {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so", NULL};
    static const library nvrtc = {
        .title = "NVRTC",
        .names = names,
        .root_variable = "CUDA_HOME",
        .root = "/usr/local/cuda",
        .symbols = symbols,
        .symbol_count = LENGTH_OF(symbols),
        .objection = objection,
    };
    setup.driver_version = driver_version;
    setup.oldest_capability = capability;
    IMPEL_TRY(library_open(&nvrtc));
    compiler_watch_exit();
    return IMPEL_OK;
}

impel_status cuda_compiler_status(void)
{
    return setup.is_open ? IMPEL_OK
                         : cuda_compiler_open(setup.driver_version, setup.oldest_capability);
}

impel_status cuda_compiler_check_target(uint32_t capability)
{
    const char *fault = objection_to_target(capability);
    if (fault)
        return core->fail(IMPEL_ERROR_UNSUPPORTED, "NVRTC %d.%d cannot compile for sm_%u: %s",
                          setup.major, setup.minor, capability, fault);
    return IMPEL_OK;
}

// Returns the form of the output: machine code for a GPU that NVRTC knows, else PTX for the driver.
static const rtc_output *choose_options(cuda_target asked, char options[RTC_OPTION_BYTES])
{
    const uint32_t target = best_target(asked.capability);
    const bool native = target == asked.capability && !asked.wants_ptx;
    const int version = 100 * setup.major + setup.minor;
    // Operator bodies are C. C++20 has its designated initialisers, and diagnostic 2361 is for the
    // narrowing in braces that C allows. The log of ptxas shows each kernel's registers and spills.
    // NVRTC's own cache would only repeat ours.
    (void)snprintf(
        options, RTC_OPTION_BYTES,
        "-arch=%s_%u -std=c++20 --fmad=false -default-device -w --diag-suppress=2361%s%s%s",
        native ? "sm" : "compute", target, version >= 1204 ? " --minimal" : "",
        version >= 1209 ? " --no-cache" : "", native ? " --ptxas-options=-v" : "");
    return native ? &cubin : &ptx;
}

bool cuda_compiler_knows(uint32_t capability)
{
    return best_target(capability) == capability;
}

static void name_compiler(cuda_target target, char *name, size_t bytes)
{
    char options[RTC_OPTION_BYTES];
    char driver[32] = "";
    (void)choose_options(target, options);
    if (setup.driver_version != ANY_DRIVER)
        (void)snprintf(driver, sizeof driver, "driver %d.%d, ", setup.driver_version / 1000,
                       setup.driver_version % 1000 / 10);
    if (setup.is_open)
        (void)snprintf(name, bytes, "NVRTC %d.%d, %s%s", setup.major, setup.minor, driver, options);
    else
        (void)snprintf(name, bytes, "%swithout NVRTC, so only packs give kernels", driver);
}

impel_status cuda_compiler_check_output(const char *name)
{
    static const char start[] = "NVRTC ";
    char *dot = NULL;
    const bool is_known = strncmp(name, start, strlen(start)) == 0;
    const long major = is_known ? strtol(name + strlen(start), &dot, 10) : LONG_MAX;
    const long minor = is_known && *dot ? strtol(dot + 1, NULL, 10) : 0;
    const long driver_major = setup.driver_version / 1000;
    const bool is_too_new =
        major > driver_major || (major == driver_major && strstr(name, "-arch=compute_") &&
                                 minor > setup.driver_version % 1000 / 10);
    return is_too_new
               ? core->fail(IMPEL_ERROR_UNSUPPORTED, "the driver is too old for code from %s", name)
               : IMPEL_OK;
}

void cuda_compiler_describe(cuda_target target, impel_device_info *info)
{
    const uint32_t capability = target.capability;
    (void)snprintf(info->architecture, sizeof info->architecture, "%s_%u",
                   target.wants_ptx ? "compute" : "sm", capability);
    name_compiler(target, info->compiler, sizeof info->compiler);
    // The hardware starts groups in order, though the programming guide does not promise it.
    info->features = IMPEL_FEATURE_ADDRESSES | IMPEL_FEATURE_MAPS_PINNED | IMPEL_FEATURE_F64 |
                     IMPEL_FEATURE_IEEE | IMPEL_FEATURE_ATOMICS_64 | IMPEL_FEATURE_SUBGROUPS |
                     IMPEL_FEATURE_LOOK_BACK | IMPEL_FEATURE_ORDERED_GROUPS;
    info->subgroup_width = 32;
    // red.async came with CUDA 12.1.
    if (best_target(capability) >= 90 &&
        (!setup.is_open || 100 * setup.major + setup.minor >= 1201) &&
        setup.driver_version >= 12010) {
        info->features |= IMPEL_FEATURE_CLUSTERS;
        info->cluster_groups = PORTABLE_CLUSTER_GROUPS;
    }
    info->argument_bytes = KERNEL_ARGUMENT_BYTES;
}

const char *cuda_prelude(void *device)
{
    (void)device;
    return prelude_cl;
}

// PTX that must be mended goes to the driver in place of NVRTC's machine code.
static impel_status fetch_mended(const rtc_compiler *nvrtc, const rtc_output *output, void *program,
                                 void **binary, size_t *bytes)
{
    void *text = NULL;
    IMPEL_TRY(rtc_fetch(nvrtc, &ptx, program, &text, bytes));
    if (!ptx_needs_mending(text, *bytes)) {
        core->release(text);
        return rtc_fetch(nvrtc, output, program, binary, bytes);
    }
    const impel_status status =
        driver_takes_ptx() ? ptx_mend(&text, bytes)
                           : core->fail(IMPEL_ERROR_UNSUPPORTED,
                                        "negating an 8- or 16-bit integer needs a driver as new as "
                                        "NVRTC %d.%d; work in 32 bits, or update the driver",
                                        setup.major, setup.minor);
    if (status == IMPEL_OK)
        *binary = text;
    else
        core->release(text);
    return status;
}

impel_status cuda_compile(cuda_target target, const char *source, void **binary, size_t *bytes)
{
    char options[RTC_OPTION_BYTES];
    const rtc_output *output = choose_options(target, options);
    const size_t size = strlen(source) + 1;
    char *rewritten = core->allocate(size);
    if (!rewritten)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    rewrite_compound_literals(memcpy(rewritten, source, size));
    const impel_status status =
        rtc_compile(&compiler, fetch_mended, output, options, rewritten, binary, bytes);
    core->release(rewritten);
    return status;
}
