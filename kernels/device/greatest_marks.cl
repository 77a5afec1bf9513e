// What run-length decoding sums, for tree.cl: the greatest of the runs' numbers so far.

typedef u32 sum_t;

IMPEL_FN sum_t add(const params *p, sum_t a, sum_t b)
{
    return a > b ? a : b;
}
