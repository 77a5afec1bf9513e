// Loops that a block of conditions steers, without branching on them.
#ifndef BACKENDS_CPU_FLAGS_H
#define BACKENDS_CPU_FLAGS_H

#include "backends/cpu/base.h"

uint64_t cpu_count_true(uint32_t level, uint64_t count, const bool *flags);

void cpu_invert_flags(uint32_t level, uint64_t count, bool *flags);

// to[i] = flags[i] ? yes[i] : no[i]
void cpu_blend(uint32_t level, uint32_t size, uint64_t count, void *to, const bool *flags,
               const void *yes, const void *no);

// Packs the elements whose flag is `wanted`, and counts them. `to` has room for all, and may be
// `from`.
uint64_t cpu_compress(uint32_t level, uint32_t size, uint64_t count, void *to, const void *from,
                      const bool *flags, bool wanted);

// Whether cpu_compress writes nothing past the packed elements, and so needs room only for those.
static inline bool cpu_compresses_exactly(uint32_t level, uint32_t size)
{
    return level > 0 && size > sizeof(uint64_t);
}

// The same as cpu_compress, for the indices of those flags.
uint64_t cpu_indices_where(uint32_t level, uint64_t count, uint64_t *indices, const bool *flags,
                           bool wanted);

// flags[i] = bit i
void cpu_unpack_flags(uint64_t count, bool *flags, uint64_t bits);

#endif
