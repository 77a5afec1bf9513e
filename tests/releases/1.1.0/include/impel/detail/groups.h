// What the macros of impel/group.h expand to, and the atomics on group arrays for functions.h.
//
// The expansions are plain C that runs a group in one thread. The library finds them in a kernel's
// text by their names, and writes the form for a GPU from them: see dialect/phases.h.
#ifndef IMPEL_DETAIL_GROUPS_H
#define IMPEL_DETAIL_GROUPS_H

#include "../type.h"

// A place in a grid of groups, or a grid's size.
typedef struct impel_xyz {
    int32_t x;
    int32_t y;
    int32_t z;
} impel_xyz;
IMPEL__OWN_STRUCT(impel_xyz, (int32_t, x), (int32_t, y), (int32_t, z))

// clang-format off
#define IMPEL__TURNS(i, end, count) for (int32_t i = 0, end = (int32_t)(count); i < end; i++)

// The enumerator makes a length that is no constant a build error.
#define IMPEL__GROUP_ARRAY(T, name, ...) \
    enum { impel__group_array_##name = IMPEL__BY_RANK(IMPEL__LENGTH_, name, __VA_ARGS__) }; \
    T name IMPEL__BY_RANK(IMPEL__BOUNDS_, name, __VA_ARGS__)

// One thread runs the whole group, so these need not be atomic.
#define IMPEL__GROUP_ATOMIC(m, name, T, next) \
    m(T, impel_group_atomic_##name, (T *at, T value), { \
        const T old = *at; \
        *at = next; \
        return old; \
    })
#define IMPEL__GROUP_ATOMICS(m, suffix, T) \
    IMPEL__GROUP_ATOMIC(m, add_##suffix, T, (T)((uint32_t)old + (uint32_t)value)) \
    IMPEL__GROUP_ATOMIC(m, min_##suffix, T, value < old ? value : old) \
    IMPEL__GROUP_ATOMIC(m, max_##suffix, T, value > old ? value : old) \
    IMPEL__GROUP_ATOMIC(m, and_##suffix, T, old & value) \
    IMPEL__GROUP_ATOMIC(m, or_##suffix, T, old | value) \
    IMPEL__GROUP_ATOMIC(m, xor_##suffix, T, old ^ value) \
    IMPEL__GROUP_ATOMIC(m, exchange_##suffix, T, value) \
    m(T, impel_group_atomic_cas_##suffix, (T *at, T expected, T value), { \
        const T old = *at; \
        *at = old == expected ? value : old; \
        return old; \
    })
#define IMPEL__GROUP_FUNCTIONS(m) \
    m(int32_t, impel__at_most, (int32_t most, int32_t count), { \
        return count < most ? count : most; \
    }) \
    IMPEL__GROUP_ATOMICS(m, i32, int32_t) IMPEL__GROUP_ATOMICS(m, u32, uint32_t) \
    IMPEL__GROUP_ATOMIC(m, add_f32, float, old + value)
// clang-format on

#endif
