// Sets up window_scan.cl and chain.cl for totals that start again at each segment.

typedef struct {
    input_t value; // the total of the elements since the last segment began
    u32 restarts;  // whether a segment begins among these elements
    IMPEL_LAST_MEMBER
} link_t;

IMPEL_FN link_t join(const params *p, link_t left, link_t right)
{
    if (!right.restarts)
        right.value = combine(p, left.value, right.value);
    right.restarts |= left.restarts;
    return right;
}

#define needs_nothing_before(link) ((link).restarts != 0)
#define HAS_SEED 0
