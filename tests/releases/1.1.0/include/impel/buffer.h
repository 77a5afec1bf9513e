// Buffers: ranges of memory that Impel allocates.
//
// An allocation returns a range, not a status. If it fails, the range carries the error. Any call
// that uses the range reports that error, impel_check reports it at once, and impel_free accepts
// the range. So a function can allocate all that it needs, do its work and free everything, with a
// single path for both success and failure.
#ifndef IMPEL_BUFFER_H
#define IMPEL_BUFFER_H

#include "policy.h"
#include "range.h"

IMPEL_BEGIN_DECLARATIONS

// Allocates a buffer of `count` uninitialised elements of type T on the policy's device. Any stream
// may use it at once. Release it with impel_free.
#define impel_alloc(policy, T, count) impel_range_alloc(policy, IMPEL_TYPE(T), count)

// Allocates a buffer of `count` uninitialised elements of type T in pinned host memory, which the
// policy's device copies at full speed. Algorithms treat it as a host array, and impel_data gives
// its address. Release it with impel_free.
#define impel_alloc_pinned(policy, T, count) impel_range_alloc_pinned(policy, IMPEL_TYPE(T), count)

// Allocates a buffer with the type and capacity of `input` on the policy's device, and fills it by
// calling impel_copy with `policy`. Release it with impel_free.
IMPEL_CALL impel_range impel_alloc_copy(const impel_policy *policy, impel_range input);

// Frees each of the buffers that follow `policy`, and returns a status. It never waits: the memory
// is released once the policy's wait list, and the work already queued on its stream, are complete.
//
// A range that is all zeros is ignored. A view, a slice, or memory that Impel did not allocate
// gives IMPEL_ERROR_ARGUMENT, but the other buffers are still freed. Both allocating and freeing
// ignore the policy's `warm_up` and `scratch_bytes`.
#define impel_free(policy, ...) impel_range_free(policy, IMPEL__RANGES(__VA_ARGS__))

// Returns the address of the first element of a host array, a pinned buffer or a buffer on the CPU.
// Returns NULL for any other range.
IMPEL_API void *impel_data(impel_range range);

// The function behind impel_alloc, for language bindings. Allocates `count` uninitialised elements
// of `type` on the policy's device.
IMPEL_CALL impel_range impel_range_alloc(const impel_policy *policy, const impel_type *type,
                                         uint64_t count);

// The function behind impel_alloc_pinned, for language bindings. Allocates `count` uninitialised
// elements of `type` in pinned host memory.
IMPEL_CALL impel_range impel_range_alloc_pinned(const impel_policy *policy, const impel_type *type,
                                                uint64_t count);

// The function behind impel_free, for language bindings. Frees the `buffer_count` buffers in the
// array `buffers`, in stream order and without waiting.
IMPEL_API impel_status impel_range_free(const impel_policy *policy, const impel_range *buffers,
                                        uint32_t buffer_count);

IMPEL_END_DECLARATIONS

#endif
