// The hash function behind all made-up data and all digests. Operators can call it.
#ifndef BENCH_STIR_H
#define BENCH_STIR_H

#include <impel/impel.h>

IMPEL_FUNCTION(uint64_t, stir, (uint64_t x), {
    x = (x ^ x >> 32) * 0x9e3779b97f4a7c15;
    x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9;
    return x ^ x >> 32;
});

#endif
