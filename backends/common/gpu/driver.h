// The part of CUDA's driver API that HIP repeats, in neutral types, and the places where they part.
//
// Each vendor's plugin fills one gpu_driver, and asserts that the constants here are its own.
#ifndef BACKENDS_COMMON_GPU_DRIVER_H
#define BACKENDS_COMMON_GPU_DRIVER_H

#include "backends/common/library.h"

#define GPU_SAME(ours, theirs) _Static_assert((int)(ours) == (int)(theirs), #ours " is " #theirs)

typedef enum gpu_result {
    GPU_SUCCESS = 0,
    GPU_OUT_OF_MEMORY = 2,
    GPU_DEINITIALIZED = 4,
    GPU_NOT_READY = 600,
    GPU_OUT_OF_RESOURCES = 701,
    GPU_NOT_SUPPORTED = 801,
    GPU_CAPTURE_UNSUPPORTED = 900,
    GPU_CAPTURE_ISOLATION = 905,
} gpu_result;

enum {
    GPU_STREAM_NON_BLOCKING = 1,
    GPU_EVENT_DISABLE_TIMING = 2,
    GPU_EVENT_WAIT_EXTERNAL = 1,
    GPU_CAPTURE_MODE_RELAXED = 2,
    GPU_CAPTURE_STATUS_NONE = 0,
    GPU_FUNCTION_MAX_THREADS = 0,
    GPU_USER_OBJECT_NO_DESTRUCTOR_SYNC = 1,
    GPU_USER_OBJECT_MOVE = 1,
};

// X(field, CUDA's name, HIP's name, need, parameters). Names carry their version, so that what a
// built plugin asks of a driver does not depend on the headers that it was built with.
// clang-format off
#define GPU_FUNCTIONS(X) \
    X(init, cuInit, hipInit, REQUIRED, (unsigned flags)) \
    X(driver_version, cuDriverGetVersion, hipRuntimeGetVersion, REQUIRED, (int *version)) \
    X(device_count, cuDeviceGetCount, hipGetDeviceCount, REQUIRED, (int *count)) \
    X(device_name, cuDeviceGetName, hipDeviceGetName, REQUIRED, (char *name, int size, int device)) \
    X(device_memory, cuDeviceTotalMem_v2, hipDeviceTotalMem, REQUIRED, (size_t *bytes, int device)) \
    X(device_attribute, cuDeviceGetAttribute, hipDeviceGetAttribute, REQUIRED, \
      (int *value, int attribute, int device)) \
    X(allocate, cuMemAlloc_v2, hipMalloc, REQUIRED, (void **memory, size_t bytes)) \
    X(release, cuMemFree_v2, hipFree, REQUIRED, (void *memory)) \
    X(pool_create, cuMemPoolCreate, hipMemPoolCreate, OPTIONAL, \
      (void **pool, const void *properties)) \
    X(pool_allocate, cuMemAllocFromPoolAsync, hipMallocFromPoolAsync, OPTIONAL, \
      (void **memory, size_t bytes, void *pool, void *stream)) \
    X(pool_release, cuMemFreeAsync, hipFreeAsync, OPTIONAL, (void *memory, void *stream)) \
    X(pinned_allocate, cuMemHostAlloc, hipHostMalloc, REQUIRED, \
      (void **memory, size_t bytes, unsigned flags)) \
    X(pinned_release, cuMemFreeHost, hipHostFree, REQUIRED, (void *memory)) \
    X(stream_create, cuStreamCreate, hipStreamCreateWithFlags, REQUIRED, \
      (void **stream, unsigned flags)) \
    X(stream_destroy, cuStreamDestroy_v2, hipStreamDestroy, REQUIRED, (void *stream)) \
    X(stream_query, cuStreamQuery, hipStreamQuery, REQUIRED, (void *stream)) \
    X(stream_synchronize, cuStreamSynchronize, hipStreamSynchronize, REQUIRED, (void *stream)) \
    X(stream_wait, cuStreamWaitEvent, hipStreamWaitEvent, REQUIRED, \
      (void *stream, void *event, unsigned flags)) \
    X(stream_call, cuLaunchHostFunc, hipLaunchHostFunc, OPTIONAL, \
      (void *stream, void (*function)(void *user), void *user)) \
    X(stream_callback, cuStreamAddCallback, hipStreamAddCallback, REQUIRED, \
      (void *stream, void (*function)(void *stream, gpu_result result, void *user), void *user, \
       unsigned flags)) \
    X(event_create, cuEventCreate, hipEventCreateWithFlags, REQUIRED, \
      (void **event, unsigned flags)) \
    X(event_destroy, cuEventDestroy_v2, hipEventDestroy, REQUIRED, (void *event)) \
    X(event_record, cuEventRecord, hipEventRecord, REQUIRED, (void *event, void *stream)) \
    X(event_query, cuEventQuery, hipEventQuery, REQUIRED, (void *event)) \
    X(event_synchronize, cuEventSynchronize, hipEventSynchronize, REQUIRED, (void *event)) \
    X(event_elapsed, cuEventElapsedTime, hipEventElapsedTime, REQUIRED, \
      (float *milliseconds, void *from, void *to)) \
    X(module_load, cuModuleLoadData, hipModuleLoadData, REQUIRED, \
      (void **module, const void *image)) \
    X(module_unload, cuModuleUnload, hipModuleUnload, REQUIRED, (void *module)) \
    X(module_function, cuModuleGetFunction, hipModuleGetFunction, REQUIRED, \
      (void **function, void *module, const char *name)) \
    X(function_attribute, cuFuncGetAttribute, hipFuncGetAttribute, REQUIRED, \
      (int *value, int attribute, void *function)) \
    X(launch, cuLaunchKernel, hipModuleLaunchKernel, REQUIRED, \
      (void *function, unsigned groups_x, unsigned groups_y, unsigned groups_z, unsigned size_x, \
       unsigned size_y, unsigned size_z, unsigned local_bytes, void *stream, void **arguments, \
       void **extra)) \
    X(capture_mode_exchange, cuThreadExchangeStreamCaptureMode, \
      hipThreadExchangeStreamCaptureMode, REQUIRED, (int *mode)) \
    X(capture_status, cuStreamIsCapturing, hipStreamIsCapturing, REQUIRED, \
      (void *stream, int *status)) \
    X(capture_info, cuStreamGetCaptureInfo_v2, hipStreamGetCaptureInfo_v2, REQUIRED, \
      (void *stream, int *status, uint64_t *id, void **graph, const void **nodes, size_t *count)) \
    X(capture_begin, cuStreamBeginCapture_v2, hipStreamBeginCapture, REQUIRED, \
      (void *stream, int mode)) \
    X(capture_end, cuStreamEndCapture, hipStreamEndCapture, REQUIRED, (void *stream, void **graph)) \
    X(graph_destroy, cuGraphDestroy, hipGraphDestroy, REQUIRED, (void *graph)) \
    X(graph_instantiate, cuGraphInstantiateWithFlags, hipGraphInstantiateWithFlags, REQUIRED, \
      (void **instance, void *graph, uint64_t flags)) \
    X(instance_launch, cuGraphLaunch, hipGraphLaunch, REQUIRED, (void *instance, void *stream)) \
    X(instance_destroy, cuGraphExecDestroy, hipGraphExecDestroy, REQUIRED, (void *instance)) \
    X(user_object_create, cuUserObjectCreate, hipUserObjectCreate, OPTIONAL, \
      (void **object, void *user, void (*destroy)(void *user), unsigned references, \
       unsigned flags)) \
    X(graph_retain, cuGraphRetainUserObject, hipGraphRetainUserObject, OPTIONAL, \
      (void *graph, void *object, unsigned references, unsigned flags))

#define GPU_DECLARE_FUNCTION(field, cuda, hip, need, parameters) gpu_result (*field) parameters;
// clang-format on

// What the driver knows about an address.
typedef struct gpu_place {
    bool known;
    bool on_host;
    bool everywhere; // pinned or managed, so not tied to `device`
    int device;
    uint64_t bytes; // from the address to the end of its allocation
} gpu_place;

typedef struct gpu_driver {
    GPU_FUNCTIONS(GPU_DECLARE_FUNCTION)

    const char *title;
    unsigned pinned_flags;     // for memory that every device maps coherently
    uint64_t max_launch_items; // work-items
    bool has_graphs;           // whether launches and host functions can be captured
    bool graphs_can_wait;      // for a word, or for an event from outside the capture

    // Whether a graph's user objects last as long as its instances, and not just as the graph.
    bool instances_keep_user_objects;

    // Whether a stream or graph may be destroyed, and an event recorded again, while it is at work.
    // If not, destroying even an idle one may wait for other streams.
    bool tolerates_busy;

    // Whether `event_query` and `event_synchronize` disturb other threads; see completion.c.
    bool must_poll_events;

    // Loading a module may wait for the whole device. This is how long a load gives user events to
    // let go of the streams that they hold, before it is refused.
    uint32_t load_patience_ms;

    // Names a result that one of our calls got.
    const char *(*explain)(gpu_result result);
    // Whether the device can do no more work after this result.
    bool (*is_fatal)(gpu_result result);

    // The calling thread's context, or whatever stands for it.
    gpu_result (*context_get)(void **context);
    gpu_result (*context_set)(void *context);
    bool (*owns_stream)(void *context, void *stream);

    gpu_result (*copy)(void *to, const void *from, size_t bytes, void *stream);
    gpu_place (*locate)(const void *address);

    // Host memory that a stream can wait on: `count` words, 8 bytes apart, never released.
    gpu_result (*words_allocate)(void **words, uint32_t *count);
    // Later work on the stream waits until the word is at least `value`.
    gpu_result (*stream_wait_word)(void *stream, void *word, uint32_t value);

    // Optional. Creates a stream that shares no hardware queue with those of `stream_create`.
    gpu_result (*side_stream_create)(void **stream);

    // Optional. Does whatever the function's first launch would otherwise have to. Gives
    // GPU_OUT_OF_RESOURCES if the device could never run it.
    gpu_result (*function_prepare)(void *function, uint32_t group_size, uint32_t local_bytes);
    // These two are for a device that `launches_early`. Whether the function was built to wait.
    bool (*function_awaits_earlier)(void *function);
    // The kernel may start before the one before it has ended.
    gpu_result (*launch_early)(void *stream, void *function, const impel_launch *shape,
                               void **arguments);
} gpu_driver;

#endif
