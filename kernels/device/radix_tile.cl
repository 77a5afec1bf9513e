// Ranks a tile's keys by one digit, which gives each key its position in the sorted tile. It needs
// sub-groups. Work-item d keeps the totals for the digit value d, called its digit.
//
// Each sub-group has a contiguous part of the tile, in rows of one key for each lane. To rank them,
// call clear_counts, count_digit for each row, total_count, start_ranks, and then take_rank for
// each row in order.

#define MOST_PASSES sizeof(bits_t)

typedef struct {
    state_t shifts[DIGITS]; // for each digit, output index minus index in the sorted tile
    state_t sums[DIGITS / LANES];
    u32 ranks[SUBGROUPS][DIGITS];
} ranking;

DEFINE_SHUFFLE(shuffle_state, state_t)

// An exclusive prefix sum of `own` over the digits. Contains a barrier.
IMPEL_FN state_t sum_lower_digits(IMPEL_LOCAL ranking *shared, state_t own)
{
    state_t through = own;
    if (impel_thread() < DIGITS) {
        IMPEL_UNROLL
        for (u32 distance = 1; distance < LANES; distance *= 2) {
            const state_t lower = shuffle_state(through, (lane() - distance) % LANES);
            through += lane() >= distance ? lower : 0;
        }
        if (lane() == LANES - 1)
            shared->sums[subgroup()] = through;
    }
    impel_barrier();
    if (impel_thread() < DIGITS) {
        UNROLLED (other, DIGITS / LANES - 1)
            through += other < subgroup() ? shared->sums[other] : 0;
    }
    return through - own;
}

// The lanes that have the same digit.
IMPEL_FN lane_mask peers_of(u32 digit)
{
#ifdef impel_match8
    return impel_match8(digit);
#else
    lane_mask peers = ~(lane_mask)0;
    UNROLLED (bit, DIGIT_BITS) {
        const bool set = digit & 1U << bit;
        const lane_mask voted = impel_ballot(set);
        peers &= set ? voted : ~voted;
    }
    return peers;
#endif
}

// Returns the position in the sorted tile of the lane's key, which has `digit`. Lanes with the same
// digit get consecutive positions in lane order, which keeps the sort stable.
IMPEL_FN u32 take_rank(IMPEL_LOCAL ranking *shared, u32 digit)
{
    IMPEL_LOCAL u32 *const ranks = shared->ranks[subgroup()];
    const lane_mask peers = peers_of(digit);
    const u32 rank = ranks[digit] + count_lanes(peers & lanes_below());
    impel_subgroup_barrier();
    if (peers >> lane() == 1)
        ranks[digit] = rank + 1;
    impel_subgroup_barrier();
    return rank;
}

IMPEL_FN void clear_counts(IMPEL_LOCAL ranking *shared)
{
    UNROLLED (row, DIGITS / LANES)
        shared->ranks[subgroup()][row * LANES + lane()] = 0;
    impel_subgroup_barrier();
}

IMPEL_FN void count_digit(IMPEL_LOCAL ranking *shared, u32 digit)
{
    impel_local_add32(&shared->ranks[subgroup()][digit], 1U);
}

// How many of the tile's keys have the work-item's digit. Starts with a barrier.
IMPEL_FN u32 total_count(IMPEL_LOCAL const ranking *shared)
{
    impel_barrier();
    u32 count = 0;
    if (impel_thread() < DIGITS) {
        UNROLLED (other, SUBGROUPS)
            count += shared->ranks[other][impel_thread()];
    }
    return count;
}

// Replaces each sub-group's count of each digit by the position in the sorted tile of its first
// such key. Returns where the work-item's digit starts in that tile. Contains a barrier.
IMPEL_FN u32 start_ranks(IMPEL_LOCAL ranking *shared, u32 count)
{
    const u32 start = (u32)sum_lower_digits(shared, count);
    if (impel_thread() < DIGITS) {
        u32 next = start;
        UNROLLED (other, SUBGROUPS) {
            const u32 own = shared->ranks[other][impel_thread()];
            shared->ranks[other][impel_thread()] = next;
            next += own;
        }
    }
    impel_barrier();
    return start;
}
