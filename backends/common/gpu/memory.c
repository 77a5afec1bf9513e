// Device memory, pinned memory and copies, none of which may wait for queued work.
#include "gpu.h"

#include "backends/common/host_copy.h"

#include <inttypes.h>

// These releases wait for the whole device, and so are put off while that could be for ever.
static bool release_unless_held(gpu_device *device, gpu_result (*release)(void *), void *memory)
{
    if (gpu_is_held(device))
        return false;
    (void)release(memory);
    return true;
}

static bool dispose_of_unpooled(gpu_device *device, void *memory)
{
    return release_unless_held(device, device->driver->release, memory);
}

static bool dispose_of_pinned(gpu_device *device, void *memory)
{
    return release_unless_held(device, device->driver->pinned_release, memory);
}

static gpu_result allocate_on_device(const gpu_device *device, size_t bytes, void **memory)
{
    const gpu_driver *driver = device->driver;
    if (!device->pool)
        return driver->allocate(memory, bytes);
    const gpu_result result =
        driver->pool_allocate(memory, bytes, device->pool, device->pool_stream);
    // Only then may other streams use it.
    return result == GPU_SUCCESS ? driver->stream_synchronize(device->pool_stream) : result;
}

static gpu_result allocate_pinned(const gpu_device *device, size_t bytes, void **memory)
{
    return device->driver->pinned_allocate(memory, bytes, device->driver->pinned_flags);
}

static impel_status allocate_with(gpu_result (*allocate)(const gpu_device *, size_t, void **),
                                  gpu_device *device, uint64_t bytes, void **memory,
                                  const char *action)
{
    gpu_visit visit = gpu_enter_relaxed(device);
    gpu_result result = allocate(device, bytes, memory);
    if (result == GPU_OUT_OF_MEMORY) {
        gpu_collect(device);
        result = allocate(device, bytes, memory);
    }
    return gpu_finish(&visit, result, action);
}

static impel_status memory_allocate(void *device, uint64_t bytes, void **handle)
{
    // Sizes near 2^64 would come back as an invalid value, or wrap when they are rounded up.
    if (bytes >> 48)
        return core->fail(IMPEL_ERROR_OUT_OF_MEMORY, "no device has %" PRIu64 " bytes", bytes);
    return allocate_with(allocate_on_device, device, bytes, handle, "allocate device memory");
}

static void memory_release(void *opaque, void *handle)
{
    gpu_device *device = opaque;
    const gpu_driver *driver = device->driver;
    gpu_visit visit = gpu_enter_relaxed(device);
    if (!device->pool)
        gpu_discard(device, dispose_of_unpooled, handle);
    else if (driver->pool_release(handle, device->pool_stream) == GPU_SUCCESS)
        (void)driver->stream_synchronize(device->pool_stream); // makes the pool give it up
    gpu_leave(&visit);
}

static impel_status pinned_allocate(void *device, uint64_t bytes, void **host, void **handle)
{
    IMPEL_TRY(allocate_with(allocate_pinned, device, bytes, host, "allocate pinned memory"));
    *handle = *host;
    return IMPEL_OK;
}

static void pinned_release(void *opaque, void *host, void *handle)
{
    (void)handle;
    gpu_device *device = opaque;
    gpu_visit visit = gpu_enter_relaxed(device);
    gpu_discard(device, dispose_of_pinned, host);
    gpu_leave(&visit);
}

static void trim(void *device)
{
    gpu_visit visit = gpu_enter_relaxed(device);
    gpu_collect(device);
    gpu_trim_events(device);
    gpu_leave(&visit);
}

static impel_status memory_extent(void *opaque, void *handle, uint64_t *bytes)
{
    const gpu_device *device = opaque;
    gpu_visit visit = gpu_enter_relaxed(device);
    const gpu_place place = device->driver->locate(handle);
    gpu_leave(&visit);
    if (!place.known)
        return core->fail(IMPEL_ERROR_ARGUMENT, "%p is not memory that %s knows", handle,
                          device->driver->title);
    if (!place.everywhere && place.device != device->ordinal)
        return core->fail(IMPEL_ERROR_WRONG_DEVICE, "%p is memory of device %d, not of device %d",
                          handle, place.device, device->ordinal);
    *bytes = place.bytes;
    return IMPEL_OK;
}

typedef struct transfer {
    void *to;
    const void *from;
    size_t bytes;
} transfer;

// Each side is known to be host memory, or else is device memory that may turn out to be pinned.
static impel_status enqueue_transfer(gpu_queue *queue, transfer move, bool to_host, bool from_host)
{
    const gpu_driver *driver = queue->device->driver;
    gpu_visit visit = gpu_enter_relaxed(queue->device);
    // From host to host the driver waits for the stream, even if both sides are pinned.
    if ((to_host || driver->locate(move.to).on_host) &&
        (from_host || driver->locate(move.from).on_host) && !gpu_is_capturing(queue)) {
        gpu_leave(&visit);
        return queue_host_copy(gpu_callback, queue, move.to, move.from, move.bytes);
    }
    return gpu_finish(&visit, driver->copy(move.to, move.from, move.bytes, queue->stream), "copy");
}

static void *address_of(impel_memory memory)
{
    return (char *)memory.handle + memory.offset;
}

static impel_status upload(void *queue, impel_memory to, const void *from, uint64_t bytes)
{
    return enqueue_transfer(queue, (transfer){address_of(to), from, bytes}, false, true);
}

static impel_status download(void *queue, void *to, impel_memory from, uint64_t bytes)
{
    return enqueue_transfer(queue, (transfer){to, address_of(from), bytes}, true, false);
}

static impel_status copy(void *queue, impel_memory to, impel_memory from, uint64_t bytes)
{
    const transfer move = {address_of(to), address_of(from), bytes};
    return enqueue_transfer(queue, move, false, false);
}

void gpu_fill_memory_slots(impel_backend *backend)
{
    backend->trim = trim;
    backend->memory_allocate = memory_allocate;
    backend->memory_release = memory_release;
    backend->pinned_allocate = pinned_allocate;
    backend->pinned_release = pinned_release;
    backend->memory_extent = memory_extent;
    backend->upload = upload;
    backend->download = download;
    backend->copy = copy;
}
