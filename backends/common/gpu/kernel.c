// Loading and launching kernels.
#include "gpu.h"

#include <inttypes.h>

static impel_status load_function(const gpu_driver *driver, void *module, const char *name,
                                  uint32_t group_size, uint32_t local_bytes, void **function)
{
    IMPEL_TRY(gpu_check(driver, driver->module_function(function, module, name), "find a kernel"));
    int most = 0;
    IMPEL_TRY(gpu_check(driver,
                        driver->function_attribute(&most, GPU_FUNCTION_MAX_THREADS, *function),
                        "inspect a kernel"));
    if ((uint32_t)most < group_size)
        return core->fail(IMPEL_ERROR_LIMIT, "kernel %s runs in groups of at most %d, not %u", name,
                          most, group_size);
    if (!driver->function_prepare)
        return IMPEL_OK;
    return gpu_check(driver, driver->function_prepare(*function, group_size, local_bytes),
                     "prepare a kernel");
}

static impel_status load(void *opaque, const impel_load *request, void **kernels)
{
    gpu_device *device = opaque;
    const gpu_driver *driver = device->driver;
    // Inside the driver this wait could not be given up, and would stall every thread's calls.
    if (!gpu_await_gates(device, driver->load_patience_ms))
        return core->fail(IMPEL_ERROR_UNSUPPORTED,
                          "%s cannot load a kernel while a user event holds a stream back; "
                          "warm the call up before that",
                          driver->title);
    void *module = NULL;
    gpu_visit visit = gpu_enter_relaxed(device);
    const gpu_result result = driver->module_load(&module, request->binary);
    impel_status status = gpu_check(driver, result, "load compiled kernels");
    for (uint32_t i = 0; i < request->name_count && status == IMPEL_OK; i++)
        status = load_function(driver, module, request->names[i], request->group_size,
                               request->local_bytes, &kernels[i]);
    // A pack may have kernels for an older GPU, which cannot wait.
    if (status == IMPEL_OK && device->launches_early &&
        !driver->function_awaits_earlier(kernels[0]))
        device->launches_early = false;
    if (status != IMPEL_OK && result == GPU_SUCCESS)
        (void)driver->module_unload(module);
    gpu_leave(&visit);
    return status;
}

static impel_status launch(void *opaque, void *kernel, const impel_launch *shape)
{
    const gpu_queue *queue = opaque;
    const gpu_driver *driver = queue->device->driver;
    if ((uint64_t)shape->group_count * shape->group_size > driver->max_launch_items)
        return core->fail(IMPEL_ERROR_LIMIT,
                          "the input needs over %" PRIu64 " work-items, "
                          "the most that %s can launch",
                          driver->max_launch_items, driver->title);
    // HIP's header says that it ignores this form of arguments, but its runtime takes them.
    void *arguments[] = {(void *)shape->words};
    gpu_visit visit = gpu_enter(queue->device);
    // In a capture it would make a kind of edge that programs which inspect graphs do not expect.
    const bool early = queue->device->launches_early && !gpu_is_capturing(queue);
    const gpu_result result =
        early ? driver->launch_early(queue->stream, kernel, shape, arguments)
              : driver->launch(kernel, shape->group_count, 1, 1, shape->group_size, 1, 1,
                               shape->local_bytes, queue->stream, arguments, NULL);
    return gpu_finish(&visit, result, "launch a kernel");
}

void gpu_fill_kernel_slots(impel_backend *backend)
{
    backend->load = load;
    backend->launch = launch;
}
