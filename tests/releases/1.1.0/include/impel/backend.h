// The plugin ABI, for those who write a backend. docs/backends.md walks through writing one.
//
// A plugin is a shared library named libimpel-NAME.so. It exports impel_plugin, and never links
// against Impel. It gives the library a table of functions, impel_backend, whose entries are called
// slots.
//
// - Slots may be called from any thread, and at the same time. The exception is that each queue
//   gets only one call at a time among the slots that return a status.
// - A slot that fails gives the reason through `services->fail`.
// - Slots run in the default floating-point mode, and their thread cannot be cancelled meanwhile.
//
// Within a major version, any plugin works with any library. Each addition raises the minor
// version, and these rules keep it from breaking the older side:
//
// - A struct that starts with `struct_size` gains fields only at its end. Zero in a new field means
//   what the field's absence meant. Check the size before you touch a field that is newer than the
//   oldest library you support. All other structs are fixed, except for the room that task.h leaves
//   for tasks to grow.
// - New slots are optional. The library ignores slots that it does not know, so a plugin cannot
//   count on a new one being called.
// - A plugin is never offered a task that uses anything newer than its `abi_minor`. It is asked for
//   other new things only if it fills the slot or declares the feature.
// - Flags are hints. Ignore those that you do not know.
#ifndef IMPEL_BACKEND_H
#define IMPEL_BACKEND_H

#include "interop.h"
#include "task.h"

IMPEL_BEGIN_DECLARATIONS

// The major version of the plugin ABI. A plugin and the library must agree on it.
#define IMPEL_ABI_MAJOR 1

// The minor version of the plugin ABI, which rises with each addition.
#define IMPEL_ABI_MINOR 1

typedef struct impel_backend impel_backend;

// The state of one task, from its planning until it is queued.
typedef struct impel_plan {
    uint32_t struct_size;

    // Set by the library: the backend's table, with the parent's slots and the defaults filled in.
    // So a plugin can reach its parent's native queue as `backend->queue_native(queue)`.
    const impel_backend *backend;

    // Set by the library: the backend's own handle for the device.
    void *device;

    // Set by the library: the device's description, without the features that the environment
    // variable `IMPEL_DISABLE` names.
    const impel_device_info *info;

    // Set by the `plan` slot: how much scratch the task needs.
    uint64_t scratch_bytes;

    // Set by the `plan` slot: whether the queued work may write to `fault`.
    bool may_fault;

    // Set by the `plan` slot: anything that `enqueue` needs, in memory from
    // `services->plan_allocate`.
    void *state;

    // Set by the library before `enqueue`: the task's scratch. It is uninitialised, and aligned to
    // at least IMPEL_SCRATCH_ALIGNMENT.
    impel_memory scratch;

    // Set by the library before `enqueue`: the fault word, a uint32_t in which queued work stores
    // an impel_fault.
    impel_memory fault;
} impel_plan;

// The two slots with which a backend runs one kind of task.
typedef struct impel_primitive_slots {
    // Does everything that can fail: checks the task, compiles, and works out the size of the
    // scratch. It must not touch user data. `enqueue` may never be called, so the plan must hold no
    // resources other than memory from `plan_allocate`.
    //
    // Returning IMPEL_DECLINED passes the task to the parent backend, or else to the generated
    // kernels. If none of them takes a high-level task, the library expands it into simpler ones.
    impel_status (*plan)(const impel_task *task, impel_plan *plan);

    // Queues the planned work on `queue`. A graph calls this again for each replay, but never twice
    // at the same time.
    impel_status (*enqueue)(const impel_task *task, const impel_plan *plan, void *queue);
} impel_primitive_slots;

// The functions that the library provides to a plugin. The struct lasts as long as the process. Its
// fields up to and including `fail` are the same in every major version.
typedef struct impel_services {
    uint32_t struct_size;
    uint32_t abi_major;
    uint32_t abi_minor;

    // Sets the calling thread's error message, formatted as by printf, and returns `status`.
    __attribute__((format(printf, 2, 3)))
    impel_status (*fail)(impel_status status, const char *format, ...);

    // Logs a message under `topic`, formatted as by printf.
    __attribute__((format(printf, 2, 3))) void (*log)(impel_log_topic topic, const char *format,
                                                      ...);

    // Returns zeroed host memory, aligned to 16 bytes. On failure it sets the error message and
    // returns NULL.
    void *(*allocate)(size_t bytes);

    // Frees memory from `allocate`.
    void (*release)(void *memory);

    // Returns zeroed host memory, aligned to 16 bytes, that is freed along with `plan`. On failure
    // it sets the error message and returns NULL.
    void *(*plan_allocate)(impel_plan *plan, size_t bytes);

    // Runs a function that the `queue_callback` slot was given, in the default floating-point mode.
    // If that function waits for its own call, it then gets an error instead of hanging. Added in
    // minor version 1.
    void (*run_callback)(void (*function)(void *user), void *user);

    // Returns a token for the call that this thread's `enqueue` belongs to, to pass to
    // `assist_work`. It is for a backend without queues that runs operators on threads of its own.
    // Added in minor version 1.
    void *(*current_work)(void);

    // Tells the library which call this thread is helping with. Pass the token from `current_work`
    // before the thread starts to help, and NULL afterwards. An operator that waits for its own
    // call then gets an error instead of hanging. Added in minor version 1.
    void (*assist_work)(void *work);
} impel_services;

// What the `queue_create` slot is asked to make.
//
// An out-of-order stream is a set of queues, each of which is in order. A backend that has real
// out-of-order queues can chain all of them through one. Any other backend just makes a new queue
// for each request.
typedef struct impel_queue_request {
    uint32_t struct_size;
    bool wrap;       // use `native`, and do not make a new vendor's queue
    bool per_thread; // the backend sets this if `native` means a different queue on each thread

    // Whether the queue belongs to an out-of-order stream. The backend sets this when it wraps an
    // out-of-order queue.
    bool out_of_order;

    // The stream's first queue, if this request is for a later one. That queue may be in use.
    void *sibling;

    void *native; // the user's own queue, if `wrap` is set
} impel_queue_request;

// Hints to the `queue_record` slot about how its event will be used.
typedef enum impel_record_flag {
    IMPEL_RECORD_TIMED = 1 << 0,   // `event_elapsed` may be asked about the event
    IMPEL_RECORD_AWAITED = 1 << 1, // this thread calls `event_wait` on it straight after the flush
} impel_record_flag;

// What the `load` slot is asked to load: the kernels of one binary, and the group size and local
// memory that all their launches will have.
typedef struct impel_load {
    uint32_t struct_size;
    uint32_t group_size;
    uint32_t local_bytes;
    uint32_t name_count;
    const char *const *names;
    const void *binary; // made by the `compile` slot, in this process or an earlier one
    size_t binary_bytes;

    // How many work-groups the kernels hope to keep resident on each compute unit. This repeats the
    // `resident` argument of `IMPEL_KERNEL` (see docs/preludes.md), for a compiler that cannot be
    // told it in the source. Added in minor version 1.
    uint32_t resident_groups;
    uint32_t reserved; // zero
} impel_load;

// One kernel launch, for the `launch` slot.
//
// The kernel's arguments are each of the `handles`, as a pointer, and then all the `words`, as one
// struct passed by value. A handle may be NULL. On a device with IMPEL_FEATURE_ADDRESSES there are
// no handles.
typedef struct impel_launch {
    uint32_t struct_size;
    uint32_t group_count; // from 1 to 2^31 - 1
    uint32_t group_size;
    uint32_t local_bytes; // at least the size of the kernel's `IMPEL_SHARED` object

    uint32_t handle_count;
    uint32_t word_count;
    void *const *handles;
    const uint64_t *words;
} impel_launch;

// A backend's table of slots.
//
// A backend without a parent must fill `probe` and `describe`, and needs a way to run tasks: either
// the group "Kernels" or `primitives`. Fill each group of slots completely, apart from the slots
// marked optional, or leave all of it NULL.
struct impel_backend {
    uint32_t struct_size;
    uint32_t abi_major; // IMPEL_ABI_MAJOR
    uint32_t abi_minor; // IMPEL_ABI_MINOR, or less: the newest version whose tasks it understands
    int32_t priority;   // higher is preferred: cuda 300, hip 300, opencl 200, cpu 100
    const char *name;   // one word in lower case
    bool on_request;    // if true, the backend is opened only when it is asked for by name

    // The name of another backend, or NULL. The parent supplies the devices, memory and queues, and
    // takes the tasks that this backend declines. A plugin with a parent fills no slots other than
    // `primitives`.
    const char *parent;

    // Devices.

    // Loads the vendor's libraries and counts the usable devices. Fails if there are none.
    impel_status (*probe)(uint32_t *device_count);

    // Describes device `index`, at less cost than opening it. `info` arrives zeroed; fill its
    // fields from `name` onwards.
    impel_status (*describe)(uint32_t index, impel_device_info *info);

    // Opens device `index`, and gives the handle that other slots receive as `device`. Devices are
    // never closed. Optional if a device has no state.
    impel_status (*open)(uint32_t index, void **device);

    // Optional: frees whatever the backend keeps for reuse. It is called when the pool is trimmed.
    void (*trim)(void *device);

    // Memory.
    //
    // Without this group, device memory is host memory.
    //
    // Allocating and releasing must not wait for queued work. The library releases memory only once
    // no work uses it. If an allocation, `plan`, `load` or `queue_create` returns
    // IMPEL_ERROR_OUT_OF_MEMORY, the library releases what it can and tries again.
    //
    // The three copies may block only if their host memory is not pinned. `bytes` is never 0.

    // Allocates `bytes` of device memory.
    impel_status (*memory_allocate)(void *device, uint64_t bytes, void **handle);

    // Frees memory from `memory_allocate`.
    void (*memory_release)(void *device, void *handle);

    // Allocates pinned host memory, whose address goes to `*host`. The memory slots refer to it by
    // `*handle`, and so do kernels on a device with IMPEL_FEATURE_MAPS_PINNED.
    impel_status (*pinned_allocate)(void *device, uint64_t bytes, void **host, void **handle);

    // Frees memory from `pinned_allocate`.
    void (*pinned_release)(void *device, void *host, void *handle);

    // Queues a copy from host memory to device memory.
    impel_status (*upload)(void *queue, impel_memory to, const void *from, uint64_t bytes);

    // Queues a copy from device memory to host memory.
    impel_status (*download)(void *queue, void *to, impel_memory from, uint64_t bytes);

    // Queues a copy within device memory.
    impel_status (*copy)(void *queue, impel_memory to, impel_memory from, uint64_t bytes);

    // Queues and events.
    //
    // Without this group, the library calls the backend from its own worker threads. Every slot
    // that takes a queue then gets the device as `queue`, and finishes its work before it returns.

    // Makes an in-order queue, or wraps the user's own, as `request` says.
    impel_status (*queue_create)(void *device, impel_queue_request *request, void **queue);

    // Releases a queue without waiting. Work that is already queued must still run.
    void (*queue_release)(void *queue);

    // Optional: runs at the start of every call, to obtain in advance whatever one `queue_record`
    // needs. If work is queued and its end then cannot be recorded, its memory can never be reused.
    impel_status (*queue_prepare)(void *queue);

    // Makes later work on the queue wait for `event`.
    impel_status (*queue_wait)(void *queue, void *event);

    // Queues function(user). It may run on any thread, after the earlier work on the queue and
    // before the later work.
    impel_status (*queue_callback)(void *queue, void (*function)(void *user), void *user);

    // Makes an event that completes when all the work queued so far has. `flags` are
    // impel_record_flag bits.
    impel_status (*queue_record)(void *queue, uint32_t flags, void **event);

    // Optional: runs at the end of every call. Afterwards, the queued work must start without any
    // further call to a slot.
    impel_status (*queue_flush)(void *queue);

    // Makes a user event, which completes when `event_signal` is called.
    impel_status (*event_create)(void *device, void **event);

    // Completes an event from `event_create`.
    impel_status (*event_signal)(void *event);

    // Says whether `event` has completed, without waiting. Once the device is lost, it returns
    // IMPEL_ERROR_DEVICE_LOST.
    impel_status (*event_query)(void *event, bool *complete);

    // Waits until `event` has completed. Once the device is lost, it returns
    // IMPEL_ERROR_DEVICE_LOST, also to a thread that is already waiting for queued work.
    impel_status (*event_wait)(void *event);

    // Gives the time between two events, both of which are complete.
    impel_status (*event_elapsed)(void *from, void *to, double *seconds);

    // Releases an event. Queues may still be waiting for it.
    void (*event_release)(void *event);

    // Kernels.

    // Returns the text that comes before every kernel's source, as docs/preludes.md describes. The
    // text must last as long as the device.
    const char *(*prelude)(void *device);

    // Compiles `source`, which starts with the prelude. The binary must be in memory from
    // `services->allocate`, and `load` must accept it in any later process too. For a compile
    // error, return IMPEL_ERROR_COMPILE with the compiler's log as the message.
    impel_status (*compile)(void *device, const char *source, void **binary, size_t *bytes);

    // Loads a binary, and gives one kernel for each name, so that a launch has nothing left to
    // load. Kernels are never unloaded. `load` and what it points to are valid only during this
    // call.
    //
    // Return IMPEL_ERROR_LIMIT if a kernel cannot run with this `group_size` and `local_bytes`, or
    // if the device has no room for its cluster. The library then tries other kernels.
    impel_status (*load)(void *device, const impel_load *load, void **kernels);

    // Queues one launch of `kernel`. `launch` and what it points to are valid only during this
    // call.
    impel_status (*launch)(void *queue, void *kernel, const impel_launch *launch);

    // Algorithms.

    // The backend's own implementations of tasks, indexed by impel_primitive. Each is optional.
    impel_primitive_slots primitives[IMPEL_PRIMITIVE_SLOTS];

    // Interop.
    //
    // Each of these slots is optional. Those for queues and events need the group "Queues and
    // events".

    // Opens the user's own device, and sets `*index` to its position among this backend's devices.
    impel_status (*device_wrap)(impel_native_device native, uint32_t *index, void **device);

    // Returns the vendor's context and device.
    impel_native_device (*device_native)(void *device);

    // Returns the vendor's stream or queue.
    void *(*queue_native)(void *queue);

    // Makes an event from the user's own event `native`.
    impel_status (*event_wrap)(void *device, void *native, void **event);

    // Gives the vendor's event.
    impel_status (*event_native)(void *event, void **native);

    // Gives the number of bytes from `handle` to the end of its allocation. Fails if `handle` is
    // not memory that the device can use.
    impel_status (*memory_extent)(void *device, void *handle, uint64_t *bytes);

    // Native graphs.
    //
    // Without this group, the library replays a graph by queuing its calls again. This group needs
    // the group "Queues and events".

    // Starts recording: until `graph_end`, this thread's work on the queue is recorded and does not
    // run. If the driver turns out to have no graphs, return IMPEL_DECLINED. The library then
    // replays the graph by queuing its calls again.
    impel_status (*graph_begin)(void *queue);

    // Ends the recording, and gives a graph that is ready to launch.
    impel_status (*graph_end)(void *queue, void **graph);

    // Queues one replay of `graph`.
    impel_status (*graph_launch)(void *queue, void *graph);

    // Releases a graph from `graph_end`.
    void (*graph_release)(void *device, void *graph);

    // Stream capture.
    //
    // These slots support a capture that the user began on a wrapped queue. This group needs the
    // group "Queues and events".

    // Returns whether the user is capturing this queue now.
    bool (*queue_is_captured)(void *queue);

    // Arranges for release(user) to be called, on any thread, once the graph that is being captured
    // and all its instances have been destroyed.
    impel_status (*capture_hold)(void *queue, void (*release)(void *user), void *user);

    // Tracing.

    // Starts a named range of the calling thread's time, for the vendor's profiler.
    void (*trace_begin)(const char *name);

    // Ends the range that `trace_begin` started on this thread.
    void (*trace_end)(void);

    // Kernel packs.
    //
    // Added in minor version 1. Without this group, a pack can be made only for a device that is
    // present, and works only on devices with the same name and compiler.
    //
    // A target is a kind of GPU, such as "sm_90". `target_describe` and `target_compile` are called
    // in a process that does not probe the backend, and that passes NULL to `prelude`.

    // Loads the compiler, and describes what all GPUs that can run the code of `target` have in
    // common. `info` arrives zeroed; fill its fields from `name` onwards. Return IMPEL_DECLINED if
    // `target` is not one of this backend's.
    impel_status (*target_describe)(const char *target, impel_device_info *info);

    // Compiles `source` for `target`, under the rules of the `compile` slot. It is called after
    // `target_describe`.
    impel_status (*target_compile)(const char *target, const char *source, void **binary,
                                   size_t *bytes);

    // Fails unless device `index` can load code that was compiled for `target`. That description
    // comes from `describe` or `target_describe`, possibly on another machine. If several targets
    // fit, the library prefers the one with the highest `*rank`.
    impel_status (*target_rank)(uint32_t index, const impel_device_info *target, uint32_t *rank);

    // Fails if `probe` found no compiler. A plugin with this slot lets `probe` succeed without a
    // compiler, if the library has minor version 1 or later. The library then uses only the devices
    // that a pack has kernels for.
    impel_status (*compiler_status)(void);
};

// A backend's entry point. It returns the backend's table, which must last as long as the process.
// If the library is too old for the backend, it calls `services->fail` and returns NULL. It must
// not load any vendor library.
typedef const impel_backend *(*impel_plugin_entry)(const impel_services *services);

// The one symbol that a plugin exports. The plugin defines it, and the library calls it to get the
// plugin's table, under the rules of impel_plugin_entry.
IMPEL_API const impel_backend *impel_plugin(const impel_services *services);

// Adds a backend that is part of the program, given its entry point. It hides any plugin file of
// the same name. If the default device has not been chosen yet, this backend takes part in that
// choice.
IMPEL_CALL impel_status impel_backend_register(impel_plugin_entry entry);

IMPEL_END_DECLARATIONS

#endif
