// What the files of the stand-in for HIP share.
//
// The stand-in is a HIP runtime that forwards to the CUDA driver, so that the HIP plugin's host
// code can run without an AMD card. It has the real headers' prototypes and the quirks of HIP
// version MAJOR, and is as strict as AMD's runtime where that is stricter than CUDA. A test can
// also set:
//
//     HIP_STAND_IN_MINOR=1        the minor version, which is 3 otherwise
//     HIP_STAND_IN_POOL_FAILS=1   the stream-ordered pool has no memory, though hipMalloc has
#ifndef TESTS_BACKENDS_STAND_IN_H
#define TESTS_BACKENDS_STAND_IN_H

#include "backends/cuda/driver.h"

#pragma GCC visibility push(default)
#include <hip/hip_runtime_api.h>
#pragma GCC visibility pop

#define EXPORTED __attribute__((visibility("default")))

// compiler.c

// The stand-in is made of the CUDA plugin's files, which expect the library's services.
void stand_in_lend_services(void);
const char *stand_in_last_message(void);
bool stand_in_open_compiler(int driver_version, uint32_t capability);

// runtime.c

int stand_in_minor_version(void);

// Makes the card's context current, since a HIP thread always has a current device.
void stand_in_enter(void);

// Keeps a failure as the thread's last error. CUDA numbers its results as HIP does.
hipError_t stand_in_note(int result);

// streams.c

typedef struct hardware_queue hardware_queue;

// It is never freed, so that a use after hipStreamDestroy can be noticed.
struct ihipStream_t {
    hardware_queue *queue;
    void *marker;         // a CUDA event
    atomic_bool unmarked; // work has been queued since `marker` was recorded
    atomic_bool destroyed;

    _Atomic hipStreamCaptureStatus capture_status;
    void *recorder; // in a capture, the CUDA stream that takes the work
    hipGraph_t graph;
};

gpu_result stand_in_open_queues(void);
gpu_result stand_in_wait_for_device(void);

// Gives the stream that NULL or hipStreamPerThread stands for.
hipStream_t stand_in_resolve(hipStream_t stream);

// The CUDA stream behind the stream's hardware queue.
void *stand_in_queue_of(hipStream_t stream);

// Finds the CUDA stream on which to queue work for `stream`.
hipError_t stand_in_route(hipStream_t stream, void **route);

// Returns whether there was a capture.
bool stand_in_invalidate_capture(hipStream_t stream);

// Defines a HIP function as `call` to the CUDA driver.
#define FORWARD(name, parameters, call)         \
    hipError_t name parameters                  \
    {                                           \
        stand_in_enter();                       \
        return stand_in_note(cuda_driver.call); \
    }

// The same for one that queues work on its parameter `stream`, for which `call` uses `route`.
#define ENQUEUE(name, parameters, call)                                         \
    hipError_t name parameters                                                  \
    {                                                                           \
        void *route = NULL;                                                     \
        const hipError_t result = stand_in_route(stream, &route);               \
        return result == hipSuccess ? stand_in_note(cuda_driver.call) : result; \
    }

#endif
