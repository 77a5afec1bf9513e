// The merge primitive and the set operations. A merge divides its two inputs among tiles and
// work-items by the merge path method.
//
// A set operation uses the balanced path instead, which takes equal keys from the two inputs
// alternately, so that each key is next to its match. It then compacts the elements that it keeps,
// as select.cl does. Which those are depends on the order, so in a set operation a tear (see
// merge_items.cl) is a fault.

// These must match impel_keep on the host.
#define KEEP_MATCHED 1
#define KEEP_FIRST_UNMATCHED 2
#define KEEP_SECOND_UNMATCHED 8

// `entries` has two extra: a tile may take one more element to keep a matched pair together, and it
// reads one past its end.
typedef struct {
    entry entries[TILE + 2];
    tears torn;
#if IS_SET_OPERATION
    u16 second_begins[GROUP];
#endif
    tree_shared tree;
    chain_shared chain;
} merge_shared;

// Moves a cut from the merge path to the balanced path. The cut lies `first` and `second` elements
// into the two inputs. Only keys that equal the second input's next key can be on the wrong side of
// it. If the cut would separate a matched pair, `second` takes one more element.
#define BALANCE(I, first, second, second_count, first_key, second_key)                          \
    if (second < (second_count)) {                                                              \
        I j = second;                                                                           \
        const order_t key = second_key;                                                         \
        I first_equals = 0;                                                                     \
        I second_equals = 0;                                                                    \
        I more_equals = 0;                                                                      \
        I i;                                                                                    \
        GALLOP(I, first_equals, first, (i = first - probe, !less(p, first_key, key)))           \
        GALLOP(I, second_equals, first_equals ? second : 0,                                     \
               (j = second - probe, !less(p, second_key, key)))                                 \
        const I surplus = first_equals > second_equals ? first_equals - second_equals : 0;      \
        const I wanted = surplus - surplus / 2;                                                 \
        GALLOP(I, more_equals, wanted < (second_count)-second ? wanted : (second_count)-second, \
               (j = second + probe - 1, !less(p, key, second_key)))                             \
        first -= more_equals < surplus / 2 ? more_equals : surplus / 2;                         \
        second += more_equals;                                                                  \
    }

// A galloping search: raises `count` to the greatest `probe`, up to `most`, for which `holds` is
// true. The stride doubles, and then halves.
#define GALLOP(I, count, most, holds)                                                         \
    for (I stride = 1, growing = 1; stride > 0; stride = growing ? 2 * stride : stride / 2) { \
        const I probe = count + stride;                                                       \
        if (probe <= (most) && (holds))                                                       \
            count = probe;                                                                    \
        else                                                                                  \
            growing = 0;                                                                      \
    }

IMPEL_FN cut find_cut(const params *p, u64 tile, bool stores)
{
    const u64 first_count = length_of(p);
    const u64 second_count = second_length_of(p);
    const u64 taken = tile * TILE;
    cut found = {0, true, false};
    if (taken < first_count + second_count) {
        FAR_SPLIT(first, taken, first_count, second_count, first_keys_at(p, i),
                  second_keys_at(p, j))
        u64 second = taken - first;
#if IS_SET_OPERATION
        BALANCE(u64, first, second, second_count, first_keys_at(p, i), second_keys_at(p, j))
#endif
        if (stores) {
            p->splits[2 * tile] = first;
            p->splits[2 * tile + 1] = first + second;
        }
        found.first = (split_t)first;
        found.is_new = false;
        found.takes_extra = first + second > taken;
    }
    return found;
}

KERNEL(find_splits)
{
    SHARED(splits_shared, shared);
    PARAMS(p);
    if (find_cuts(p, shared) && IS_SET_OPERATION)
        raise(p, FAULT_ORDER);
    end_tile();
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

IMPEL_FN void prefetch_share(const params *p, u64 tile)
{
    const u32 at = impel_thread() * ENTRIES_A_LINE;
    if (TILES_AHEAD == 0 || at >= TILE || (tile + 1) * TILE >= chain_length(p))
        return;
    const u64 first = p->splits[2 * tile] + at;
    const u64 first_end = p->splits[2 * tile + 2];
    if (first < first_end) {
        first_keys_prefetch(p, first);
    } else {
        second_keys_prefetch(p, min64(tile * TILE + at - first_end, second_length_of(p) - 1));
    }
}

IMPEL_FN void load_share(const params *p, IMPEL_LOCAL entry *entries, u64 tile, share own)
{
    entry items[ITEMS];
    read_share(p, own, false, true, items);
    prefetch_share(p, tile + TILES_AHEAD);
    UNROLLED (item, ITEMS)
        entries[item * GROUP + impel_thread()] = items[item];
    if (IS_SET_OPERATION && own.local_runs.end > TILE)
        read_rolled(p, entries, own, false, true, TILE + impel_thread());
    impel_barrier();
}

#if IS_SET_OPERATION

// A work-item's share of each run: from `first` to `first_end` - 1, and the same for `second`.
typedef struct {
    u32 first;
    u32 first_end;
    u32 second;
    u32 second_end;
} walk;

// Finds the work-item's share, which ends where the next work-item's begins. Contains a barrier.
IMPEL_FN walk own_walk(const params *p, IMPEL_LOCAL merge_shared *shared, runs of)
{
    IMPEL_LOCAL const entry *const entries = shared->entries;
    const u32 taken = min32(impel_thread() * ITEMS, of.end);
    MERGE_SPLIT(u32, first, taken, of.middle, of.end - of.middle, entries[i].key,
                entries[of.middle + j].key)
    u32 second = taken - first;
    BALANCE(u32, first, second, of.end - of.middle, entries[i].key, entries[of.middle + j].key)
    walk own = {first, of.middle, of.middle + second, of.end};
    shared->torn.begins[impel_thread()] = (u16)own.first;
    shared->second_begins[impel_thread()] = (u16)own.second;
    impel_barrier();
    if (impel_thread() + 1 < GROUP) {
        own.first_end = shared->torn.begins[impel_thread() + 1];
        own.second_end = shared->second_begins[impel_thread() + 1];
    }
    return own;
}

// Walks the work-item's share. Each item is one unmatched element or one matched pair. Returns a
// flag for each item that the operation keeps.
IMPEL_FN item_flags walk_sets(const params *p, IMPEL_LOCAL const entry *entries, walk own,
                              entry *items)
{
    item_flags firsts = 0;
    item_flags seconds = 0;
    UNROLLED (item, ITEMS) {
        const entry from_first = entries[own.first];
        const entry from_second = entries[own.second];
        const bool has_first = own.first < own.first_end;
        const bool has_second = own.second < own.second_end;
        const bool both = has_first & has_second;
        const bool first_waits = both && less(p, from_second.key, from_first.key);
        const bool second_waits = both && less(p, from_first.key, from_second.key);
        const bool takes_first = has_first & !first_waits;
        items[item] = takes_first ? from_first : from_second;
        if (takes_first) {
            own.first++;
            firsts |= (item_flags)1 << item;
        }
        if (has_second & !second_waits) {
            own.second++;
            seconds |= (item_flags)1 << item;
        }
    }
    if (own.first != own.first_end || own.second != own.second_end)
        raise(p, FAULT_ORDER);
    return ((u32)p->keep & KEEP_MATCHED ? firsts & seconds : 0) |
           ((u32)p->keep & KEEP_FIRST_UNMATCHED ? firsts & ~seconds : 0) |
           ((u32)p->keep & KEEP_SECOND_UNMATCHED ? seconds & ~firsts : 0);
}

// Compacts the kept elements in local memory, and returns how many the tile has.
IMPEL_FN u32 keep_items(const params *p, IMPEL_LOCAL merge_shared *shared, runs of)
{
    entry items[ITEMS];
    const item_flags kept = walk_sets(p, shared->entries, own_walk(p, shared, of), items);
    tree sums;
    sums.lanes[0] = count_flags(kept);
    const u32 total = sum_tile(p, &shared->tree, &sums); // also a barrier
    const prefix none = {0, true};
    prefix rank;
    prefix_tile(p, &shared->tree, &sums, none, &rank);
    UNROLLED (item, ITEMS)
        if (flag_of(kept, item))
            shared->entries[rank.value++] = items[item];
    return total;
}

#endif

IMPEL_FN void write_entries(const params *p, IMPEL_LOCAL const entry *entries, u64 first, u32 count,
                            bool whole)
{
    first += impel_thread();
    UNROLLED (item, ITEMS) {
        const entry written = entries[item * GROUP + impel_thread()];
        if (!whole && item * GROUP + impel_thread() >= count)
            continue;
        keys_out_put(p, first + item * GROUP, written.key);
#if HAS_VALUES
        values_out_put(p, first + item * GROUP, written.value);
#endif
    }
}

// The tile keeps `kept` entries, and earlier tiles have kept `before`.
IMPEL_FN void write_tile(const params *p, IMPEL_LOCAL const entry *entries, u32 kept, u64 before,
                         bool is_last)
{
    const u32 written = room_for(kept, before, p->out_capacity);
    if (written == TILE)
        write_entries(p, entries, before, TILE, true);
    else
        write_entries(p, entries, before, written, false);
    if (is_last && impel_thread() == 0)
        report_count(p, before + kept, before + kept <= p->out_capacity);
}

IMPEL_FN void merge_tile(const params *p, IMPEL_LOCAL merge_shared *shared, u32 tile,
                         tile_span span, u64 length)
{
    const bool is_last = span.first + span.count == length;
    const u64 taken = tile == 0 ? 0 : p->splits[2 * (u64)tile + 1];
    const u32 count = (u32)((is_last ? length : p->splits[2 * (u64)tile + 3]) - taken);
    const share own =
        share_of(taken, count, tile == 0 ? 0 : p->splits[2 * (u64)tile],
                 is_last ? length_of(p) : p->splits[2 * (u64)tile + 2], second_length_of(p));
    const u32 first_seen = IS_SET_OPERATION ? 0 : first_torn_split(p);
    clear_tears(&shared->torn);
    load_share(p, shared->entries, tile, own);

#if IS_SET_OPERATION
    const u32 kept = keep_items(p, shared, own.local_runs);
    const bool writes = chain_announce(p, tile, kept);
    const u64 before = chain_before(p, &shared->chain, tile, kept);
    if (writes)
        write_tile(p, shared->entries, kept, before, is_last);
#else
    if (sees_torn_splits(p, first_seen))
        shared->torn.between_tiles = 1;
    entry items[ITEMS];
    const stretch took =
        merge_items(p, shared->entries, own.local_runs, impel_thread() * ITEMS, items);
    restage(shared->entries, items, &shared->torn, took);
    // After a tear between tiles, all tiles together output the first input and then the second.
    // After a tear within this tile, only its own share is left unmerged.
    if (shared->torn.between_tiles | shared->torn.in_tile) {
        const share in_turn = share_of(taken, count, min64(taken, length_of(p)),
                                       min64(taken + count, length_of(p)), second_length_of(p));
        unmerge(p, shared->entries, shared->torn.between_tiles ? in_turn : own, false, true);
    }
    write_tile(p, shared->entries, span.count, span.first, is_last);
#endif
}

KERNEL(merge_tiles)
{
    SHARED(merge_shared, shared);
    PARAMS(p);
    const u32 tile = IS_SET_OPERATION ? chain_tile(p, &shared->chain) : impel_group();
    const u64 length = chain_length(p);
    const tile_span span = span_of(p, tile, length);
    if (span.count > 0)
        merge_tile(p, shared, tile, span, length);
    else if (tile == 0 && impel_thread() == 0 && p->launch_value == WRITES_OUTPUT)
        report_count(p, 0, true);
    end_tile();
}
