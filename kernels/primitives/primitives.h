// What the host code of all the primitives shares. Each primitive has a function that plans a task
// and one that launches it. Its device code is under device/.
#ifndef KERNELS_PRIMITIVES_H
#define KERNELS_PRIMITIVES_H

#include "base/number.h"
#include "base/tasks.h"
#include "kernels/kernel.h"

typedef struct primitive {
    impel_status (*plan)(kernel *built, const impel_task *task);
    impel_status (*launch)(kernel *built, const impel_task *task, void *queue);
} primitive;

// The tasks that have kernels. Any other is left to its expansion.
// clang-format off
#define KERNEL_TASKS(m) \
    BASIC_TASKS(m) \
    m(SCAN_FROM, scan_from, ~) m(SEGMENTED_REDUCE, segmented_reduce, ~) \
    m(SEGMENTED_SCAN, segmented_scan, ~) m(SEGMENTED_SORT, segmented_sort, ~) \
    m(TOP_K, top_k, ~) m(SEGMENTED_TOP_K, segmented_top_k, ~) m(COLUMN_REDUCE, column_reduce, ~) \
    m(COLUMN_SCAN, column_scan, ~) m(REDUCE_BY_INDEX, reduce_by_index, ~) \
    m(SCAN_IN_RUNS, scan_in_runs, ~) m(EXTREMES, extremes, ~) \
    m(RUN_LENGTH_DECODE, run_length_decode, ~) m(SELECT_IN_PLACE, select_in_place, ~) \
    m(SEARCH, search, ~) m(FOR_EACH_GROUP, for_each_group, ~) m(RADIX_SORT_BY, radix_sort_by, ~) \
    m(NTH_ELEMENT, nth_element, ~)
// clang-format on

#define DECLARE_PRIMITIVE(NAME, name, ...) extern const primitive name##_primitive;
KERNEL_TASKS(DECLARE_PRIMITIVE)

// The number of tiles for `capacity` elements. It is at least 1, since even an empty input has a
// result to write.
static inline uint64_t tiles_for(const kernel *built, uint64_t capacity)
{
    return max_u64(divide_up(capacity, kernel_shape(built).tile), 1);
}

// Groups for a kernel in which each group loops over the tiles of `capacity` elements.
static inline uint64_t looping_groups_for(const kernel *built, uint64_t capacity)
{
    return kernel_resident_groups(built, tiles_for(built, capacity));
}

// Groups for a kernel with a work-item for each of `count` things.
static inline uint64_t groups_for(const kernel *built, uint64_t count)
{
    return divide_up(count, kernel_shape(built).group);
}

// Groups for a kernel with a sub-group for each of `count` things.
static inline uint64_t subgroups_for(const kernel *built, uint64_t count)
{
    return groups_for(built, count * kernel_shape(built).lanes);
}

// The type for counts and indices up to `capacity`: u32 if that is enough, and otherwise u64. It
// leaves room for the padding of the last tile, which may be counted too.
static inline const impel_type *tally_type(uint64_t capacity)
{
    return impel_type_number(capacity <= INT32_MAX ? IMPEL_KIND_U32 : IMPEL_KIND_U64);
}

static inline const impel_type *bind_tally(kernel *built, uint64_t capacity)
{
    const impel_type *const tally = tally_type(capacity);
    kernel_type(built, "tally_t", tally);
    return tally;
}

// The type to compile for when values are only moved. If they have the size and alignment of an
// unsigned integer, it is that integer, so that many types share one kernel.
static inline const impel_type *carried_type(const impel_type *type)
{
    static const impel_kind by_size[] = {
        [1] = IMPEL_KIND_U8, [2] = IMPEL_KIND_U16, [4] = IMPEL_KIND_U32, [8] = IMPEL_KIND_U64};
    const bool is_like_one = type->size == type->alignment && type->size < COUNT_OF(by_size);
    return is_like_one ? impel_type_number(by_size[type->size]) : type;
}

// Whether the task needs its floats summed in the reproducible order. That order depends on the
// elements' indices, so kernels that group the elements in another way must decline the task.
static inline bool has_fixed_order(const impel_task *task, const impel_view *input)
{
    return task->reproducible && type_holds_float(input->type);
}

// The size of a struct of two members.
static inline uint32_t pair_bytes(const impel_type *first, const impel_type *second)
{
    return (uint32_t)round_up(round_up(first->size, second->alignment) + second->size,
                              max_u64(first->alignment, second->alignment));
}

#endif
