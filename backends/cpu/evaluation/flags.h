// Loops that a block of conditions steers, without branching on them.
#ifndef BACKENDS_CPU_FLAGS_H
#define BACKENDS_CPU_FLAGS_H

#include "backends/cpu/base.h"

uint64_t cpu_count_true(uint32_t level, uint64_t count, const bool *flags);

void cpu_invert_flags(uint32_t level, uint64_t count, bool *flags);

// to[i] = flags[i] ? yes[i] : no[i]
void cpu_blend(uint32_t level, uint32_t size, uint64_t count, void *to, const bool *flags,
               const void *yes, const void *no);

// flags[i] = bit i
void cpu_unpack_flags(uint64_t count, bool *flags, uint64_t bits);

#endif
