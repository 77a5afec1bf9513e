// What a sort by leading digits learns from its sample, and tells the kernels that order its ties.

#if SKIPS_LOW_DIGITS

typedef struct {
    u32 ties[8];     // sampled pairs whose highest differing digit is this one
    u32 varies[8];   // whether that digit differs among the sampled keys
    u32 copies;      // sampled pairs of equal keys
    u32 first_pass;  // 0 if no digit was left out
    u32 is_in_spare; // where the passes left the data, if a digit was left out
} leading;

IMPEL_FN IMPEL_GLOBAL leading *leading_of(const params *p)
{
    return (IMPEL_GLOBAL leading *)p->leading;
}

#endif
