// Buffers: ranges of memory that Impel allocates.
//
// Like any range, a buffer that could not be made carries the error: the call that uses it reports
// that, impel_check asks at once, and impel_free accepts it. So a function can allocate all that it
// needs, work, and free it all, with one path for success and failure.
#ifndef IMPEL_BUFFER_H
#define IMPEL_BUFFER_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// `count` uninitialised elements of T on the policy's device, ready for any stream.
#define impel_alloc(policy, T, count) impel_range_alloc(policy, IMPEL_TYPE(T), count)

// The same in pinned host memory, which the device copies at full speed. It is a host array to
// every algorithm; impel_data gives its address.
#define impel_alloc_pinned(policy, T, count) impel_range_alloc_pinned(policy, IMPEL_TYPE(T), count)

// A buffer of the type and capacity of `input`, filled by an impel_copy under the policy.
IMPEL_CALL impel_range impel_alloc_copy(const impel_policy *policy, impel_range input);

// Releases each buffer once the policy's wait list and the work queued on its stream are done. It
// never waits. A zeroed range is ignored. A view, a slice or foreign memory is refused, and the
// other buffers are still released. Allocating and freeing ignore `warm_up` and `scratch_bytes`.
#define impel_free(policy, ...) impel_range_free(policy, IMPEL__RANGES(__VA_ARGS__))

// The first element of a host array, a pinned buffer or a CPU buffer; NULL for any other range.
IMPEL_API void *impel_data(impel_range range);

// What the macros above call, for language bindings.
IMPEL_CALL impel_range impel_range_alloc(const impel_policy *policy, const impel_type *type,
                                         uint64_t count);
IMPEL_CALL impel_range impel_range_alloc_pinned(const impel_policy *policy, const impel_type *type,
                                                uint64_t count);
IMPEL_API impel_status impel_range_free(const impel_policy *policy, const impel_range *buffers,
                                        uint32_t buffer_count);

IMPEL_END_DECLARATIONS

#endif
