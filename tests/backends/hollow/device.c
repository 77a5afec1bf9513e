// The card, its memory and its kernels.
#include "hollow.h"

#include <elf.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// As cuda.h numbers them.
enum {
    DEVICE_MAX_THREADS = 1,
    DEVICE_LOCAL_BYTES = 8,
    DEVICE_WARP_SIZE = 10,
    DEVICE_MULTIPROCESSORS = 16,
    DEVICE_CAPABILITY_MAJOR = 75,
    DEVICE_MOST_LOCAL_BYTES = 97,
    DEVICE_HAS_POOLS = 115,

    FUNCTION_MAX_THREADS = 0,
    FUNCTION_PTX_VERSION = 5,
    FUNCTION_CLUSTER_WIDTH = 11,

    POINTER_MEMORY_TYPE = 2,
    POINTER_START = 11,
    POINTER_SIZE = 12,
    MEMORY_HOST = 1,
    MEMORY_DEVICE = 2,
};

// Defines a function that ignores its arguments.
#define ALWAYS(name, result)    \
    DRIVER_FUNCTION(name, void) \
    {                           \
        return result;          \
    }

// clang-format off
ALWAYS(cuInit, SUCCESS)
ALWAYS(cuCtxSetCurrent, SUCCESS)
ALWAYS(cuCtxSetLimit, SUCCESS)
ALWAYS(cuThreadExchangeStreamCaptureMode, SUCCESS)
ALWAYS(cuModuleUnload, SUCCESS)
ALWAYS(cuFuncSetAttribute, SUCCESS)
ALWAYS(cuGraphDestroy, SUCCESS)
ALWAYS(cuGraphLaunch, SUCCESS)
ALWAYS(cuGraphExecDestroy, SUCCESS)
ALWAYS(cuCtxGetDevice, NOT_SUPPORTED)
ALWAYS(cuStreamGetCtx, NOT_SUPPORTED)
ALWAYS(cuStreamGetCaptureInfo_v2, NOT_SUPPORTED)
ALWAYS(cuLaunchHostFunc, NOT_SUPPORTED)
// clang-format on

// Defines a function whose first parameter takes a fixed answer.
#define ANSWERS(name, type, value)                  \
    DRIVER_FUNCTION(name, __typeof__(type) *answer) \
    {                                               \
        *answer = value;                            \
        return SUCCESS;                             \
    }

static char some_object;

// clang-format off
ANSWERS(cuDriverGetVersion, int, 99000)
ANSWERS(cuDeviceGetCount, int, 1)
ANSWERS(cuDeviceTotalMem_v2, size_t, (size_t)16 << 30)
ANSWERS(cuCtxGetLimit, size_t, SIZE_MAX)
ANSWERS(cuCtxGetCurrent, void *, &some_object)
ANSWERS(cuDevicePrimaryCtxRetain, void *, &some_object)
ANSWERS(cuMemPoolCreate, void *, &some_object)
ANSWERS(cuGraphInstantiateWithFlags, void *, &some_object)
// clang-format on

DRIVER_FUNCTION(cuGetErrorString, int result, const char **text)
{
    *text = result == INVALID_CLUSTER_SIZE ? "no cluster fits" : "an error of the hollow card";
    return SUCCESS;
}

DRIVER_FUNCTION(cuDeviceGetName, char *name, int size)
{
    snprintf(name, (size_t)size, "Hollow card");
    return SUCCESS;
}

DRIVER_FUNCTION(cuDeviceGetAttribute, int *value, unsigned attribute)
{
    static const int known[] = {
        [DEVICE_MAX_THREADS] = 1024,   [DEVICE_LOCAL_BYTES] = 64 << 10,
        [DEVICE_WARP_SIZE] = 32,       [DEVICE_MULTIPROCESSORS] = 16,
        [DEVICE_CAPABILITY_MAJOR] = 9, [DEVICE_MOST_LOCAL_BYTES] = 227 << 10,
        [DEVICE_HAS_POOLS] = 1,
    };
    *value = attribute < sizeof known / sizeof *known ? known[attribute] : 0;
    return SUCCESS;
}

typedef struct allocation {
    struct allocation *next;
    char *start;
    size_t bytes;
    unsigned type;
} allocation;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static allocation *allocations;

static int allocate(void **memory, size_t bytes, unsigned type)
{
    allocation *made = malloc(sizeof *made);
    if (!made || posix_memalign(memory, 256, bytes) != 0) {
        free(made);
        return OUT_OF_MEMORY;
    }
    pthread_mutex_lock(&lock);
    *made = (allocation){allocations, *memory, bytes, type};
    allocations = made;
    pthread_mutex_unlock(&lock);
    return SUCCESS;
}

// The link to the allocation that holds the address, or else the last one. Under the lock.
static allocation **find(const void *address)
{
    allocation **link = &allocations;
    while (*link && (uintptr_t)address - (uintptr_t)(*link)->start >= (*link)->bytes)
        link = &(*link)->next;
    return link;
}

DRIVER_FUNCTION(cuMemAlloc_v2, void **memory, size_t bytes)
{
    return allocate(memory, bytes, MEMORY_DEVICE);
}

DRIVER_FUNCTION(cuMemAllocFromPoolAsync, void **memory, size_t bytes)
{
    return allocate(memory, bytes, MEMORY_DEVICE);
}

DRIVER_FUNCTION(cuMemHostAlloc, void **memory, size_t bytes)
{
    return allocate(memory, bytes, MEMORY_HOST);
}

DRIVER_FUNCTION(cuMemFree_v2, void *memory)
{
    pthread_mutex_lock(&lock);
    allocation **link = find(memory);
    allocation *found = *link;
    if (found)
        *link = found->next;
    pthread_mutex_unlock(&lock);
    if (!found)
        return INVALID_VALUE;
    free(found->start);
    free(found);
    return SUCCESS;
}

DRIVER_FUNCTION(cuMemFreeAsync, void *memory)
{
    return cuMemFree_v2(memory);
}

DRIVER_FUNCTION(cuMemFreeHost, void *memory)
{
    return cuMemFree_v2(memory);
}

// Answers that are always 0 are left as the caller set them.
DRIVER_FUNCTION(cuPointerGetAttributes, unsigned count, const int *questions, void **answers,
                const void *address)
{
    pthread_mutex_lock(&lock);
    const allocation *found = *find(address);
    for (unsigned i = 0; found && i < count; i++) {
        if (questions[i] == POINTER_MEMORY_TYPE)
            *(unsigned *)answers[i] = found->type;
        else if (questions[i] == POINTER_START)
            *(void **)answers[i] = found->start;
        else if (questions[i] == POINTER_SIZE)
            *(size_t *)answers[i] = found->bytes;
    }
    pthread_mutex_unlock(&lock);
    return SUCCESS;
}

// All that matters of a module or a function is the size of its clusters, or 0.
typedef struct kernel {
    int cluster_groups;
} kernel;

static const kernel plain_kernel = {0};
static const kernel cluster_kernel = {8};

DRIVER_FUNCTION(cuModuleLoadData, const kernel **module, const Elf64_Ehdr *image)
{
    // The attribute in which a cubin asks for clusters of 8 by 1 by 1 groups.
    static const uint8_t attribute[] = {4, 0x3d, 12, 0, 8, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};
    const bool is_cubin = memcmp(image, ELFMAG, SELFMAG) == 0;
    const bool has_clusters =
        is_cubin && memmem(image, image->e_shoff, attribute, sizeof attribute) != NULL;
    *module = has_clusters ? &cluster_kernel : &plain_kernel;
    return SUCCESS;
}

DRIVER_FUNCTION(cuModuleGetFunction, const kernel **function, const kernel *module)
{
    *function = module;
    return SUCCESS;
}

DRIVER_FUNCTION(cuFuncGetAttribute, int *value, int attribute, const kernel *function)
{
    *value = attribute == FUNCTION_MAX_THREADS     ? 1024
             : attribute == FUNCTION_PTX_VERSION   ? 90
             : attribute == FUNCTION_CLUSTER_WIDTH ? function->cluster_groups
                                                   : 0;
    return SUCCESS;
}

static int clusters_that_fit(void)
{
    const char *count = getenv("HOLLOW_CLUSTERS");
    return count ? (int)strtol(count, NULL, 10) : 2;
}

DRIVER_FUNCTION(cuOccupancyMaxActiveClusters, int *count, const kernel *function)
{
    *count = clusters_that_fit();
    return function->cluster_groups > 0 ? SUCCESS : INVALID_CLUSTER_SIZE;
}

DRIVER_FUNCTION(cuLaunchKernel, const kernel *function)
{
    return function->cluster_groups > 0 && clusters_that_fit() == 0 ? INVALID_CLUSTER_SIZE
                                                                    : SUCCESS;
}

DRIVER_FUNCTION(cuLaunchKernelEx, const void *shape, const kernel *function)
{
    return shape ? cuLaunchKernel(function) : INVALID_VALUE;
}
