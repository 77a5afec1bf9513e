// Arithmetic on lengths: done here when the host knows them, and otherwise left to the device.
#include "algorithms/lowering/length.h"

#include "algorithms/lowering/expression.h"

// A count or an index that exceeds every capacity and bound, so that using it is a fault.
static expr out_of_bounds(lowering *job)
{
    return expr_u64(job, UINT64_MAX);
}

static expr clamped_count(lowering *job, impel_length length)
{
    expr capacity = expr_u64(job, length.capacity);
    return length.count ? expr_binary(job, IMPEL_BUILTIN_MIN, length.count, capacity) : capacity;
}

expr length_value(lowering *job, impel_length length)
{
    return expr_broadcast(job, clamped_count(job, length));
}

expr length_checked(lowering *job, impel_length length)
{
    if (!length.count)
        return length_value(job, length);
    return expr_broadcast(job, expr_checked(job, length.count, length.capacity + 1));
}

impel_length length_joined(lowering *job, impel_length a, impel_length b)
{
    if (!a.count || !b.count || a.count == b.count)
        return a.count ? a : b;
    expr agree = expr_equal(job, a.count, b.count);
    return (impel_length){a.capacity, expr_choose(job, agree, a.count, out_of_bounds(job))};
}

// Gives `count`, which was derived from the length `origin`. If the count of `origin` is above its
// capacity, gives a count that faults too.
static expr derived_count(lowering *job, impel_length origin, expr count)
{
    expr overflows = expr_less(job, expr_u64(job, origin.capacity), origin.count);
    return expr_choose(job, overflows, out_of_bounds(job), count);
}

impel_length length_shortened(lowering *job, impel_length length, expr count)
{
    if (length.count) {
        expr too_many = expr_less(job, length.count, count);
        count = derived_count(job, length, expr_choose(job, too_many, out_of_bounds(job), count));
    }
    return (impel_length){length.capacity, count};
}

impel_length length_strided(lowering *job, impel_length length, affine indices, uint64_t capacity)
{
    if (!length.count)
        return length_fixed(capacity);

    expr start = expr_u64(job, indices.start);
    expr count = expr_minus(job, length.count, start);
    if (indices.stride != 1) {
        expr one = expr_u64(job, 1);
        expr stride = expr_u64(job, indices.stride);
        expr strides = expr_binary(job, IMPEL_BUILTIN_DIVIDES, expr_minus(job, count, one), stride);
        count = expr_plus(job, strides, one);
    }
    count = expr_binary(job, IMPEL_BUILTIN_MIN, count, expr_u64(job, capacity));
    count = expr_choose(job, expr_less(job, start, length.count), count, expr_u64(job, 0));
    return (impel_length){capacity, derived_count(job, length, count)};
}

impel_length length_multiplied(lowering *job, impel_length length, uint64_t factor)
{
    if (!length.count)
        return length_fixed(length.capacity * factor);
    expr count = expr_times(job, length.count, expr_u64(job, factor));
    return (impel_length){length.capacity * factor, derived_count(job, length, count)};
}

impel_length length_of_whole_rows(lowering *job, impel_length length, uint64_t columns)
{
    if (!length.count)
        return length;
    expr width = expr_u64(job, columns);
    expr rounded =
        expr_times(job, expr_binary(job, IMPEL_BUILTIN_DIVIDES, length.count, width), width);
    return length_joined(job, length, (impel_length){length.capacity, rounded});
}

impel_length length_shorter(lowering *job, impel_length a, impel_length b)
{
    const uint64_t capacity = min_u64(a.capacity, b.capacity);
    if (!a.count || !b.count)
        return length_strided(job, a.count ? a : b, (affine){0, 1}, capacity);
    expr count = expr_binary(job, IMPEL_BUILTIN_MIN, a.count, b.count);
    return (impel_length){capacity, derived_count(job, a, derived_count(job, b, count))};
}

expr element_at(lowering *job, expr elements, impel_length length, expr index)
{
    index = expr_cast(job, index, type_u64());
    if (length.count) {
        expr is_inside = expr_less(job, index, length_checked(job, length));
        index = expr_choose(job, is_inside, index, out_of_bounds(job));
    }
    return expr_gather(job, elements, index, length.capacity);
}

static expr last_index(lowering *job, impel_length length)
{
    if (!length.count)
        return expr_u64(job, length.capacity - 1);
    return expr_minus(job, length_value(job, length), expr_u64(job, 1));
}

expr element_last(lowering *job, expr elements, impel_length length)
{
    expr zero = expr_constant(job, elements->type, NULL);
    if (!length.count)
        return length.capacity == 0 ? zero : expr_affine(job, elements, length.capacity - 1, 0);
    expr is_empty = expr_equal(job, length_value(job, length), expr_u64(job, 0));
    return expr_choose(job, is_empty, zero,
                       expr_gather(job, elements, last_index(job, length), length.capacity));
}

expr elements_reversed(lowering *job, expr elements, impel_length length)
{
    if (!length.count)
        return expr_affine(job, elements, length.capacity - 1, UINT64_MAX);
    expr mirrored = expr_minus(job, last_index(job, length), expr_index(job));
    return expr_gather(job, elements, mirrored, length.capacity);
}

expr index_is_last(lowering *job, impel_length length)
{
    return expr_equal(job, expr_index(job), last_index(job, length));
}
