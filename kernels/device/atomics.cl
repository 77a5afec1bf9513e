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
#ifndef impel_add_f32
DEFINE_ATOMIC(add_f32_by_swapping, float, u32, impel_cas32, old + value)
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

#if !defined(impel_add_f32) && defined(impel_add_normal_f32)

// If a term is at least this far from zero, its sum with any float is normal or zero, and a
// subnormal number is too small to change it. The exact limit is 2^-100.
#define LEAST_SAFE_TERM 1e-30F

// The device's own addition takes subnormal numbers as zero, so tiny terms cannot use it. Most of
// them are zeros or otherwise change nothing, and those need no loop either.
IMPEL_FN float impel_add_f32(IMPEL_GLOBAL float *at, float value)
{
    if (value >= LEAST_SAFE_TERM || value <= -LEAST_SAFE_TERM)
        return impel_add_normal_f32(at, value);
    const WORDS_OF(float, u32) old = {{impel_or32((IMPEL_GLOBAL u32 *)at, 0U)}};
    const bool changes_nothing = old.value != 0 && old.value + value == old.value;
    return changes_nothing ? old.value : add_f32_by_swapping(at, value);
}

#elif !defined(impel_add_f32)
#define impel_add_f32 add_f32_by_swapping
#endif
