// Sorting 32-bit words within the cache, with AVX-512.
#ifndef BACKENDS_CPU_RADIX_WORDS_H
#define BACKENDS_CPU_RADIX_WORDS_H

#include "backends/cpu/base.h"

// `spare` has room for as many words.
typedef void (*cpu_word_sort)(uint32_t *words, uint32_t *spare, uint64_t count);

// NULL if the impel_feature bits do not allow one.
cpu_word_sort cpu_word_sort_for(uint32_t features);

#endif
