// Buffers: ranges of memory that Impel allocates.
#ifndef IMPEL_BUFFER_H
#define IMPEL_BUFFER_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// Allocates `count` uninitialised elements of T on the policy's device, ready for any stream.
#define impel_alloc(policy, T, count, buffer) \
    impel_buffer_alloc(policy, IMPEL_TYPE(T), count, buffer)

// The same in pinned host memory, which the device copies at full speed. It is a host array to
// every algorithm; impel_data gives its address.
#define impel_alloc_pinned(policy, T, count, buffer) \
    impel_buffer_alloc_pinned(policy, IMPEL_TYPE(T), count, buffer)

// On failure, `*buffer` carries the error, and may be passed to impel_free.
IMPEL_CALL impel_status impel_buffer_alloc(const impel_policy *policy, const impel_type *type,
                                           uint64_t count, impel_range *buffer);
IMPEL_CALL impel_status impel_buffer_alloc_pinned(const impel_policy *policy,
                                                  const impel_type *type, uint64_t count,
                                                  impel_range *buffer);

// Releases a buffer once the policy's wait list and the work queued on its stream are done. It
// never waits. A zeroed range is ignored; a view, a slice or foreign memory is refused.
IMPEL_API impel_status impel_free(const impel_policy *policy, impel_range buffer);

// The first element of a host array, a pinned buffer or a CPU buffer; NULL for any other range.
IMPEL_API void *impel_data(impel_range range);

IMPEL_END_DECLARATIONS

#endif
