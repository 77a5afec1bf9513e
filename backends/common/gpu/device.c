// Opening a device, and turning the driver's results into statuses.
#include "gpu.h"

#include <time.h>

static impel_status status_of(const gpu_driver *driver, gpu_result result)
{
    switch (result) {
    case GPU_OUT_OF_MEMORY:
        return IMPEL_ERROR_OUT_OF_MEMORY;
    case GPU_DEINITIALIZED: // the driver's own exit handler has run
        return IMPEL_ERROR_DEVICE_LOST;
    case GPU_OUT_OF_RESOURCES:
        return IMPEL_ERROR_LIMIT;
    case GPU_NOT_SUPPORTED:
    case GPU_CAPTURE_UNSUPPORTED:
    case GPU_CAPTURE_ISOLATION:
        return IMPEL_ERROR_UNSUPPORTED;
    default:
        return driver->is_fatal(result) ? IMPEL_ERROR_DEVICE_LOST : IMPEL_ERROR_SYSTEM;
    }
}

impel_status gpu_fail(const gpu_driver *driver, gpu_result result, const char *action)
{
    // By then the driver no longer explains its results.
    const char *cause =
        result == GPU_DEINITIALIZED ? "its driver has shut down" : driver->explain(result);
    return core->fail(status_of(driver, result), "%s cannot %s: %s (%d)", driver->title, action,
                      cause, (int)result);
}

uint32_t gpu_attribute(const gpu_driver *driver, int ordinal, int attribute)
{
    int value = 0;
    const gpu_result result = driver->device_attribute(&value, attribute, ordinal);
    return result == GPU_SUCCESS && value > 0 ? (uint32_t)value : 0;
}

impel_status gpu_describe(const gpu_driver *driver, int ordinal, impel_device_info *info)
{
    size_t bytes = 0;
    gpu_result result = driver->device_name(info->name, (int)sizeof info->name - 1, ordinal);
    if (result == GPU_SUCCESS)
        result = driver->device_memory(&bytes, ordinal);
    info->memory_bytes = bytes;
    return gpu_check(driver, result, "describe a device");
}

// A pool of our own, because the settings of the default one belong to the program.
static impel_status create_pool(gpu_device *device, const void *properties)
{
    const gpu_driver *driver = device->driver;
    gpu_visit visit = gpu_enter_relaxed(device);
    const gpu_result result = driver->stream_create(&device->pool_stream, GPU_STREAM_NON_BLOCKING);
    if (result == GPU_SUCCESS && driver->pool_create(&device->pool, properties) != GPU_SUCCESS)
        device->pool = NULL;
    return gpu_finish(&visit, result, "open the device");
}

impel_status gpu_device_create(const gpu_driver *driver, void *context, int ordinal,
                               const void *pool_properties, void **device)
{
    gpu_device *made = core->allocate(sizeof *made);
    if (!made)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    *made = (gpu_device){
        .driver = driver,
        .context = context,
        .ordinal = ordinal,
        .user_event_lock = PTHREAD_MUTEX_INITIALIZER,
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&made->signalled, &steady);
    if (pool_properties && driver->pool_create && driver->pool_allocate && driver->pool_release) {
        const impel_status status = create_pool(made, pool_properties);
        if (status != IMPEL_OK) {
            core->release(made);
            return status;
        }
    }
    *device = made;
    return IMPEL_OK;
}

void gpu_fill_slots(impel_backend *backend)
{
    gpu_fill_memory_slots(backend);
    gpu_fill_queue_slots(backend);
    gpu_fill_event_slots(backend);
    gpu_fill_user_event_slots(backend);
    gpu_fill_kernel_slots(backend);
    gpu_fill_graph_slots(backend);
}
