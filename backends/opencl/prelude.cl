// The prelude for OpenCL C 1.2. docs/preludes.md says what each name means.
#define IMPEL_PRELUDE_VERSION 1

#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define IMPEL_FN static inline __attribute__((always_inline))
#define IMPEL_GLOBAL __global
#define IMPEL_LOCAL __local
#define IMPEL_MATH32(name) name

#define IMPEL_KERNEL(name, size, resident) \
    __kernel __attribute__((reqd_work_group_size(size, 1, 1))) void name

#define IMPEL_SHARED(type, name)                                   \
    __local type impel_shared_object __attribute__((aligned(16))); \
    __local type *name = &impel_shared_object

#define impel_thread() ((unsigned)get_local_id(0))
#define impel_group() ((unsigned)get_group_id(0))
#define impel_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define impel_popcount32(bits) popcount((unsigned)(bits))
#define impel_clz32(bits) clz((unsigned)(bits))
#define impel_mul_high64(a, b) mul_hi((unsigned long)(a), (unsigned long)(b))

#define IMPEL_AT32(at) ((volatile __global unsigned *)(at))
#define IMPEL_AT64(at) ((volatile __global unsigned long *)(at))

#define impel_local_add32(at, value) \
    atomic_add((volatile __local unsigned *)(at), (unsigned)(value))
#define impel_local_cas32(at, expected, value) \
    atomic_cmpxchg((volatile __local unsigned *)(at), (unsigned)(expected), (unsigned)(value))
#define impel_cas32(at, expected, value) \
    atomic_cmpxchg(IMPEL_AT32(at), (unsigned)(expected), (unsigned)(value))
#define impel_add32(at, value) atomic_add(IMPEL_AT32(at), (unsigned)(value))
#define impel_min32(at, value) atomic_min(IMPEL_AT32(at), (unsigned)(value))
#define impel_max32(at, value) atomic_max(IMPEL_AT32(at), (unsigned)(value))
#define impel_and32(at, value) atomic_and(IMPEL_AT32(at), (unsigned)(value))
#define impel_or32(at, value) atomic_or(IMPEL_AT32(at), (unsigned)(value))
#define impel_xor32(at, value) atomic_xor(IMPEL_AT32(at), (unsigned)(value))
#define impel_exchange32(at, value) atomic_xchg(IMPEL_AT32(at), (unsigned)(value))

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define impel_cas64(at, expected, value) \
    atom_cmpxchg(IMPEL_AT64(at), (unsigned long)(expected), (unsigned long)(value))
#define impel_add64(at, value) atom_add(IMPEL_AT64(at), (unsigned long)(value))
#define impel_exchange64(at, value) atom_xchg(IMPEL_AT64(at), (unsigned long)(value))
#endif

#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define impel_min64(at, value) atom_min(IMPEL_AT64(at), (unsigned long)(value))
#define impel_max64(at, value) atom_max(IMPEL_AT64(at), (unsigned long)(value))
#define impel_and64(at, value) atom_and(IMPEL_AT64(at), (unsigned long)(value))
#define impel_or64(at, value) atom_or(IMPEL_AT64(at), (unsigned long)(value))
#define impel_xor64(at, value) atom_xor(IMPEL_AT64(at), (unsigned long)(value))
#endif

// NVIDIA's OpenCL has neither sub-groups nor scoped atomics, but its compiler takes inline PTX.
#ifdef IMPEL_PTX

#define IMPEL_UNROLL _Pragma("unroll")
#define IMPEL_ROLLED _Pragma("unroll 1")
#define impel_keep_apart() __asm__ volatile("")
#define impel_subgroup_barrier() __asm__ volatile("bar.warp.sync -1;" : : : "memory")
#define impel_sleep(nanoseconds) __asm__ volatile("nanosleep.u32 %0;" : : "r"(nanoseconds))
#define impel_pause() __asm__ volatile("nanosleep.u32 32;")

// NVIDIA's compiler keeps a struct with padding in memory instead of registers, and can then lose
// some of its bytes. A last member that is misaligned makes the compiler describe the padding as
// ordinary members. This one has no size, so the layout stays the same.
#ifndef IMPEL_PLAIN_STRUCTS
typedef long impel_wider_than_any_struct __attribute__((vector_size(4096)));
#define IMPEL_LAST_MEMBER impel_wider_than_any_struct impel_nothing[0] __attribute__((packed));
#endif

// The moves are written out, because the compiler can lose the input of an operand marked "+r".
#define impel_hide(first, second)                                                     \
    __asm__("{ .reg .b32 kept; mov.b32 kept, %3; mov.b32 %0, %2; mov.b32 %1, kept; }" \
            : "=r"(first), "=r"(second)                                               \
            : "r"(first), "r"(second))

#define impel_own_widen_f16 impel_widen_f16
IMPEL_FN float impel_widen_f16(unsigned short bits)
{
    float wide;
    __asm__("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(bits));
    return wide;
}

#define impel_add_normal_f32 impel_add_normal_f32
IMPEL_FN float impel_add_normal_f32(volatile __global void *at, float value)
{
    float old;
    __asm__ volatile("atom.global.add.f32 %0, [%1], %2;"
                     : "=f"(old)
                     : "l"((unsigned long)at), "f"(value)
                     : "memory");
    return old;
}

#define impel_add_f64 impel_add_f64
IMPEL_FN double impel_add_f64(volatile __global void *at, double value)
{
    double old;
    __asm__ volatile("atom.global.add.f64 %0, [%1], %2;"
                     : "=d"(old)
                     : "l"((unsigned long)at), "d"(value)
                     : "memory");
    return old;
}

IMPEL_FN unsigned impel_shuffle(unsigned value, unsigned lane)
{
    unsigned result;
    __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, -1;"
                     : "=r"(result)
                     : "r"(value), "r"(lane));
    return result;
}

IMPEL_FN unsigned impel_ballot(bool condition)
{
    unsigned lanes;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
                     : "=r"(lanes)
                     : "r"((unsigned)condition));
    return lanes;
}

#define impel_prefetch(at) __asm__ volatile("prefetch.global.L2 [%0];" : : "l"((unsigned long)(at)))

// Three instructions a bit. The same in C compiles to twice that, and match.any is slower still
// when many values differ.
#define impel_match8 impel_match8
IMPEL_FN unsigned impel_match8(unsigned value)
{
    // By halves: ptxas would put seven bits in its seven predicates, and then fail for want of one.
    unsigned same[8];
    IMPEL_UNROLL
    for (unsigned bit = 0; bit < 8; bit++)
        __asm__ volatile("{ .reg .pred set; and.b32 %0, %1, %2; setp.ne.u32 set, %0, 0;"
                         "  vote.sync.ballot.b32 %0, set, -1; @!set not.b32 %0, %0; }"
                         : "=r"(same[bit])
                         : "r"(value >> (bit & 4)), "r"(1u << bit % 4));
    IMPEL_UNROLL
    for (unsigned bit = 1; bit < 7; bit += 2)
        __asm__("lop3.b32 %0, %1, %2, %3, 0x80;"
                : "=r"(same[0])
                : "r"(same[0]), "r"(same[bit]), "r"(same[bit + 1]));
    return same[0] & same[7];
}

IMPEL_FN unsigned impel_load32(const volatile __global void *at)
{
    unsigned value;
    __asm__ volatile("ld.relaxed.gpu.global.u32 %0, [%1];"
                     : "=r"(value)
                     : "l"((unsigned long)at)
                     : "memory");
    return value;
}

IMPEL_FN unsigned long impel_load64(const volatile __global void *at)
{
    unsigned long value;
    __asm__ volatile("ld.relaxed.gpu.global.u64 %0, [%1];"
                     : "=l"(value)
                     : "l"((unsigned long)at)
                     : "memory");
    return value;
}

IMPEL_FN void impel_store32(volatile __global void *at, unsigned value)
{
    __asm__ volatile("st.relaxed.gpu.global.u32 [%0], %1;"
                     :
                     : "l"((unsigned long)at), "r"(value)
                     : "memory");
}

IMPEL_FN void impel_store64(volatile __global void *at, unsigned long value)
{
    __asm__ volatile("st.relaxed.gpu.global.u64 [%0], %1;"
                     :
                     : "l"((unsigned long)at), "l"(value)
                     : "memory");
}

#endif
