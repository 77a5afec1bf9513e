// Buffers, pinned memory and copies.
//
// Pinned memory is a buffer that stays mapped. No command may use a mapped buffer, so a copy that
// names one goes through its host address.
#include "opencl.h"

#include "backends/common/host_copy.h"

#include <inttypes.h>

// The widest access that a kernel makes to a buffer, at an offset that is a multiple of it.
enum {
    ACCESS_ALIGNMENT = 16
};

struct opencl_pinned {
    opencl_pinned *next;
    cl_mem buffer;
    char *host;
};

// GPU drivers only look for room when a buffer is first used, which is too late to refuse a call.
static cl_int place_on_device(const opencl_device *device, cl_mem buffer)
{
    if (opencl_number(device->id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU)
        return CL_SUCCESS;
    cl_event placed = NULL;
    cl_int result = cl.EnqueueMigrateMemObjects(
        device->service, 1, &buffer, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, NULL, &placed);
    if (result == CL_SUCCESS) {
        result = cl.WaitForEvents(1, &placed);
        (void)cl.ReleaseEvent(placed);
    }
    const bool no_room =
        result == CL_OUT_OF_RESOURCES || result == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    return no_room ? CL_MEM_OBJECT_ALLOCATION_FAILURE : result;
}

static impel_status memory_allocate(void *opaque, uint64_t bytes, void **handle)
{
    const opencl_device *device = opaque;
    cl_int result = CL_SUCCESS;
    cl_mem buffer = cl.CreateBuffer(device->context, CL_MEM_READ_WRITE, bytes, NULL, &result);
    if (result == CL_INVALID_BUFFER_SIZE)
        return core->fail(IMPEL_ERROR_OUT_OF_MEMORY,
                          "%" PRIu64
                          " bytes are more than the device's largest buffer, of %" PRIu64,
                          bytes, opencl_number(device->id, CL_DEVICE_MAX_MEM_ALLOC_SIZE));
    if (result == CL_SUCCESS)
        result = place_on_device(device, buffer);
    if (result == CL_SUCCESS)
        *handle = buffer;
    else if (buffer)
        (void)cl.ReleaseMemObject(buffer);
    return opencl_check(result, "allocate device memory");
}

// OpenCL leaves a release undefined while a command waits for a user event, because it may wait for
// the commands that use the object. None uses memory that is released here.
static void memory_release(void *device, void *handle)
{
    (void)device;
    (void)cl.ReleaseMemObject(handle);
}

static impel_status pinned_allocate(void *opaque, uint64_t bytes, void **host, void **handle)
{
    opencl_device *device = opaque;
    opencl_pinned *pinned = core->allocate(sizeof *pinned);
    if (!pinned)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    cl_int result = CL_SUCCESS;
    pinned->buffer = cl.CreateBuffer(device->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                                     bytes, NULL, &result);
    if (result == CL_SUCCESS)
        pinned->host =
            cl.EnqueueMapBuffer(device->service, pinned->buffer, CL_TRUE,
                                CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NULL, NULL, &result);
    if (result != CL_SUCCESS) {
        if (pinned->buffer)
            (void)cl.ReleaseMemObject(pinned->buffer);
        core->release(pinned);
        return opencl_check(result, "allocate pinned memory");
    }
    *host = pinned->host;
    *handle = pinned->buffer;
    pthread_mutex_lock(&device->lock);
    pinned->next = device->pinned;
    device->pinned = pinned;
    pthread_mutex_unlock(&device->lock);
    return IMPEL_OK;
}

// The link that leads to the buffer's entry, or else the last one. The caller holds the lock.
static opencl_pinned **find_pinned(opencl_device *device, cl_mem buffer)
{
    opencl_pinned **link = &device->pinned;
    while (*link && (*link)->buffer != buffer)
        link = &(*link)->next;
    return link;
}

static void pinned_release(void *opaque, void *host, void *handle)
{
    opencl_device *device = opaque;
    pthread_mutex_lock(&device->lock);
    opencl_pinned **link = find_pinned(device, handle);
    opencl_pinned *pinned = *link;
    if (pinned)
        *link = pinned->next;
    pthread_mutex_unlock(&device->lock);
    core->release(pinned);
    (void)cl.EnqueueUnmapMemObject(device->service, handle, host, 0, NULL, NULL);
    (void)cl.Flush(device->service);
    (void)cl.ReleaseMemObject(handle);
}

// NULL unless the memory is pinned.
static void *host_address(opencl_device *device, impel_memory memory)
{
    pthread_mutex_lock(&device->lock);
    const opencl_pinned *pinned = *find_pinned(device, memory.handle);
    void *address = pinned ? pinned->host + memory.offset : NULL;
    pthread_mutex_unlock(&device->lock);
    return address;
}

static impel_status inspect(cl_mem memory, cl_mem_info property, size_t size, void *value)
{
    return opencl_check(cl.GetMemObjectInfo(memory, property, size, value, NULL),
                        "inspect a buffer");
}

static impel_status memory_extent(void *opaque, void *handle, uint64_t *bytes)
{
    const opencl_device *device = opaque;
    cl_context context = NULL;
    cl_mem_object_type type = 0;
    void *host = NULL;
    size_t size = 0;
    IMPEL_TRY(inspect(handle, CL_MEM_CONTEXT, sizeof(cl_context), &context));
    IMPEL_TRY(inspect(handle, CL_MEM_TYPE, sizeof type, &type));
    IMPEL_TRY(inspect(handle, CL_MEM_HOST_PTR, sizeof host, &host));
    IMPEL_TRY(inspect(handle, CL_MEM_SIZE, sizeof size, &size));
    if (context != device->context)
        return core->fail(IMPEL_ERROR_WRONG_DEVICE, "the cl_mem belongs to another context");
    if (type != CL_MEM_OBJECT_BUFFER)
        return core->fail(IMPEL_ERROR_ARGUMENT, "the cl_mem is not a buffer");
    // OpenCL aligns every buffer but these, which kernels may use in place.
    if ((uintptr_t)host % ACCESS_ALIGNMENT != 0)
        return core->fail(IMPEL_ERROR_ARGUMENT,
                          "the cl_mem uses host memory that is not aligned to %d bytes",
                          ACCESS_ALIGNMENT);
    *bytes = size;
    return IMPEL_OK;
}

static impel_status upload(void *opaque, impel_memory to, const void *from, uint64_t bytes)
{
    opencl_queue *queue = opaque;
    void *host = host_address(queue->device, to);
    if (host)
        return queue_host_copy(opencl_callback, queue, host, from, bytes);
    const cl_int result = cl.EnqueueWriteBuffer(queue->native, to.handle, CL_FALSE, to.offset,
                                                bytes, from, OPENCL_ORDER(queue));
    return opencl_issued(queue, result, "copy to the device");
}

static impel_status download(void *opaque, void *to, impel_memory from, uint64_t bytes)
{
    opencl_queue *queue = opaque;
    const void *host = host_address(queue->device, from);
    if (host)
        return queue_host_copy(opencl_callback, queue, to, host, bytes);
    const cl_int result = cl.EnqueueReadBuffer(queue->native, from.handle, CL_FALSE, from.offset,
                                               bytes, to, OPENCL_ORDER(queue));
    return opencl_issued(queue, result, "copy to the host");
}

static impel_status copy(void *opaque, impel_memory to, impel_memory from, uint64_t bytes)
{
    opencl_queue *queue = opaque;
    void *host = host_address(queue->device, to);
    if (host)
        return download(queue, host, from, bytes);
    host = host_address(queue->device, from);
    if (host)
        return upload(queue, to, host, bytes);
    const cl_int result = cl.EnqueueCopyBuffer(queue->native, from.handle, to.handle, from.offset,
                                               to.offset, bytes, OPENCL_ORDER(queue));
    return opencl_issued(queue, result, "copy");
}

void opencl_fill_memory_slots(impel_backend *backend)
{
    backend->memory_allocate = memory_allocate;
    backend->memory_release = memory_release;
    backend->pinned_allocate = pinned_allocate;
    backend->pinned_release = pinned_release;
    backend->memory_extent = memory_extent;
    backend->upload = upload;
    backend->download = download;
    backend->copy = copy;
}
