// Keys as the radix sort sees them. A key's rank is an unsigned number that is in the order asked
// for. It is computed each time, so the keys themselves keep their bits.
#ifndef BACKENDS_CPU_RADIX_KEYS_H
#define BACKENDS_CPU_RADIX_KEYS_H

#include "backends/cpu/evaluation/program.h"

typedef struct cpu_ranking {
    uint32_t level; // of the instruction set, or one more with AVX-512
    uint32_t size;
    bool is_float;
    uint64_t infinity; // its bits, if the keys are floats
    uint64_t flip;
    uint64_t mask;
} cpu_ranking;

#define CPU_MAX_DIGIT_BITS 16

// Some bits of a rank.
typedef struct cpu_digit {
    uint32_t shift;
    uint32_t bits;
} cpu_digit;

cpu_ranking cpu_ranking_of(const impel_type *key, impel_comparison order,
                           const cpu_compiler *compiler);

// The highest of the `varying` bits, no more than `bits` of them.
cpu_digit cpu_top_digit(uint64_t varying, uint32_t bits);

uint64_t cpu_rank(const cpu_ranking *ranking, const void *keys, uint64_t index);

void cpu_rank_digits(const cpu_ranking *ranking, const void *keys, uint64_t count, cpu_digit digit,
                     uint16_t *digits);

// For keys of 4 bytes. Gives their ranks, and says whether cpu_unrank would give the keys back.
bool cpu_rank_words(const cpu_ranking *ranking, const void *keys, uint64_t count, uint32_t *ranks);
void cpu_unrank(const cpu_ranking *ranking, const uint32_t *ranks, uint64_t count, void *keys);

// words[i] is the low bits of rank i >> `shift`, followed by `row_bits` bits that hold i.
void cpu_rank_rows(const cpu_ranking *ranking, const void *keys, uint64_t count, uint32_t shift,
                   uint32_t row_bits, uint32_t *words);

// The bits in which any rank differs from `reference`.
uint64_t cpu_rank_varying(const cpu_ranking *ranking, const void *keys, uint64_t count,
                          uint64_t reference);

// The first index from `begin` on, which is not 0, whose rank is below the one before; or `count`.
uint64_t cpu_rank_descent(const cpu_ranking *ranking, const void *keys, uint64_t begin,
                          uint64_t count);

#endif
