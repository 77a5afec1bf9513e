// Where the core meets the slots that are linked into the library, so that neither includes the
// other: what those slots are, and what they know of a plan beyond the plugin ABI.
#ifndef BASE_LINKED_H
#define BASE_LINKED_H

#include "base/arena.h"
#include <impel/backend.h>
#include <stdatomic.h>

// kernels/: every primitive, for any backend that can compile and launch.
extern const impel_primitive_slots generated_kernels;

// How large a `stream_memory` they want on this device, or 0 for none.
uint64_t generated_kernels_stream_bytes(const impel_device_info *device);

// kernels/packs/: whether any pack has kernels that this device can run.
bool packs_serve(const impel_backend *slots, const impel_device_info *device);

// While `impel pack` or `impel check` runs the program, this backend has a device for each of their
// targets. It runs nothing, but writes down the source of each kernel that is planned for it.
#define NOTES_BACKEND "notes"
bool notes_are_taken(void);
const impel_backend *notes_plugin(const impel_services *services);

// Whether a call should be noted at every size, and not only as it was made.
bool notes_want_every_size(void);

// A hash of the kernels that this thread has planned for such a device since it last asked.
uint64_t notes_take_trail(void);

// Writes down that a call cannot be made on one of those devices, for the reason in impel_error.
void notes_add_refusal(const impel_device_info *device);

// Compiles the source in such a note.
typedef struct note_compiler {
    const impel_backend *slots;
    const char *target;
    const impel_device_info *info;
    bool is_present; // the target is `device`, and not a kind of GPU
    void *device;
} note_compiler;
struct compiled_note;
impel_status notes_compile(const note_compiler *compiler, const char *noted,
                           struct compiled_note *compiled);

// kernels/disk_cache.c, for packs/tool.h.
struct cached_kernel;
impel_status disk_cache_folder(char *path);
void disk_cache_visit(void (*visit)(void *user, const struct cached_kernel *entry), void *user);

// backends/defaults/: the memory slots and the queue slots of a backend that has none. Work reaches
// such a queue through `queue_callback`.
void use_host_memory(impel_backend *slots);
void use_worker_queues(impel_backend *slots);

// impel_services' `current_work` and `assist_work`.
void *worker_current_work(void);
void worker_assist_work(void *work);

// Of each part of a call's scratch, relative to its start: whole cache lines and sectors.
#define PART_ALIGNMENT 256

#define COUNTER_COUNT (IMPEL_COUNTER_PACK_HITS + 1)

// What the library keeps for a device as long as the process lasts.
typedef struct ledger {
    _Atomic uint64_t counters[COUNTER_COUNT];
    struct kernel_table *kernels; // under LOCK_KERNELS
    _Atomic(struct shape_table *) shapes;
    _Atomic(const struct pack_choice *) packs;
    const char *no_compiler; // why its backend cannot compile, or NULL
} ledger;

static inline void ledger_count(ledger *kept, impel_counter counter)
{
    atomic_fetch_add_explicit(&kept->counters[counter], 1, memory_order_relaxed);
}

// Device memory that a stream sets aside for the generated kernels. Unlike scratch, it keeps its
// contents from one call to the next. The core does not know what they use it for.
typedef struct stream_memory {
    void *handle;
    uint32_t state; // the kernels' own note about its contents; 0 at first
} stream_memory;

// Every plan is the start of one of these.
typedef struct whole_plan {
    impel_plan plan;
    arena *memory;
    ledger *ledger;
    stream_memory *kept;
} whole_plan;

static inline void *plan_allocate(impel_plan *plan, size_t bytes)
{
    return arena_allocate(((whole_plan *)plan)->memory, bytes);
}

static inline ledger *plan_ledger(const impel_plan *plan)
{
    return ((const whole_plan *)plan)->ledger;
}

// NULL unless the call goes straight to a stream that has one, and takes its scratch from the pool.
static inline stream_memory *plan_stream_memory(const impel_plan *plan)
{
    return ((const whole_plan *)plan)->kept;
}

// For messages, as in "cuda:0".
#define DEVICE_FORMAT "%s:%u"
#define DEVICE_NAME(info) (info)->backend, (info)->index

#endif
