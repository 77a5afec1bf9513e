// The prelude for hiprtc. docs/preludes.md says what each name means. The plugin defines
// IMPEL_WAVE_WIDTH as 32 or 64.
#define IMPEL_PRELUDE_VERSION 1

#define IMPEL_FN static __device__ inline __attribute__((always_inline))
#define IMPEL_GLOBAL
#define IMPEL_LOCAL
#define IMPEL_UNROLL _Pragma("unroll")
#define IMPEL_MATH32(name) name##f

// A second launch bound would count waves on a SIMD, not groups on a compute unit.
#define IMPEL_KERNEL(name, size, resident) extern "C" __global__ void __launch_bounds__(size) name

extern __shared__ __attribute__((aligned(16))) unsigned char impel_shared_bytes[];
#define IMPEL_SHARED(type, name) type *name = (type *)impel_shared_bytes

#define impel_thread() ((unsigned)__builtin_amdgcn_workitem_id_x())
#define impel_group() ((unsigned)__builtin_amdgcn_workgroup_id_x())
#define impel_barrier() __syncthreads()
#define impel_pause() __builtin_amdgcn_s_sleep(1)
#define impel_popcount32(bits) ((unsigned)__popc(bits))
#define impel_clz32(bits) ((unsigned)__clz((int)(bits)))
#define impel_mul_high64(a, b) ((unsigned long)__umul64hi(a, b))

#define impel_shuffle(value, lane) \
    ((unsigned)__builtin_amdgcn_ds_bpermute((int)((lane)*4), (int)(value)))

#if IMPEL_WAVE_WIDTH == 64
#define impel_ballot(condition) ((unsigned long)__ballot(!!(condition)))
#else
#define impel_ballot(condition) ((unsigned)__ballot(!!(condition)))
#endif

// A wave runs in step, so only the compiler and the memory counters have to be held back.
#define impel_subgroup_barrier()                                                             \
    (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront"), __builtin_amdgcn_wave_barrier(), \
     __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront"))

// Agent scope reaches past the caches of a compute unit and of a die. HIP's own atomicAdd and the
// like have had different scopes in different releases.
#define IMPEL_AGENT __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT
#define IMPEL_ATOMIC32(operation, at, value) \
    __hip_atomic_##operation((unsigned *)(at), (unsigned)(value), IMPEL_AGENT)
#define IMPEL_ATOMIC64(operation, at, value) \
    __hip_atomic_##operation((unsigned long *)(at), (unsigned long)(value), IMPEL_AGENT)

#define impel_local_add32(at, value)                                              \
    __hip_atomic_fetch_add((unsigned *)(at), (unsigned)(value), __ATOMIC_RELAXED, \
                           __HIP_MEMORY_SCOPE_WORKGROUP)
#define impel_load32(at) __hip_atomic_load((const unsigned *)(at), IMPEL_AGENT)
#define impel_store32(at, value) IMPEL_ATOMIC32(store, at, value)
#define impel_add32(at, value) IMPEL_ATOMIC32(fetch_add, at, value)
#define impel_min32(at, value) IMPEL_ATOMIC32(fetch_min, at, value)
#define impel_max32(at, value) IMPEL_ATOMIC32(fetch_max, at, value)
#define impel_and32(at, value) IMPEL_ATOMIC32(fetch_and, at, value)
#define impel_or32(at, value) IMPEL_ATOMIC32(fetch_or, at, value)
#define impel_xor32(at, value) IMPEL_ATOMIC32(fetch_xor, at, value)
#define impel_exchange32(at, value) IMPEL_ATOMIC32(exchange, at, value)
#define impel_load64(at) __hip_atomic_load((const unsigned long *)(at), IMPEL_AGENT)
#define impel_store64(at, value) IMPEL_ATOMIC64(store, at, value)
#define impel_add64(at, value) IMPEL_ATOMIC64(fetch_add, at, value)
#define impel_min64(at, value) IMPEL_ATOMIC64(fetch_min, at, value)
#define impel_max64(at, value) IMPEL_ATOMIC64(fetch_max, at, value)
#define impel_and64(at, value) IMPEL_ATOMIC64(fetch_and, at, value)
#define impel_or64(at, value) IMPEL_ATOMIC64(fetch_or, at, value)
#define impel_xor64(at, value) IMPEL_ATOMIC64(fetch_xor, at, value)
#define impel_exchange64(at, value) IMPEL_ATOMIC64(exchange, at, value)

#define impel_local_cas32 impel_swap_in_group
IMPEL_FN unsigned impel_swap_in_group(volatile void *at, unsigned expected, unsigned value)
{
    __hip_atomic_compare_exchange_strong((unsigned *)at, &expected, value, __ATOMIC_RELAXED,
                                         __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
    return expected;
}

IMPEL_FN unsigned impel_cas32(volatile void *at, unsigned expected, unsigned value)
{
    __hip_atomic_compare_exchange_strong((unsigned *)at, &expected, value, __ATOMIC_RELAXED,
                                         IMPEL_AGENT);
    return expected;
}

IMPEL_FN unsigned long impel_cas64(volatile void *at, unsigned long expected, unsigned long value)
{
    __hip_atomic_compare_exchange_strong((unsigned long *)at, &expected, value, __ATOMIC_RELAXED,
                                         IMPEL_AGENT);
    return expected;
}

// Each release of hiprtc declares more global names, such as lane_mask, and the kernels' own must
// hide them. The plugin adds the closing brace.
namespace impel_kernels
{
