// Ranges: the sequences of elements that algorithms read and write.
//
// A range is a plain value. It owns nothing, and can be copied, stored and returned. A view is a
// range that wraps other ranges, like one of Thrust's fancy iterators. It takes no memory, because
// its elements are computed inside the algorithm's own kernels.
//
// Making a range never fails. A mistake gives a range that carries the error, and the call that
// uses the range reports it. impel_check reports it at once.
#ifndef IMPEL_RANGE_H
#define IMPEL_RANGE_H

#include "operator.h"

IMPEL_BEGIN_DECLARATIONS

// The most columns that a zip may have.
#define IMPEL_MAX_COLUMNS 16

// A sequence of elements of one type. You may read `type` and `count`, but must not set them.
typedef struct impel_range {
    const impel_type *type; // the type of the elements
    uint64_t count;         // the length, or the capacity if the length is on the device
    uint64_t opaque[126];   // private to the library
} impel_range;

// A range of the `count` numbers at `pointer`, in host memory. The CPU backend works on them in
// place, and a GPU works on a copy. The memory must stay valid until the call completes. A pointer
// to const gives a read-only range.
#define impel_host(pointer, count) \
    impel_range_host(IMPEL__TYPE_AT(pointer), pointer, count, IMPEL__IS_MUTABLE(pointer))

// A range of the `count` elements of type T at `pointer`, in host memory. It follows the rules of
// impel_host, but T may also be a struct.
#define impel_host_of(T, pointer, count) \
    impel_range_host(IMPEL_TYPE(T), IMPEL__CHECKED(T, pointer), count, IMPEL__IS_MUTABLE(pointer))

// A range of one number in host memory, to receive a count, an index or a total.
#define impel_result(pointer) impel_host(pointer, 1)

// A range of one element of type T in host memory, to receive a result. T may be a struct.
#define impel_result_of(T, pointer) impel_host_of(T, pointer, 1)

// A read-only range of `count` copies of the number `value`. The range holds the value itself.
#define impel_constant(value, count) \
    impel_range_constant(IMPEL__TYPE_OF(value), IMPEL__ADDRESS_OF(__typeof__(value), value), count)

// A read-only range of `count` copies of `value`, which has type T. T may be a struct. The range
// holds the value itself.
#define impel_constant_of(T, value, count) \
    impel_range_constant(IMPEL_TYPE(T), IMPEL__ADDRESS_OF(T, value), count)

// A read-only range of the one number `value`, for an argument such as `initial`. Wherever an
// algorithm takes a single value, any other range of one element also works, such as a buffer.
#define impel_value(value) impel_constant(value, 1)

// A read-only range of one value of type T, which may be a struct. The value, or its initialiser in
// braces, follows T.
#define impel_value_of(T, ...) \
    impel_range_constant(IMPEL_TYPE(T), IMPEL__ADDRESS_OF(T, __VA_ARGS__), 1)

// A read-only range of the `count` numbers first, first + 1, and so on, of type T.
#define impel_counting(T, first, count) impel_range_counting(impel_value_of(T, (T)(first)), count)

// A view that joins several ranges, called its columns. Element i is the tuple of element i of each
// column. The columns must have the same length.
#define impel_zip(...) impel_range_zip(IMPEL__RANGES(__VA_ARGS__))

// A view of `range` as the number type T. Elements are converted as C would convert them, both on
// reading and on writing. A float outside the range of an integer type gives the nearest end of
// that range, and a NaN gives 0.
//
// Without a cast, Impel only makes conversions that keep every value.
#define impel_cast(T, range) impel_range_cast(IMPEL_TYPE(T), range)

// The bytes of a buffer or host array, viewed as elements of type T.
#define impel_reinterpret(T, range) impel_range_reinterpret(IMPEL_TYPE(T), range)

// Returns the first error that any of the given ranges carries, or IMPEL_OK if none does.
#define impel_check(...) impel_range_check(IMPEL__RANGES(__VA_ARGS__))

// Returns a view of `count` elements of `range`, starting at position `begin`.
IMPEL_API impel_range impel_slice(impel_range range, uint64_t begin, uint64_t count);

// Returns a view of the first `count` elements of `range`. `count` is itself a range of one
// integer, which is read only when the call runs. So one call's count can be the next call's
// length, without the host waiting for it.
//
// Such a view is said to have its length on the device, and the length of `range` is its capacity.
// A count that is negative or above the capacity is a fault.
IMPEL_API impel_range impel_first(impel_range range, impel_range count);

// Returns whether the length of `range` is on the device, as after impel_first. If so,
// `range.count` is only its capacity.
IMPEL_API bool impel_has_device_length(impel_range range);

// Returns a view of the elements of `range` at positions 0, stride, 2 * stride, and so on.
IMPEL_API impel_range impel_strided(impel_range range, uint64_t stride);

// Returns a view of the elements of `range` in reverse order.
IMPEL_API impel_range impel_reversed(impel_range range);

// Returns a read-only view that repeats each element of `range` `times` times in a row. With 3
// times, `a b` becomes `a a a b b b`.
IMPEL_API impel_range impel_repeated(impel_range range, uint64_t times);

// Returns a read-only view that repeats the whole of `range` `times` times. With 3 times, `a b`
// becomes `a b a b a b`.
IMPEL_API impel_range impel_tiled(impel_range range, uint64_t times);

// Returns a view that goes through a row-major `matrix` column by column. Each row of `matrix` has
// `columns` elements, so its length must be a multiple of `columns`.
IMPEL_API impel_range impel_transposed(impel_range matrix, uint64_t columns);

// Returns the offsets of `count` rows of `length` elements each, for the algorithms of segmented.h.
// They are the count + 1 numbers 0, length, 2 * length and so on. They have type uint64_t, and take
// no memory. A call whose input is too short for the rows fails with IMPEL_ERROR_LENGTH.
IMPEL_API impel_range impel_rows(uint64_t count, uint64_t length);

// Returns a view whose element i is values[indices[i]], for reading or writing. An index out of
// bounds touches no memory, and is a fault.
IMPEL_API impel_range impel_permuted(impel_range values, impel_range indices);

// Returns a read-only view whose element i is op(range[i]).
IMPEL_API impel_range impel_map(impel_op op, impel_range range);

// Returns a write-only view: writing x to its element i stores op(x) in range[i].
IMPEL_API impel_range impel_map_into(impel_op op, impel_range range);

// Returns a view of one field of each struct in `range`, or of one column of a zip. `field` counts
// from 0.
IMPEL_API impel_range impel_column(impel_range range, uint32_t field);

// Returns an output that accepts any number of elements of any type, and keeps none. Pass it for a
// result that you do not need.
IMPEL_API impel_range impel_discard(void);

// Returns a predicate that tests another range: for element i of an algorithm's input, it gives
// predicate(stencil[i]).
IMPEL_API impel_op impel_stencil(impel_range stencil, impel_op predicate);

// Makes a comparison of zips or structs from one comparison for each column. The first column in
// which one element comes before the other decides the order. Columns after the last comparison are
// not compared. For example, this is SQL's ORDER BY a ASC, b DESC:
//
//     impel_by_columns(IMPEL_LESS, IMPEL_GREATER)
//
// As the `combine` of a reduction or a scan, it takes one associative operator for each column.
// This totals the first column, and keeps the greatest of the second:
//
//     impel_by_columns(IMPEL_PLUS, IMPEL_MAX)
#define impel_by_columns(...) impel_op_by_columns(IMPEL__LIST(impel_op, __VA_ARGS__))

// The function behind impel_host, for language bindings. Returns a range of the `count` elements of
// `type` at `elements`, in host memory. It is read-only unless `writable` is true.
IMPEL__ADDRESS_ONLY(2)
IMPEL_API impel_range impel_range_host(const impel_type *type, const void *elements, uint64_t count,
                                       bool writable);

// The function behind impel_constant and impel_value, for language bindings. Returns a range of
// `count` copies of `*value`, which has the type `type`. The value is copied into the range.
IMPEL_API impel_range impel_range_constant(const impel_type *type, const void *value,
                                           uint64_t count);

// The function behind impel_counting, for language bindings. Returns a range of `count` consecutive
// numbers. `first` is a range of one number, which gives their start and their type.
IMPEL_API impel_range impel_range_counting(impel_range first, uint64_t count);

// The function behind impel_zip, for language bindings. Returns the zip of the `column_count`
// ranges in the array `columns`.
IMPEL_API impel_range impel_range_zip(const impel_range *columns, uint32_t column_count);

// The function behind impel_cast, for language bindings. Returns a view that converts the elements
// of `range` to the number type `type`.
IMPEL_API impel_range impel_range_cast(const impel_type *type, impel_range range);

// The function behind impel_reinterpret, for language bindings. Returns the bytes of the buffer or
// host array `range` as elements of `type`.
IMPEL_API impel_range impel_range_reinterpret(const impel_type *type, impel_range range);

// The function behind impel_by_columns, for language bindings. Returns an operator that uses
// ops[k] for column k, for the first `op_count` columns.
IMPEL_API impel_op impel_op_by_columns(const impel_op *ops, uint32_t op_count);

// The function behind impel_check, for language bindings. Returns the first error that any of the
// `range_count` ranges in the array `ranges` carries, or IMPEL_OK.
IMPEL_CALL impel_status impel_range_check(const impel_range *ranges, uint32_t range_count);

IMPEL_END_DECLARATIONS

#include "detail/generic.h"

#endif
