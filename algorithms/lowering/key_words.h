// Keys of several columns, packed into unsigned words that a radix sort can take.
#ifndef ALGORITHMS_LOWERING_KEY_WORDS_H
#define ALGORITHMS_LOWERING_KEY_WORDS_H

#include "algorithms/lowering/function.h"

enum {
    MAX_KEY_WORDS = 8
};

// Compared one after another, the words order the keys as their comparison does.
typedef struct key_words {
    uint32_t count; // 0 if the comparison is not made of built-in orders, or the keys are too wide
    expr words[MAX_KEY_WORDS];
    uint32_t bits[MAX_KEY_WORDS]; // how many of a word's low bits are in use

    // If one or two words hold the whole key, this gives the key back. Argument 0 is the word, or
    // the pair of them. Otherwise it is NULL.
    expr unpacked;
} key_words;

key_words words_of_keys(lowering *job, const function *less, expr keys);

#endif
