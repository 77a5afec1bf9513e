// The plugin ABI. docs/backends.md walks through writing a backend.
//
// A plugin is libimpel-NAME.so. It exports impel_plugin and never links the library. Its slots may
// be called from any thread, at the same time, except that one queue gets one call at a time. A
// slot that fails says why through services->fail. Structs only grow at the end.
#ifndef IMPEL_BACKEND_H
#define IMPEL_BACKEND_H

#include "interop.h"
#include "task.h"

IMPEL_BEGIN_DECLARATIONS

#define IMPEL_ABI_MAJOR 1
#define IMPEL_ABI_MINOR 0

// One task on its way from planning to the queue.
typedef struct impel_plan {
    uint32_t struct_size;

    // Set by the library.
    void *device;
    const impel_device_info *info; // without the features that IMPEL_DISABLE names

    // Set by the plan slot.
    uint64_t scratch_bytes;
    bool may_fault; // whether enqueue may use the fault word
    void *state;    // from services->plan_allocate

    // Set by the library before the enqueue slot.
    impel_memory scratch; // aligned to IMPEL_SCRATCH_ALIGNMENT at least; contents unknown
    impel_memory fault;   // a uint32_t that takes an impel_fault
} impel_plan;

typedef struct impel_primitive_slots {
    // Does all that can fail: checks, compiles, and sizes the scratch. It touches no user data.
    // IMPEL_DECLINED passes the task to the parent backend, or else to the generated kernels.
    impel_status (*plan)(const impel_task *task, impel_plan *plan);

    // Queues the planned work. A graph calls it again for each replay, never twice at once.
    impel_status (*enqueue)(const impel_task *task, const impel_plan *plan, void *queue);
} impel_primitive_slots;

// What the library lends a plugin. It lasts as long as the process.
typedef struct impel_services {
    uint32_t struct_size;
    uint32_t abi_major;
    uint32_t abi_minor;

    // Sets the calling thread's message and returns `status`.
    __attribute__((format(printf, 2, 3)))
    impel_status (*fail)(impel_status status, const char *format, ...);
    __attribute__((format(printf, 2, 3))) void (*log)(impel_log_topic topic, const char *format,
                                                      ...);

    // Zeroed host memory, aligned to 16 bytes; or NULL, with the message set.
    void *(*allocate)(size_t bytes);
    void (*release)(void *memory);

    // The same, released with the plan.
    void *(*plan_allocate)(impel_plan *plan, size_t bytes);
} impel_services;

typedef struct impel_queue_request {
    uint32_t struct_size;
    bool wrap; // use `native` in place of a new vendor's queue
    void *native;

    // An out-of-order stream is a set of queues, each in order. A backend with real out-of-order
    // queues can chain them all through one; any other just makes a queue each time.
    bool out_of_order; // the backend sets it when it wraps an out-of-order queue
    void *sibling;     // the stream's first queue, when this is a later one

    bool per_thread; // the backend sets it if `native` is a different queue on each thread
} impel_queue_request;

typedef struct impel_launch {
    uint32_t struct_size;
    uint32_t group_count; // from 1 to 2^31 - 1
    uint32_t group_size;
    uint32_t local_bytes; // at least the size of the kernel's IMPEL_SHARED

    // The kernel takes each handle as a pointer, and then the words as one struct by value. There
    // are no handles with IMPEL_FEATURE_ADDRESSES. A handle may be NULL.
    void *const *handles;
    uint32_t handle_count;
    const uint64_t *words;
    uint32_t word_count;
} impel_launch;

// Only `probe`, `describe` and a way to run tasks are required: the kernel slots, primitives, or a
// parent. Each other group is filled whole, but for slots marked optional, or left NULL.
typedef struct impel_backend {
    uint32_t struct_size;
    uint32_t abi_major;
    const char *name;
    int32_t priority; // higher goes first: cuda 300, hip 300, opencl 200, cpu 100
    bool on_request;  // never opened unless named

    // A backend whose devices, and every slot left NULL here, this one takes over.
    const char *parent;

    // Devices.

    // Opens the vendor's libraries and counts the usable devices; fails if there is none.
    impel_status (*probe)(uint32_t *device_count);
    // Fills `info` from `name` on, at less cost than opening the device.
    impel_status (*describe)(uint32_t index, impel_device_info *info);
    // Devices are never closed. Optional where a device has no state.
    impel_status (*open)(uint32_t index, void **device);

    // Memory. Without this group, device memory is host memory.

    // Neither waits for queued work. Memory is released only once no work uses it.
    impel_status (*memory_allocate)(void *device, uint64_t bytes, void **handle);
    void (*memory_release)(void *device, void *handle);
    // `handle` is what memory slots and, with IMPEL_FEATURE_MAPS_PINNED, kernels know it by.
    impel_status (*pinned_allocate)(void *device, uint64_t bytes, void **host, void **handle);
    void (*pinned_release)(void *device, void *host, void *handle);
    // These may block only if the host memory is not pinned. `bytes` is never 0.
    impel_status (*upload)(void *queue, impel_memory to, const void *from, uint64_t bytes);
    impel_status (*download)(void *queue, void *to, impel_memory from, uint64_t bytes);
    impel_status (*copy)(void *queue, impel_memory to, impel_memory from, uint64_t bytes);

    // Queues and events. Without this group, every slot that takes a queue does its work before it
    // returns, and gets the device as `queue`; the library calls them from its worker threads.

    impel_status (*queue_create)(void *device, impel_queue_request *request, void **queue);
    // Does not wait; queued work still runs.
    void (*queue_release)(void *queue);
    // Later work on the queue follows `event`.
    impel_status (*queue_wait)(void *queue, void *event);
    // Runs `function` on any thread, after earlier work on the queue and before later work.
    impel_status (*queue_callback)(void *queue, void (*function)(void *user), void *user);
    // Makes an event for all work on the queue so far.
    impel_status (*queue_record)(void *queue, bool timed, void **event);
    // Optional. Ends every call: what was queued must now start without another slot's help.
    impel_status (*queue_flush)(void *queue);
    impel_status (*event_create)(void *device, void **event);
    impel_status (*event_signal)(void *event);
    impel_status (*event_query)(void *event, bool *complete);
    impel_status (*event_wait)(void *event);
    impel_status (*event_elapsed)(void *from, void *to, double *seconds);
    // Queues may still be waiting for it.
    void (*event_release)(void *event);

    // Kernels.

    // The text that precedes every kernel's source. It lasts as long as the device.
    const char *(*prelude)(void *device);
    // Builds `source`, which starts with the prelude, into bytes from services->allocate that
    // `load` takes in any later process. IMPEL_ERROR_COMPILE has the compiler's log as its message.
    impel_status (*compile)(void *device, const char *source, void **binary, size_t *bytes);
    // Gets the named kernels ready, so that a launch has nothing left to load. Never unloaded.
    // IMPEL_ERROR_LIMIT says that one cannot run with this `group_size` and `local_bytes`.
    impel_status (*load)(void *device, const void *binary, size_t bytes, const char *const *names,
                         uint32_t name_count, uint32_t group_size, uint32_t local_bytes,
                         void **kernels);
    // `launch` and what it points to last only for this call.
    impel_status (*launch)(void *queue, void *kernel, const impel_launch *launch);

    // Algorithms, by impel_primitive; each is optional.
    impel_primitive_slots primitives[IMPEL_PRIMITIVE_SLOTS];

    // Interop; each is optional.

    // Opens the caller's device, and says which of this backend's it is.
    impel_status (*device_wrap)(impel_native_device native, uint32_t *index, void **device);
    impel_native_device (*device_native)(void *device);
    void *(*queue_native)(void *queue);
    impel_status (*event_wrap)(void *device, void *native, void **event);
    impel_status (*event_native)(void *event, void **native);
    // How many bytes lie from `handle` on; fails if it is not memory that the device can use.
    impel_status (*memory_extent)(void *device, void *handle, uint64_t *bytes);

    // Native graphs. Without this group, a graph replays its calls.

    // From here to `graph_end`, this thread's work on the queue is recorded, not run.
    // IMPEL_DECLINED, from a driver that turns out to have no graphs, makes it replay its calls.
    impel_status (*graph_begin)(void *queue);
    impel_status (*graph_end)(void *queue, void **graph);
    impel_status (*graph_launch)(void *queue, void *graph);
    void (*graph_release)(void *device, void *graph);

    // Capture that the user began on a wrapped queue.

    bool (*queue_is_captured)(void *queue);
    // Calls `release`, on any thread, when the captured graph and its instances are gone.
    impel_status (*capture_hold)(void *queue, void (*release)(void *user), void *user);

    // Named ranges of the calling thread's time, for the vendor's profiler.
    void (*trace_begin)(const char *name);
    void (*trace_end)(void);
} impel_backend;

// Returns the plugin's table, which lasts as long as the process. It opens no vendor library.
typedef const impel_backend *(*impel_plugin_entry)(const impel_services *services);

// The one symbol that a plugin exports.
IMPEL_API const impel_backend *impel_plugin(const impel_services *services);

// Adds a backend that is part of the program. It hides any plugin file of the same name, and takes
// part in choosing the default device if that is still to come.
IMPEL_CALL impel_status impel_backend_register(impel_plugin_entry entry);

IMPEL_END_DECLARATIONS

#endif
