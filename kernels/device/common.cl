// The start of every kernel's source, after the backend's prelude: fallbacks for what a prelude may
// leave out, and the types, macros and sub-group functions that all kernels use.

#if IMPEL_PRELUDE_VERSION < 1
#error "the backend's prelude does not define IMPEL_PRELUDE_VERSION"
#endif
#ifndef IMPEL_UNROLL
#define IMPEL_UNROLL
#endif
#ifndef IMPEL_ROLLED
#define IMPEL_ROLLED
#endif
#ifndef impel_prefetch
#undef AHEAD_BYTES
#define AHEAD_BYTES 0
#define impel_prefetch(at)
#endif
#ifndef impel_begin
#define impel_begin()
#endif
#ifndef impel_sleep
#define impel_sleep(nanoseconds)
#endif
#ifndef impel_pause
#define impel_pause()
#endif
#ifndef IMPEL_LAST_MEMBER
#define IMPEL_LAST_MEMBER
#endif
#ifdef impel_keep_apart
#define WIDENS_ACCESSES 1
#else
#define WIDENS_ACCESSES 0
#define impel_keep_apart()
#endif
#ifdef impel_offset_of
#define OFFSET_OF impel_offset_of
#else
#define OFFSET_OF __builtin_offsetof
#endif

typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long i64;
typedef unsigned long u64;

#define TILE (GROUP * ITEMS)
#define ROWS (ITEMS / PACK)
#define SUBGROUPS (GROUP / LANES)

// The base-2 logarithm of a power of two up to 64. Loops use it to count levels, because every
// compiler unrolls such a loop, but not every one unrolls a loop that doubles its counter.
#define LOG2(n) (((n) > 1) + ((n) > 2) + ((n) > 4) + ((n) > 8) + ((n) > 16) + ((n) > 32))

// clang-format off
#define ASSERT(claim, holds) typedef char claim[(holds) ? 1 : -1]

// An array stays in registers only if every index into it is a constant.
#define UNROLLED(index, count) IMPEL_UNROLL for (u32 index = 0; index < (count); index++)

#define KERNEL(name) IMPEL_KERNEL(name, GROUP, RESIDENT)(HANDLES const impel_words words)
#define CLUSTER_KERNEL(name) \
    IMPEL_CLUSTER_KERNEL(name, GROUP, CLUSTER)(HANDLES const impel_words words)
// Every kernel starts with this, after its SHARED.
#define PARAMS(p) impel_begin(); const params bound = BOUND; const params *const p = &bound
#define SHARED(type, name) \
    ASSERT(the_planner_reserved_enough_local_memory, sizeof(type) <= LOCAL_BYTES); \
    IMPEL_SHARED(type, name)

#define WORD_COUNT(T, W) ((sizeof(T) + sizeof(W) - 1) / sizeof(W))
#define WORDS_OF(T, W) union { W words[WORD_COUNT(T, W)]; T value; }
#define ZEROED(T, name) const WORDS_OF(T, u64) name##_zeros = {{0}}; T name = name##_zeros.value
// clang-format on

IMPEL_FN u32 min32(u32 a, u32 b)
{
    return a < b ? a : b;
}

IMPEL_FN u64 min64(u64 a, u64 b)
{
    return a < b ? a : b;
}

IMPEL_FN u64 divide_up(u64 count, u64 unit)
{
    return (count + unit - 1) / unit;
}

IMPEL_FN u32 popcount64(u64 bits)
{
    return impel_popcount32((u32)bits) + impel_popcount32((u32)(bits >> 32));
}

IMPEL_FN u32 clz64(u64 bits)
{
    return bits >> 32 ? impel_clz32((u32)(bits >> 32)) : 32 + impel_clz32((u32)bits);
}

IMPEL_FN u32 lane(void)
{
    return impel_thread() % LANES;
}

IMPEL_FN u32 subgroup(void)
{
    return impel_thread() / LANES;
}

#if LANES > 32
typedef u64 lane_mask;
#define count_lanes popcount64
#else
typedef u32 lane_mask;
#define count_lanes impel_popcount32
#endif

// A ballot that also works without sub-groups, where LANES is 1.
IMPEL_FN lane_mask vote(bool condition)
{
#if LANES > 1
    return impel_ballot(condition);
#else
    return condition;
#endif
}

IMPEL_FN lane_mask lanes_below(void)
{
    return ((lane_mask)1 << lane()) - 1;
}

// The highest lane in `lanes`, which must not be empty.
IMPEL_FN u32 highest_lane(lane_mask lanes)
{
    return LANES > 32 ? 63 - clz64(lanes) : 31 - impel_clz32((u32)lanes);
}

// Defines `T name(T value, u32 from)`, a shuffle of any type.
#if LANES > 1
#define DEFINE_SHUFFLE(name, T)                                 \
    IMPEL_FN T name(T value, u32 from)                          \
    {                                                           \
        WORDS_OF(T, u32) bits = {{0}};                          \
        bits.value = value;                                     \
        UNROLLED (i, WORD_COUNT(T, u32))                        \
            bits.words[i] = impel_shuffle(bits.words[i], from); \
        return bits.value;                                      \
    }
#else
#define DEFINE_SHUFFLE(name, T)        \
    IMPEL_FN T name(T value, u32 from) \
    {                                  \
        return value;                  \
    }
#endif
