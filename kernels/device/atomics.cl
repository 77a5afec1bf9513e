// Atomics in device memory that the prelude leaves out, made from compare-and-swap.

// Defines an atomic that stores `next`, an expression in `old` and `value`, and returns the old
// value. T is the value's type, and W the unsigned type of the same size that `cas` works on.
#define DEFINE_ATOMIC(name, T, W, cas, next)                                \
    IMPEL_FN T name(IMPEL_GLOBAL T *at, T value)                            \
    {                                                                       \
        for (W seen = 0;;) {                                                \
            WORDS_OF(T, W) bits = {{seen}};                                 \
            const T old = bits.value;                                       \
            bits.value = (next);                                            \
            const W found = cas((IMPEL_GLOBAL W *)at, seen, bits.words[0]); \
            if (found == seen)                                              \
                return old;                                                 \
            seen = found;                                                   \
        }                                                                   \
    }

// clang-format off
#ifndef impel_add32
DEFINE_ATOMIC(impel_add32, u32, u32, impel_cas32, old + value)
#endif
#ifndef impel_min32
DEFINE_ATOMIC(impel_min32, u32, u32, impel_cas32, value < old ? value : old)
#endif
#ifndef impel_max32
DEFINE_ATOMIC(impel_max32, u32, u32, impel_cas32, value > old ? value : old)
#endif
#ifndef impel_exchange32
DEFINE_ATOMIC(impel_exchange32, u32, u32, impel_cas32, value)
#endif
#ifndef impel_and32
DEFINE_ATOMIC(impel_and32, u32, u32, impel_cas32, old & value)
#endif
#ifndef impel_or32
DEFINE_ATOMIC(impel_or32, u32, u32, impel_cas32, old | value)
#endif
#ifndef impel_xor32
DEFINE_ATOMIC(impel_xor32, u32, u32, impel_cas32, old ^ value)
#endif
#if !defined(impel_add_f32)
DEFINE_ATOMIC(impel_add_f32, float, u32, impel_cas32, old + value)
#endif

#if HAS_ATOMICS_64
#ifndef impel_add64
DEFINE_ATOMIC(impel_add64, u64, u64, impel_cas64, old + value)
#endif
#ifndef impel_min64
DEFINE_ATOMIC(impel_min64, u64, u64, impel_cas64, value < old ? value : old)
#endif
#ifndef impel_max64
DEFINE_ATOMIC(impel_max64, u64, u64, impel_cas64, value > old ? value : old)
#endif
#ifndef impel_exchange64
DEFINE_ATOMIC(impel_exchange64, u64, u64, impel_cas64, value)
#endif
#ifndef impel_and64
DEFINE_ATOMIC(impel_and64, u64, u64, impel_cas64, old & value)
#endif
#ifndef impel_or64
DEFINE_ATOMIC(impel_or64, u64, u64, impel_cas64, old | value)
#endif
#ifndef impel_xor64
DEFINE_ATOMIC(impel_xor64, u64, u64, impel_cas64, old ^ value)
#endif
#if HAS_F64 && !defined(impel_add_f64)
DEFINE_ATOMIC(impel_add_f64, double, u64, impel_cas64, old + value)
#endif
#endif
// clang-format on
