// One public call: algorithms/ lowers it to steps here, and call_finish plans and queues them.
//
// Failure is sticky. After the first, the functions here do nothing and return NULL, and
// call_finish reports it, so a lowering needs no error handling of its own.
#ifndef CORE_CALL_H
#define CORE_CALL_H

#include "base/report.h"
#include <impel/backend.h>

typedef struct impel_call impel_call;
typedef struct pool_block pool_block;

// Where the elements of a range are.
typedef struct storage {
    impel_device *device; // NULL for host memory, whose handle is its address
    void *handle;
    uint64_t offset;
    pool_block *block; // if storage_allocate made it; host memory with a block is pinned
} storage;

typedef enum storage_use {
    USE_READ = 1,
    USE_WRITE = 2,     // of some elements; the others keep their values
    USE_OVERWRITE = 4, // of every element, so that a staged host array need not be copied in
} storage_use;

// `name`, such as "impel_sort", is static, and starts the call's error messages. Never NULL.
// The thread is inside the library, as base/entry.h describes, until call_finish.
impel_call *call_begin(const char *name, const impel_policy *policy);

// Plans every step and, if all can run, queues them under the policy. Ends the call.
impel_status call_finish(impel_call *call);

bool call_ok(const impel_call *call);
PRINTF_LIKE(3) void call_fail(impel_call *call, impel_status status, const char *format, ...);

// Fails the call if `status`, whose message is already set, is an error. Returns call_ok.
bool call_check(impel_call *call, impel_status status);

bool call_is_reproducible(const impel_call *call);

// Whether its device is a GPU, where each task costs some microseconds however little it does.
bool call_is_on_gpu(const impel_call *call);

// Whether its operators may be compiled into kernels, for its device or for a pack.
bool call_makes_kernels(const impel_call *call);

// Whether `impel pack` or `impel check` wants to know of the call.
bool call_is_noted(const impel_call *call);

const char *call_name(const impel_call *call);

// Zeroed memory, aligned to 16 bytes, that lasts until the call's work is done.
void *call_allocate(impel_call *call, size_t bytes);

// Says that an element needs more than IMPEL_SCRATCH_ALIGNMENT. The scratch and the copies of host
// arrays then suit any element.
void call_align_widely(impel_call *call);

// MEMORY views. Host arrays are staged where the device needs that; overlapping ones share a copy.
const impel_view *call_storage(impel_call *call, const storage *where, const impel_type *type,
                               uint64_t count, storage_use use);
const impel_view *call_temporary(impel_call *call, const impel_type *type, uint64_t count);

// The memory of one of those views from `bytes` on, as elements of `type`.
const impel_view *call_offset(impel_call *call, const impel_view *memory, uint64_t bytes,
                              const impel_type *type);

// The array that a MEMORY view lies in.
typedef struct viewed_array {
    storage where; // of its start; a temporary has only its offset in the scratch
    uint64_t bytes;
    storage_use use;
    bool is_temporary;
} viewed_array;

// For a call that has not been queued. Views of one array give the same pointer. `*offset` gets how
// many bytes into it the view starts. Gives NULL for memory that the device uses in place.
const viewed_array *call_viewed_array(const impel_view *memory, uint64_t *offset);

// Adds other steps that together do the work of `task`.
typedef void task_expansion(impel_call *call, const impel_task *task);

// Adds a step. The task is copied, and gets its `struct_size` and `reproducible` here. If nobody on
// the device takes it, `expand` replaces it. That is NULL for a basic task, which someone must
// take. Returns the copy.
const impel_task *call_task(impel_call *call, const impel_task *task, task_expansion *expand);

// What a call that does not fit its device has to work with.
typedef struct chunk_terms {
    impel_policy policy; // for its parts: blocking, and on its stream
    uint64_t room_bytes; // no part can have more scratch than this
    bool is_forced;      // it may well fit, but IMPEL_DISABLE asks for chunks
} chunk_terms;

// Does the work of a call by smaller calls, and reports a failure with call_fail. Returns false,
// with no data touched, if the work cannot be divided so that it fits.
typedef bool chunked_work(void *user, const chunk_terms *terms);

// Whether the call is of the kind that may work by chunks: it blocks, its device has memory of its
// own, and its scratch is the pool's.
bool call_may_need_chunks(const impel_call *call);

// `work` runs inside call_finish, in place of the steps, if there is no memory for those.
void call_offer_chunks(impel_call *call, chunked_work *work, void *user);

// Host memory for that work. It is from the CPU's pool, since the first writes to new memory would
// take a third of a sort's time. Returns false if the call has failed.
bool call_take_host_memory(impel_call *call, uint64_t bytes, storage *taken);
void call_return_host_memory(const storage *taken);

// Adds a plain copy between any two places, other devices included. It is the call's only step.
void call_copy(impel_call *call, const storage *to, const storage *from, uint64_t bytes);

// Memory for the user's buffers, from the pool of the policy's device. `bytes` may be 0.
impel_status storage_allocate(const impel_policy *policy, uint64_t bytes, bool pinned,
                              storage *where);
impel_status storage_release(const impel_policy *policy, const storage *where);

// Checks the vendor's memory as far as the backend can.
impel_status storage_wrap(impel_device *device, void *handle, uint64_t bytes, storage *where);

// The address at which the host can use it, or NULL.
void *storage_address(const storage *where);

#endif
