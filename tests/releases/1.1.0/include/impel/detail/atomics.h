// The atomic functions of operator bodies, as the host runs them. Each returns the old value and
// orders nothing else.
#ifndef IMPEL_DETAIL_ATOMICS_H
#define IMPEL_DETAIL_ATOMICS_H

#include <stdbool.h>
#include <stdint.h>

// Stores `next`, an expression in `old` and `value`.
#define IMPEL__ATOMIC_UPDATE(name, T, next)                                            \
    static inline T impel_atomic_##name(T volatile *at, T value)                       \
    {                                                                                  \
        T old;                                                                         \
        T wanted;                                                                      \
        __atomic_load(at, &old, __ATOMIC_RELAXED);                                     \
        do {                                                                           \
            wanted = (next);                                                           \
        } while (!__atomic_compare_exchange(at, &old, &wanted, true, __ATOMIC_RELAXED, \
                                            __ATOMIC_RELAXED));                        \
        return old;                                                                    \
    }

#define IMPEL__ATOMIC_FETCH(name, T, builtin)                    \
    static inline T impel_atomic_##name(T volatile *at, T value) \
    {                                                            \
        return builtin(at, value, __ATOMIC_RELAXED);             \
    }

#define IMPEL__ATOMIC_INTEGER(suffix, T)                                           \
    IMPEL__ATOMIC_FETCH(add_##suffix, T, __atomic_fetch_add)                       \
    IMPEL__ATOMIC_FETCH(and_##suffix, T, __atomic_fetch_and)                       \
    IMPEL__ATOMIC_FETCH(or_##suffix, T, __atomic_fetch_or)                         \
    IMPEL__ATOMIC_FETCH(xor_##suffix, T, __atomic_fetch_xor)                       \
    IMPEL__ATOMIC_FETCH(exchange_##suffix, T, __atomic_exchange_n)                 \
    IMPEL__ATOMIC_UPDATE(min_##suffix, T, value < old ? value : old)               \
    IMPEL__ATOMIC_UPDATE(max_##suffix, T, value > old ? value : old)               \
    static inline T impel_atomic_cas_##suffix(T volatile *at, T expected, T value) \
    {                                                                              \
        __atomic_compare_exchange_n(at, &expected, value, false, __ATOMIC_RELAXED, \
                                    __ATOMIC_RELAXED);                             \
        return expected;                                                           \
    }

// clang-format off
IMPEL__ATOMIC_INTEGER(i32, int32_t)
IMPEL__ATOMIC_INTEGER(u32, uint32_t)
IMPEL__ATOMIC_INTEGER(i64, int64_t)
IMPEL__ATOMIC_INTEGER(u64, uint64_t)
IMPEL__ATOMIC_UPDATE(add_f32, float, old + value)
IMPEL__ATOMIC_UPDATE(add_f64, double, old + value)
// clang-format on

#endif
