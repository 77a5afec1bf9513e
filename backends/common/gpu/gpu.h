// The host side of a backend whose vendor's API has CUDA's shape. It fills all the slots but those
// that find devices and compile.
#ifndef BACKENDS_COMMON_GPU_GPU_H
#define BACKENDS_COMMON_GPU_GPU_H

#include "driver.h"

#include <pthread.h>
#include <stdatomic.h>

typedef enum gpu_event_kind {
    GPU_EVENT_UNTIMED,
    GPU_EVENT_TIMED,
    GPU_EVENT_USER,
    GPU_EVENT_WRAPPED, // the kinds before this one are pooled
} gpu_event_kind;

typedef struct gpu_event gpu_event;
typedef struct gpu_garbage gpu_garbage;

typedef struct gpu_device {
    const gpu_driver *driver;
    void *context;
    int ordinal;
    void *pool;        // NULL without stream-ordered memory
    void *pool_stream; // never has work, so that allocating and freeing on it wait for none

    // All of its kernels start by waiting for earlier ones, so they may be launched before those
    // end.
    atomic_bool launches_early;

    // User events not yet signalled and callbacks not yet finished. While there are any, waiting
    // for the whole device could last for ever.
    atomic_uint holds;

    // Guards the spare words, and the vendor's events that stand for user events.
    pthread_mutex_t user_event_lock;
    char *spare_words;
    uint32_t spare_word_count;

    // Guards the rest. Signalling an event takes it, so it is never held over a call of the driver.
    pthread_mutex_t lock;
    pthread_cond_t signalled;
    uint64_t gates_shut; // a gate is an unsignalled user event that a stream has waited for
    uint64_t gates_opened;
    gpu_event *idle_events[GPU_EVENT_WRAPPED];
    gpu_garbage *garbage;
} gpu_device;

typedef struct gpu_queue {
    gpu_device *device;
    _Atomic(void *) stream; // where work goes: the program's stream, `home` or `side`

    // See side_stream.c.
    void *home;             // NULL if the stream is the program's
    void *side;             // made on first use
    void *side_end;         // an event after the last call on `side`
    atomic_bool handed_out; // the program has asked for `stream`
    bool is_behind_gate;    // its work may be waiting for a user event

    gpu_event *next_events[GPU_EVENT_USER]; // by kind; taken ahead, so that a record has one
} gpu_queue;

// device.c

// `pool_properties` is the vendor's description of a memory pool, or NULL to do without one.
impel_status gpu_device_create(const gpu_driver *driver, void *context, int ordinal,
                               const void *pool_properties, void **device);

// Fills in the name and the memory size.
impel_status gpu_describe(const gpu_driver *driver, int ordinal, impel_device_info *info);

// 0 if the driver does not know the attribute.
uint32_t gpu_attribute(const gpu_driver *driver, int ordinal, int attribute);

// `action` completes "cannot ...".
impel_status gpu_fail(const gpu_driver *driver, gpu_result result, const char *action);

static inline impel_status gpu_check(const gpu_driver *driver, gpu_result result,
                                     const char *action)
{
    return result == GPU_SUCCESS ? IMPEL_OK : gpu_fail(driver, result, action);
}

// A stretch of calls into the driver, after which the thread's state is as it was found.
typedef struct gpu_visit {
    const gpu_device *device;
    void *found_context;
    int found_mode;
    bool relaxed;
} gpu_visit;

// Makes the device's context current. If that fails, so does the next call, which reports it.
static inline gpu_visit gpu_enter(const gpu_device *device)
{
    gpu_visit visit = {.device = device};
    (void)device->driver->context_get(&visit.found_context);
    if (visit.found_context != device->context)
        (void)device->driver->context_set(device->context);
    return visit;
}

// The same, for calls that a capture anywhere in the process would otherwise forbid.
static inline gpu_visit gpu_enter_relaxed(const gpu_device *device)
{
    gpu_visit visit = gpu_enter(device);
    visit.found_mode = GPU_CAPTURE_MODE_RELAXED;
    visit.relaxed = device->driver->capture_mode_exchange(&visit.found_mode) == GPU_SUCCESS;
    return visit;
}

static inline void gpu_leave(gpu_visit *visit)
{
    const gpu_driver *driver = visit->device->driver;
    if (visit->relaxed)
        (void)driver->capture_mode_exchange(&visit->found_mode);
    if (visit->found_context != visit->device->context)
        (void)driver->context_set(visit->found_context);
}

// Leaves, and checks the result of the visit's last call.
static inline impel_status gpu_finish(gpu_visit *visit, gpu_result result, const char *action)
{
    const impel_status status = gpu_check(visit->device->driver, result, action);
    gpu_leave(visit);
    return status;
}

// Each file fills its own slots.
void gpu_fill_slots(impel_backend *backend);
void gpu_fill_memory_slots(impel_backend *backend);
void gpu_fill_queue_slots(impel_backend *backend);
void gpu_fill_event_slots(impel_backend *backend);
void gpu_fill_user_event_slots(impel_backend *backend);
void gpu_fill_kernel_slots(impel_backend *backend);
void gpu_fill_graph_slots(impel_backend *backend);

// Some slots, for the other files. `opaque` is their queue or event.

// callback.c

impel_status gpu_callback(void *opaque, void (*function)(void *user), void *user);

// event.c, event_pool.c and user_event.c

impel_status gpu_record(void *opaque, uint32_t flags, void **event);
void gpu_event_release(void *opaque);
void gpu_release_next_events(gpu_queue *queue);

// Whether as many gates open in that time as are shut now.
bool gpu_await_gates(gpu_device *device, uint32_t milliseconds);

// Whether a recorded event has completed, or cannot be asked.
bool gpu_has_ended(void *event);

// side_stream.c

// Precedes a wait for a user event, or for work that may be waiting for one.
gpu_result gpu_step_aside(gpu_queue *queue);

// These start and end every call.
void gpu_step_back(gpu_queue *queue);
void gpu_mark_side_end(gpu_queue *queue);

// Called inside a visit, when the queue is released.
void gpu_release_side(gpu_queue *queue);

// Gives the stream to the program. The queue then keeps to it.
void *gpu_hand_out_stream(gpu_queue *queue);

// The rest are called inside a visit.

// event_pool.c

// Destroys the vendor's objects that the pooled events hold.
void gpu_trim_events(gpu_device *device);

// garbage.c

// Whether a call that waits for other streams could be waiting for ever.
static inline bool gpu_is_held(const gpu_device *device)
{
    return atomic_load(&device->holds) != 0;
}

// Releases the object and returns true, unless that has to be put off.
typedef bool gpu_disposal(gpu_device *device, void *object);

// Tries `dispose` on the object, and again at later calls with the same function.
void gpu_discard(gpu_device *device, gpu_disposal *dispose, void *object);

// Tries again on all that was put off.
void gpu_collect(gpu_device *device);

// queue.c

void gpu_discard_stream(gpu_device *device, void *stream);

// graph.c

bool gpu_is_capturing(const gpu_queue *queue);
gpu_result gpu_capture_hold(const gpu_queue *queue, void (*release)(void *user), void *user);

#endif
