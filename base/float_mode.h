// The thread's floating-point mode: how it rounds, whether it flushes subnormal numbers to zero,
// and which exceptions trap. The functions of <fenv.h> would need libm, and do not cover flushing.
//
// Reading the mode is cheap and writing it is not, so it is written only when it differs.
#ifndef BASE_FLOAT_MODE_H
#define BASE_FLOAT_MODE_H

#include <stdint.h>

#if defined(__x86_64__)

#define SSE_DEFAULT_MODE 0x1f80U
#define SSE_EXCEPTION_FLAGS 0x3fU
#define X87_DEFAULT_MODE 0x37fU

// SSE computes float and double, and the x87 unit long double. Each has a mode of its own.
typedef struct float_mode {
    uint32_t sse;
    uint16_t x87;
    uint32_t x87_environment[7]; // saved only if `x87` is not the default
} float_mode;

static inline uint16_t x87_mode(void)
{
    uint16_t mode = 0;
    __asm__ volatile("fnstcw %0" : "=m"(mode));
    return mode;
}

static inline void float_mode_use_default(float_mode *found)
{
    found->sse = __builtin_ia32_stmxcsr();
    found->x87 = x87_mode();
    if ((found->sse & ~SSE_EXCEPTION_FLAGS) != SSE_DEFAULT_MODE)
        __builtin_ia32_ldmxcsr(SSE_DEFAULT_MODE);
    // Save the x87's exception flags too. A flag that was raised inside the library would otherwise
    // trap later, in a program that has unmasked that exception.
    if (found->x87 != X87_DEFAULT_MODE)
        __asm__ volatile("fnstenv %0; fninit" : "=m"(found->x87_environment));
}

static inline void float_mode_restore(const float_mode *found)
{
    if ((__builtin_ia32_stmxcsr() ^ found->sse) & ~SSE_EXCEPTION_FLAGS)
        __builtin_ia32_ldmxcsr(found->sse);
    if (found->x87 != X87_DEFAULT_MODE)
        __asm__ volatile("fldenv %0" : : "m"(found->x87_environment));
    else if (x87_mode() != X87_DEFAULT_MODE)
        __asm__ volatile("fninit");
}

#elif defined(__aarch64__)

// The register FPCR, which is 0 by default.
typedef uint64_t float_mode;

static inline float_mode float_mode_replace(float_mode wanted)
{
    float_mode found = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(found));
    if (found != wanted)
        __asm__ volatile("msr fpcr, %0" : : "r"(wanted));
    return found;
}

static inline void float_mode_use_default(float_mode *found)
{
    *found = float_mode_replace(0);
}

static inline void float_mode_restore(const float_mode *found)
{
    (void)float_mode_replace(*found);
}

#else

// On other processors the mode is left as it is found, as docs/contract.md says.
typedef uint8_t float_mode;

static inline void float_mode_use_default(float_mode *found)
{
    *found = 0;
}

static inline void float_mode_restore(const float_mode *found)
{
    (void)found;
}

#endif

#endif
