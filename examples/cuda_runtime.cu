// Impel inside a program that has its own CUDA memory, stream and kernels. One kernel makes
// readings, Impel keeps and sorts the high ones, and another kernel takes their median. Nothing is
// copied in between, and the host waits once.
#include <cuda_runtime.h>
#include <err.h>
#include <impel/impel.h>
#include <stdio.h>

IMPEL_PREDICATE(above, (uint32_t, x), IMPEL_CAPTURE(uint32_t, limit), { return x > limit; });

static __global__ void measure(uint32_t *readings)
{
    const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    readings[i] = i * 2654435761U % 1000003;
}

static __global__ void take_median(const uint32_t *sorted, uint32_t *count_and_median)
{
    count_and_median[1] = sorted[count_and_median[0] / 2];
}

static void check(cudaError_t error)
{
    if (error != cudaSuccess)
        errx(1, "%s", cudaGetErrorString(error));
}

static void check(impel_status status)
{
    if (status != IMPEL_OK)
        errx(1, "%s", impel_error());
}

// The runtime and Impel share the device's primary context, so pointers and streams pass as they
// are.
static impel_stream *wrap(cudaStream_t native)
{
    int ordinal = 0;
    check(cudaGetDevice(&ordinal));
    char name[32];
    snprintf(name, sizeof name, "cuda:%d", ordinal);

    impel_device *device = nullptr;
    impel_stream *stream = nullptr;
    check(impel_device_open(name, &device));
    check(impel_stream_wrap(device, native, &stream));
    return stream;
}

static void sort_high(impel_stream *stream, const uint32_t *readings, uint32_t n, uint32_t *high,
                      uint32_t *high_count)
{
    impel_device *device = impel_stream_device(stream);
    const impel_policy queue = impel_par_nosync(.stream = stream);
    const impel_range kept = impel_wrap(device, uint32_t, high, n);
    const impel_range count = impel_wrap(device, uint32_t, high_count, 1);
    check(impel_copy_if(&queue, impel_wrap(device, uint32_t, readings, n), kept, above(900000),
                        count));
    check(impel_sort(&queue, impel_first(kept, count), IMPEL_LESS));
}

int main()
{
    const uint32_t n = 1 << 20;
    uint32_t *readings = nullptr;
    uint32_t *high = nullptr;
    uint32_t *summary = nullptr;
    cudaStream_t native = nullptr;
    check(cudaMalloc(&readings, n * sizeof *readings));
    check(cudaMalloc(&high, n * sizeof *high));
    check(cudaMalloc(&summary, 2 * sizeof *summary));
    check(cudaStreamCreateWithFlags(&native, cudaStreamNonBlocking));
    impel_stream *stream = wrap(native);

    uint32_t found[2];
    measure<<<n / 256, 256, 0, native>>>(readings);
    sort_high(stream, readings, n, high, summary);
    take_median<<<1, 1, 0, native>>>(high, summary);
    check(cudaGetLastError());
    check(cudaMemcpyAsync(found, summary, sizeof found, cudaMemcpyDeviceToHost, native));

    // Unlike cudaStreamSynchronize, this also reports any fault in Impel's work.
    check(impel_stream_sync(stream));
    printf("%u high readings, with median %u\n", found[0], found[1]);

    impel_stream_release(stream);
    check(cudaStreamDestroy(native));
    check(cudaFree(readings));
    check(cudaFree(high));
    check(cudaFree(summary));
}
