// The generated kernels and the default slots are linked into the library, and need more from the
// core than the plugin ABI offers. This header declares what they and the core know of each other,
// so that neither includes the other's headers.
#ifndef BASE_LINKED_H
#define BASE_LINKED_H

#include "base/arena.h"
#include <impel/backend.h>
#include <stdatomic.h>

// kernels/: the slots that run tasks on any backend that can compile and launch kernels.
extern const impel_primitive_slots generated_kernels;

// The size of the `stream_memory` that the generated kernels want on this device, or 0 for none.
uint64_t generated_kernels_stream_bytes(const impel_device_info *device);

// kernels/packs/: whether any pack has kernels that this device can run.
bool packs_serve(const impel_backend *slots, const impel_device_info *device);

// While `impel pack` or `impel check` runs the program, the backend "notes" has a device for each
// of the command's targets. It runs nothing. Instead it writes the source of each kernel that is
// planned for it to a file, called a note, which the command compiles later.
#define NOTES_BACKEND "notes"
bool notes_are_taken(void);
const impel_backend *notes_plugin(const impel_services *services);

// Whether to note the kernels that a call would need at every size, and not only at its own.
bool notes_want_every_size(void);

// Returns a hash of the kernels that this thread has planned for a notes device since it last
// called this function. Comparing two hashes tells whether two sizes need the same kernels.
uint64_t notes_take_trail(void);

// Notes that a call cannot run on a notes device, for the reason in impel_error.
void notes_add_refusal(const impel_device_info *device);

// What notes_compile needs in order to compile the source in a note.
typedef struct note_compiler {
    const impel_backend *slots;
    const char *target;
    const impel_device_info *info;
    bool is_present; // the target is `device` itself, rather than a kind of GPU
    void *device;
} note_compiler;
struct compiled_note;
impel_status notes_compile(const note_compiler *compiler, const char *noted,
                           struct compiled_note *compiled);

// kernels/disk_cache.c, for packs/tool.h.
struct cached_kernel;
impel_status disk_cache_folder(char *path);
void disk_cache_visit(void (*visit)(void *user, const struct cached_kernel *entry), void *user);

// backends/defaults/: these fill the memory slots and the queue slots of a backend that has none.
// Work reaches a worker queue through `queue_callback`.
void use_host_memory(impel_backend *slots);
void use_worker_queues(impel_backend *slots);

// impel_services' `current_work` and `assist_work`.
void *worker_current_work(void);
void worker_assist_work(void *work);

// The alignment of each part of a call's scratch, relative to the start of the scratch. It makes
// parts start on whole cache lines and memory sectors.
#define PART_ALIGNMENT 256

#define COUNTER_COUNT (IMPEL_COUNTER_PACK_HITS + 1)

// A device's ledger is the state that the core shares with the generated kernels: its counters, and
// its caches of kernels, tile shapes and packs. It lasts as long as the process.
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

// Every impel_plan that the core makes is the first member of one of these, so code inside the
// library can cast a plan to reach the other members.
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

// The memory that the call's stream keeps. Returns NULL if the stream has none, if the call is
// recorded, captured or only a query of its scratch size, or if the user supplies its scratch.
static inline stream_memory *plan_stream_memory(const impel_plan *plan)
{
    return ((const whole_plan *)plan)->kept;
}

// For messages, as in "cuda:0".
#define DEVICE_FORMAT "%s:%u"
#define DEVICE_NAME(info) (info)->backend, (info)->index

#endif
