// Support for users' work-group kernels. dialect/phases.c rewrites such a kernel to use these
// names. A phase is one IMPEL_EACH loop, and a turn is one of its iterations.

#define IN_GROUP IMPEL_LOCAL
#define impel__wait() impel_barrier()

// Work-items normally run a phase's turns in parallel. Every prelude has atomic addition in local
// memory, but other atomics there need compare-and-swap. If the kernel uses one and the prelude
// lacks compare-and-swap, work-item 0 runs all the turns alone.
#if defined(impel_local_cas32) || !SWAPS_IN_GROUP
#define impel__turns_at_once() GROUP
#define impel__own_turn(done) ((done) + impel_thread())
#define impel__has_turn(done, turns) ((turns) - (done) >= GROUP || impel__own_turn(done) < (turns))
#else
#define impel__turns_at_once() 1
#define impel__own_turn(done) (done)
#define impel__has_turn(done, turns) (impel_thread() == 0)
IMPEL_FN u32 impel_local_cas32(IMPEL_LOCAL u32 *at, u32 expected, u32 value)
{
    const u32 old = *at;
    *at = old == expected ? value : old;
    return old;
}
#endif

IMPEL_FN u32 impel__count_turns(i32 width, i32 height)
{
    return width > 0 && height > 0 ? (u32)width * (u32)height : 0;
}

#define impel_own_group_atomic_add_u32(at, value) impel_local_add32(at, (u32)(value))
#define impel_own_group_atomic_add_i32(at, value) ((i32)impel_local_add32(at, (u32)(i32)(value)))

#if SWAPS_IN_GROUP

// Defines an atomic in local memory that stores `next`, an expression in `old` and `value`.
#define DEFINE_GROUP_ATOMIC(name, T, next)                                                   \
    IMPEL_FN T group_##name(IMPEL_LOCAL T *at, T value)                                      \
    {                                                                                        \
        for (u32 seen = 0;;) {                                                               \
            WORDS_OF(T, u32) bits = {{seen}};                                                \
            const T old = bits.value;                                                        \
            bits.value = (next);                                                             \
            const u32 found = impel_local_cas32((IMPEL_LOCAL u32 *)at, seen, bits.words[0]); \
            if (found == seen)                                                               \
                return old;                                                                  \
            seen = found;                                                                    \
        }                                                                                    \
    }
#define DEFINE_GROUP_ATOMICS(T)                                \
    DEFINE_GROUP_ATOMIC(min_##T, T, value < old ? value : old) \
    DEFINE_GROUP_ATOMIC(max_##T, T, value > old ? value : old) \
    DEFINE_GROUP_ATOMIC(and_##T, T, old &value)                \
    DEFINE_GROUP_ATOMIC(or_##T, T, old | value)                \
    DEFINE_GROUP_ATOMIC(xor_##T, T, old ^ value)               \
    DEFINE_GROUP_ATOMIC(exchange_##T, T, value)

// clang-format off
DEFINE_GROUP_ATOMICS(u32)
DEFINE_GROUP_ATOMICS(i32)
DEFINE_GROUP_ATOMIC(add_f32, float, old + value)
// clang-format on

#define impel_own_group_atomic_add_f32 group_add_f32
#define impel_own_group_atomic_min_u32 group_min_u32
#define impel_own_group_atomic_min_i32 group_min_i32
#define impel_own_group_atomic_max_u32 group_max_u32
#define impel_own_group_atomic_max_i32 group_max_i32
#define impel_own_group_atomic_and_u32 group_and_u32
#define impel_own_group_atomic_and_i32 group_and_i32
#define impel_own_group_atomic_or_u32 group_or_u32
#define impel_own_group_atomic_or_i32 group_or_i32
#define impel_own_group_atomic_xor_u32 group_xor_u32
#define impel_own_group_atomic_xor_i32 group_xor_i32
#define impel_own_group_atomic_exchange_u32 group_exchange_u32
#define impel_own_group_atomic_exchange_i32 group_exchange_i32
#define impel_own_group_atomic_cas_u32 impel_local_cas32
#define impel_own_group_atomic_cas_i32(at, expected, value) \
    ((i32)impel_local_cas32((IMPEL_LOCAL u32 *)(at), (u32)(i32)(expected), (u32)(i32)(value)))

#endif
