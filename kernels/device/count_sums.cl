// Sets up tree.cl and chain.cl for primitives that compact their input, such as select. What they
// sum is the number of elements kept.

typedef u32 sum_t;
typedef tally_t link_t;
#define add(p, a, b) ((a) + (b))
#define join add
#define HAS_SEED 1
#define seed(p) ((link_t)0)

// Writes the number of elements kept, and faults unless they fit. One work-item calls this.
IMPEL_FN void report_count(const params *p, u64 total, bool fits)
{
    count_put(p, 0, total);
    if (!fits)
        raise(p, FAULT_OUTPUT);
}

// How many of `wanted` elements fit in an output of `capacity`, starting at index `first`.
IMPEL_FN u32 room_for(u32 wanted, u64 first, u64 capacity)
{
    return (u32)min64(wanted, capacity - min64(first, capacity));
}

#ifdef SECOND_INPUT
#define chain_length(p) (length_of(p) + second_length_of(p))
#endif
