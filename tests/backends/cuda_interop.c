// Sharing streams, memory, events and captures with a program that uses the CUDA runtime, and
// leaving alone the context of one that uses the driver.
#include "support.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <unistd.h>

#define assert_cuda(...)                                             \
    do {                                                             \
        const int result = (int)(__VA_ARGS__);                       \
        cr_assert_eq(result, 0, "%s gave %d", #__VA_ARGS__, result); \
    } while (0)

// The driver is not linked, so that this builds where there is none.
#define DRIVER(name) ((__typeof__(name) *)dlsym(dlopen("libcuda.so.1", RTLD_NOW), #name))

TestSuite(cuda_interop, .timeout = 120);

static const int32_t input[] = {1, 2, 3};
static const int32_t sums[] = {1, 3, 6};

static cudaStream_t native_stream;
static void *memory;
static impel_stream *stream;
static impel_range data;

static void scan(const impel_policy *policy)
{
    assert_ok(impel_inclusive_scan(policy, data, data, IMPEL_PLUS));
}

static void set_up(void)
{
    assert_cuda(cudaStreamCreateWithFlags(&native_stream, cudaStreamNonBlocking));
    assert_cuda(cudaMalloc(&memory, sizeof input));
    assert_cuda(cudaMemcpy(memory, input, sizeof input, cudaMemcpyDefault));
    assert_cuda(cudaDeviceSynchronize());
    assert_ok(impel_stream_wrap(NULL, native_stream, &stream));
    data = impel_wrap(NULL, int32_t, memory, 3);
    scan(&impel_par(.stream = stream, .warm_up = true));
}

static void assert_memory(cudaStream_t on, const void *from, const int32_t expected[3])
{
    int32_t found[3] = {0};
    assert_cuda(cudaMemcpyAsync(found, from, sizeof found, cudaMemcpyDefault, on));
    assert_cuda(cudaStreamSynchronize(on));
    cr_assert_arr_eq(found, expected, sizeof found);
}

static atomic_bool gate_is_open;

static void hold_gate(void *user)
{
    (void)user;
    while (!gate_is_open)
        usleep(100);
}

static void assert_pending(impel_event *event)
{
    bool complete = true;
    usleep(20000);
    assert_ok(impel_event_query(event, &complete));
    cr_assert_not(complete);
}

Test(cuda_interop, works_in_the_order_of_the_programs_stream)
{
    set_up();
    impel_event *done = NULL;
    assert_cuda(cudaLaunchHostFunc(native_stream, hold_gate, NULL));
    scan(&impel_par_nosync(.stream = stream, .done = &done));
    assert_pending(done);
    gate_is_open = true;
    assert_memory(native_stream, memory, sums);
}

Test(cuda_interop, wraps_the_legacy_stream)
{
    set_up();
    impel_event *done = NULL;
    assert_ok(impel_stream_wrap(NULL, NULL, &stream));
    scan(&impel_par(.stream = stream, .warm_up = true));
    assert_cuda(cudaLaunchHostFunc(NULL, hold_gate, NULL));
    scan(&impel_par_nosync(.stream = stream, .done = &done));
    assert_pending(done);
    gate_is_open = true;
    assert_memory(NULL, memory, sums);
}

Test(cuda_interop, trades_events)
{
    set_up();
    scan(&impel_par(.warm_up = true));
    cudaEvent_t opened = NULL;
    impel_event *wrapped = NULL;
    impel_event *done = NULL;
    void *native_done = NULL;
    assert_cuda(cudaEventCreate(&opened));
    assert_cuda(cudaLaunchHostFunc(native_stream, hold_gate, NULL));
    assert_cuda(cudaEventRecord(opened, native_stream));
    assert_ok(impel_event_wrap(NULL, opened, &wrapped));

    scan(&impel_par_nosync(.waits = &wrapped, .wait_count = 1, .done = &done));
    assert_pending(done);
    assert_ok(impel_event_native(done, &native_done));
    assert_cuda(cudaStreamWaitEvent(native_stream, native_done, 0));
    gate_is_open = true;
    assert_memory(native_stream, memory, sums);
}

Test(cuda_interop, lends_its_own_stream_buffer_and_user_event)
{
    impel_range buffer;
    impel_block block;
    impel_event *gate = NULL;
    void *own_stream = NULL;
    void *own_gate = NULL;
    assert_ok(impel_stream_default(NULL, &stream));
    assert_ok(impel_stream_native(stream, &own_stream));
    buffer = impel_alloc(NULL, int32_t, 5);
    assert_ok(impel_check(buffer));
    data = impel_slice(buffer, 2, 3);
    assert_ok(impel_range_native(data, &block));
    assert_cuda(cudaMemcpyAsync(block.handle, input, sizeof input, cudaMemcpyDefault, own_stream));
    scan(&impel_par_nosync());
    assert_memory(own_stream, block.handle, sums);

    assert_ok(impel_event_create(NULL, &gate));
    assert_ok(impel_event_native(gate, &own_gate));
    usleep(20000);
    cr_assert_eq(cudaEventQuery(own_gate), cudaErrorNotReady);
    assert_ok(impel_event_signal(gate));
    assert_cuda(cudaEventSynchronize(own_gate));
}

Test(cuda_interop, refuses_what_is_not_device_memory)
{
    int32_t pageable[3] = {0};
    void *pinned = NULL;
    assert_cuda(cudaMalloc(&memory, 1 << 20));
    assert_cuda(cudaMallocHost(&pinned, sizeof input));
    cr_assert_eq(impel_fill(NULL, impel_wrap(NULL, int32_t, pageable, 3), impel_value(1)),
                 IMPEL_ERROR_ARGUMENT);
    cr_assert_eq(impel_fill(NULL, impel_wrap(NULL, int32_t, memory, 1 << 24), impel_value(1)),
                 IMPEL_ERROR_LENGTH);
    assert_ok(impel_fill(NULL, impel_wrap(NULL, int32_t, pinned, 3), impel_value(1)));
    cr_assert_eq(((int32_t *)pinned)[2], 1);
}

// The calls are cold, so they compile, load and allocate inside the strictest kind of capture.
static void capture_sort_and_scan(uint32_t count)
{
    const size_t bytes = count * sizeof(uint32_t);
    uint32_t *host = malloc(bytes);
    cudaGraph_t graph = NULL;
    cudaGraphExec_t instance = NULL;
    assert_cuda(cudaStreamCreate(&native_stream));
    assert_cuda(cudaMalloc(&memory, bytes));
    assert_ok(impel_stream_wrap(NULL, native_stream, &stream));
    const impel_policy policy = impel_par_nosync(.stream = stream);

    assert_cuda(cudaStreamBeginCapture(native_stream, cudaStreamCaptureModeGlobal));
    data = impel_wrap(NULL, uint32_t, memory, count);
    assert_ok(impel_sort(&policy, data, IMPEL_LESS));
    scan(&policy);
    cr_assert_eq(impel_stream_sync(stream), IMPEL_ERROR_UNSUPPORTED);
    assert_cuda(cudaStreamEndCapture(native_stream, &graph));
    assert_cuda(cudaGraphInstantiate(&instance, graph, 0));
    assert_cuda(cudaGraphDestroy(graph));

    for (uint32_t round = 0; round < 3; round++) {
        assert_ok(impel_pool_trim(NULL)); // the graph's scratch is not the pool's to give away
        for (uint32_t i = 0; i < count; i++)
            host[i] = round + count - 1 - i;
        assert_cuda(cudaMemcpy(memory, host, bytes, cudaMemcpyDefault));
        assert_cuda(cudaGraphLaunch(instance, native_stream));
        assert_cuda(cudaMemcpy(host, memory, bytes, cudaMemcpyDefault));
        uint32_t wrong = 0;
        for (uint32_t i = 0, sum = 0; i < count; i++) {
            sum += round + i;
            wrong += host[i] != sum;
        }
        cr_assert_eq(wrong, 0, "%u of %u are wrong in replay %u", wrong, count, round);
    }
    assert_cuda(cudaGraphExecDestroy(instance));
    free(host);
}

Test(cuda_interop, works_inside_the_programs_capture_when_small)
{
    capture_sort_and_scan(100);
}

Test(cuda_interop, works_inside_the_programs_capture_when_large)
{
    capture_sort_and_scan(1 << 22);
}

Test(cuda_interop, works_beside_the_programs_capture)
{
    cudaGraph_t graph = NULL;
    assert_cuda(cudaStreamCreate(&native_stream));
    assert_cuda(cudaStreamBeginCapture(native_stream, cudaStreamCaptureModeGlobal));
    assert_sums(NULL);
    assert_cuda(cudaStreamEndCapture(native_stream, &graph));
}

static CUcontext current_context(void)
{
    CUcontext context = NULL;
    assert_cuda(DRIVER(cuCtxGetCurrent)(&context));
    return context;
}

Test(cuda_interop, leaves_a_thread_without_a_context)
{
    assert_sums(NULL);
    cr_assert_null(current_context());
}

Test(cuda_interop, leaves_the_programs_context_current_and_can_work_in_it)
{
    CUresult (*create)(CUcontext *, unsigned, CUdevice) =
        dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuCtxCreate_v2");
    CUcontext own = NULL;
    assert_cuda(DRIVER(cuInit)(0));
    assert_cuda(create(&own, 0, 0));
    assert_sums(NULL);
    cr_assert_eq(current_context(), own);

    impel_device *device = NULL;
    assert_ok(impel_device_wrap("cuda", (impel_native_device){own, 0}, &device));
    assert_cuda(DRIVER(cuStreamCreate)(&native_stream, 0));
    cr_assert_eq(impel_stream_wrap(NULL, native_stream, &stream), IMPEL_ERROR_WRONG_DEVICE);
    assert_ok(impel_stream_wrap(device, native_stream, &stream));
    assert_sums(device);
    cr_assert_eq(current_context(), own);
}

IMPEL_ACTION(run_wild, (uint64_t, i), IMPEL_WRITES(int32_t, out), { out[i << 40] = 1; });

Test(cuda_interop, reports_a_lost_device)
{
    set_up();
    cr_assert_eq(impel_for_each(NULL, impel_counting(uint64_t, 1, 1), run_wild(data)),
                 IMPEL_ERROR_DEVICE_LOST, "%s", impel_error());
    cr_assert_eq(impel_fill(NULL, data, impel_value(0)), IMPEL_ERROR_DEVICE_LOST);
}
