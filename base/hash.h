// A fast hash for tables and generated names, based on FNV-1a. Collisions are possible, so code
// that finds a matching hash still compares the contents.
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stdint.h>

#define HASH_START UINT64_C(0xcbf29ce484222325)

static inline uint64_t hash_word(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x100000001b3);
    return hash ^ hash >> 29; // otherwise a word's high bits would never affect the low ones
}

static inline uint64_t hash_text(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = hash_word(hash, (uint8_t)*text);
    return hash_word(hash, 0);
}

#endif
