// Moves the elements that a block of conditions picks to the front, without branching on each.
#ifndef BACKENDS_CPU_PACKING_H
#define BACKENDS_CPU_PACKING_H

#include "backends/cpu/evaluation/program.h"

// Packs the elements whose flag is `wanted`, and counts them. `to` has room for all, and may be
// `from`.
uint64_t cpu_compress(const cpu_worker *worker, uint32_t size, uint64_t count, void *to,
                      const void *from, const bool *flags, bool wanted);

// Whether cpu_compress writes nothing past the packed elements, and so needs room only for those.
bool cpu_compresses_exactly(const cpu_worker *worker, uint32_t size);

// The same as cpu_compress, for the indices of those flags.
uint64_t cpu_indices_where(const cpu_worker *worker, uint64_t count, uint64_t *indices,
                           const bool *flags, bool wanted);

#endif
