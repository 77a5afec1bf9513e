// Combines the values of a sub-group's lanes that are bound for the same bin. Such lanes are called
// peers. A bin's number has BIN_BITS bits.

DEFINE_SHUFFLE(shuffle_input, input_t)

#if LANES > 1

IMPEL_FN lane_mask lanes_with_bin(u32 bin)
{
    lane_mask peers = ~(lane_mask)0;
    u32 bit = 0;
#ifdef impel_match8
    IMPEL_UNROLL
    for (; bit + 6 <= BIN_BITS; bit += 8)
        peers &= impel_match8((bin >> bit) % 256);
#endif
    IMPEL_UNROLL
    for (; bit < BIN_BITS; bit++) {
        const lane_mask voted = impel_ballot((bin & 1U << bit) != 0);
        peers &= bin & 1U << bit ? voted : ~voted;
    }
    return peers;
}

// Combines the values of lanes that have the same bin, as a tree: in each round, every second one
// takes the value of the next. Lanes where `counts` is false have no value. Returns whether this
// lane ends up with its bin's total.
IMPEL_FN bool combine_peers(const params *p, bool counts, u32 bin, input_t *value)
{
    const lane_mask peers = lanes_with_bin(bin) & impel_ballot(counts);
    const lane_mask earlier = peers & lanes_below();
    lane_mask later = counts ? peers & (~lanes_below() << 1) : 0;
    for (u32 rank = count_lanes(earlier); impel_ballot(later != 0); rank /= 2) {
        const input_t next = shuffle_input(*value, count_lanes(~later & (later - 1)) % LANES);
        const bool is_taken = rank % 2 == 1;
        if (later != 0 && !is_taken)
            *value = combine(p, *value, next);
        const lane_mask taken = impel_ballot(is_taken);
        later = is_taken ? 0 : later & ~taken;
    }
    return counts && earlier == 0;
}

#endif
