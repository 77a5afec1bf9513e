// Large arrays of pageable host memory, which a call that works by chunks needs. A device's pool
// keeps them for its next such call, because the first writes to new memory would take a third of a
// sort's time.
#ifndef CORE_HOST_ARRAYS_H
#define CORE_HOST_ARRAYS_H

#include "core/call.h"

// Smaller arrays are never kept, since the C library's own allocator reuses their memory.
#define LEAST_KEPT_BYTES (UINT64_C(32) << 20)

// Enough for the keys and the values of a sort.
#define MOST_KEPT_ARRAYS 2

// LOCK_POOL guards it. An unused entry has no memory.
typedef struct kept_arrays {
    host_array each[MOST_KEPT_ARRAYS];
} kept_arrays;

impel_status host_array_take(kept_arrays *kept, uint64_t bytes, host_array *taken);

// For an array of at least LEAST_KEPT_BYTES. Keeps it if all that are kept then take at most
// `limit` bytes, and otherwise frees it.
void host_array_return(kept_arrays *kept, host_array returned, uint64_t limit);

void host_arrays_release(kept_arrays *kept);

#endif
