// CUDA's side of gpu_driver: its symbols, and the operations in which HIP differs.
#include "driver.h"

#include "compiler.h"

#include <cuda.h>

GPU_SAME(GPU_OUT_OF_MEMORY, CUDA_ERROR_OUT_OF_MEMORY);
GPU_SAME(GPU_DEINITIALIZED, CUDA_ERROR_DEINITIALIZED);
GPU_SAME(GPU_NOT_READY, CUDA_ERROR_NOT_READY);
GPU_SAME(GPU_OUT_OF_RESOURCES, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
GPU_SAME(GPU_NOT_SUPPORTED, CUDA_ERROR_NOT_SUPPORTED);
GPU_SAME(GPU_CAPTURE_UNSUPPORTED, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
GPU_SAME(GPU_CAPTURE_ISOLATION, CUDA_ERROR_STREAM_CAPTURE_ISOLATION);
GPU_SAME(GPU_STREAM_NON_BLOCKING, CU_STREAM_NON_BLOCKING);
GPU_SAME(GPU_EVENT_DISABLE_TIMING, CU_EVENT_DISABLE_TIMING);
GPU_SAME(GPU_EVENT_WAIT_EXTERNAL, CU_EVENT_WAIT_EXTERNAL);
GPU_SAME(GPU_CAPTURE_MODE_RELAXED, CU_STREAM_CAPTURE_MODE_RELAXED);
GPU_SAME(GPU_CAPTURE_STATUS_NONE, CU_STREAM_CAPTURE_STATUS_NONE);
GPU_SAME(GPU_FUNCTION_MAX_THREADS, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
GPU_SAME(GPU_USER_OBJECT_NO_DESTRUCTOR_SYNC, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
GPU_SAME(GPU_USER_OBJECT_MOVE, CU_GRAPH_USER_OBJECT_MOVE);

enum {
    WORDS_PER_PAGE = 512,

    // Results that the headers of CUDA 12.0 lack.
    ERROR_CONTAINED = 226,
    ERROR_TENSOR_MEMORY_LEAK = 721,
};

static struct {
    __typeof__(cuGetErrorString) *error_string;
    __typeof__(cuDevicePrimaryCtxRetain) *primary_context;
    __typeof__(cuCtxGetDevice) *context_device;
    __typeof__(cuCtxGetLimit) *limit_get;
    __typeof__(cuCtxSetLimit) *limit_set;
    __typeof__(cuStreamGetCtx) *stream_context;
    __typeof__(cuStreamWaitValue32) *stream_wait_value;
    __typeof__(cuPointerGetAttributes) *pointer_attributes;
    __typeof__(cuFuncSetAttribute) *function_set;
    __typeof__(cuLaunchKernelEx) *launch_with_attributes;
    __typeof__(cuOccupancyMaxActiveClusters) *count_clusters;
    CUresult (*function_load)(CUfunction function); // from 12.4
} cu;

#define SYMBOL(field, cuda, hip, need, parameters) {#cuda, &cuda_driver.field, SYMBOL_##need},
static const library_symbol symbols[] = {
    {"cuCtxGetCurrent", &cuda_driver.context_get, SYMBOL_REQUIRED},
    {"cuCtxSetCurrent", &cuda_driver.context_set, SYMBOL_REQUIRED},
    {"cuMemcpyAsync", &cuda_driver.copy, SYMBOL_REQUIRED},
    {"cuGetErrorString", &cu.error_string, SYMBOL_REQUIRED},
    {"cuDevicePrimaryCtxRetain", &cu.primary_context, SYMBOL_REQUIRED},
    {"cuCtxGetDevice", &cu.context_device, SYMBOL_REQUIRED},
    {"cuCtxGetLimit", &cu.limit_get, SYMBOL_REQUIRED},
    {"cuCtxSetLimit", &cu.limit_set, SYMBOL_REQUIRED},
    {"cuStreamGetCtx", &cu.stream_context, SYMBOL_REQUIRED},
    {"cuStreamWaitValue32_v2", &cu.stream_wait_value, SYMBOL_REQUIRED},
    {"cuPointerGetAttributes", &cu.pointer_attributes, SYMBOL_REQUIRED},
    {"cuFuncSetAttribute", &cu.function_set, SYMBOL_REQUIRED},
    {"cuLaunchKernelEx", &cu.launch_with_attributes, SYMBOL_REQUIRED},
    {"cuOccupancyMaxActiveClusters", &cu.count_clusters, SYMBOL_OPTIONAL},
    {"cuFuncLoad", &cu.function_load, SYMBOL_OPTIONAL},
    GPU_FUNCTIONS(SYMBOL)};

static const char *explain(gpu_result result)
{
    const char *text = NULL;
    return cu.error_string((CUresult)result, &text) == CUDA_SUCCESS && text ? text
                                                                            : "unknown error";
}

// The results after which, says cuda.h, the context cannot be used.
static bool is_fatal(gpu_result result)
{
    switch ((int)result) {
    case ERROR_CONTAINED:
    case ERROR_TENSOR_MEMORY_LEAK:
    case CUDA_ERROR_ECC_UNCORRECTABLE:
    case CUDA_ERROR_NVLINK_UNCORRECTABLE:
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_CONTEXT_IS_DESTROYED:
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_MPS_CLIENT_TERMINATED:
    case CUDA_ERROR_EXTERNAL_DEVICE:
        return true;
    default:
        return false;
    }
}

// A driver that will not say, as during a capture, gets the benefit of the doubt.
static bool owns_stream(void *context, void *stream)
{
    CUcontext owner = NULL;
    return cu.stream_context(stream, &owner) != CUDA_SUCCESS || owner == context;
}

static gpu_place locate(const void *address)
{
    unsigned type = 0;
    unsigned managed = 0;
    int ordinal = 0;
    CUdeviceptr start = 0;
    size_t bytes = 0;
    CUpointer_attribute questions[] = {
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE,    CU_POINTER_ATTRIBUTE_IS_MANAGED,
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
        CU_POINTER_ATTRIBUTE_RANGE_SIZE,
    };
    void *answers[] = {&type, &managed, &ordinal, &start, &bytes};
    const CUdeviceptr at = (uintptr_t)address;
    if (cu.pointer_attributes(LENGTH_OF(questions), questions, answers, at) != CUDA_SUCCESS)
        return (gpu_place){.known = false};
    return (gpu_place){
        .known = type != 0,
        .on_host = type == CU_MEMORYTYPE_HOST && !managed,
        .everywhere = type == CU_MEMORYTYPE_HOST || managed,
        .device = ordinal,
        .bytes = start + bytes - at,
    };
}

static gpu_result words_allocate(void **words, uint32_t *count)
{
    *count = WORDS_PER_PAGE;
    return cuda_driver.pinned_allocate(words, WORDS_PER_PAGE * sizeof(uint64_t),
                                       cuda_driver.pinned_flags);
}

static gpu_result stream_wait_word(void *stream, void *word, uint32_t value)
{
    return (gpu_result)cu.stream_wait_value(stream, (uintptr_t)word, value,
                                            CU_STREAM_WAIT_VALUE_GEQ);
}

// A launch that finds the context's stacks too small grows them, and waits for the device to do so.
static gpu_result grow_stacks(void *function)
{
    int needed = 0;
    size_t limit = 0;
    gpu_result result =
        cuda_driver.function_attribute(&needed, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, function);
    if (result == GPU_SUCCESS)
        result = (gpu_result)cu.limit_get(&limit, CU_LIMIT_STACK_SIZE);
    if (result == GPU_SUCCESS && (size_t)needed > limit)
        result = (gpu_result)cu.limit_set(CU_LIMIT_STACK_SIZE, (size_t)needed);
    return result;
}

// A cluster needs all its multiprocessors in one part of the chip. A small card, or a program's
// share of a large one, may have no such part, and only the driver knows.
static bool lacks_room_for_cluster(void *function, uint32_t group_size, uint32_t local_bytes)
{
    int groups = 0;
    if (cuda_driver.function_attribute(&groups, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH,
                                       function) != GPU_SUCCESS ||
        groups <= 1)
        return false;
    int clusters = 0;
    CUlaunchAttribute size = {.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
                              .value.clusterDim = {(unsigned)groups, 1, 1}};
    const CUlaunchConfig config = {(unsigned)groups, 1,    1,     group_size, 1, 1,
                                   local_bytes,      NULL, &size, 1};
    return !cu.count_clusters || cu.count_clusters(&clusters, function, &config) != CUDA_SUCCESS ||
           clusters == 0;
}

// Drivers without cuFuncLoad have loaded the function in cuModuleGetFunction.
static gpu_result function_prepare(void *function, uint32_t group_size, uint32_t local_bytes)
{
    CUresult result = cu.function_load ? cu.function_load(function) : CUDA_SUCCESS;
    if (result == CUDA_SUCCESS)
        result = cu.function_set(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                 (int)local_bytes);
    if (result == CUDA_ERROR_INVALID_VALUE || result == CUDA_ERROR_INVALID_CLUSTER_SIZE ||
        (result == CUDA_SUCCESS && lacks_room_for_cluster(function, group_size, local_bytes)))
        return GPU_OUT_OF_RESOURCES;
    return result == CUDA_SUCCESS ? grow_stacks(function) : (gpu_result)result;
}

static bool function_awaits_earlier(void *function)
{
    int built_for = 0;
    return cuda_driver.function_attribute(&built_for, CU_FUNC_ATTRIBUTE_PTX_VERSION, function) ==
               GPU_SUCCESS &&
           built_for >= FIRST_THAT_AWAITS;
}

// Programmatic dependent launch, which saves about 0.6 microseconds.
static gpu_result launch_early(void *stream, void *function, const impel_launch *shape,
                               void **arguments)
{
    CUlaunchAttribute early = {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                               .value.programmaticStreamSerializationAllowed = 1};
    const CUlaunchConfig config = {
        shape->group_count, 1, 1, shape->group_size, 1, 1, shape->local_bytes, stream, &early, 1};
    return (gpu_result)cu.launch_with_attributes(&config, function, arguments, NULL);
}

gpu_driver cuda_driver = {
    .title = "CUDA",
    .pinned_flags = CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP,
    .max_launch_items = UINT64_MAX, // it limits only the groups, as the library does
    .graphs_can_wait = true,
    .instances_keep_user_objects = true,
    .tolerates_busy = true,
    .load_patience_ms = 5000, // modules and libraries both wait, lazily loaded or not
    .explain = explain,
    .is_fatal = is_fatal,
    .owns_stream = owns_stream,
    .locate = locate,
    .words_allocate = words_allocate,
    .stream_wait_word = stream_wait_word,
    .function_prepare = function_prepare,
    .function_awaits_earlier = function_awaits_earlier,
    .launch_early = launch_early,
};

impel_status cuda_driver_open(void)
{
    static const char *const names[] = {"libcuda.so.1", "libcuda.so", NULL};
    static const library driver = {
        .title = "the NVIDIA driver",
        .names = names,
        .symbols = symbols,
        .symbol_count = LENGTH_OF(symbols),
    };
    IMPEL_TRY(library_open(&driver));
    cuda_driver.has_graphs = cuda_driver.user_object_create && cuda_driver.graph_retain;
    const gpu_result result = cuda_driver.init(0);
    if ((CUresult)result == CUDA_ERROR_NO_DEVICE)
        return core->fail(IMPEL_ERROR_NO_BACKEND, "there is no NVIDIA device");
    return gpu_check(&cuda_driver, result, "start");
}

impel_status cuda_primary_context(int ordinal, void **context)
{
    CUcontext primary = NULL;
    const CUresult result = cu.primary_context(&primary, ordinal);
    *context = primary;
    return gpu_check(&cuda_driver, (gpu_result)result, "open the device");
}

impel_status cuda_context_device(void *context, int *ordinal)
{
    const gpu_device device = {.driver = &cuda_driver, .context = context};
    void *current = NULL;
    gpu_visit visit = gpu_enter(&device);
    gpu_result result = cuda_driver.context_get(&current);
    if (result == GPU_SUCCESS)
        result = (gpu_result)(current == context ? cu.context_device(ordinal)
                                                 : CUDA_ERROR_INVALID_CONTEXT);
    return gpu_finish(&visit, result, "use the context");
}
