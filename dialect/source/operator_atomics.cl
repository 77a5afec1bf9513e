// The atomic functions of operator bodies, made from the kernels' own. The CPU's text compiler has
// the host's instead, from <impel/detail/atomics.h>.
#ifndef IMPEL_DETAIL_ATOMICS_H

// clang-format off
#define DEFINE_ON_WORD(name, word_atomic, T, W) \
    IMPEL_FN T name(IMPEL_GLOBAL T *at, T value) \
    { return (T)word_atomic((IMPEL_GLOBAL W *)at, (W)value); }
#define DEFINE_FOR_EITHER_SIGN(T, bits) \
    DEFINE_ON_WORD(impel_atomic_add_##T, impel_add##bits, T, u##bits) \
    DEFINE_ON_WORD(impel_atomic_and_##T, impel_and##bits, T, u##bits) \
    DEFINE_ON_WORD(impel_atomic_or_##T, impel_or##bits, T, u##bits) \
    DEFINE_ON_WORD(impel_atomic_xor_##T, impel_xor##bits, T, u##bits) \
    DEFINE_ON_WORD(impel_atomic_exchange_##T, impel_exchange##bits, T, u##bits) \
    IMPEL_FN T impel_atomic_cas_##T(IMPEL_GLOBAL T *at, T expected, T value) \
    { return (T)impel_cas##bits((IMPEL_GLOBAL u##bits *)at, (u##bits)expected, (u##bits)value); }
#define DEFINE_OF_WIDTH(bits) \
    DEFINE_FOR_EITHER_SIGN(u##bits, bits) DEFINE_FOR_EITHER_SIGN(i##bits, bits) \
    DEFINE_ON_WORD(impel_atomic_min_u##bits, impel_min##bits, u##bits, u##bits) \
    DEFINE_ON_WORD(impel_atomic_max_u##bits, impel_max##bits, u##bits, u##bits) \
    DEFINE_ATOMIC(impel_atomic_min_i##bits, i##bits, u##bits, impel_cas##bits, \
                  value < old ? value : old) \
    DEFINE_ATOMIC(impel_atomic_max_i##bits, i##bits, u##bits, impel_cas##bits, \
                  value > old ? value : old)
DEFINE_OF_WIDTH(32)
#define impel_atomic_add_f32(at, value) impel_add_f32(at, (float)(value))
#if HAS_ATOMICS_64
DEFINE_OF_WIDTH(64)
#define impel_atomic_add_f64(at, value) impel_add_f64(at, (double)(value))
#endif
// clang-format on

#endif
