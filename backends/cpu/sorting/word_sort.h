// Sorts 32-bit words within the cache, with vectors.
#ifndef BACKENDS_CPU_WORD_SORT_H
#define BACKENDS_CPU_WORD_SORT_H

#include "backends/cpu/base.h"

typedef struct cpu_word_bounds {
    uint32_t low;
    uint32_t high;
} cpu_word_bounds;

// The steps of the sort, for one instruction set.
typedef struct cpu_word_sorter {
    uint64_t most_in_registers;

    // The most rows that are worth sorting by words that hold their numbers. The rows must then be
    // gathered, so passes of a radix sort are quicker for more.
    uint64_t most_numbered;

    // `to` may be `from`.
    void (*sort_in_registers)(const uint32_t *from, uint32_t *to, uint64_t count);

    // Puts the words up to `middle` at the front of `to`, and counts them. The others go to the
    // back.
    uint64_t (*part)(const uint32_t *from, uint32_t *to, uint64_t count, uint32_t middle);

    cpu_word_bounds (*bounds_of)(const uint32_t *words, uint64_t count);
} cpu_word_sorter;

extern const cpu_word_sorter cpu_avx2_word_sorter;
extern const cpu_word_sorter cpu_avx512_word_sorter;

// NULL if the impel_feature bits do not allow one.
const cpu_word_sorter *cpu_word_sorter_for(uint32_t features);

// `spare` has room for as many words.
void cpu_sort_words(const cpu_word_sorter *sorter, uint32_t *words, uint32_t *spare,
                    uint64_t count);

#endif
