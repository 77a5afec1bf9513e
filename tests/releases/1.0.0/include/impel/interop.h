// Sharing objects with code that uses the vendor's API, in both directions and without a copy.
//
//              cuda                      hip           opencl             cpu
//     context  CUcontext                 -             cl_context         -
//     device   CUdevice                  int           cl_device_id       -
//     stream   CUstream, cudaStream_t    hipStream_t   cl_command_queue   -
//     event    CUevent, cudaEvent_t      hipEvent_t    cl_event           -
//     memory   device pointer            pointer       cl_mem             pointer
//
// Wrapping takes no ownership: the vendor's object must outlive the wrapper and the work on it.
// Native handles are borrowed, and last as long as the Impel object.
#ifndef IMPEL_INTEROP_H
#define IMPEL_INTEROP_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

typedef struct impel_native_device {
    void *context;
    uintptr_t device;
} impel_native_device;

// Opens a device in the caller's context. CUDA devices from impel_device_open already use the
// primary context, as the runtime API does.
IMPEL_CALL impel_status impel_device_wrap(const char *backend, impel_native_device native,
                                          impel_device **device);
IMPEL_CALL impel_status impel_device_native(impel_device *device, impel_native_device *native);

// The wrapper of an out-of-order OpenCL queue is an out-of-order stream.
IMPEL_CALL impel_status impel_stream_wrap(impel_device *device, void *native,
                                          impel_stream **stream);
IMPEL_CALL impel_status impel_stream_native(impel_stream *stream, void **native);

IMPEL_CALL impel_status impel_event_wrap(impel_device *device, void *native, impel_event **event);
IMPEL_CALL impel_status impel_event_native(impel_event *event, void **native);

// `count` elements of T at the start of the vendor's memory `handle`. A pointer to const gives a
// range that is only read.
#define impel_wrap(device, T, handle, count) \
    impel_range_wrap(device, IMPEL_TYPE(T), handle, count, IMPEL__IS_MUTABLE(handle))
IMPEL__ADDRESS_ONLY(3)
IMPEL_API impel_range impel_range_wrap(impel_device *device, const impel_type *type,
                                       const void *handle, uint64_t count, bool writable);

// Where a buffer, a slice of one or wrapped memory lies. The offset is 0 where handles are
// addresses.
IMPEL_CALL impel_status impel_range_native(impel_range range, impel_block *native);

IMPEL_END_DECLARATIONS

#endif
