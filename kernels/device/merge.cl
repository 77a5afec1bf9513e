// Merges two inputs along the merge path. A set operation then keeps elements by whether they are
// matched, which each finds from its rank among its equals, and packs them as select.cl does.

// As impel_keep on the host, where the bits for the second input are two places up.
#define KEEP_MATCHED 1
#define KEEP_UNMATCHED 2

typedef struct {
    entry entries[TILE + 1];
    tree_shared tree;
    chain_shared chain;
} merge_shared;

KERNEL(find_splits)
{
    PARAMS(p);
    const u64 tile = (u64)impel_group() * GROUP + impel_thread();
    const u64 first_count = length_of(p);
    const u64 second_count = second_length_of(p);
    const u64 taken = tile * TILE;
    if (taken >= first_count + second_count)
        return;
    MERGE_SPLIT(u64, split, taken, first_count, second_count, first_keys_at(p, i),
                second_keys_at(p, j))
    p->splits[tile] = split;
}

IMPEL_FN entry read_entry(const params *p, bool second, u64 i)
{
    entry found;
    found.key = second ? second_keys_at(p, i) : first_keys_at(p, i);
#if HAS_VALUES
    found.value = second ? second_values_at(p, i) : first_values_at(p, i);
#endif
    return found;
}

IMPEL_FN void load_share(const params *p, IMPEL_LOCAL entry *entries, share own)
{
    entry items[ITEMS];
    UNROLLED (item, ITEMS) {
        const u32 at = min32(item * GROUP + impel_thread(), own.local_runs.end - 1);
        const bool second = at >= own.local_runs.middle;
        items[item] =
            read_entry(p, second, (second ? own.second - own.local_runs.middle : own.first) + at);
    }
    UNROLLED (item, ITEMS)
        entries[item * GROUP + impel_thread()] = items[item];
    impel_barrier();
}

#if IS_SET_OPERATION

// Key `i` of either input, from local memory if the tile has it.
IMPEL_FN order_t key_of(const params *p, IMPEL_LOCAL const entry *entries, share own, bool second,
                        u64 i)
{
    const u32 begin = second ? own.local_runs.middle : 0;
    const u32 end = second ? own.local_runs.end : own.local_runs.middle;
    const u64 offset = i - (second ? own.second : own.first);
    if (offset < end - begin)
        return entries[begin + (u32)offset].key;
    return second ? second_keys_at(p, i) : first_keys_at(p, i);
}

// How many keys just before key `i` equal it. The stride doubles until it overshoots, then halves.
IMPEL_FN u64 rank_of(const params *p, IMPEL_LOCAL const entry *entries, share own, bool second,
                     u64 i, order_t key)
{
    u64 rank = 0;
    bool growing = true;
    for (u64 stride = 1; stride > 0; stride = growing ? 2 * stride : stride / 2) {
        if (rank + stride <= i && !less(p, key_of(p, entries, own, second, i - rank - stride), key))
            rank += stride;
        else
            growing = false;
    }
    return rank;
}

// The merge puts all of the first input's equals before the second's. So an element's match is
// `rank` keys into what is left of the second input, or that many back into the first.
IMPEL_FN bool is_kept(const params *p, IMPEL_LOCAL const entry *entries, share own, u32 source,
                      u64 merged)
{
    const bool second = source >= own.local_runs.middle;
    const u32 rules = second ? (u32)p->keep >> 2 : (u32)p->keep & 3;
    if (rules == 0 || rules == 3)
        return rules != 0;
    const order_t key = entries[source].key;
    const u64 i = second ? own.second + (source - own.local_runs.middle) : own.first + source;
    const u64 rank = rank_of(p, entries, own, second, i, key);
    const u64 other = second ? merged - i - 1 - rank : merged - i + rank;
    bool matched = other < (second ? length_of(p) : second_length_of(p));
    if (matched) {
        const order_t found = key_of(p, entries, own, !second, other);
        matched = !less(p, second ? found : key, second ? key : found);
    }
    return rules & (matched ? KEEP_MATCHED : KEEP_UNMATCHED);
}

// Packs the kept items in local memory, and returns how many the tile has.
IMPEL_FN u32 keep_items(const params *p, IMPEL_LOCAL merge_shared *shared, share own,
                        tile_span span, const entry *items, const u32 *sources)
{
    bool kept[ITEMS];
    tree sums;
    sums.lanes[0] = 0;
    UNROLLED (item, ITEMS) {
        const u32 at = impel_thread() * ITEMS + item;
        kept[item] =
            at < span.count && is_kept(p, shared->entries, own, sources[item], span.first + at);
        sums.lanes[0] += kept[item];
    }
    const u32 total = sum_tile(p, &shared->tree, &sums);
    const prefix none = {0, true};
    prefix rank;
    prefix_tile(p, &shared->tree, &sums, none, &rank);
    UNROLLED (item, ITEMS)
        if (kept[item])
            shared->entries[rank.value++] = items[item];
    return total;
}

#endif

KERNEL(merge_tiles)
{
    SHARED(merge_shared, shared);
    PARAMS(p);
    const u32 tile = IS_SET_OPERATION ? chain_tile(p, &shared->chain) : impel_group();
    const u64 length = chain_length(p);
    const tile_span span = span_of(p, tile, length);
    if (span.count == 0) {
        if (tile == 0 && impel_thread() == 0 && p->step == STEP_WORK)
            report_count(p, 0, true);
        return;
    }
    const bool is_last = span.first + span.count == length;
    const share own = share_of(span.first, span.count, tile == 0 ? 0 : p->splits[tile],
                               is_last ? length_of(p) : p->splits[tile + 1], second_length_of(p));
    load_share(p, shared->entries, own);
    entry items[ITEMS];
    u32 sources[ITEMS];
    merge_items(p, shared->entries, own.local_runs, impel_thread() * ITEMS, items, sources);

#if IS_SET_OPERATION
    const u32 kept = keep_items(p, shared, own, span, items, sources);
    if (!chain_announce(p, tile, kept))
        return;
    const u64 before = chain_before(p, &shared->chain, tile, kept);
#else
    const u32 kept = span.count;
    const u64 before = span.first;
    restage(shared->entries, items);
#endif
    const u32 written = room_for(kept, before, p->out_capacity);
    UNROLLED (item, ITEMS) {
        const u32 at = item * GROUP + impel_thread();
        if (at >= written)
            break;
        keys_out_put(p, before + at, shared->entries[at].key);
#if HAS_VALUES
        values_out_put(p, before + at, shared->entries[at].value);
#endif
    }
    if (is_last && impel_thread() == 0)
        report_count(p, before + kept, before + kept <= p->out_capacity);
    end_tile();
}
