// Floating-point modes that a program may leave its threads in.
#ifndef CONFORM_ODD_MODE_H
#define CONFORM_ODD_MODE_H

#include <fenv.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct odd_mode {
    int rounding;
    bool flushes; // subnormal numbers to zero, as linking with -ffast-math makes a program do
} odd_mode;

// The first differs in every way, since a kernel is compiled only on its first call.
static const odd_mode odd_modes[] = {
    {FE_DOWNWARD, true},
    {FE_UPWARD, false},
    {FE_TOWARDZERO, false},
    {FE_TONEAREST, true},
};

static inline void odd_mode_set(odd_mode wanted)
{
    fesetround(wanted.rounding);
#if defined(__x86_64__)
    const uint32_t flush_bits = 0x8040;
    const uint32_t others = __builtin_ia32_stmxcsr() & ~flush_bits;
    __builtin_ia32_ldmxcsr(others | (wanted.flushes ? flush_bits : 0));
#elif defined(__aarch64__)
    const uint64_t flush_bit = UINT64_C(1) << 24;
    uint64_t control = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    control = (control & ~flush_bit) | (wanted.flushes ? flush_bit : 0);
    __asm__ volatile("msr fpcr, %0" : : "r"(control));
#endif
}

// Tells by computing, as well as by asking: on x86-64, fegetround sees only the mode of long
// double.
static inline bool odd_mode_is_set(odd_mode wanted)
{
    const volatile float one = 1;
    const volatile float minus_one = -1;
    const volatile float little = 1e-20F;
    const volatile float subnormal = 1e-39F;
    const volatile float twice = subnormal + subnormal;
    const bool rounds_up = one + little > 1;
    const bool rounds_down = minus_one - little < -1;
    return fegetround() == wanted.rounding && rounds_up == (wanted.rounding == FE_UPWARD) &&
           rounds_down == (wanted.rounding == FE_DOWNWARD) && (twice == 0) == wanted.flushes;
}

#endif
