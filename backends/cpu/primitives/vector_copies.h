// Filling a vector with one number, on x86-64 with AVX2.
#ifndef BACKENDS_CPU_VECTOR_COPIES_H
#define BACKENDS_CPU_VECTOR_COPIES_H

#include "backends/cpu/base.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

// `size` is 1, 2, 4 or 8.
CPU_SPECIALIZED IMPEL__TARGET_1 __m256i cpu_vector_copies(uint64_t size, const void *number)
{
    uint64_t bits = 0;
    memcpy(&bits, number, size);
    return size == 1   ? _mm256_set1_epi8((char)bits)
           : size == 2 ? _mm256_set1_epi16((int16_t)bits)
           : size == 4 ? _mm256_set1_epi32((int32_t)bits)
                       : _mm256_set1_epi64x((int64_t)bits);
}
#endif

#endif
