// Reduces integers with a built-in operator, in one launch and with no scratch. The operator is
// commutative, so order does not matter. The groups of one cluster each loop over tiles, and send
// their sums to a mailbox in the first group's local memory (see docs/preludes.md).

// These must match `operation` in primitives/reduce_cluster.c.
#define ADD_32 1
#define MIN_32 2
#define MAX_32 3
#define AND_32 4
#define OR_32 5
#define XOR_32 6

#if OPERATION == ADD_32
#define send impel_send_add32
#elif OPERATION == MIN_32
#define send impel_send_min32
#elif OPERATION == MAX_32
#define send impel_send_max32
#elif OPERATION == AND_32
#define send impel_send_and32
#elif OPERATION == OR_32
#define send impel_send_or32
#elif OPERATION == XOR_32
#define send impel_send_xor32
#else
#define send impel_send_add64
#endif

// A mailbox only combines unsigned numbers. Signed addition gives the same bits. For a signed
// minimum or maximum, flipping the sign bit makes the unsigned order match.
#define FLIP ((OPERATION == MIN_32 || OPERATION == MAX_32) && (input_t)-1 < 0 ? 0x80000000U : 0U)
#define MAILED_IDENTITY (OPERATION == MIN_32 || OPERATION == AND_32 ? 0xffffffffU : 0U)
#define IDENTITY ((input_t)(MAILED_IDENTITY ^ FLIP))

typedef struct {
    impel_mailbox mailbox;
    input_t sums[SUBGROUPS];
} cluster_shared;

DEFINE_SHUFFLE(shuffle_input, input_t)

IMPEL_FN input_t sum_of_lanes(const params *p, input_t sum, u32 width)
{
    IMPEL_UNROLL
    for (u32 distance = 1; distance < width; distance *= 2)
        sum = combine(p, sum, shuffle_input(sum, lane() ^ distance));
    return sum;
}

IMPEL_FN input_t sum_of_own_items(const params *p, u64 length)
{
    input_t sum = IDENTITY;
    for (u64 tile = impel_group(); tile * TILE < length; tile += CLUSTER) {
        const tile_span span = span_of(p, tile, length);
        input_t items[ITEMS];
        input_load(p, span, items);
        UNROLLED (item, ITEMS)
            if (offset_of_item(item) < span.count)
                sum = combine(p, sum, items[item]);
    }
    return sum;
}

// One work-item of each group calls this with the group's sum. That of group 0 writes the result.
IMPEL_FN void deliver(const params *p, IMPEL_LOCAL cluster_shared *shared, input_t sum, u64 length)
{
    if (impel_group() != 0) {
        send(&shared->mailbox, sum ^ FLIP);
        return;
    }
    sum = combine(p, sum, (input_t)(impel_mailbox_receive(&shared->mailbox) ^ FLIP));
#if has_initial
    output_put(p, 0, combine(p, initial_at(p, 0), sum));
#else
    output_put(p, 0, length > 0 ? sum : 0);
#endif
}

CLUSTER_KERNEL(reduce_cluster)
{
    SHARED(cluster_shared, shared);
    PARAMS(p);
    if (impel_group() == 0 && impel_thread() == 0)
        impel_mailbox_open(&shared->mailbox, MAILED_IDENTITY, (CLUSTER - 1) * sizeof(input_t));
    impel_cluster_arrive();

    const u64 length = length_of(p);
    input_t sum = sum_of_lanes(p, sum_of_own_items(p, length), LANES);
    if (lane() == 0)
        shared->sums[subgroup()] = sum;
    impel_cluster_wait();
    impel_barrier();
    if (subgroup() == 0) {
        sum = sum_of_lanes(p, shared->sums[lane() % SUBGROUPS], SUBGROUPS);
        if (lane() == 0)
            deliver(p, shared, sum, length);
    }
    end_tile();
}
