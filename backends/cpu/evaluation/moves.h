// Loops that move elements of any `size`. A pitch is the distance between elements, modulo 2^64.
#ifndef BACKENDS_CPU_MOVES_H
#define BACKENDS_CPU_MOVES_H

#include "backends/cpu/base.h"

#include <string.h>

void cpu_copy_pitched(uint32_t size, uint64_t count, void *to, uint64_t to_pitch, const void *from,
                      uint64_t from_pitch);

// to[i] = *element, which is not among them.
void cpu_fill(uint32_t size, uint64_t count, void *to, const void *element);

// A memcpy that makes no call if the size is that of a float or a double.
static inline void cpu_copy_element(uint32_t size, void *to, const void *from)
{
    if (size == sizeof(float))
        memcpy(to, from, sizeof(float));
    else if (size == sizeof(double))
        memcpy(to, from, sizeof(double));
    else
        memcpy(to, from, size);
}

// A memmove of one element. Compilers put that in line only for the sizes of numbers, so the larger
// sizes of CPU_BY_SIZE go through a copy. Do not ask __builtin_constant_p here: at -O0, gcc 12 then
// drops the memmove and still takes its branch.
CPU_SPECIALIZED void cpu_move_element(uint32_t size, void *to, const void *from)
{
    char held[32];
    if (size == 12 || size == 16 || size == 24 || size == 32)
        memcpy(to, memcpy(held, from, size), size);
    else
        memmove(to, from, size);
}

// to[2i] = first[i], and to[2i + 1] = second[i]
void cpu_interleave(uint32_t size, uint64_t count, void *to, const void *first, const void *second);

// to[i] = from[indices[i]]
void cpu_gather(uint32_t size, uint64_t count, void *to, const void *from, uint64_t from_pitch,
                const uint64_t *indices);

// to[indices[i]] = from[i]
void cpu_scatter(uint32_t size, uint64_t count, void *to, uint64_t to_pitch,
                 const uint64_t *indices, const void *from);

// An array, and some indices into it. They have not been checked against its length.
typedef struct cpu_indexed {
    char *elements;
    uint64_t length;
    const uint32_t *indices;
} cpu_indexed;

// A gather and a scatter that return whether every index is in bounds. At one that is not, the
// gather gives zero bytes, and the scatter writes nothing.
bool cpu_gather_checked(uint32_t size, uint64_t count, void *to, cpu_indexed from);
bool cpu_scatter_checked(uint32_t size, uint64_t count, cpu_indexed to, const void *from);

// Takes each element from the front of `first` or `second`, as a merge did.
void cpu_weave(uint32_t size, uint64_t count, void *to, const void *first, const void *second,
               const bool *from_second);

// A memcpy whose whole cache lines bypass the cache. Other threads see them after a fence.
void cpu_stream(void *to, const void *from, uint64_t bytes);
void cpu_stream_fence(void);

#endif
