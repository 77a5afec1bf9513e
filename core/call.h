// The interface through which algorithms/ uses the core. An impel_call stands for one call of a
// public function. The algorithm adds steps to it, each of which is one task or one copy, and
// call_finish plans and queues them.
//
// A call remembers its first failure. After that, the functions here do nothing and return NULL,
// and call_finish reports the failure. So the code that builds a call needs no error handling of
// its own.
#ifndef CORE_CALL_H
#define CORE_CALL_H

#include "base/arena.h"
#include "base/report.h"
#include <impel/backend.h>

typedef struct impel_call impel_call;
typedef struct pool_block pool_block;

// Where the elements of a range are.
typedef struct storage {
    impel_device *device; // NULL for host memory, whose handle is its address
    void *handle;
    uint64_t offset;
    pool_block *block; // set by storage_allocate; host memory with a block is pinned
} storage;

typedef enum storage_use {
    USE_READ = 1,
    USE_WRITE = 2,     // writes some elements; the others keep their values
    USE_OVERWRITE = 4, // writes every element, so a host array need not be copied in first
} storage_use;

// Starts a call, and never returns NULL. `name` is a static string, such as "impel_sort", that
// starts the call's error messages. The thread is inside the library, as base/entry.h describes,
// until call_finish.
impel_call *call_begin(const char *name, const impel_policy *policy);

// Plans every step and, if all can run, queues them under the policy. Ends the call.
impel_status call_finish(impel_call *call);

// The first member of a call. It is declared here so that call_ok and call_allocate can be inline,
// since an algorithm uses them for every view that it makes.
typedef struct call_head {
    impel_status status;
    arena memory;
} call_head;

static inline bool call_ok(const impel_call *call)
{
    return ((const call_head *)call)->status == IMPEL_OK;
}

PRINTF_LIKE(3) void call_fail(impel_call *call, impel_status status, const char *format, ...);

// Fails the call if `status` is an error, taking the message from impel_error. Returns call_ok.
bool call_check(impel_call *call, impel_status status);

bool call_is_reproducible(const impel_call *call);

// Whether the call runs on a GPU, where each task costs some microseconds however little it does.
bool call_is_on_gpu(const impel_call *call);

// Whether the call runs on the CPU backend or one like it, and not on a GPU or a software device.
bool call_is_on_cpu(const impel_call *call);

// Whether the call's operators may be compiled into kernels, for its device or for a kernel pack.
bool call_makes_kernels(const impel_call *call);

// Whether `impel pack` or `impel check` is running the program, and wants to know which kernels
// this call needs. See base/notes.h.
bool call_is_noted(const impel_call *call);

const char *call_name(const impel_call *call);

// Zeroed memory, aligned to 16 bytes, that lasts until the call's work is done.
static inline void *call_allocate(impel_call *call, size_t bytes)
{
    void *const memory = call_ok(call) ? arena_allocate(&((call_head *)call)->memory, bytes) : NULL;
    if (!memory)
        call_check(call, IMPEL_ERROR_OUT_OF_MEMORY);
    return memory;
}

// Tells the call that an element needs more alignment than IMPEL_SCRATCH_ALIGNMENT. Its scratch and
// its copies of host arrays are then aligned for any element.
void call_align_widely(impel_call *call);

// These make MEMORY views: of the user's array, and of a new array in the call's scratch. If the
// device cannot use host memory, a host array is staged: the device works on a copy of it. Host
// arrays that overlap share one copy.
const impel_view *call_storage(impel_call *call, const storage *where, const impel_type *type,
                               uint64_t count, storage_use use);
const impel_view *call_temporary(impel_call *call, const impel_type *type, uint64_t count);

// A view that starts `bytes` into one of the views above, and has elements of `type`.
const impel_view *call_offset(impel_call *call, const impel_view *memory, uint64_t bytes,
                              const impel_type *type);

// The array that a MEMORY view lies in.
typedef struct viewed_array {
    storage where; // its start; a temporary has only its offset in the scratch
    uint64_t bytes;
    storage_use use;
    bool is_temporary;
} viewed_array;

// Finds the array behind a MEMORY view, and sets `*offset` to the view's distance from its start,
// in bytes. Views of one array give the same pointer. Returns NULL for memory that the device uses
// in place. The call must not have been queued yet.
const viewed_array *call_viewed_array(const impel_view *memory, uint64_t *offset);

// Adds other steps that together do the work of `task`.
typedef void task_expansion(impel_call *call, const impel_task *task);

// Adds a step that runs a copy of `task`, and returns the copy, with its `struct_size` and
// `reproducible` filled in. If neither the backend nor the generated kernels take the task,
// `expand` replaces it. For a basic task `expand` is NULL, and the call then fails instead.
const impel_task *call_task(impel_call *call, const impel_task *task, task_expansion *expand);

// A call that does not fit its device may do its work in chunks, as a series of smaller calls, its
// parts. These are the conditions that the parts must meet.
typedef struct chunk_terms {
    impel_policy policy; // blocking, and on the whole call's stream
    uint64_t room_bytes; // no part can have more scratch than this
    bool is_forced;      // the call may well fit, but IMPEL_DISABLE asks for chunks
} chunk_terms;

// Does the work of a call by smaller calls, and reports a failure with call_fail. Returns false,
// with no data touched, if the work cannot be divided so that it fits.
typedef bool chunked_work(void *user, const chunk_terms *terms);

// Whether the call is allowed to work by chunks: it blocks, its device has memory of its own, and
// its scratch comes from the pool.
bool call_may_need_chunks(const impel_call *call);

// If there turns out to be no memory for the call's steps, call_finish runs `work` in their place.
void call_offer_chunks(impel_call *call, chunked_work *work, void *user);

typedef struct host_array {
    void *memory;
    uint64_t bytes;
} host_array;

// Pageable host memory for that work, from the pool of the call's device. The first returns false
// if it has failed the call.
bool call_take_host_array(impel_call *call, uint64_t bytes, host_array *taken);
void call_return_host_array(impel_call *call, host_array taken);

// Adds a plain copy between any two places, other devices included. It is the call's only step.
void call_copy(impel_call *call, const storage *to, const storage *from, uint64_t bytes);

// These allocate and free the user's buffers, in the pool of the policy's device. `bytes` may be 0.
impel_status storage_allocate(const impel_policy *policy, uint64_t bytes, bool pinned,
                              storage *where);
impel_status storage_release(const impel_policy *policy, const storage *where);

// Describes memory that the user got from the vendor's API, and checks it as far as the backend
// can.
impel_status storage_wrap(impel_device *device, void *handle, uint64_t bytes, storage *where);

// The address at which the host can use the storage, or NULL if it cannot.
void *storage_address(const storage *where);

#endif
