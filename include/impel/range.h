// Ranges: what algorithms read and write.
//
// A range is a plain value. It owns nothing, and can be copied, stored and returned. Views wrap
// other ranges and are computed inside the algorithm's own kernels. The functions here never
// fail: a mistake makes a range that carries the error, and the call that uses it reports it.
#ifndef IMPEL_RANGE_H
#define IMPEL_RANGE_H

#include "operator.h"

IMPEL_BEGIN_DECLARATIONS

#define IMPEL_MAX_COLUMNS 16

typedef struct impel_range {
    const impel_type *type; // to read, not to set
    uint64_t count;         // to read, not to set; the capacity if the length is on the device
    uint64_t opaque[126];
} impel_range;

// `count` numbers in host memory. The CPU backend works on them in place and a GPU on a copy. They
// must live until the call completes. A pointer to const gives a range that is only read.
#define impel_host(pointer, count) \
    impel_range_host(IMPEL__TYPE_AT(pointer), pointer, count, IMPEL__IS_MUTABLE(pointer))

// The same for any element type T, structs included.
#define impel_host_of(T, pointer, count) \
    impel_range_host(IMPEL_TYPE(T), IMPEL__CHECKED(T, pointer), count, IMPEL__IS_MUTABLE(pointer))

// One host variable, to receive a count, an index or a total.
#define impel_result(pointer) impel_host(pointer, 1)
#define impel_result_of(T, pointer) impel_host_of(T, pointer, 1)

// `count` copies of a number, or of a T. The range holds the value itself.
#define impel_constant(value, count) \
    impel_range_constant(IMPEL__TYPE_OF(value), IMPEL__ADDRESS_OF(__typeof__(value), value), count)
#define impel_constant_of(T, value, count) \
    impel_range_constant(IMPEL_TYPE(T), IMPEL__ADDRESS_OF(T, value), count)

// One value. Wherever an algorithm takes a value, any range of one element does, also a buffer.
#define impel_value(value) impel_constant(value, 1)
#define impel_value_of(T, ...) \
    impel_range_constant(IMPEL_TYPE(T), IMPEL__ADDRESS_OF(T, __VA_ARGS__), 1)

// The `count` numbers first, first + 1, and so on, of type T.
#define impel_counting(T, first, count) impel_range_counting(impel_value_of(T, (T)(first)), count)

// Elements made of one element from each column. The columns have the same length.
#define impel_zip(...) impel_range_zip(IMPEL__RANGES(__VA_ARGS__))

// `range` converted to the number type T as C would, on reading and on writing. Without this,
// Impel only makes conversions that keep every value. A float outside an integer type's range
// gives the nearest end of it, and a NaN gives 0.
#define impel_cast(T, range) impel_range_cast(IMPEL_TYPE(T), range)

// The bytes of a buffer or host array, as elements of T.
#define impel_reinterpret(T, range) impel_range_reinterpret(IMPEL_TYPE(T), range)

// The first error that any of the ranges carries, or IMPEL_OK.
#define impel_check(...) impel_range_check(IMPEL__RANGES(__VA_ARGS__))

// `count` elements from `begin` on.
IMPEL_API impel_range impel_slice(impel_range range, uint64_t begin, uint64_t count);

// The first `count` elements, where `count` is a range of one integer that is read when the call
// runs. This is how one call's count feeds the next without the host waiting for it.
IMPEL_API impel_range impel_first(impel_range range, impel_range count);

// Whether the range's length is on the device, so that its `count` is only a capacity.
IMPEL_API bool impel_has_device_length(impel_range range);

// Elements 0, stride, 2 * stride, and so on.
IMPEL_API impel_range impel_strided(impel_range range, uint64_t stride);

IMPEL_API impel_range impel_reversed(impel_range range);

// Each element `times` times in a row, so that a b becomes a a a b b b. For reading.
IMPEL_API impel_range impel_repeated(impel_range range, uint64_t times);

// The whole range `times` times over, so that a b becomes a b a b a b. For reading.
IMPEL_API impel_range impel_tiled(impel_range range, uint64_t times);

// A matrix that is stored row after row, with `columns` elements in each, taken column after
// column. Its length must be a multiple of `columns`.
IMPEL_API impel_range impel_transposed(impel_range matrix, uint64_t columns);

// The offsets of `count` rows of `length` elements each, for the algorithms of segmented.h. They
// are the count + 1 numbers 0, length, 2 * length and so on, of type uint64_t, and take no memory.
IMPEL_API impel_range impel_rows(uint64_t count, uint64_t length);

// Element i is values[indices[i]]. An index out of bounds touches nothing and is a fault.
IMPEL_API impel_range impel_permuted(impel_range values, impel_range indices);

// Element i is op(range[i]). For reading.
IMPEL_API impel_range impel_map(impel_op op, impel_range range);

// Writing x to element i stores op(x) in range[i]. For writing.
IMPEL_API impel_range impel_map_into(impel_op op, impel_range range);

// One field of each struct, or one column of a zip, counted from 0.
IMPEL_API impel_range impel_column(impel_range range, uint32_t field);

// An output of any type and length that keeps nothing.
IMPEL_API impel_range impel_discard(void);

// A predicate that tests stencil[i] in place of element i.
IMPEL_API impel_op impel_stencil(impel_range stencil, impel_op predicate);

// Compares zips or structs column by column, each with its own comparison: the first column in
// which one element comes before the other decides. Columns after the last comparison are not
// compared. So impel_by_columns(IMPEL_LESS, IMPEL_GREATER) is SQL's ORDER BY a ASC, b DESC.
#define impel_by_columns(...) impel_op_by_columns(IMPEL__LIST(impel_op, __VA_ARGS__))

// What the macros above call, for language bindings.
IMPEL__ADDRESS_ONLY(2)
IMPEL_API impel_range impel_range_host(const impel_type *type, const void *elements, uint64_t count,
                                       bool writable);
IMPEL_API impel_range impel_range_constant(const impel_type *type, const void *value,
                                           uint64_t count);
IMPEL_API impel_range impel_range_counting(impel_range first, uint64_t count);
IMPEL_API impel_range impel_range_zip(const impel_range *columns, uint32_t column_count);
IMPEL_API impel_range impel_range_cast(const impel_type *type, impel_range range);
IMPEL_API impel_range impel_range_reinterpret(const impel_type *type, impel_range range);
IMPEL_API impel_op impel_op_by_columns(const impel_op *compares, uint32_t compare_count);
IMPEL_CALL impel_status impel_range_check(const impel_range *ranges, uint32_t range_count);

IMPEL_END_DECLARATIONS

#include "detail/generic.h"

#endif
