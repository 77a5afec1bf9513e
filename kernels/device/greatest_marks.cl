// Sets up tree.cl for run_length_decode.cl, which needs a running maximum of run numbers.

typedef u32 sum_t;

IMPEL_FN sum_t add(const params *p, sum_t a, sum_t b)
{
    return a > b ? a : b;
}
