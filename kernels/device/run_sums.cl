// What reduce-by-key sums, for tree.cl and chain.cl.

typedef struct IMPEL_UNPADDED {
    tally_t runs;   // that begin among these elements
    values_t value; // of the elements since the last run began
} sum_t;
typedef sum_t link_t;

IMPEL_FN sum_t add(const params *p, sum_t left, sum_t right)
{
    if (right.runs == 0)
        right.value = combine(p, left.value, right.value);
    right.runs += left.runs;
    return right;
}

#define join add
#define HAS_SEED 0
