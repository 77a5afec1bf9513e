// The ICD loader, opened at run time, and the objects that the OpenCL backend's files share.
#ifndef BACKENDS_OPENCL_DRIVER_H
#define BACKENDS_OPENCL_DRIVER_H

#include "backends/common/library.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <pthread.h>

// clang-format off
#define OPENCL_FUNCTIONS(X) \
    X(GetPlatformIDs) X(GetDeviceIDs) X(GetDeviceInfo) \
    X(CreateContext) X(RetainContext) X(ReleaseContext) \
    X(CreateCommandQueue) X(GetCommandQueueInfo) X(RetainCommandQueue) X(ReleaseCommandQueue) \
    X(Flush) X(EnqueueMarkerWithWaitList) X(EnqueueBarrierWithWaitList) \
    X(CreateBuffer) X(GetMemObjectInfo) X(ReleaseMemObject) X(EnqueueMigrateMemObjects) \
    X(EnqueueMapBuffer) X(EnqueueUnmapMemObject) \
    X(EnqueueReadBuffer) X(EnqueueWriteBuffer) X(EnqueueCopyBuffer) X(EnqueueFillBuffer) \
    X(CreateUserEvent) X(SetUserEventStatus) X(SetEventCallback) X(WaitForEvents) \
    X(GetEventInfo) X(GetEventProfilingInfo) X(RetainEvent) X(ReleaseEvent) \
    X(CreateProgramWithSource) X(CreateProgramWithBinary) X(BuildProgram) X(GetProgramInfo) \
    X(GetProgramBuildInfo) X(ReleaseProgram) \
    X(CreateKernel) X(GetKernelWorkGroupInfo) X(SetKernelArg) X(EnqueueNDRangeKernel) \
    X(ReleaseKernel)

#define OPENCL_DECLARE_FUNCTION(name) __typeof__(cl##name) *name;
// clang-format on

typedef struct opencl_functions {
    OPENCL_FUNCTIONS(OPENCL_DECLARE_FUNCTION)
} opencl_functions;

extern opencl_functions cl;

typedef struct opencl_pinned opencl_pinned;
typedef struct opencl_queue opencl_queue;

typedef struct opencl_device {
    cl_device_id id;
    cl_context context;
    cl_command_queue service; // maps and places memory, and so never holds anyone's work
    cl_event nothing;         // complete from the start

    pthread_mutex_t lock; // guards the rest
    opencl_pinned *pinned;
    opencl_queue *retired; // released, but perhaps still at work
} opencl_device;

enum {
    OPENCL_MAX_AFTER = 16
};

struct opencl_queue {
    opencl_device *device;
    cl_command_queue native;

    // A chain is kept in order, on a native queue that is not, by making each command wait for
    // `after`: the command before it and the events waited for since.
    bool wrapped;
    bool chained;
    bool ends_in_command; // `after` is one command of this chain and nothing else
    cl_uint after_count;
    cl_event after[OPENCL_MAX_AFTER];
    cl_event issued;

    // Made on first use. On the shared queue, PoCL's markers would wait for the other chains too,
    // whatever their wait list.
    cl_command_queue markers;
    cl_mem stamp; // what timed events write to, where they need that

    opencl_queue *next_retired;
    void *last_work; // a cl_event, once it is retired
};

// The last three arguments of a clEnqueue function. Pass its result to opencl_issued.
#define OPENCL_ORDER(queue)                                         \
    (queue)->after_count, (queue)->chained ? (queue)->after : NULL, \
        (queue)->chained ? &(queue)->issued : NULL

// driver.c

impel_status opencl_driver_open(void);

// `action` completes "cannot ...".
impel_status opencl_check(cl_int result, const char *action);

// An unsigned property of any width; 0 if the device does not have it.
uint64_t opencl_number(cl_device_id device, cl_device_info property);

// Empty if the device does not have the property, and cut short if `size` is too small.
void opencl_text(cl_device_id device, cl_device_info property, char *text, size_t size);

bool opencl_has_extension(cl_device_id device, const char *name);

// event.c

// Whether the event has completed or failed, or cannot be asked.
bool opencl_has_ended(cl_event event);

// queue.c

impel_status opencl_issued(opencl_queue *queue, cl_int result, const char *action);
impel_status opencl_record(opencl_queue *queue, void **event);
impel_status opencl_callback(void *queue, void (*function)(void *user), void *user);

// late_compile.c

// Follows a launch for which the driver may yet run its compiler.
impel_status opencl_note_first_launch(opencl_queue *queue);

// Each file fills its own slots.
void opencl_fill_memory_slots(impel_backend *backend);
void opencl_fill_queue_slots(impel_backend *backend);
void opencl_fill_event_slots(impel_backend *backend);
void opencl_fill_kernel_slots(impel_backend *backend);

#endif
