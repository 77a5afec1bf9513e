// Sets up tree.cl and chain.cl for reduce-by-key, which counts runs and sums their values in one
// scan.

typedef struct {
    tally_t runs;   // how many runs begin among these elements
    values_t value; // the total of the elements since the last run began
    IMPEL_LAST_MEMBER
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
