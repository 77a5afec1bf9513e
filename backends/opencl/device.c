// Opening a device.
#include "opencl.h"

impel_status opencl_device_create(cl_context context, cl_device_id id, void **device)
{
    opencl_device *made = core->allocate(sizeof *made);
    if (!made) {
        (void)cl.ReleaseContext(context);
        return IMPEL_ERROR_OUT_OF_MEMORY;
    }
    cl_int result = CL_SUCCESS;
    *made = (opencl_device){
        .id = id,
        .quirks = opencl_find_quirks(id),
        .context = context,
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    made->service = cl.CreateCommandQueue(context, id, 0, &result);
    if (result == CL_SUCCESS)
        made->nothing = cl.CreateUserEvent(context, &result);
    if (result == CL_SUCCESS)
        result = cl.SetUserEventStatus(made->nothing, CL_COMPLETE);
    if (result == CL_SUCCESS) {
        *device = made;
        return IMPEL_OK;
    }
    if (made->nothing)
        (void)cl.ReleaseEvent(made->nothing);
    if (made->service)
        (void)cl.ReleaseCommandQueue(made->service);
    (void)cl.ReleaseContext(context);
    core->release(made);
    return opencl_check(result, "open the device");
}

void opencl_fill_slots(impel_backend *backend)
{
    opencl_fill_memory_slots(backend);
    opencl_fill_queue_slots(backend);
    opencl_fill_event_slots(backend);
    opencl_fill_kernel_slots(backend);
}
