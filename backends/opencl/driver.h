// The ICD loader, opened at run time.
#ifndef BACKENDS_OPENCL_DRIVER_H
#define BACKENDS_OPENCL_DRIVER_H

#include "backends/common/library.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>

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

impel_status opencl_driver_open(void);

// `action` completes "cannot ...".
impel_status opencl_check(cl_int result, const char *action);

// An unsigned property of any width; 0 if the device does not have it.
uint64_t opencl_number(cl_device_id device, cl_device_info property);

// Empty if the device does not have the property, and cut short if `size` is too small.
void opencl_text(cl_device_id device, cl_device_info property, char *text, size_t size);

bool opencl_has_extension(cl_device_id device, const char *name);

#endif
