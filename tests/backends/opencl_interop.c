// Sharing contexts, queues, buffers and events with a program that uses OpenCL itself.
#include "support.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#define assert_cl(...) cr_assert_eq((__VA_ARGS__), CL_SUCCESS)

static const int32_t input[] = {1, 2, 3};
static const int32_t sums[] = {1, 3, 6};

// The program's own objects, and Impel's wrappers of them.
static cl_device_id id;
static cl_context context;
static cl_command_queue queue;
static cl_mem memory;
static impel_device *device;
static impel_stream *stream;
static impel_range data;

static void set_up(cl_command_queue_properties properties)
{
    impel_native_device native;
    cl_int result = CL_SUCCESS;
    assert_ok(impel_device_native(NULL, &native));
    id = (cl_device_id)native.device;
    context = clCreateContext(NULL, 1, &id, NULL, NULL, &result);
    assert_cl(result);
    queue = clCreateCommandQueue(context, id, properties, &result);
    if (result == CL_INVALID_QUEUE_PROPERTIES)
        cr_skip_test("the device has no out-of-order queues");
    assert_cl(result);
    memory = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof input, (void *)input, &result);
    assert_cl(result);

    assert_ok(impel_device_wrap("opencl", (impel_native_device){context, (uintptr_t)id}, &device));
    assert_ok(impel_stream_wrap(device, queue, &stream));
    data = impel_wrap(device, int32_t, memory, 3);
    assert_ok(impel_inclusive_scan(&impel_par(.stream = stream, .warm_up = true), data, data,
                                   IMPEL_PLUS));
}

static void assert_memory(cl_command_queue on, cl_mem buffer, size_t offset, cl_event after,
                          const int32_t expected[3])
{
    int32_t found[3] = {0};
    assert_cl(clEnqueueReadBuffer(on, buffer, CL_TRUE, offset, sizeof found, found, after != NULL,
                                  after ? &after : NULL, NULL));
    cr_assert_arr_eq(found, expected, sizeof found);
}

Test(opencl_interop, works_in_the_order_of_the_programs_queue)
{
    set_up(0);
    const int32_t later[] = {10, 20, 30};
    cl_event gate = clCreateUserEvent(context, NULL);
    assert_cl(
        clEnqueueWriteBuffer(queue, memory, CL_FALSE, 0, sizeof later, later, 1, &gate, NULL));
    assert_ok(impel_inclusive_scan(&impel_par_nosync(.stream = stream), data, data, IMPEL_PLUS));
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_memory(queue, memory, 0, NULL, (int32_t[]){10, 30, 60});
}

Test(opencl_interop, trades_events_on_the_programs_out_of_order_queue)
{
    set_up(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event gate = clCreateUserEvent(context, NULL);
    impel_event *wrapped = NULL;
    impel_event *done = NULL;
    assert_ok(impel_event_wrap(device, gate, &wrapped));
    assert_ok(impel_inclusive_scan(
        &impel_par_nosync(.stream = stream, .waits = &wrapped, .wait_count = 1, .done = &done),
        data, data, IMPEL_PLUS));

    // A call that does not wait for the gate overtakes the one that does.
    int32_t seen[3] = {0};
    assert_ok(impel_copy(&impel_par(.stream = stream), data, impel_host(seen, 3)));
    cr_assert_arr_eq(seen, input, sizeof seen);

    void *native = NULL;
    assert_ok(impel_event_native(done, &native));
    assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_memory(queue, memory, 0, native, sums);
}

Test(opencl_interop, lends_its_own_queue_buffer_and_user_event)
{
    impel_range buffer;
    impel_block block;
    impel_event *gate = NULL;
    void *own_queue = NULL;
    cl_event own_gate = NULL;
    assert_ok(impel_stream_default(NULL, &stream));
    assert_ok(impel_stream_native(stream, &own_queue));
    buffer = impel_alloc(NULL, int32_t, 5);
    assert_ok(impel_check(buffer));
    data = impel_slice(buffer, 2, 3);
    assert_ok(impel_range_native(data, &block));
    assert_ok(impel_event_create(NULL, &gate));
    assert_ok(impel_event_native(gate, (void **)&own_gate));
    assert_ok(impel_inclusive_scan(&impel_par(.warm_up = true), data, data, IMPEL_PLUS));

    assert_cl(clEnqueueWriteBuffer(own_queue, block.handle, CL_FALSE, block.offset, sizeof input,
                                   input, 1, &own_gate, NULL));
    assert_ok(impel_inclusive_scan(&impel_par_nosync(), data, data, IMPEL_PLUS));
    assert_ok(impel_event_signal(gate));
    assert_memory(own_queue, block.handle, block.offset, NULL, sums);
}

Test(opencl_interop, makes_real_out_of_order_queues)
{
    set_up(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    char version[256] = "";
    assert_cl(clGetDeviceInfo(id, CL_DEVICE_VERSION, sizeof version, version, NULL));
    if (!strcasestr(version, "pocl") && !strstr(version, "CUDA"))
        cr_skip_test("only PoCL's and NVIDIA's out-of-order queues are trusted");
    void *native = NULL;
    cl_command_queue_properties properties = 0;
    assert_ok(impel_stream_create(device, IMPEL_OUT_OF_ORDER, &stream));
    assert_ok(impel_stream_native(stream, &native));
    assert_cl(
        clGetCommandQueueInfo(native, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL));
    cr_assert(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

Test(opencl_interop, keeps_its_work_on_an_out_of_order_queue_that_it_has_handed_out)
{
    set_up(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    if (!strcasestr(impel_device_describe(device)->compiler, "pocl"))
        cr_skip_test("only PoCL is known to let a command pass one that waits");
    void *native = NULL;
    impel_event *gate = NULL;
    impel_event *done = NULL;
    assert_ok(impel_stream_create(device, IMPEL_OUT_OF_ORDER, &stream));
    assert_ok(impel_stream_native(stream, &native));
    assert_ok(impel_event_create(device, &gate));
    assert_ok(
        impel_inclusive_scan(&impel_par_nosync(.stream = stream, .waits = &gate, .wait_count = 1),
                             data, data, IMPEL_PLUS));
    assert_ok(
        impel_inclusive_scan(&impel_par(.stream = stream, .done = &done), data, data, IMPEL_PLUS));

    cl_event passed = NULL;
    cl_command_queue used = NULL;
    assert_ok(impel_event_native(done, (void **)&passed));
    assert_cl(
        clGetEventInfo(passed, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &used, NULL));
    cr_assert_eq(used, native);
    impel_event_release(gate);
    assert_ok(impel_stream_sync(stream));
}

Test(opencl_interop, leaves_the_programs_queue_usable)
{
    set_up(0);
    assert_ok(impel_inclusive_scan(&impel_par_nosync(.stream = stream), data, data, IMPEL_PLUS));
    impel_stream_release(stream);
    assert_memory(queue, memory, 0, NULL, sums);
}

Test(opencl_interop, refuses_objects_of_another_context)
{
    set_up(0);
    impel_stream *foreign_stream = NULL;
    impel_event *foreign_event = NULL;
    cr_assert_eq(impel_stream_wrap(NULL, queue, &foreign_stream), IMPEL_ERROR_WRONG_DEVICE);
    cr_assert_eq(impel_event_wrap(NULL, clCreateUserEvent(context, NULL), &foreign_event),
                 IMPEL_ERROR_WRONG_DEVICE);
    cr_assert_eq(impel_fill(NULL, impel_wrap(NULL, int32_t, memory, 3), impel_value(0)),
                 IMPEL_ERROR_WRONG_DEVICE);
    cr_assert_eq(impel_fill(&impel_par(.stream = stream), impel_wrap(device, int32_t, memory, 4),
                            impel_value(0)),
                 IMPEL_ERROR_LENGTH);
    assert_memory(queue, memory, 0, NULL, input);
}

Test(opencl_interop, refuses_an_image_and_unaligned_host_memory)
{
    set_up(0);
    static _Alignas(16) int32_t host[65];
    cl_mem unaligned = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 256, host + 1, NULL);
    cr_assert_eq(impel_fill(&impel_par(.stream = stream),
                            impel_wrap(device, int32_t, unaligned, 64), impel_value(1)),
                 IMPEL_ERROR_ARGUMENT);
    assert_holds(impel_error(), "not aligned");

    const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, 8, 8};
    cl_mem image = clCreateImage(context, CL_MEM_READ_WRITE, &format, &shape, NULL, NULL);
    if (!image)
        cr_skip_test("the device has no images");
    cr_assert_eq(impel_fill(&impel_par(.stream = stream), impel_wrap(device, int32_t, image, 64),
                            impel_value(1)),
                 IMPEL_ERROR_ARGUMENT);
    assert_holds(impel_error(), "not a buffer");
}

Test(opencl_interop, reports_an_event_of_the_program_that_fails, .timeout = 60)
{
    set_up(0);
    cl_event gate = clCreateUserEvent(context, NULL);
    impel_event *wrapped = NULL;
    assert_ok(impel_event_wrap(device, gate, &wrapped));
    assert_cl(clSetUserEventStatus(gate, CL_INVALID_VALUE));
    cl_int state = 0;
    assert_cl(clGetEventInfo(gate, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
    if (state != CL_INVALID_VALUE)
        cr_skip_test("the driver gives the event the state %d instead", state);
    const impel_status status = impel_event_wait(wrapped);
    cr_assert_eq(status, IMPEL_ERROR_SYSTEM, "%s: %s", impel_status_name(status), impel_error());
    assert_holds(impel_error(), "CL_INVALID_VALUE");
}
