// Finds the runtime's hiprtc, keeps it from targets that it cannot take, and chooses its options.
#include "compiler.h"

#include "backends/common/clash.h"
#include "backends/common/gpu/rtc.h"
#include "backends/hip/prelude.cl.h"

#include <dlfcn.h>
#include <hip/hiprtc.h>
#include <stdio.h>
#include <string.h>

_Static_assert((int)RTC_OUT_OF_MEMORY == HIPRTC_ERROR_OUT_OF_MEMORY &&
                   (int)RTC_COMPILATION == HIPRTC_ERROR_COMPILATION,
               "hiprtc's results are those of rtc.h");

enum {
    KERNEL_ARGUMENT_BYTES = 4096
};

static rtc_compiler compiler = {.title = "hiprtc"};
static rtc_output code_object;
static int version;
static bool is_open;

#define SYMBOL(field, name, parameters) {"hiprtc" #name, &compiler.field, SYMBOL_REQUIRED},
static const library_symbol symbols[] = {
    {"hiprtcGetErrorString", &compiler.explain, SYMBOL_REQUIRED},
    {"hiprtcGetCodeSize", &code_object.size, SYMBOL_REQUIRED},
    {"hiprtcGetCode", &code_object.get, SYMBOL_REQUIRED},
    RTC_FUNCTIONS(SYMBOL)};

// The code object manager is the library in which hiprtc's LLVM lives.
static void *open_code_object_manager(int flags)
{
    void *manager = dlopen("libamd_comgr.so.3", RTLD_LAZY | flags);
    return manager ? manager : dlopen("libamd_comgr.so.2", RTLD_LAZY | flags);
}

static void load_code_object_manager(void)
{
    (void)open_code_object_manager(RTLD_LOCAL);
}

impel_status hip_compiler_check_clash(void)
{
    if (is_loaded("libclang-cpp") && !is_loaded("libamd_comgr") &&
        would_crash(load_code_object_manager))
        return core->fail(IMPEL_ERROR_NO_BACKEND,
                          "HIP's compiler cannot share libLLVM with the OpenCL driver or other "
                          "library that this process has loaded; use IMPEL_BACKEND=hip");
    return IMPEL_OK;
}

impel_status hip_compiler_open(int runtime_version)
{
    // It began as part of the runtime, and from HIP 7 on it is only in a library of its own.
    char own[32];
    char runtime[32];
    version = runtime_version;
    (void)snprintf(own, sizeof own, "libhiprtc.so.%d", version / HIP_MAJOR_UNIT);
    (void)snprintf(runtime, sizeof runtime, "libamdhip64.so.%d", version / HIP_MAJOR_UNIT);
    const library hiprtc = {
        .title = "hiprtc",
        .names = (const char *const[]){own, runtime, NULL},
        .root_variable = "ROCM_PATH",
        .root = "/opt/rocm",
        .symbols = symbols,
        .symbol_count = LENGTH_OF(symbols),
    };
    IMPEL_TRY(library_open(&hiprtc));

    // The first program loads the code object manager.
    void *program = NULL;
    const rtc_result result = compiler.create(&program, " ", "impel", 0, NULL, NULL);
    if (result != RTC_SUCCESS)
        return core->fail(IMPEL_ERROR_NO_BACKEND, "hiprtc does not start: %s",
                          compiler.explain(result));
    (void)compiler.destroy(&program);
    compiler_watch_exit();
    is_open = true;
    return IMPEL_OK;
}

impel_status hip_compiler_status(void)
{
    return is_open ? IMPEL_OK : hip_compiler_open(version);
}

static int processor_length(const hip_target *target)
{
    return (int)strcspn(target->name, ":");
}

impel_status hip_compiler_check_target(const hip_target *target)
{
    void *manager = is_open ? open_code_object_manager(RTLD_NOLOAD) : NULL;
    void *found[] = {manager ? dlsym(manager, "amd_comgr_get_isa_count") : NULL,
                     manager ? dlsym(manager, "amd_comgr_get_isa_name") : NULL};
    struct {
        int (*count)(size_t *count);
        int (*name)(size_t index, const char **name);
    } isa;
    memcpy(&isa, found, sizeof isa);
    size_t count = 0;
    if (!isa.count || !isa.name || isa.count(&count) != 0)
        return IMPEL_OK; // there is no one to ask

    char wanted[96];
    (void)snprintf(wanted, sizeof wanted, "amdgcn-amd-amdhsa--%.*s", processor_length(target),
                   target->name);
    for (size_t i = 0; i < count; i++) {
        const char *name = NULL;
        if (isa.name(i, &name) == 0 && strcmp(name, wanted) == 0)
            return IMPEL_OK;
    }
    return core->fail(IMPEL_ERROR_UNSUPPORTED, "the hiprtc of HIP %d.%d cannot compile for %s",
                      version / HIP_MAJOR_UNIT, version % HIP_MAJOR_UNIT / HIP_MINOR_UNIT,
                      target->name);
}

// Operator bodies are C, which allows narrowing in braces. The width is passed because HIP 7 has
// no constant for it.
static void choose_options(const hip_target *target, char options[RTC_OPTION_BYTES])
{
    (void)snprintf(options, RTC_OPTION_BYTES,
                   "--offload-arch=%s -O3 -ffp-contract=off -w -Wno-c++11-narrowing "
                   "-DIMPEL_WAVE_WIDTH=%u",
                   target->name, target->wave_width);
}

void hip_compiler_describe(const hip_target *target, impel_device_info *info)
{
    char options[RTC_OPTION_BYTES];
    choose_options(target, options);
    (void)snprintf(info->architecture, sizeof info->architecture, "%.*s", processor_length(target),
                   target->name);
    (void)snprintf(info->compiler, sizeof info->compiler, "hiprtc of HIP %d.%d.%d, %s",
                   version / HIP_MAJOR_UNIT, version % HIP_MAJOR_UNIT / HIP_MINOR_UNIT,
                   version % HIP_MINOR_UNIT, options);
    if (!is_open)
        (void)snprintf(info->compiler, sizeof info->compiler,
                       "without hiprtc, so only packs give kernels");
    // Groups are not ordered: a card of several dies deals them out, and each die runs its own.
    info->features = IMPEL_FEATURE_ADDRESSES | IMPEL_FEATURE_MAPS_PINNED | IMPEL_FEATURE_F64 |
                     IMPEL_FEATURE_IEEE | IMPEL_FEATURE_ATOMICS_64 | IMPEL_FEATURE_SUBGROUPS |
                     IMPEL_FEATURE_LOOK_BACK;
    info->subgroup_width = target->wave_width;
    info->argument_bytes = KERNEL_ARGUMENT_BYTES;
}

const char *hip_prelude(void *device)
{
    (void)device;
    return prelude_cl;
}

impel_status hip_compile(const hip_target *target, const char *source, void **binary, size_t *bytes)
{
    char options[RTC_OPTION_BYTES];
    choose_options(target, options);
    IMPEL_TRY(hip_compiler_check_target(target));

    static const char namespace_end[] = "\n}\n"; // see the prelude
    const size_t size = strlen(source) + sizeof namespace_end;
    char *whole = core->allocate(size);
    if (!whole)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    (void)snprintf(whole, size, "%s%s", source, namespace_end);
    const impel_status status =
        rtc_compile(&compiler, rtc_fetch, &code_object, options, whole, binary, bytes);
    core->release(whole);
    return status;
}
