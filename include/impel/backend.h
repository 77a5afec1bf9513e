// The plugin ABI. docs/backends.md walks through writing a backend.
//
// A plugin is libimpel-NAME.so. It exports impel_plugin and never links the library. Its slots may
// be called from any thread, at the same time, except that one queue gets one call at a time of
// those that return a status. A slot that fails says why through services->fail. Slots run in
// the default floating-point mode, on a thread that cannot be cancelled meanwhile.
//
// Within a major version, any plugin works with any library. Each addition raises the minor
// version, and these rules keep it from harming the older side:
//
// - A struct that starts with `struct_size` gains fields only at its end, and zero in a new field
//   means what its absence meant. Check the size before you touch a field that is newer than the
//   oldest library you support. The others are fixed, but for the room that task.h leaves.
// - New slots are optional. The library ignores those that it does not know, so a plugin cannot
//   count on a new one being called.
// - A plugin is offered no task that uses anything newer than its `abi_minor`, and is asked for
//   nothing else new unless it fills the slot or declares the feature.
// - Flags are hints: ignore those that you do not know.
#ifndef IMPEL_BACKEND_H
#define IMPEL_BACKEND_H

#include "interop.h"
#include "task.h"

IMPEL_BEGIN_DECLARATIONS

#define IMPEL_ABI_MAJOR 1
#define IMPEL_ABI_MINOR 1

typedef struct impel_backend impel_backend;

// One task on its way from planning to the queue.
typedef struct impel_plan {
    uint32_t struct_size;

    // Set by the library. `backend` has the parent's slots and the defaults filled in, so a plugin
    // reaches its parent's native queue as backend->queue_native(queue).
    const impel_backend *backend;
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
    // Does all that can fail: checks, compiles, and sizes the scratch. It touches no user data,
    // and no enqueue need follow, so it holds nothing for the plan but what `plan_allocate` gives.
    // IMPEL_DECLINED passes the task to the parent backend, or else to the generated kernels. If
    // none of them takes a high-level task, the library expands it into simpler ones.
    impel_status (*plan)(const impel_task *task, impel_plan *plan);

    // Queues the planned work. A graph calls it again for each replay, never twice at once.
    impel_status (*enqueue)(const impel_task *task, const impel_plan *plan, void *queue);
} impel_primitive_slots;

// What the library lends a plugin. It lasts as long as the process. The fields up to `fail` are the
// same in every major version.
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

    // From minor version 1. With these, user code that waits for its own call gets an error, where
    // it would hang.

    // Runs a function from the `queue_callback` slot, in the default floating-point mode.
    void (*run_callback)(void (*function)(void *user), void *user);

    // For a backend without queues that runs operators on threads of its own. `current_work` names
    // the call that this thread's `enqueue` belongs to. Another thread passes that to `assist_work`
    // before it helps with the call, and NULL afterwards.
    void *(*current_work)(void);
    void (*assist_work)(void *work);
} impel_services;

typedef struct impel_queue_request {
    uint32_t struct_size;
    bool wrap;       // use `native` in place of a new vendor's queue
    bool per_thread; // the backend sets it if `native` is a different queue on each thread

    // An out-of-order stream is a set of queues, each in order. A backend with real out-of-order
    // queues can chain them all through one; any other just makes a queue each time.
    bool out_of_order; // the backend sets it when it wraps an out-of-order queue
    void *sibling;     // the stream's first queue, when this is a later one; it may be in use

    void *native;
} impel_queue_request;

typedef enum impel_record_flag {
    IMPEL_RECORD_TIMED = 1 << 0,   // `event_elapsed` may be asked about the event
    IMPEL_RECORD_AWAITED = 1 << 1, // this thread calls `event_wait` on it straight after the flush
} impel_record_flag;

// The kernels of one binary, and the shape of all their launches.
typedef struct impel_load {
    uint32_t struct_size;
    uint32_t group_size;
    uint32_t local_bytes;
    uint32_t name_count;
    const char *const *names;
    const void *binary; // from `compile`, in this process or an earlier one
    size_t binary_bytes;

    // From minor version 1: the `resident` of IMPEL_KERNEL, for a compiler that cannot be told it
    // in the source.
    uint32_t resident_groups;
    uint32_t reserved; // 0
} impel_load;

typedef struct impel_launch {
    uint32_t struct_size;
    uint32_t group_count; // from 1 to 2^31 - 1
    uint32_t group_size;
    uint32_t local_bytes; // at least the size of the kernel's IMPEL_SHARED

    // The kernel takes each handle as a pointer, and then the words as one struct by value. There
    // are no handles with IMPEL_FEATURE_ADDRESSES. A handle may be NULL.
    uint32_t handle_count;
    uint32_t word_count;
    void *const *handles;
    const uint64_t *words;
} impel_launch;

// Without a parent, `probe`, `describe` and a way to run tasks are required: the kernel slots or
// primitives. Each group is filled whole, but for slots marked optional, or left NULL.
struct impel_backend {
    uint32_t struct_size;
    uint32_t abi_major; // IMPEL_ABI_MAJOR
    uint32_t abi_minor; // IMPEL_ABI_MINOR, or less: the newest version whose tasks it understands
    int32_t priority;   // higher goes first: cuda 300, hip 300, opencl 200, cpu 100
    const char *name;   // one word in lower case
    bool on_request;    // never opened unless named

    // A backend that supplies the devices, memory and queues, and takes the tasks that this one
    // declines. A plugin with a parent fills no slots but `primitives`.
    const char *parent;

    // Devices.

    // Opens the vendor's libraries and counts the usable devices; fails if there is none.
    impel_status (*probe)(uint32_t *device_count);
    // Fills the zeroed `info` from `name` on, at less cost than opening the device.
    impel_status (*describe)(uint32_t index, impel_device_info *info);
    // Devices are never closed. Optional where a device has no state.
    impel_status (*open)(uint32_t index, void **device);
    // Optional. Gives back what the backend keeps for reuse, when the pool is trimmed.
    void (*trim)(void *device);

    // Memory. Without this group, device memory is host memory.

    // Neither waits for queued work. Memory is released only once no work uses it. After
    // IMPEL_ERROR_OUT_OF_MEMORY from these, `plan`, `load` or `queue_create`, the library releases
    // what it can and asks again.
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
    // Optional. Starts every call: gets what one `queue_record` needs, since work that is queued
    // and then cannot be marked keeps its memory for ever.
    impel_status (*queue_prepare)(void *queue);
    // Later work on the queue follows `event`.
    impel_status (*queue_wait)(void *queue, void *event);
    // Runs `function` on any thread, after earlier work on the queue and before later work.
    impel_status (*queue_callback)(void *queue, void (*function)(void *user), void *user);
    // Makes an event for all work on the queue so far. `flags` are impel_record_flag bits.
    impel_status (*queue_record)(void *queue, uint32_t flags, void **event);
    // Optional. Ends every call: what was queued must now start without another slot's help.
    impel_status (*queue_flush)(void *queue);
    impel_status (*event_create)(void *device, void **event);
    impel_status (*event_signal)(void *event);
    // Once the device is lost, these two return IMPEL_ERROR_DEVICE_LOST, also to a thread that is
    // already waiting for queued work.
    impel_status (*event_query)(void *event, bool *complete);
    impel_status (*event_wait)(void *event);
    // `from` and `to` are complete.
    impel_status (*event_elapsed)(void *from, void *to, double *seconds);
    // Queues may still be waiting for it.
    void (*event_release)(void *event);

    // Kernels.

    // The text that precedes every kernel's source. It lasts as long as the device.
    const char *(*prelude)(void *device);
    // Builds `source`, which starts with the prelude, into bytes from services->allocate that
    // `load` takes in any later process. IMPEL_ERROR_COMPILE has the compiler's log as its message.
    impel_status (*compile)(void *device, const char *source, void **binary, size_t *bytes);
    // Gives a kernel for each name, so that a launch has nothing left to load. Never unloaded.
    // IMPEL_ERROR_LIMIT says that one cannot run with this `group_size` and `local_bytes`, or
    // that the device has no room for its cluster. The library then tries other kernels.
    impel_status (*load)(void *device, const impel_load *load, void **kernels);
    // `launch`, like `load` above, and what it points to last only for this call.
    impel_status (*launch)(void *queue, void *kernel, const impel_launch *launch);

    // Algorithms, by impel_primitive; each is optional.
    impel_primitive_slots primitives[IMPEL_PRIMITIVE_SLOTS];

    // Interop; each is optional. Those for queues and events need the queue group, as do graphs
    // and capture.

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

    // Kernel packs, from minor version 1. Without this group, a pack can be made only for a device
    // that is present, and serves only devices with the same name and compiler.
    //
    // A target is a kind of GPU, such as "sm_90". The first two slots are called in a process that
    // does not probe the backend, and that passes NULL to `prelude`.

    // Opens the compiler, and fills the zeroed `info` from `name` on with what every GPU has that
    // can run the target's code. IMPEL_DECLINED says that the name is not one of this backend's.
    impel_status (*target_describe)(const char *target, impel_device_info *info);
    // As `compile`, after `target_describe`.
    impel_status (*target_compile)(const char *target, const char *source, void **binary,
                                   size_t *bytes);
    // Fails unless device `index` can load what was compiled for `target`, which is from `describe`
    // or `target_describe` on any machine. Of several, the one with the highest rank is preferred.
    impel_status (*target_rank)(uint32_t index, const impel_device_info *target, uint32_t *rank);
    // Fails if `probe` found no compiler. A plugin with this slot lets `probe` succeed all the same
    // if the library has minor version 1, which then uses the devices that a pack serves.
    impel_status (*compiler_status)(void);
};

// Returns the plugin's table, which lasts as long as the process; or NULL, after services->fail, if
// the library is too old for it. It opens no vendor library.
typedef const impel_backend *(*impel_plugin_entry)(const impel_services *services);

// The one symbol that a plugin exports.
IMPEL_API const impel_backend *impel_plugin(const impel_services *services);

// Adds a backend that is part of the program. It hides any plugin file of the same name, and takes
// part in choosing the default device if that is still to come.
IMPEL_CALL impel_status impel_backend_register(impel_plugin_entry entry);

IMPEL_END_DECLARATIONS

#endif
