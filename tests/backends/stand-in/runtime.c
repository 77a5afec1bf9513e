// A HIP runtime that forwards to the CUDA driver, so that the HIP plugin's host code can run on an
// NVIDIA card. It has the real headers' prototypes, and the quirks of HIP version MAJOR.
#include "stand_in.h"

#include "backends/cuda/driver.h"

#include <cuda.h>
#include <string.h>

#pragma GCC visibility push(default)
#include <hip/hip_runtime_api.h>

// What the headers of one version or the other lack.
#undef hipGetDeviceProperties
hipError_t give_properties(char *properties, int device) __asm__(PROPERTIES_SYMBOL);
hipError_t create_user_object(void **object, void *user, hipHostFn_t destroy, unsigned references,
                              unsigned flags) __asm__("hipUserObjectCreate");
hipError_t retain_user_object(void *graph, void *object, unsigned references,
                              unsigned flags) __asm__("hipGraphRetainUserObject");
#pragma GCC visibility pop

static void *context;
static _Thread_local hipError_t last_error;

// CUDA numbers its results as HIP does.
static hipError_t noted(gpu_result result)
{
    if (result != GPU_SUCCESS)
        last_error = (hipError_t)result;
    return (hipError_t)result;
}

// A HIP thread always has a current device.
static void enter(void)
{
    cuda_driver.context_set(context);
}

#define FORWARD(name, parameters, call) \
    hipError_t name parameters          \
    {                                   \
        enter();                        \
        return noted(cuda_driver.call); \
    }

// clang-format off
FORWARD(hipDeviceGetName, (char *name, int len, hipDevice_t device), device_name(name, len, device))
FORWARD(hipDeviceTotalMem, (size_t *bytes, hipDevice_t device), device_memory(bytes, device))
FORWARD(hipMalloc, (void **ptr, size_t size), allocate(ptr, size))
FORWARD(hipFree, (void *ptr), release(ptr))
FORWARD(hipHostFree, (void *ptr), pinned_release(ptr))
FORWARD(hipHostMalloc, (void **ptr, size_t size, unsigned flags),
        pinned_allocate(ptr, size, flags & ~(unsigned)hipHostMallocCoherent))
FORWARD(hipMemPoolCreate, (hipMemPool_t *mem_pool, const hipMemPoolProps *pool_props),
        pool_create((void **)mem_pool, pool_props))
FORWARD(hipMallocFromPoolAsync, (void **dev_ptr, size_t size, hipMemPool_t mem_pool, hipStream_t stream),
        pool_allocate(dev_ptr, size, mem_pool, stream))
FORWARD(hipFreeAsync, (void *dev_ptr, hipStream_t stream), pool_release(dev_ptr, stream))
FORWARD(hipStreamCreateWithFlags, (hipStream_t *stream, unsigned flags),
        stream_create((void **)stream, flags))
FORWARD(hipStreamQuery, (hipStream_t stream), stream_query(stream))
FORWARD(hipStreamSynchronize, (hipStream_t stream), stream_synchronize(stream))
FORWARD(hipStreamAddCallback, (hipStream_t stream, hipStreamCallback_t callback, void *userData, unsigned flags),
        stream_callback(stream, (void (*)(void *, gpu_result, void *))(void (*)(void))callback, userData, flags))
FORWARD(hipEventCreateWithFlags, (hipEvent_t *event, unsigned flags),
        event_create((void **)event, flags))
FORWARD(hipEventDestroy, (hipEvent_t event), event_destroy(event))
FORWARD(hipEventRecord, (hipEvent_t event, hipStream_t stream), event_record(event, stream))
FORWARD(hipEventQuery, (hipEvent_t event), event_query(event))
FORWARD(hipEventSynchronize, (hipEvent_t event), event_synchronize(event))
FORWARD(hipEventElapsedTime, (float *ms, hipEvent_t start, hipEvent_t stop),
        event_elapsed(ms, start, stop))
FORWARD(hipModuleLoadData, (hipModule_t *module, const void *image),
        module_load((void **)module, image))
FORWARD(hipModuleUnload, (hipModule_t module), module_unload(module))
FORWARD(hipFuncGetAttribute, (int *value, hipFunction_attribute attrib, hipFunction_t hfunc),
        function_attribute(value, (int)attrib, hfunc))
FORWARD(hipModuleLaunchKernel,
        (hipFunction_t f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ, unsigned blockDimX,
         unsigned blockDimY, unsigned blockDimZ, unsigned sharedMemBytes, hipStream_t stream,
         void **kernelParams, void **extra),
        launch(f, gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ, sharedMemBytes,
               stream, kernelParams, extra))
FORWARD(hipThreadExchangeStreamCaptureMode, (hipStreamCaptureMode *mode),
        capture_mode_exchange((int *)mode))
FORWARD(hipStreamIsCapturing, (hipStream_t stream, hipStreamCaptureStatus *pCaptureStatus),
        capture_status(stream, (int *)pCaptureStatus))
FORWARD(hipStreamGetCaptureInfo_v2,
        (hipStream_t stream, hipStreamCaptureStatus *captureStatus_out, unsigned long long *id_out,
         hipGraph_t *graph_out, const hipGraphNode_t **dependencies_out, size_t *numDependencies_out),
        capture_info(stream, (int *)captureStatus_out, (uint64_t *)id_out, (void **)graph_out,
                     (const void **)dependencies_out, numDependencies_out))
FORWARD(hipStreamBeginCapture, (hipStream_t stream, hipStreamCaptureMode mode),
        capture_begin(stream, (int)mode))
FORWARD(hipStreamEndCapture, (hipStream_t stream, hipGraph_t *pGraph),
        capture_end(stream, (void **)pGraph))
FORWARD(hipGraphDestroy, (hipGraph_t graph), graph_destroy(graph))
FORWARD(hipGraphInstantiateWithFlags, (hipGraphExec_t *pGraphExec, hipGraph_t graph, unsigned long long flags),
        graph_instantiate((void **)pGraphExec, graph, flags))
FORWARD(hipGraphLaunch, (hipGraphExec_t graphExec, hipStream_t stream), instance_launch(graphExec, stream))
FORWARD(hipGraphExecDestroy, (hipGraphExec_t graphExec), instance_destroy(graphExec))
#if MAJOR >= 6
FORWARD(hipLaunchHostFunc, (hipStream_t stream, hipHostFn_t fn, void *userData),
        stream_call(stream, fn, userData))
FORWARD(create_user_object, (void **object, void *user, hipHostFn_t destroy, unsigned references, unsigned flags),
        user_object_create(object, user, destroy, references, flags))
FORWARD(retain_user_object, (void *graph, void *object, unsigned references, unsigned flags),
        graph_retain(graph, object, references, flags))
#endif
// clang-format on

static uint32_t card_attribute(CUdevice_attribute which)
{
    return gpu_attribute(&cuda_driver, 0, (int)which);
}

hipError_t hipInit(unsigned flags)
{
    int version = 0;
    stand_in_lend_services();
    if (flags != 0 || cuda_driver_open() != IMPEL_OK ||
        cuda_primary_context(0, &context) != IMPEL_OK ||
        cuda_driver.driver_version(&version) != GPU_SUCCESS)
        return MAJOR < 6 ? hipErrorInvalidDevice : hipErrorNoDevice;
    const uint32_t capability = 10 * card_attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                                card_attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    return stand_in_open_compiler(version, capability) ? hipSuccess : hipErrorNotInitialized;
}

// A patch level that no release has, which keeps these kernels apart in the cache.
hipError_t hipRuntimeGetVersion(int *runtimeVersion)
{
    *runtimeVersion = MAJOR * 10000000 + 99999;
    return hipSuccess;
}

hipError_t hipGetDeviceCount(int *count)
{
    *count = 1;
    return hipSuccess;
}

hipError_t hipGetDevice(int *deviceId)
{
    *deviceId = 0;
    return hipSuccess;
}

hipError_t hipSetDevice(int deviceId)
{
    return deviceId == 0 ? hipSuccess : hipErrorInvalidDevice;
}

int hipGetStreamDeviceId(hipStream_t stream)
{
    enter();
    return cuda_driver.owns_stream(context, stream) ? 0 : 1;
}

hipError_t hipGetLastError(void)
{
    const hipError_t error = last_error;
    last_error = hipSuccess;
    return error;
}

const char *hipGetErrorName(hipError_t hip_error)
{
    return cuda_driver.explain((gpu_result)hip_error);
}

hipError_t give_properties(char *properties, int device)
{
    static const char name[] = "gfx1030";
    memset(properties, 'x', MAJOR < 6 ? 792 : 1472);
    memcpy(properties + (MAJOR < 6 ? 396 : 1160), name, sizeof name);
    return hipSetDevice(device);
}

hipError_t hipDeviceGetAttribute(int *pi, hipDeviceAttribute_t attr, int deviceId)
{
    static const struct {
        hipDeviceAttribute_t hip;
        CUdevice_attribute cuda;
    } known[] = {
        {hipDeviceAttributeWarpSize, CU_DEVICE_ATTRIBUTE_WARP_SIZE},
        {hipDeviceAttributeIntegrated, CU_DEVICE_ATTRIBUTE_INTEGRATED},
        {hipDeviceAttributeMultiprocessorCount, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT},
        {hipDeviceAttributeMaxThreadsPerBlock, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK},
        {hipDeviceAttributeMaxSharedMemoryPerBlock,
         CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK},
        {hipDeviceAttributeMemoryPoolsSupported, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED},
    };
    for (size_t i = 0; i < LENGTH_OF(known); i++) {
        if (known[i].hip == attr)
            return noted(cuda_driver.device_attribute(pi, (int)known[i].cuda, deviceId));
    }
    return hipErrorInvalidValue;
}

hipError_t hipStreamDestroy(hipStream_t stream)
{
    (void)hipStreamSynchronize(stream);
    return noted(cuda_driver.stream_destroy(stream));
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags)
{
    enter();
    return flags == 0 ? noted(cuda_driver.stream_wait(stream, event, 0)) : hipErrorInvalidValue;
}

// HIP has loaded a function by the time it hands it out.
hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *kname)
{
    enter();
    gpu_result result = cuda_driver.module_function((void **)function, module, kname);
    if (result == GPU_SUCCESS)
        result = cuda_driver.function_prepare(
            *function, 1, card_attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK));
    return noted(result);
}

hipError_t hipMemcpyAsync(void *dst, const void *src, size_t sizeBytes, hipMemcpyKind kind,
                          hipStream_t stream)
{
    enter();
    return kind == hipMemcpyDefault ? noted(cuda_driver.copy(dst, src, sizeBytes, stream))
                                    : hipErrorInvalidMemcpyDirection;
}

hipError_t hipExtMallocWithFlags(void **ptr, size_t sizeBytes, unsigned flags)
{
    if (flags != hipMallocSignalMemory || sizeBytes != sizeof(uint64_t))
        return hipErrorInvalidValue;
    const hipError_t result = hipHostMalloc(ptr, sizeBytes, cuda_driver.pinned_flags);
    if (result == hipSuccess)
        *(uint64_t *)*ptr = 1; // as a new signal is
    return result;
}

hipError_t hipStreamWaitValue32(hipStream_t stream, void *ptr, uint32_t value, unsigned flags,
                                uint32_t mask)
{
    enter();
    return flags == hipStreamWaitValueGte && mask == UINT32_MAX
               ? noted(cuda_driver.stream_wait_word(stream, ptr, value))
               : hipErrorInvalidValue;
}

// The range that it gives starts at `dptr`, and ends where the allocation does.
hipError_t hipMemGetAddressRange(hipDeviceptr_t *pbase, size_t *psize, hipDeviceptr_t dptr)
{
    enter();
    const gpu_place place = cuda_driver.locate(dptr);
    *pbase = dptr;
    *psize = place.bytes;
    return place.known ? hipSuccess : noted((gpu_result)hipErrorNotFound);
}

hipError_t hipPointerGetAttribute(void *data, hipPointer_attribute attribute, hipDeviceptr_t ptr)
{
    enter();
    const gpu_place place = cuda_driver.locate(ptr);
    int *answer = data;
    if (place.known && attribute == HIP_POINTER_ATTRIBUTE_MEMORY_TYPE)
        *answer = (MAJOR >= 6) + !place.on_host;
    else if (place.known && attribute == HIP_POINTER_ATTRIBUTE_IS_MANAGED)
        *answer = place.everywhere && !place.on_host;
    else if (place.known && attribute == HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL)
        *answer = place.device;
    else
        return noted((gpu_result)hipErrorInvalidValue);
    return hipSuccess;
}
