// The device, its memory and its kernels.
#include "stand_in.h"

#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The headers of each version lack the other's.
#undef hipGetDeviceProperties
#if MAJOR < 6
EXPORTED hipError_t give_properties(char *properties, int device) __asm__("hipGetDeviceProperties");
#else
EXPORTED hipError_t give_properties(char *properties,
                                    int device) __asm__("hipGetDevicePropertiesR0600");
#endif

static void *context;
static _Thread_local hipError_t last_error;

int stand_in_minor_version(void)
{
    const char *minor = getenv("HIP_STAND_IN_MINOR");
    return minor ? (int)strtol(minor, NULL, 10) : 3;
}

hipError_t stand_in_note(int result)
{
    if (result != hipSuccess)
        last_error = (hipError_t)result;
    return (hipError_t)result;
}

void stand_in_enter(void)
{
    cuda_driver.context_set(context);
}

// clang-format off
FORWARD(hipDeviceGetName, (char *name, int len, hipDevice_t device), device_name(name, len, device))
FORWARD(hipDeviceTotalMem, (size_t *bytes, hipDevice_t device), device_memory(bytes, device))
FORWARD(hipMalloc, (void **ptr, size_t size), allocate(ptr, size))
FORWARD(hipHostMalloc, (void **ptr, size_t size, unsigned flags),
        pinned_allocate(ptr, size, flags & ~(unsigned)hipHostMallocCoherent))
FORWARD(hipMemPoolCreate, (hipMemPool_t *mem_pool, const hipMemPoolProps *pool_props),
        pool_create((void **)mem_pool, pool_props))
ENQUEUE(hipFreeAsync, (void *dev_ptr, hipStream_t stream), pool_release(dev_ptr, route))
FORWARD(hipModuleLoadData, (hipModule_t *module, const void *image),
        module_load((void **)module, image))
FORWARD(hipModuleUnload, (hipModule_t module), module_unload(module))
FORWARD(hipFuncGetAttribute, (int *value, hipFunction_attribute attrib, hipFunction_t hfunc),
        function_attribute(value, (int)attrib, hfunc))
ENQUEUE(hipModuleLaunchKernel,
        (hipFunction_t f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ, unsigned blockDimX,
         unsigned blockDimY, unsigned blockDimZ, unsigned sharedMemBytes, hipStream_t stream,
         void **kernelParams, void **extra),
        launch(f, gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ, sharedMemBytes,
               route, kernelParams, extra))
// clang-format on

static hipError_t release_when_idle(gpu_result (*release)(void *memory), void *memory)
{
    stand_in_enter();
    gpu_result result = stand_in_wait_for_device();
    if (result == GPU_SUCCESS)
        result = release(memory);
    return stand_in_note(result);
}

hipError_t hipFree(void *ptr)
{
    return release_when_idle(cuda_driver.release, ptr);
}

hipError_t hipHostFree(void *ptr)
{
    return release_when_idle(cuda_driver.pinned_release, ptr);
}

// Unlike hipFreeAsync, this queues nothing.
hipError_t hipMallocFromPoolAsync(void **dev_ptr, size_t size, hipMemPool_t mem_pool,
                                  hipStream_t stream)
{
    if (getenv("HIP_STAND_IN_POOL_FAILS"))
        return stand_in_note(hipErrorOutOfMemory);
    void *queue = stand_in_queue_of(stand_in_resolve(stream));
    return stand_in_note(cuda_driver.pool_allocate(dev_ptr, size, mem_pool, queue));
}

static uint32_t card_attribute(CUdevice_attribute which)
{
    return gpu_attribute(&cuda_driver, 0, (int)which);
}

static hipError_t started;

static void start(void)
{
    // One for each stream that stands for a hardware queue, or CUDA would make some of them share.
    // More would slow the start, and a card has only so many for all its processes.
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "12", 0);
    int version = 0;
    stand_in_lend_services();
    if (cuda_driver_open() != IMPEL_OK || cuda_driver.driver_version(&version) != GPU_SUCCESS) {
        started = MAJOR < 6 ? hipErrorInvalidDevice : hipErrorNoDevice;
        return;
    }
    const uint32_t capability = 10 * card_attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                                card_attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    if (cuda_primary_context(0, &context) != IMPEL_OK ||
        !stand_in_open_compiler(version, capability)) {
        fprintf(stderr, "The stand-in for HIP cannot start: %s\n", stand_in_last_message());
        started = hipErrorNotInitialized;
        return;
    }
    stand_in_enter();
    started = (hipError_t)stand_in_open_queues();
}

hipError_t hipInit(unsigned flags)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return flags == 0 ? started : hipErrorInvalidValue;
}

// A patch level that no release has, which keeps these kernels apart in the cache.
hipError_t hipRuntimeGetVersion(int *runtimeVersion)
{
    *runtimeVersion = MAJOR * 10000000 + stand_in_minor_version() * 100000 + 99999;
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
        {hipDeviceAttributeMaxRegistersPerBlock, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK},
        {hipDeviceAttributeMaxThreadsPerMultiProcessor,
         CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR},
        {hipDeviceAttributeL2CacheSize, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE},
        {hipDeviceAttributeMemoryPoolsSupported, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED},
    };
    for (size_t i = 0; i < LENGTH_OF(known); i++) {
        if (known[i].hip == attr)
            return stand_in_note(cuda_driver.device_attribute(pi, (int)known[i].cuda, deviceId));
    }
    return hipErrorInvalidValue;
}

// HIP has loaded a function by the time it hands it out.
hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *kname)
{
    stand_in_enter();
    gpu_result result = cuda_driver.module_function((void **)function, module, kname);
    if (result == GPU_SUCCESS)
        result = cuda_driver.function_prepare(
            *function, 1, card_attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK));
    return stand_in_note(result);
}

hipError_t hipMemcpyAsync(void *dst, const void *src, size_t sizeBytes, hipMemcpyKind kind,
                          hipStream_t stream)
{
    void *route = NULL;
    const hipError_t result =
        kind == hipMemcpyDefault ? stand_in_route(stream, &route) : hipErrorInvalidMemcpyDirection;
    return result == hipSuccess ? stand_in_note(cuda_driver.copy(dst, src, sizeBytes, route))
                                : result;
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

// The range that it gives starts at `dptr`, and ends where the allocation does.
hipError_t hipMemGetAddressRange(hipDeviceptr_t *pbase, size_t *psize, hipDeviceptr_t dptr)
{
    stand_in_enter();
    const gpu_place place = cuda_driver.locate(dptr);
    *pbase = dptr;
    *psize = place.bytes;
    return place.known ? hipSuccess : stand_in_note(hipErrorNotFound);
}

hipError_t hipPointerGetAttribute(void *data, hipPointer_attribute attribute, hipDeviceptr_t ptr)
{
    stand_in_enter();
    const gpu_place place = cuda_driver.locate(ptr);
    int *answer = data;
    if (place.known && attribute == HIP_POINTER_ATTRIBUTE_MEMORY_TYPE)
        *answer = (MAJOR >= 6) + !place.on_host;
    else if (place.known && attribute == HIP_POINTER_ATTRIBUTE_IS_MANAGED)
        *answer = place.everywhere && !place.on_host;
    else if (place.known && attribute == HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL)
        *answer = place.device;
    else
        return stand_in_note(hipErrorInvalidValue);
    return hipSuccess;
}
