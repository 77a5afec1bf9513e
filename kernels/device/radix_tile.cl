// Sorts a tile by one digit in local memory, with sub-groups. Work-item d looks after digit d.
//
// Each sub-group has a stretch of the tile, in `rows` rows of one element a lane.

#define MOST_PASSES sizeof(bits_t)

typedef struct {
    union {
        bits_t keys[TILE];
        value_t values[STAGES_VALUES ? TILE : 1];
    } sorted;
    state_t shifts[DIGITS]; // from a place in the sorted tile to its place in the output
    state_t sums[DIGITS / LANES];
    u32 starts[DIGITS + 1];
    u32 ranks[SUBGROUPS][DIGITS];
    u32 tile;
    digit_place place;
} sweep_shared;

DEFINE_SHUFFLE(shuffle_state, state_t)

// The sum of `own` over the digits below the work-item's. This is a barrier.
IMPEL_FN state_t sum_lower_digits(IMPEL_LOCAL sweep_shared *shared, state_t own)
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

// Takes the next place for a digit, in the order of the lanes.
IMPEL_FN u32 take_rank(IMPEL_LOCAL u32 *ranks, u32 digit)
{
    const lane_mask peers = peers_of(digit);
    const u32 rank = ranks[digit] + count_lanes(peers & (((lane_mask)1 << lane()) - 1));
    impel_subgroup_barrier();
    if (peers >> lane() == 1)
        ranks[digit] = rank + 1;
    impel_subgroup_barrier();
    return rank;
}

// Counts the tile's digits by sub-group, and gives work-item d the tile's count of digit d.
IMPEL_FN u32 count_digits(const params *p, IMPEL_LOCAL sweep_shared *shared, digit_place place,
                          const bits_t *keys, u32 rows)
{
    IMPEL_LOCAL u32 *const ranks = shared->ranks[subgroup()];
    if (impel_thread() == 0)
        shared->place = place;
    UNROLLED (row, DIGITS / LANES)
        ranks[row * LANES + lane()] = 0;
    impel_subgroup_barrier();
    UNROLLED (item, ITEMS)
        if (item < rows)
            impel_local_add32(ranks + digit_of(place, keys[item]), 1U);
    impel_barrier();
    u32 count = 0;
    if (impel_thread() < DIGITS) {
        UNROLLED (other, SUBGROUPS)
            count += shared->ranks[other][impel_thread()];
    }
    return count;
}

// Turns each sub-group's count of the work-item's digit into its first place in the sorted tile.
IMPEL_FN void start_ranks(IMPEL_LOCAL sweep_shared *shared, u32 start)
{
    UNROLLED (other, SUBGROUPS) {
        const u32 count = shared->ranks[other][impel_thread()];
        shared->ranks[other][impel_thread()] = start;
        start += count;
    }
}

// Sorts the keys into local memory, from the work-item's `count` of its digit. `ranks` gets their
// places, two to a word.
IMPEL_FN u32 sort_keys(const params *p, IMPEL_LOCAL sweep_shared *shared, u32 count,
                       const bits_t *keys, u32 rows, u32 *ranks)
{
    // Read back, or the compiler would keep every key's digit from the counting, and spill them.
    const digit_place place = shared->place;
    const u32 start = (u32)sum_lower_digits(shared, count);
    if (impel_thread() < DIGITS)
        start_ranks(shared, start);
    impel_barrier();
    UNROLLED (item, ITEMS) {
        if (item >= rows)
            break;
        const u32 rank = take_rank(shared->ranks[subgroup()], digit_of(place, keys[item]));
        shared->sorted.keys[rank] = keys[item];
        ranks[item / 2] = item % 2 == 0 ? rank : ranks[item / 2] | rank << 16;
    }
    return start;
}

IMPEL_FN u32 rank_of(const u32 *ranks, u32 item)
{
    return item % 2 == 0 ? ranks[item / 2] & 0xffff : ranks[item / 2] >> 16;
}
