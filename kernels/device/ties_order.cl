// Expresses a radix sort's order as a comparison, because ties.cl sorts by comparing. Integer keys
// are XORed with p->flip as they are loaded, so that they compare as unsigned numbers.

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
