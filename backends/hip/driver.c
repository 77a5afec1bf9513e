// HIP's side of gpu_driver: its symbols, the operations in which CUDA differs, and what changed
// between HIP's major versions.
#include "driver.h"

#include "backends/common/clash.h"
#include "compiler.h"

#include <hip/hip_runtime_api.h>
#include <stdalign.h>
#include <stdio.h>

GPU_SAME(GPU_OUT_OF_MEMORY, hipErrorOutOfMemory);
GPU_SAME(GPU_DEINITIALIZED, hipErrorDeinitialized);
GPU_SAME(GPU_NOT_READY, hipErrorNotReady);
GPU_SAME(GPU_OUT_OF_RESOURCES, hipErrorLaunchOutOfResources);
GPU_SAME(GPU_NOT_SUPPORTED, hipErrorNotSupported);
GPU_SAME(GPU_CAPTURE_UNSUPPORTED, hipErrorStreamCaptureUnsupported);
GPU_SAME(GPU_CAPTURE_ISOLATION, hipErrorStreamCaptureIsolation);
GPU_SAME(GPU_STREAM_NON_BLOCKING, hipStreamNonBlocking);
GPU_SAME(GPU_EVENT_DISABLE_TIMING, hipEventDisableTiming);
GPU_SAME(GPU_CAPTURE_MODE_RELAXED, hipStreamCaptureModeRelaxed);
GPU_SAME(GPU_CAPTURE_STATUS_NONE, hipStreamCaptureStatusNone);
GPU_SAME(GPU_FUNCTION_MAX_THREADS, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);

// HIP 6 laid hipDeviceProp_t out anew, behind a new symbol, and renumbered hipMemoryType. The
// headers only ever describe one of the two.
enum {
    PROPERTIES_BYTES = 4096, // 792 in HIP 5 and 1472 since
    ARCHITECTURE_BYTES = 256,
    ARCHITECTURE_OFFSET_5 = 396,
    ARCHITECTURE_OFFSET_6 = 1160,
    MEMORY_TYPE_HOST_5 = 0,
    MEMORY_TYPE_HOST_6 = 1,
};
GPU_SAME(HIP_VERSION_MAJOR < 6 ? ARCHITECTURE_OFFSET_5 : ARCHITECTURE_OFFSET_6,
         offsetof(hipDeviceProp_t, gcnArchName));
GPU_SAME(HIP_VERSION_MAJOR < 6 ? MEMORY_TYPE_HOST_5 : MEMORY_TYPE_HOST_6, hipMemoryTypeHost);

static struct {
    __typeof__(hipGetErrorName) *error_name;
    __typeof__(hipGetLastError) *take_error;
    __typeof__(hipGetDevice) *device_get;
    __typeof__(hipSetDevice) *device_set;
    __typeof__(hipMemcpyAsync) *copy;
    __typeof__(hipPointerGetAttribute) *pointer_attribute;
    __typeof__(hipMemGetAddressRange) *address_range;
    __typeof__(hipExtMallocWithFlags) *allocate_special;
    __typeof__(hipStreamWaitValue32) *stream_wait_value;
    __typeof__(hipDeviceGetStreamPriorityRange) *priority_range;
    __typeof__(hipStreamCreateWithPriority) *stream_create_with_priority;
    int (*stream_device)(hipStream_t stream);
    hipError_t (*properties_5)(void *properties, int device);
    hipError_t (*properties_6)(void *properties, int device);
    int major;
} hip;

#define SYMBOL(field, cuda, name, need, parameters) {#name, &hip_driver.field, SYMBOL_##need},
static const library_symbol symbols[] = {
    {"hipGetErrorName", &hip.error_name, SYMBOL_REQUIRED},
    {"hipGetLastError", &hip.take_error, SYMBOL_REQUIRED},
    {"hipGetDevice", &hip.device_get, SYMBOL_REQUIRED},
    {"hipSetDevice", &hip.device_set, SYMBOL_REQUIRED},
    {"hipMemcpyAsync", &hip.copy, SYMBOL_REQUIRED},
    {"hipPointerGetAttribute", &hip.pointer_attribute, SYMBOL_REQUIRED},
    {"hipMemGetAddressRange", &hip.address_range, SYMBOL_REQUIRED},
    {"hipExtMallocWithFlags", &hip.allocate_special, SYMBOL_REQUIRED},
    {"hipStreamWaitValue32", &hip.stream_wait_value, SYMBOL_REQUIRED},
    {"hipDeviceGetStreamPriorityRange", &hip.priority_range, SYMBOL_OPTIONAL},
    {"hipStreamCreateWithPriority", &hip.stream_create_with_priority, SYMBOL_OPTIONAL},
    {"hipGetStreamDeviceId", &hip.stream_device, SYMBOL_OPTIONAL},
    {"hipGetDeviceProperties", &hip.properties_5, SYMBOL_OPTIONAL},
    {"hipGetDevicePropertiesR0600", &hip.properties_6, SYMBOL_OPTIONAL},
    GPU_FUNCTIONS(SYMBOL)};

// From HIP 7 on, a failure stays in the thread's last error past later successes, and the program
// would take it for one of its own.
static void forget_error(void)
{
    (void)hip.take_error();
}

static const char *explain(gpu_result result)
{
    forget_error();
    return hip.error_name((hipError_t)result);
}

static bool is_fatal(gpu_result result)
{
    switch ((hipError_t)result) {
    case hipErrorECCNotCorrectable:
    case hipErrorIllegalAddress:
    case hipErrorLaunchTimeOut:
    case hipErrorContextIsDestroyed:
    case hipErrorAssert:
    case hipErrorLaunchFailure:
        return true;
    default:
        return false;
    }
}

void *hip_context(int ordinal)
{
    return (void *)(intptr_t)ordinal;
}

static gpu_result context_get(void **context)
{
    int ordinal = 0;
    const hipError_t result = hip.device_get(&ordinal);
    *context = hip_context(ordinal);
    return (gpu_result)result;
}

static gpu_result context_set(void *context)
{
    return (gpu_result)hip.device_set((int)(intptr_t)context);
}

static bool owns_stream(void *context, void *stream)
{
    const int owner = hip.stream_device && stream ? hip.stream_device(stream) : -1;
    return owner < 0 || hip_context(owner) == context;
}

static gpu_result copy(void *to, const void *from, size_t bytes, void *stream)
{
    return (gpu_result)hip.copy(to, from, bytes, hipMemcpyDefault, stream);
}

static gpu_place locate(const void *address)
{
    void *at = (void *)address;
    void *start = NULL;
    size_t bytes = 0;
    unsigned type = 0;
    unsigned managed = 0;
    int ordinal = 0;
    if (hip.address_range(&start, &bytes, at) != hipSuccess ||
        hip.pointer_attribute(&type, HIP_POINTER_ATTRIBUTE_MEMORY_TYPE, at) != hipSuccess ||
        hip.pointer_attribute(&managed, HIP_POINTER_ATTRIBUTE_IS_MANAGED, at) != hipSuccess ||
        hip.pointer_attribute(&ordinal, HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL, at) != hipSuccess) {
        forget_error();
        return (gpu_place){.known = false};
    }
    const bool on_host = type == (hip.major < 6 ? MEMORY_TYPE_HOST_5 : MEMORY_TYPE_HOST_6);
    return (gpu_place){
        .known = true,
        .on_host = on_host,
        .everywhere = on_host || managed,
        .device = ordinal,
        .bytes = (uintptr_t)start + bytes - (uintptr_t)at,
    };
}

// A stream can only wait on a signal, which is one word that the host can write.
static gpu_result words_allocate(void **words, uint32_t *count)
{
    *count = 1;
    return (gpu_result)hip.allocate_special(words, sizeof(uint64_t), hipMallocSignalMemory);
}

static gpu_result stream_wait_word(void *stream, void *word, uint32_t value)
{
    return (gpu_result)hip.stream_wait_value(stream, word, value, hipStreamWaitValueGte,
                                             UINT32_MAX);
}

// Each priority has hardware queues of its own.
static gpu_result side_stream_create(void **stream)
{
    int lowest = 0;
    int highest = 0;
    hipStream_t made = NULL;
    hipError_t result = hip.priority_range(&lowest, &highest);
    if (result == hipSuccess)
        result = hip.stream_create_with_priority(&made, hipStreamNonBlocking, lowest);
    *stream = made;
    return (gpu_result)result;
}

gpu_driver hip_driver = {
    .title = "HIP",
    .pinned_flags = hipHostMallocPortable | hipHostMallocMapped | hipHostMallocCoherent,
    .max_launch_items = UINT32_MAX,
    // hipStreamWaitEvent takes no flags, and a capture leaves hipStreamWaitValue32 out.
    .graphs_can_wait = false,
    // hipStreamDestroy waits for a marker on a hardware queue that other streams share.
    // hipGraphExecDestroy destroys streams too, and may free a graph that is running. It is
    // undefined to record an event that is pending.
    .tolerates_busy = false,
    .must_poll_events = true,
    .load_patience_ms = 5000, // HIP does not promise that a load passes held work
    .explain = explain,
    .is_fatal = is_fatal,
    .context_get = context_get,
    .context_set = context_set,
    .owns_stream = owns_stream,
    .copy = copy,
    .locate = locate,
    .words_allocate = words_allocate,
    .stream_wait_word = stream_wait_word,
};

// A program's streams and pointers mean something only to the runtime that the program loaded.
static const char *const *choose_names(void)
{
    static const char *const names[] = {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5",
                                        "libamdhip64.so", NULL};
    for (const char *const *name = names; *name; name++) {
        if (is_loaded(*name))
            return name;
    }
    return names;
}

impel_status hip_driver_open(int *version)
{
    const library runtime = {
        .title = "the HIP runtime",
        .names = choose_names(),
        .root_variable = "ROCM_PATH",
        .root = "/opt/rocm",
        .symbols = symbols,
        .symbol_count = LENGTH_OF(symbols),
    };
    IMPEL_TRY(library_open(&runtime));

    // HIP 5 gives the second of these for the same reason.
    const hipError_t result = (hipError_t)hip_driver.init(0);
    if (result == hipErrorNoDevice || result == hipErrorInvalidDevice) {
        forget_error();
        return core->fail(IMPEL_ERROR_NO_BACKEND, "there is no AMD device");
    }
    IMPEL_TRY(gpu_check(&hip_driver, (gpu_result)result, "start"));
    IMPEL_TRY(gpu_check(&hip_driver, hip_driver.driver_version(version), "give its version"));
    hip.major = *version / HIP_MAJOR_UNIT;

    // HIP 5 has them as previews, and its earlier releases run a module's kernel in a capture.
    hip_driver.has_graphs = hip.major >= 6 && hip_driver.stream_call &&
                            hip_driver.user_object_create && hip_driver.graph_retain;
    hip_driver.instances_keep_user_objects = *version >= 6 * HIP_MAJOR_UNIT + 2 * HIP_MINOR_UNIT;
    if (hip.priority_range && hip.stream_create_with_priority)
        hip_driver.side_stream_create = side_stream_create;
    return IMPEL_OK;
}

impel_status hip_architecture(int ordinal, char *name, size_t size)
{
    alignas(16) char properties[PROPERTIES_BYTES] = "";
    hipError_t result = hipErrorNotSupported;
    if (hip.properties_6 || hip.properties_5)
        result = (hip.properties_6 ? hip.properties_6 : hip.properties_5)(properties, ordinal);
    const size_t offset = hip.properties_6 ? ARCHITECTURE_OFFSET_6 : ARCHITECTURE_OFFSET_5;
    (void)snprintf(name, size, "%.*s", ARCHITECTURE_BYTES, properties + offset);
    return gpu_check(&hip_driver, (gpu_result)result, "describe a device");
}
