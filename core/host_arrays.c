// Decides which host arrays are kept, and which one serves a request.
#include "core/host_arrays.h"

#include "base/allocate.h"
#include "base/arithmetic.h"
#include "base/process.h"

impel_status host_array_take(kept_arrays *kept, uint64_t bytes, host_array *taken)
{
    *taken = (host_array){NULL, bytes};
    if (bytes >= LEAST_KEPT_BYTES) {
        lock(LOCK_POOL);
        for (host_array *each = kept->each; each < kept->each + MOST_KEPT_ARRAYS; each++) {
            if (!taken->memory && each->bytes >= bytes && each->bytes / 2 < bytes) {
                *taken = *each;
                *each = (host_array){0};
            }
        }
        unlock(LOCK_POOL);
        // Arrays that suit no request must not take room beside the new one.
        if (!taken->memory)
            host_arrays_release(kept);
    }
    return taken->memory ? IMPEL_OK : host_allocate_array(max_u64(bytes, 1), &taken->memory);
}

void host_array_return(kept_arrays *kept, host_array returned, uint64_t limit)
{
    host_array *unused = NULL;
    uint64_t total = returned.bytes;
    lock(LOCK_POOL);
    for (host_array *each = kept->each; each < kept->each + MOST_KEPT_ARRAYS; each++) {
        total += each->bytes;
        unused = each->memory ? unused : each;
    }
    const bool is_kept = unused && total <= limit;
    if (is_kept)
        *unused = returned;
    unlock(LOCK_POOL);
    if (!is_kept)
        host_release(returned.memory);
}

void host_arrays_release(kept_arrays *kept)
{
    lock(LOCK_POOL);
    const kept_arrays released = *kept;
    *kept = (kept_arrays){0};
    unlock(LOCK_POOL);
    for (uint32_t i = 0; i < MOST_KEPT_ARRAYS; i++)
        host_release(released.each[i].memory);
}
