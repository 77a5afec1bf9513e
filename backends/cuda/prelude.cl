// The prelude for NVRTC. docs/preludes.md says what each name means.
#define IMPEL_PRELUDE_VERSION 1

#define IMPEL_FN static __device__ __forceinline__
#define IMPEL_GLOBAL
#define IMPEL_LOCAL
#define IMPEL_UNROLL _Pragma("unroll")
#define IMPEL_ROLLED _Pragma("unroll 1")
#define IMPEL_MATH32(name) name##f
#define impel_offset_of(type, field) __INTADDR__(&((type *)0)->field)

#define IMPEL_KERNEL(name, size, resident) \
    extern "C" __global__ void __launch_bounds__(size, resident) name

// From sm_90, a launch does not wait for the kernel before it, so each kernel does so itself.
#if __CUDA_ARCH__ >= 900
#define impel_begin() asm volatile("griddepcontrol.wait;" : : : "memory")
#endif

// Dynamic, because a static object cannot pass 48 KiB.
extern __shared__ __align__(16) unsigned char impel_shared_bytes[];
#define IMPEL_SHARED(type, name) type *name = (type *)impel_shared_bytes

#define impel_thread() (threadIdx.x)
#define impel_group() (blockIdx.x)
#define impel_barrier() __syncthreads()
#define impel_popcount32(bits) ((unsigned)__popc(bits))
#define impel_clz32(bits) ((unsigned)__clz((int)(bits)))
#define impel_mul_high64(a, b) ((unsigned long)__umul64hi(a, b))

#define impel_shuffle(value, lane) __shfl_sync(~0u, (unsigned)(value), (int)(lane))
#define impel_ballot(condition) __ballot_sync(~0u, condition)
#define impel_subgroup_barrier() __syncwarp()

// Three instructions a bit. The same in C compiles to twice that, and match.any is slower still
// when many values differ.
#define impel_match8 impel_match8
IMPEL_FN unsigned impel_match8(unsigned value)
{
    // By halves: ptxas would put seven bits in its seven predicates, and then fail for want of one.
    unsigned same[8];
    IMPEL_UNROLL
    for (unsigned bit = 0; bit < 8; bit++)
        asm volatile("{ .reg .pred set; and.b32 %0, %1, %2; setp.ne.u32 set, %0, 0;"
                     "  vote.sync.ballot.b32 %0, set, -1; @!set not.b32 %0, %0; }"
                     : "=r"(same[bit])
                     : "r"(value >> (bit & 4)), "r"(1u << bit % 4));
    IMPEL_UNROLL
    for (unsigned bit = 1; bit < 7; bit += 2)
        asm("lop3.b32 %0, %1, %2, %3, 0x80;"
            : "=r"(same[0])
            : "r"(same[0]), "r"(same[bit]), "r"(same[bit + 1]));
    return same[0] & same[7];
}

#define impel_keep_apart() asm volatile("")
#define impel_prefetch(at) asm volatile("prefetch.global.L2 [%0];" : : "l"(at))

// The moves are written out, because the compiler can lose the input of an operand marked "+r".
#define impel_hide(first, second)                                                 \
    asm("{ .reg .b32 kept; mov.b32 kept, %3; mov.b32 %0, %2; mov.b32 %1, kept; }" \
        : "=r"(first), "=r"(second)                                               \
        : "r"(first), "r"(second))

#define impel_own_widen_f16 impel_widen_f16
IMPEL_FN float impel_widen_f16(unsigned short bits)
{
    float wide;
    asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(bits));
    return wide;
}

#define IMPEL_ATOMIC32(function, at, value) function((unsigned *)(at), (unsigned)(value))
#define IMPEL_ATOMIC64(function, at, value) \
    ((unsigned long)function((unsigned long long *)(at), (unsigned long long)(value)))

#define impel_local_add32(at, value) IMPEL_ATOMIC32(atomicAdd, at, value)
#define impel_local_cas32(at, expected, value) \
    atomicCAS((unsigned *)(at), (unsigned)(expected), (unsigned)(value))
#define impel_add32(at, value) IMPEL_ATOMIC32(atomicAdd, at, value)
#define impel_min32(at, value) IMPEL_ATOMIC32(atomicMin, at, value)
#define impel_max32(at, value) IMPEL_ATOMIC32(atomicMax, at, value)
#define impel_and32(at, value) IMPEL_ATOMIC32(atomicAnd, at, value)
#define impel_or32(at, value) IMPEL_ATOMIC32(atomicOr, at, value)
#define impel_xor32(at, value) IMPEL_ATOMIC32(atomicXor, at, value)
#define impel_exchange32(at, value) IMPEL_ATOMIC32(atomicExch, at, value)
#define impel_add64(at, value) IMPEL_ATOMIC64(atomicAdd, at, value)
#define impel_min64(at, value) IMPEL_ATOMIC64(atomicMin, at, value)
#define impel_max64(at, value) IMPEL_ATOMIC64(atomicMax, at, value)
#define impel_and64(at, value) IMPEL_ATOMIC64(atomicAnd, at, value)
#define impel_or64(at, value) IMPEL_ATOMIC64(atomicOr, at, value)
#define impel_xor64(at, value) IMPEL_ATOMIC64(atomicXor, at, value)
#define impel_exchange64(at, value) IMPEL_ATOMIC64(atomicExch, at, value)
#define impel_add_normal_f32(at, value) atomicAdd((float *)(at), (float)(value))
#if __CUDA_ARCH__ >= 600
#define impel_add_f64(at, value) atomicAdd((double *)(at), (double)(value))
#endif

IMPEL_FN unsigned impel_cas32(volatile void *at, unsigned expected, unsigned value)
{
    return atomicCAS((unsigned *)at, expected, value);
}

IMPEL_FN unsigned long impel_cas64(volatile void *at, unsigned long expected, unsigned long value)
{
    return atomicCAS((unsigned long long *)at, expected, value);
}

// Scopes came with sm_70. Before it, a volatile access is what passes the multiprocessor's cache.
#if __CUDA_ARCH__ >= 700
#define IMPEL_RELAXED "relaxed.gpu.global"
#define impel_pause() __nanosleep(32)
#define impel_sleep(nanoseconds) __nanosleep(nanoseconds)
#else
#define IMPEL_RELAXED "volatile.global"
#endif

IMPEL_FN unsigned impel_load32(const volatile void *at)
{
    unsigned value;
    asm volatile("ld." IMPEL_RELAXED ".u32 %0, [%1];" : "=r"(value) : "l"(at) : "memory");
    return value;
}

IMPEL_FN unsigned long impel_load64(const volatile void *at)
{
    unsigned long value;
    asm volatile("ld." IMPEL_RELAXED ".u64 %0, [%1];" : "=l"(value) : "l"(at) : "memory");
    return value;
}

IMPEL_FN void impel_store32(volatile void *at, unsigned value)
{
    asm volatile("st." IMPEL_RELAXED ".u32 [%0], %1;" : : "l"(at), "r"(value) : "memory");
}

IMPEL_FN void impel_store64(volatile void *at, unsigned long value)
{
    asm volatile("st." IMPEL_RELAXED ".u64 [%0], %1;" : : "l"(at), "l"(value) : "memory");
}

#if __CUDA_ARCH__ >= 900
#define IMPEL_CLUSTER_KERNEL(name, size, groups) \
    extern "C" __global__ void __cluster_dims__(groups, 1, 1) __launch_bounds__(size, 1) name

// The barrier's own release waits for device memory too, which takes most of a microsecond.
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
#define IMPEL_ARRIVE \
    "fence.release.sync_restrict::shared::cta.cluster; barrier.cluster.arrive.relaxed;"
#else
#define IMPEL_ARRIVE "barrier.cluster.arrive;"
#endif
#define impel_cluster_arrive() asm volatile(IMPEL_ARRIVE : : : "memory")
#define impel_cluster_wait() asm volatile("barrier.cluster.wait;" : : : "memory")

IMPEL_FN void *impel_cluster_local(void *at, unsigned group)
{
    void *theirs;
    asm("mapa.u64 %0, %1, %2;" : "=l"(theirs) : "l"(at), "r"(group));
    return theirs;
}

// red.async and st.async tell the mbarrier how many bytes have come.
typedef struct {
    unsigned long value;
    unsigned long barrier;
} impel_mailbox;

#define IMPEL_SHARED_ADDRESS(at) ((unsigned)__cvta_generic_to_shared(at))

IMPEL_FN void impel_mailbox_open(impel_mailbox *box, unsigned long value, unsigned bytes)
{
    box->value = value;
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;"
                 "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
                 :
                 : "r"(IMPEL_SHARED_ADDRESS(&box->barrier)), "r"(bytes)
                 : "memory");
}

#define IMPEL_SEND(operation, box, operand)                                                   \
    asm volatile(                                                                             \
        "{ .reg .b32 first; mapa.shared::cluster.u32 first, %0, 0;"                           \
        "  red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes." operation \
        " [first], %1, [first + 8]; }"                                                        \
        :                                                                                     \
        : "r"(IMPEL_SHARED_ADDRESS(box)), operand                                             \
        : "memory")

#define impel_send_add32(box, value) IMPEL_SEND("add.u32", box, "r"((unsigned)(value)))
#define impel_send_min32(box, value) IMPEL_SEND("min.u32", box, "r"((unsigned)(value)))
#define impel_send_max32(box, value) IMPEL_SEND("max.u32", box, "r"((unsigned)(value)))
#define impel_send_and32(box, value) IMPEL_SEND("and.b32", box, "r"((unsigned)(value)))
#define impel_send_or32(box, value) IMPEL_SEND("or.b32", box, "r"((unsigned)(value)))
#define impel_send_xor32(box, value) IMPEL_SEND("xor.b32", box, "r"((unsigned)(value)))
#define impel_send_add64(box, value) IMPEL_SEND("add.u64", box, "l"((unsigned long)(value)))

#define IMPEL_POST(type, box, group, at, operand)                                             \
    asm volatile("{ .reg .b32 to, box; mapa.shared::cluster.u32 to, %0, %2;"                  \
                 "  mapa.shared::cluster.u32 box, %1, %2;"                                    \
                 "  st.async.weak.shared::cluster.mbarrier::complete_tx::bytes." type         \
                 "  [to], %3, [box + 8]; }"                                                   \
                 :                                                                            \
                 : "r"(IMPEL_SHARED_ADDRESS(at)), "r"(IMPEL_SHARED_ADDRESS(box)), "r"(group), \
                   operand                                                                    \
                 : "memory")

#define impel_post32(box, group, at, value) \
    IMPEL_POST("b32", box, group, at, "r"((unsigned)(value)))
#define impel_post64(box, group, at, value) \
    IMPEL_POST("b64", box, group, at, "l"((unsigned long)(value)))

IMPEL_FN unsigned long impel_mailbox_receive(impel_mailbox *box)
{
    for (unsigned full = 0; !full;)
        asm volatile("{ .reg .pred done;"
                     "  mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 done, [%1], 0;"
                     "  selp.u32 %0, 1, 0, done; }"
                     : "=r"(full)
                     : "r"(IMPEL_SHARED_ADDRESS(&box->barrier))
                     : "memory");
    return box->value;
}
#endif
