// Binary search for many values, called needles, in one range of sorted keys. A fixed number of
// groups loop over tiles of needles.
//
// A search has `count` keys left, from index `low` on. Each round probes the middle key, and leaves
// count - count / 2 keys whichever way it goes. So all searches take the same number of rounds, and
// a work-item can do a round for all its needles at once, with their loads in flight together.
//
// The keys that the first rounds can probe are copied to local memory, as a binary tree: node 1 is
// the root, and the children of node n are 2n and 2n + 1.

#define GUESSING_LEVELS 4
#define FEW_KEYS (4 * LANES * ITEMS)

typedef struct {
    sorted_t nodes[1 << MOST_LEVELS];
} search_shared;

DEFINE_SHUFFLE(shuffle_place, tally_t)

// How many levels the tree has. It cannot have more than a search of `count` keys has rounds.
IMPEL_FN u32 levels_for(const params *p, tally_t count)
{
    return count < 2 ? 0 : min32((u32)p->levels, 63 - clz64(count));
}

// Fills the tree in local memory, for a search of `all` keys. Ends with a barrier.
IMPEL_FN void copy_tree(const params *p, IMPEL_LOCAL search_shared *shared, tally_t all)
{
    for (u32 node = impel_thread() + 1; node < 1U << levels_for(p, all); node += GROUP) {
        tally_t low = 0;
        tally_t count = all;
        for (u32 turn = 1U << (31 - impel_clz32(node)) >> 1; turn > 0; turn /= 2) {
            low += node & turn ? count / 2 : 0;
            count -= count / 2;
        }
        shared->nodes[node] = sorted_at(p, low + count / 2);
    }
    impel_barrier();
}

// Does the first `levels` rounds for `searches` needles, in the tree. Returns how many keys are
// left.
IMPEL_FN tally_t descend_tree(const params *p, IMPEL_LOCAL const search_shared *shared,
                              tally_t count, u32 levels, u32 searches, const needles_t *needles,
                              tally_t *lows)
{
    u32 nodes[ITEMS];
    UNROLLED (item, searches) {
        nodes[item] = 1;
        lows[item] = 0;
    }
    IMPEL_ROLLED
    for (; levels > 0; levels--) {
        UNROLLED (item, searches) {
            const bool goes_up = is_before(p, shared->nodes[nodes[item]], needles[item]);
            nodes[item] = 2 * nodes[item] + goes_up;
            lows[item] += goes_up ? count / 2 : 0;
        }
        count -= count / 2;
    }
    return count;
}

// Whether the key at index `at`, which has been loaded as `key`, is before the needle.
//
// An order on structs is mostly decided by their first fields. The compiler then loads only that
// field of `key`, and a tie loads the key again.
IMPEL_FN bool probe_is_before(const params *p, sorted_t key, tally_t at, needles_t needle)
{
#if BY_FIRST_FIELD
    if (!first_field_ties(p, key, needle))
        return first_field_wins(p, key, needle) != IS_NEGATED;
    impel_keep_apart();
    key = sorted_at(p, at);
#endif
    return is_before(p, key, needle);
}

// Probes the key that is `offset` past each of `lows`, and advances that one by `step` if the key
// is before its needle.
IMPEL_FN void probe_keys(const params *p, tally_t offset, tally_t step, u32 searches,
                         const needles_t *needles, tally_t *lows)
{
    sorted_t keys[ITEMS];
    UNROLLED (item, searches)
        keys[item] = sorted_at(p, lows[item] + offset);
    UNROLLED (item, searches)
        if (probe_is_before(p, keys[item], lows[item] + offset, needles[item]))
            lows[item] += step;
}

// Does the remaining rounds in device memory, which leaves each needle's result in `lows`.
IMPEL_FN void finish_searches(const params *p, tally_t count, u32 searches,
                              const needles_t *needles, tally_t *lows)
{
    IMPEL_ROLLED
    for (; count > 1; count -= count / 2)
        probe_keys(p, count / 2, count / 2, searches, needles, lows);
    if (count == 1)
        probe_keys(p, 0, 1, searches, needles, lows);
}

// Guesses whether the sub-group's needles are sorted, from a few rounds of search for each lane's
// first needle. Needles cannot be compared with each other directly, since a user's comparison may
// give its two arguments different meanings.
IMPEL_FN bool seem_sorted(const params *p, IMPEL_LOCAL const search_shared *shared, tally_t all,
                          const needles_t *needles)
{
    tally_t low;
    descend_tree(p, shared, all, min32(levels_for(p, all), GUESSING_LEVELS), 1, needles, &low);
    return vote(shuffle_place(low, lane() - (lane() > 0)) > low) == 0;
}

// If needles are sorted, their results all lie between those of the sub-group's first and last
// needle, which are often close together. This searches for those two, and checks that the rest lie
// between. If so, it starts `lows` there and returns the number of keys between. Otherwise it
// returns `all`.
IMPEL_FN tally_t narrow_down(const params *p, IMPEL_LOCAL const search_shared *shared, tally_t all,
                             const needles_t *needles, tally_t *lows)
{
    const needles_t first = needles[0];
    const needles_t last = needles[ITEMS - 1];
    const needles_t outer = lane() == 0 ? first : last;
    tally_t place;
    const tally_t count = descend_tree(p, shared, all, levels_for(p, all), 1, &outer, &place);
    finish_searches(p, count, 1, &outer, &place);
    const tally_t low = shuffle_place(place, 0);
    const tally_t high = shuffle_place(place, LANES - 1);
    const sorted_t below = sorted_at(p, low - (low > 0));
    const sorted_t above = sorted_at(p, high - (high == all));
    bool are_between = low <= high;
    UNROLLED (item, ITEMS) {
        are_between &= low == 0 || is_before(p, below, needles[item]);
        are_between &= high == all || !is_before(p, above, needles[item]);
        lows[item] = low;
    }
    return vote(!are_between) == 0 ? high - low : all;
}

IMPEL_FN void search_tile(const params *p, IMPEL_LOCAL const search_shared *shared, tally_t all,
                          tile_span span)
{
    needles_t needles[ITEMS];
    needles_load(p, span, needles);
    tally_t lows[ITEMS];
    tally_t count = all;
    if (LANES > 1 && ITEMS > 1 && all > 0 && seem_sorted(p, shared, all, needles))
        count = narrow_down(p, shared, all, needles, lows);
    if (count == all)
        count = descend_tree(p, shared, all, levels_for(p, all), ITEMS, needles, lows);
    // The last rounds of a search stay within one cache line. If the keys do not fit in the cache,
    // too many searches at once would evict each other's lines, so do them one at a time.
    if (p->keys_are_many && count > FEW_KEYS) {
        UNROLLED (item, ITEMS)
            finish_searches(p, count, 1, needles + item, lows + item);
    } else {
        finish_searches(p, count, ITEMS, needles, lows);
    }

    output_t places[ITEMS];
    UNROLLED (item, ITEMS)
        places[item] = lows[item];
    output_store(p, span, places);
}

KERNEL(search_tiles)
{
    SHARED(search_shared, shared);
    PARAMS(p);
    const u64 length = length_of(p);
    const tally_t all = (tally_t)sorted_count(p);
    copy_tree(p, shared, all);
    IMPEL_ROLLED
    for (u64 tile = impel_group(); tile * TILE < length; tile += p->launch_value)
        search_tile(p, shared, all, span_of(p, tile, length));
    end_tile();
}
