// What every file of the CPU backend uses: the library's services, and a little arithmetic.
#ifndef BACKENDS_CPU_BASE_H
#define BACKENDS_CPU_BASE_H

#include "base/arithmetic.h"
#include "base/number.h"
#include <impel/backend.h>

#define CPU_LINE_BYTES 64

// For a function whose callers pass constants, so that each gets its own version.
#define CPU_SPECIALIZED IMPEL__INLINE

// For a function that may run only where the device has IMPEL_FEATURE_AVX512.
#define CPU_TARGET_AVX512 __attribute__((target("avx2,bmi,bmi2,popcnt,avx512f,avx512bw,avx512vl")))

// Defines name_levels[]: the CPU_SPECIALIZED function `name`, built for each instruction set level.
#define CPU_VECTORIZE(result, name, parameters, ...)                  \
    IMPEL__LEVELS(CPU_VERSION, result, name, parameters, __VA_ARGS__) \
    static __typeof__(name##_0) *const name##_levels[] = {IMPEL__LEVELS(CPU_VERSION_NAME, name)}
// The same with one more version after those, for AVX-512.
#ifdef __x86_64__
#define IMPEL__TARGET_2 CPU_TARGET_AVX512
#define CPU_VECTORIZE_WIDELY(result, name, parameters, ...)           \
    IMPEL__LEVELS(CPU_VERSION, result, name, parameters, __VA_ARGS__) \
    CPU_VERSION(2, result, name, parameters, __VA_ARGS__)             \
    static __typeof__(name##_0) *const name##_levels[] = {name##_0, name##_1, name##_2}
#else
#define CPU_VECTORIZE_WIDELY CPU_VECTORIZE
#endif
#define CPU_VERSION(level, result, name, parameters, ...)                          \
    IMPEL__OPTIMIZED IMPEL__TARGET_##level static result name##_##level parameters \
    {                                                                              \
        __VA_ARGS__;                                                               \
    }
#define CPU_VERSION_NAME(level, name) name##_##level,

// Calls a CPU_SPECIALIZED function that takes an element size first, as a constant if it is common.
#define CPU_BY_SIZE(function, size, ...)        \
    ((size) == 4    ? function(4, __VA_ARGS__)  \
     : (size) == 8  ? function(8, __VA_ARGS__)  \
     : (size) == 1  ? function(1, __VA_ARGS__)  \
     : (size) == 2  ? function(2, __VA_ARGS__)  \
     : (size) == 12 ? function(12, __VA_ARGS__) \
     : (size) == 16 ? function(16, __VA_ARGS__) \
     : (size) == 24 ? function(24, __VA_ARGS__) \
     : (size) == 32 ? function(32, __VA_ARGS__) \
                    : function(size, __VA_ARGS__))

// Room for one element of any type.
typedef struct cpu_element {
    _Alignas(IMPEL_MAX_ALIGNMENT) char bytes[IMPEL_MAX_TUPLE_BYTES];
} cpu_element;

extern const impel_services *cpu_services;

// Where part `part` starts, if `count` elements are cut into `parts` parts of about equal length.
static inline uint64_t cpu_part_start(uint64_t count, uint64_t parts, uint64_t part)
{
    return min_u64(count, part * divide_up(count, parts));
}

static inline uint64_t cpu_whole_lines(uint64_t bytes)
{
    return round_up(bytes, CPU_LINE_BYTES);
}

// The bits needed to write `value`; none for 0.
static inline uint32_t cpu_bit_width(uint64_t value)
{
    return value ? 64 - (uint32_t)__builtin_clzll(value) : 0;
}

// How many elements to take at a time: a power of two that fits `bytes`, but is at least 16, and
// is no larger than it takes to hold `capacity`.
static inline uint64_t cpu_tile(uint64_t bytes, uint64_t element_bytes, uint64_t capacity)
{
    uint64_t tile = 16;
    while (tile < capacity && 2 * tile * element_bytes <= bytes)
        tile *= 2;
    return tile;
}

// The next place to probe in a search from `low` up to `high`, when the answer is likely near 0.
// The steps double until one overshoots.
static inline uint64_t cpu_gallop(uint64_t low, uint64_t high)
{
    return low + min_u64(low, (high - low) / 2);
}

static inline char *cpu_address(impel_memory memory)
{
    return (char *)((uintptr_t)memory.handle + memory.offset);
}

// Where the i-th listed span starts, and its length.
static inline uint64_t cpu_span_start(const impel_spans *spans, uint64_t i)
{
    return spans->bounds[spans->listed[i]] - spans->bounds[0];
}

static inline uint64_t cpu_span_length(const impel_spans *spans, uint64_t i)
{
    return spans->bounds[spans->listed[i] + 1] - spans->bounds[spans->listed[i]];
}

// Keeps the compiler from moving the load of `value` past the stores that follow. Some processors
// make a load wait until they know the address of every earlier store. Where those addresses come
// from loads too, a loop is much quicker if it does several loads first.
CPU_SPECIALIZED uint64_t cpu_loaded_now(uint64_t value)
{
    __asm__ volatile("" : "+r"(value));
    return value;
}

// Called in each turn of a loop that waits for another thread.
static inline void cpu_pause(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

#endif
