// The order of a radix sort as a comparison, for ties.cl. Integers are flipped as they are loaded,
// so that they compare as unsigned.

typedef bits_t order_t;

#if FLOAT_KEYS

#define COMPARED_FLIP(p) 0

IMPEL_FN bool less(const params *p, bits_t a, bits_t b)
{
    const WORDS_OF(double, u64) first = {{DESCENDING ? b : a}};
    const WORDS_OF(double, u64) second = {{DESCENDING ? a : b}};
    return float_less(double, u64, first.value, second.value);
}

#else

#define COMPARED_FLIP(p) (p)->flip

IMPEL_FN bool less(const params *p, bits_t a, bits_t b)
{
    return ALL_BITS ? a < b : (a & p->compared_bits) < (b & p->compared_bits);
}

#endif
