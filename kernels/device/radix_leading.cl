// A large sort of 64-bit keys may skip the low digits, and sort only by the leading ones. This
// struct holds what radix_sample.cl learns for that decision, and what the sort passes on to
// ties.cl.

#if SKIPS_LOW_DIGITS

typedef struct {
    u32 ties[8];     // sampled pairs whose highest differing digit is this one
    u32 varies[8];   // whether that digit differs among the sampled keys
    u32 copies;      // sampled pairs of equal keys
    u32 first_pass;  // 0 if no digit was left out
    u32 is_in_spare; // if digits were skipped: whether the data ended in the spare copy
} leading;

IMPEL_FN IMPEL_GLOBAL leading *leading_of(const params *p)
{
    return (IMPEL_GLOBAL leading *)p->leading;
}

#endif
