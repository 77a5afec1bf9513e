// AMD's builtins in CUDA's terms, so that NVRTC compiles the HIP prelude as it stands.
#define __builtin_amdgcn_workitem_id_x() threadIdx.x
#define __builtin_amdgcn_workgroup_id_x() blockIdx.x
#define __builtin_amdgcn_s_sleep(time) __nanosleep(32 * (time))
#define __builtin_amdgcn_ds_bpermute(address, value) __shfl_sync(~0u, value, (address) / 4)
#define __builtin_amdgcn_fence(order, scope) ((void)0)
#define __builtin_amdgcn_wave_barrier() __syncwarp()
#define __ballot(condition) __ballot_sync(~0u, condition)
#define __builtin_offsetof(type, field) __INTADDR__(&((type *)0)->field)

#define __ATOMIC_RELAXED 0
#define __HIP_MEMORY_SCOPE_WORKGROUP 3
#define __HIP_MEMORY_SCOPE_AGENT 4

static unsigned *stand_in_word(unsigned *at)
{
    return at;
}

static unsigned long long *stand_in_word(unsigned long *at)
{
    return (unsigned long long *)at;
}

#define STAND_IN_ATOMIC(name, function)                                \
    template <class T> T __hip_atomic_##name(T *at, T value, int, int) \
    {                                                                  \
        return function(stand_in_word(at), value);                     \
    }
STAND_IN_ATOMIC(fetch_add, atomicAdd)
STAND_IN_ATOMIC(fetch_min, atomicMin)
STAND_IN_ATOMIC(fetch_max, atomicMax)
STAND_IN_ATOMIC(fetch_and, atomicAnd)
STAND_IN_ATOMIC(fetch_or, atomicOr)
STAND_IN_ATOMIC(fetch_xor, atomicXor)
STAND_IN_ATOMIC(exchange, atomicExch)

template <class T> T __hip_atomic_load(const T *at, int, int)
{
    return *(const volatile T *)at;
}

template <class T> void __hip_atomic_store(T *at, T value, int, int)
{
    *(volatile T *)at = value;
}

template <class T> void __hip_atomic_compare_exchange_strong(T *at, T *old, T value, int, int, int)
{
    *old = atomicCAS(stand_in_word(at), *old, value);
}
