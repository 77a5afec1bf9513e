// What a primitive that packs some of its elements sums, for tree.cl and chain.cl: how many.

typedef u32 sum_t;
typedef tally_t link_t;
#define add(p, a, b) ((a) + (b))
#define join add
#define HAS_SEED 1
#define seed(p) ((link_t)0)

// For the work-item that knows the total.
IMPEL_FN void report_count(const params *p, u64 total, bool fits)
{
    count_put(p, 0, total);
    if (!fits)
        raise(p, FAULT_OUTPUT);
}

// How many of `wanted` elements fit from place `first` on.
IMPEL_FN u32 room_for(u32 wanted, u64 first, u64 capacity)
{
    return (u32)min64(wanted, capacity - min64(first, capacity));
}

#ifdef SECOND_INPUT
#define chain_length(p) (length_of(p) + second_length_of(p))
#endif
