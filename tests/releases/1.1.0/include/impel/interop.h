// Sharing devices, streams, events and memory with code that uses the vendor's API. Objects pass in
// both directions, without a copy. These are the vendor's, or native, types on each backend:
//
//              cuda                      hip           opencl             cpu
//     context  CUcontext                 -             cl_context         -
//     device   CUdevice                  int           cl_device_id       -
//     stream   CUstream, cudaStream_t    hipStream_t   cl_command_queue   -
//     event    CUevent, cudaEvent_t      hipEvent_t    cl_event           -
//     memory   device pointer            pointer       cl_mem             pointer
//
// A `_wrap` function lets Impel use one of your objects. It takes no ownership, so your object must
// outlive both the wrapper and the work that uses it.
//
// A `_native` function gives you the vendor's handle behind an Impel object. The handle is
// borrowed, and lasts as long as that object.
#ifndef IMPEL_INTEROP_H
#define IMPEL_INTEROP_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// A device in the vendor's terms.
typedef struct impel_native_device {
    void *context;    // a CUcontext or a cl_context; unused on HIP
    uintptr_t device; // a CUdevice, a HIP device number or a cl_device_id
} impel_native_device;

// Opens a device in your own context `native`, and stores it in `*device`. `backend` is the
// backend's name, such as "opencl".
//
// Code that uses CUDA's runtime API does not need this. A CUDA device from impel_device_open
// already uses the primary context, as the runtime API does.
IMPEL_CALL impel_status impel_device_wrap(const char *backend, impel_native_device native,
                                          impel_device **device);

// Stores the vendor's context and device behind `device` in `*native`. It fails on a backend that
// has no such objects, such as the CPU.
IMPEL_CALL impel_status impel_device_native(impel_device *device, impel_native_device *native);

// Makes a stream on `device` that queues its work on your own stream or queue `native`, and stores
// it in `*stream`. An out-of-order OpenCL queue gives an out-of-order stream. Release the wrapper
// with impel_stream_release.
IMPEL_CALL impel_status impel_stream_wrap(impel_device *device, void *native,
                                          impel_stream **stream);

// Stores the vendor's stream or queue behind `stream` in `*native`. NULL means the default stream
// of the default device. An out-of-order stream is a set of queues, and this gives the first of
// them.
IMPEL_CALL impel_status impel_stream_native(impel_stream *stream, void **native);

// Makes an event on `device` from your own event `native`, so that a call can wait for it, and
// stores it in `*event`. Release the wrapper with impel_event_release.
IMPEL_CALL impel_status impel_event_wrap(impel_device *device, void *native, impel_event **event);

// Stores the vendor's event behind `event` in `*native`, so that your own work can wait for it.
IMPEL_CALL impel_status impel_event_native(impel_event *event, void **native);

// A range of `count` elements of type T at the start of `handle`, which is your own memory on
// `device`. A pointer to const gives a read-only range.
#define impel_wrap(device, T, handle, count) \
    impel_range_wrap(device, IMPEL_TYPE(T), handle, count, IMPEL__IS_MUTABLE(handle))

// The function behind impel_wrap, for language bindings. Returns a range of `count` elements of
// `type` at the start of `handle`. It is read-only unless `writable` is true.
IMPEL__ADDRESS_ONLY(3)
IMPEL_API impel_range impel_range_wrap(impel_device *device, const impel_type *type,
                                       const void *handle, uint64_t count, bool writable);

// Stores the location and size of the memory behind `range` in `*native`. `range` must be a buffer,
// a slice of one, or wrapped memory. On a device with IMPEL_FEATURE_ADDRESSES, the handle is the
// address of the first element and the offset is 0.
IMPEL_CALL impel_status impel_range_native(impel_range range, impel_block *native);

IMPEL_END_DECLARATIONS

#endif
