// Loading and launching kernels.
#include "compiler.h"

#include "backends/common/ptx.h"

#include <inttypes.h>

// PoCL has one build of a kernel for launches of fewer work-items than this, and one for the rest.
enum {
    POCL_SMALL_GRID = 65535
};

typedef struct opencl_kernel {
    cl_kernel native;
    pthread_mutex_t lock; // arguments belong to the kernel, from being set until it is enqueued
    bool uncompiled[2];   // for a small launch and a large one
} opencl_kernel;

static impel_status check_limits(const opencl_device *device, cl_kernel kernel, const char *name,
                                 uint32_t group_size)
{
    if (device->quirks.misstates_kernel_limits)
        return IMPEL_OK;
    size_t most = 0;
    cl_ulong local_bytes = 0;
    cl_int result = cl.GetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE,
                                              sizeof most, &most, NULL);
    if (result == CL_SUCCESS)
        result = cl.GetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_LOCAL_MEM_SIZE,
                                           sizeof local_bytes, &local_bytes, NULL);
    IMPEL_TRY(opencl_check(result, "inspect a kernel"));
    if (most < group_size)
        return core->fail(IMPEL_ERROR_LIMIT, "kernel %s runs in groups of at most %zu, not %u",
                          name, most, group_size);
    if (local_bytes > opencl_number(device->id, CL_DEVICE_LOCAL_MEM_SIZE))
        return core->fail(IMPEL_ERROR_LIMIT,
                          "kernel %s needs %" PRIu64 " bytes of local memory, which is too much",
                          name, (uint64_t)local_bytes);
    return IMPEL_OK;
}

static void release_kernel(opencl_kernel *kernel)
{
    if (kernel->native)
        (void)cl.ReleaseKernel(kernel->native);
    core->release(kernel);
}

static impel_status make_kernel(const opencl_device *device, cl_program program, const char *name,
                                uint32_t group_size, void **kernel)
{
    opencl_kernel *made = core->allocate(sizeof *made);
    if (!made)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    cl_int result = CL_SUCCESS;
    const bool late = device->quirks.compiles_at_launch;
    *made = (opencl_kernel){
        cl.CreateKernel(program, name, &result), PTHREAD_MUTEX_INITIALIZER, {late, late}};
    impel_status status = opencl_check(result, "find a kernel");
    if (status == IMPEL_OK)
        status = check_limits(device, made->native, name, group_size);
    if (status == IMPEL_OK)
        *kernel = made;
    else
        release_kernel(made);
    return status;
}

// OpenCL C cannot limit a kernel's registers. Where the binary is PTX, the limit is added to that.
static impel_status create_program(const opencl_device *device, const impel_load *request,
                                   cl_program *program)
{
    size_t bytes = request->binary_bytes;
    char *limited = NULL;
    if (device->quirks.ptx_capability &&
        request->struct_size > offsetof(impel_load, resident_groups)) {
        limited = ptx_with_resident_groups(request->binary, &bytes, request->resident_groups);
        if (!limited)
            return IMPEL_ERROR_OUT_OF_MEMORY;
    }
    const unsigned char *image = limited ? (const void *)limited : request->binary;
    cl_int result = CL_SUCCESS;
    *program =
        cl.CreateProgramWithBinary(device->context, 1, &device->id, &bytes, &image, NULL, &result);
    core->release(limited);
    return opencl_check(result, "load compiled kernels");
}

static impel_status load(void *opaque, const impel_load *request, void **kernels)
{
    const opencl_device *device = opaque;
    cl_program program = NULL;
    IMPEL_TRY(compiler_check());
    IMPEL_TRY(create_program(device, request, &program));

    impel_status status = opencl_build(device, program);
    uint32_t made = 0;
    while (status == IMPEL_OK && made < request->name_count) {
        status =
            make_kernel(device, program, request->names[made], request->group_size, &kernels[made]);
        made += status == IMPEL_OK;
    }
    while (status != IMPEL_OK && made > 0)
        release_kernel(kernels[--made]);
    (void)cl.ReleaseProgram(program);
    compiler_watch_exit();
    opencl_watch_shutdown(device);
    return status;
}

static cl_int set_arguments(cl_kernel kernel, const impel_launch *shape)
{
    for (uint32_t i = 0; i < shape->handle_count; i++) {
        const cl_int result = cl.SetKernelArg(kernel, i, sizeof(cl_mem), &shape->handles[i]);
        if (result != CL_SUCCESS)
            return result;
    }
    return cl.SetKernelArg(kernel, shape->handle_count, shape->word_count * sizeof(uint64_t),
                           shape->words);
}

static impel_status enqueue(opencl_queue *queue, opencl_kernel *kernel, const impel_launch *shape)
{
    const size_t group_size = shape->group_size;
    const size_t total = group_size * shape->group_count;
    bool *uncompiled = &kernel->uncompiled[total >= POCL_SMALL_GRID];
    IMPEL_TRY(opencl_check_shutdown(queue->device));
    if (*uncompiled)
        IMPEL_TRY(compiler_check());
    cl_int result = set_arguments(kernel->native, shape);
    if (result == CL_SUCCESS)
        result = cl.EnqueueNDRangeKernel(queue->native, kernel->native, 1, NULL, &total,
                                         &group_size, OPENCL_ORDER(queue));
    IMPEL_TRY(opencl_issued(queue, result, "launch a kernel"));
    if (*uncompiled)
        IMPEL_TRY(opencl_note_first_launch(queue));
    *uncompiled = false;
    return IMPEL_OK;
}

static impel_status launch(void *queue, void *opaque, const impel_launch *shape)
{
    opencl_kernel *kernel = opaque;
    pthread_mutex_lock(&kernel->lock);
    const impel_status status = enqueue(queue, kernel, shape);
    pthread_mutex_unlock(&kernel->lock);
    return status;
}

void opencl_fill_kernel_slots(impel_backend *backend)
{
    backend->load = load;
    backend->launch = launch;
}
