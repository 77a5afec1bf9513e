// A stable comparison sort of the segments in one tile, in local memory. Each work-item has ITEMS
// adjacent entries, and ITEMS is even.
//
// Short segments are sorted by odd-even transposition: neighbours are compared and swapped in
// rounds, and a segment of n entries needs n rounds. For longer segments, each work-item sorts its
// own entries that way. Then ever larger blocks of work-items are merged in pairs, wherever a
// segment crosses between two blocks.

// For segments longer than this, merging is faster than transposition.
#define LONGEST_TRANSPOSED 64

#define EVERY_START (~0U >> (31 - ITEMS))

typedef struct __attribute__((aligned(16))) {
    entry entries[TILE + 1];
    u32 bounds[GROUP]; // begin | end << 16 of the segment with each work-item's first entry
    u32 has_swaps[3];
    tears torn;
} local_sort_shared;

// The kernel's own file defines how entries are read and written.
IMPEL_FN entry load_entry(const params *p, bool from_spare, u64 i);
IMPEL_FN void store_entry(const params *p, u64 i, entry stored);

// Loads `count` entries from index `first` on, so that each work-item has adjacent ones. Items past
// `count` repeat the last entry. Contains a barrier.
IMPEL_FN void load_items(const params *p, IMPEL_LOCAL local_sort_shared *shared, bool from_spare,
                         u64 first, u32 count, entry *items)
{
    UNROLLED (item, ITEMS)
        items[item] =
            load_entry(p, from_spare, first + min32(item * GROUP + impel_thread(), count - 1));
    UNROLLED (item, ITEMS)
        shared->entries[item * GROUP + impel_thread()] = items[item];
    clear_tears(&shared->torn);
    if (impel_thread() == 0)
        shared->has_swaps[0] = 0;
    impel_barrier();
    UNROLLED (item, ITEMS)
        items[item] = shared->entries[impel_thread() * ITEMS + item];
}

// Writes each work-item's items back to local memory. Starts and ends with a barrier.
IMPEL_FN void stage_items(IMPEL_LOCAL local_sort_shared *shared, const entry *items)
{
    impel_barrier();
    UNROLLED (item, ITEMS)
        shared->entries[impel_thread() * ITEMS + item] = items[item];
    impel_barrier();
}

IMPEL_FN void store_entries(const params *p, IMPEL_LOCAL const local_sort_shared *shared, u64 first,
                            u32 count)
{
    first += impel_thread();
    UNROLLED (item, ITEMS)
        if (item * GROUP + impel_thread() < count)
            store_entry(p, first + item * GROUP, shared->entries[item * GROUP + impel_thread()]);
}

// Bit i of a work-item's `starts` says that item i starts a segment, and so must not be swapped
// with the item before it. Bit ITEMS is for the next work-item's first item. This function also
// sets the bits for the two ends of the tile, and for every position from `count` on.
IMPEL_FN u32 starts_within(u32 starts, u32 count)
{
    const u32 own = min32(count - min32(impel_thread() * ITEMS, count), ITEMS + 1);
    return ((starts | ~0U << own) & EVERY_START) | (impel_thread() == 0);
}

// One round of transposition within a work-item, over the pairs from item `first` on. Returns the
// number of swaps.
IMPEL_FN u32 swap_neighbors(const params *p, entry *items, u32 starts, u32 first)
{
    u32 swapped = 0;
    IMPEL_UNROLL
    for (u32 i = first; i + 1 < ITEMS; i += 2) {
        const entry left = items[i];
        const entry right = items[i + 1];
        const bool swaps = less(p, right.key, left.key) & !(starts & 2U << i);
        items[i] = swaps ? right : left;
        items[i + 1] = swaps ? left : right;
        swapped += swaps;
    }
    return swapped;
}

// Does the swaps between neighbouring work-items. Each must have stored its first and last entry at
// offsets `slot` and `slot` + 1 of its own part of local memory. Both sides of a pair make the same
// comparison, so they agree on whether to swap.
IMPEL_FN u32 swap_ends(const params *p, IMPEL_LOCAL const local_sort_shared *shared, entry *items,
                       u32 starts, u32 slot)
{
    const entry before = shared->entries[(impel_thread() + GROUP - 1) % GROUP * ITEMS + slot + 1];
    const entry after = shared->entries[(impel_thread() + 1) % GROUP * ITEMS + slot];
    const bool takes_before = less(p, items[0].key, before.key) & !(starts & 1);
    const bool takes_after = less(p, after.key, items[ITEMS - 1].key) & !(starts >> ITEMS);
    const entry first = items[0];
    const entry last = items[ITEMS - 1];
    items[0] = takes_before ? before : first;
    items[ITEMS - 1] = takes_after ? after : last;
    return takes_before;
}

typedef struct {
    bool has_moved;
    bool is_sorted;
} transposed;

// Runs `most` rounds of transposition, two in each turn of the loop. With `watches`, it stops early
// once two rounds in a row have had no swap. Without it, the returned flags mean nothing.
IMPEL_FN transposed transpose_items(const params *p, IMPEL_LOCAL local_sort_shared *shared,
                                    entry *items, u32 starts, u32 most, bool watches)
{
    transposed result = {false, false};
    u32 swapped = 0;
    IMPEL_ROLLED
    for (u32 turn = 0; 2 * turn < most && !result.is_sorted; turn++) {
        // Consecutive turns use different slots, so that each needs only one barrier.
        const u32 slot = ITEMS >= 4 ? turn % 2 * 2 : 0;
        swapped += swap_neighbors(p, items, starts, 0);
        if (ITEMS < 4)
            impel_barrier();
        shared->entries[impel_thread() * ITEMS + slot] = items[0];
        shared->entries[impel_thread() * ITEMS + slot + 1] = items[ITEMS - 1];
        if (watches && swapped > 0)
            shared->has_swaps[turn % 3] = 1;
        if (watches && impel_thread() == 0)
            shared->has_swaps[(turn + 1) % 3] = 0;
        impel_barrier();

        const bool any_swapped = !watches || shared->has_swaps[turn % 3] != 0;
        result.has_moved |= any_swapped;
        result.is_sorted = turn > 0 && !any_swapped;
        swapped = swap_ends(p, shared, items, starts, slot);
        swapped += swap_neighbors(p, items, starts, 1);
    }
    return result;
}

// One level of merging. In each block of 2 * `owners` work-items, merges the two parts of the
// segment that crosses the block's middle. Contains a barrier.
IMPEL_FN void merge_across(const params *p, IMPEL_LOCAL local_sort_shared *shared, u32 owners)
{
    const u32 middle = (impel_thread() & ~(2 * owners - 1)) + owners;
    const u32 bounds = shared->bounds[middle];
    const u32 reach = owners * ITEMS;
    runs pair = {bounds & 0xffff, middle * ITEMS, min32(bounds >> 16, middle * ITEMS + reach)};
    pair.begin = pair.middle - min32(pair.middle - pair.begin, reach);
    const u32 taken = (impel_thread() - pair.begin / ITEMS) * ITEMS;
    const bool merges = pair.begin < pair.middle && taken < pair.end - pair.begin;

    entry items[ITEMS];
    stretch took = {0, 0, false};
    if (merges)
        took = merge_items(p, shared->entries, pair, taken, items);
    note_stretch(&shared->torn, took);
    impel_barrier();
    check_stretch(&shared->torn, took);
    if (merges) {
        UNROLLED (item, ITEMS)
            if (pair.begin + taken + item < pair.end)
                shared->entries[pair.begin + taken + item] = items[item];
    }
    impel_barrier();
}

// Leaves the tile in local memory, sorted unless shared->torn.in_tile is set. The segment that has
// the work-item's first entry lies from `begin` to `end` - 1 in the tile.
IMPEL_FN void merge_segments(const params *p, IMPEL_LOCAL local_sort_shared *shared, entry *items,
                             u32 starts, u32 begin, u32 end)
{
    IMPEL_ROLLED
    for (u32 turn = 0; turn < ITEMS / 2; turn++) {
        swap_neighbors(p, items, starts, 0);
        swap_neighbors(p, items, starts, 1);
    }
    const u32 own = impel_thread() * ITEMS;
    const bool is_crossed = !(starts & 1) && begin < own && own < end;
    shared->bounds[impel_thread()] = is_crossed ? begin | end << 16 : own | own << 16;
    stage_items(shared, items);
    IMPEL_ROLLED
    for (u32 owners = 1; owners < GROUP; owners *= 2)
        merge_across(p, shared, owners);
}

// Prefetches one tile of keys and values, from index `first` on.
IMPEL_FN void prefetch_entries(const params *p, bool from_spare, u64 first, u64 length)
{
    const u64 end = min64(first + TILE, length);
    if (AHEAD_BYTES == 0)
        return;
#if !MAPS_KEYS
    for (u64 i = first + impel_thread() * ENTRIES_A_LINE; i < end; i += GROUP * ENTRIES_A_LINE)
        impel_prefetch((from_spare ? p->spare_keys : p->keys) + i);
#endif
#if HAS_VALUES
    const u32 per_line = CACHE_LINE / sizeof(value_t);
    for (u64 i = first + impel_thread() * per_line; i < end; i += GROUP * per_line)
        impel_prefetch((from_spare ? p->spare_values : p->values) + i);
#endif
}
