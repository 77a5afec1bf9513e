// Packs keys of several columns into unsigned words, so that a radix sort can sort them.
#ifndef ALGORITHMS_LOWERING_KEY_WORDS_H
#define ALGORITHMS_LOWERING_KEY_WORDS_H

#include "algorithms/lowering/function.h"

enum {
    MAX_KEY_WORDS = 8
};

// Comparing the words lexicographically gives the same order as the keys' comparison.
typedef struct key_words {
    uint32_t count; // 0 if the comparison is not made of built-in orders, or the keys are too wide
    expr words[MAX_KEY_WORDS];
    uint32_t bits[MAX_KEY_WORDS]; // how many of a word's low bits are in use

    // An expression that rebuilds the key from argument 0, which is the only word or the pair of
    // words. NULL unless one or two words hold the whole key without loss.
    expr unpacked;
} key_words;

key_words words_of_keys(lowering *job, const function *less, expr keys);

#endif
