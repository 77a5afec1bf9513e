// Merging two sorted runs that lie in local memory, for merge.cl and merge_sort.cl.
//
// Whatever a comparator answers, every index here stays in bounds.

typedef struct {
    order_t key;
#if HAS_VALUES
    value_t value;
#endif
} entry;

#define TILES_AHEAD (AHEAD_BYTES / (TILE * sizeof(entry)))
#define ENTRIES_A_LINE (CACHE_LINE / sizeof(order_t) + (sizeof(order_t) > CACHE_LINE))

// Of the first `taken` outputs of a stable merge, how many come from the first run. `first_key` and
// `second_key` give a run's key from the index `i` or `j`.
#define MERGE_SPLIT(I, split, taken, first_count, second_count, first_key, second_key) \
    I split = (taken) > (second_count) ? (taken) - (second_count) : 0;                 \
    for (I high = (taken) < (first_count) ? (taken) : (first_count); split < high;) {  \
        const I i = split + (high - split) / 2;                                        \
        const I j = (taken)-1 - i;                                                     \
        if (less(p, second_key, first_key))                                            \
            high = i;                                                                  \
        else                                                                           \
            split = i + 1;                                                             \
    }

// The runs are entries[begin, middle) and entries[middle, end).
typedef struct {
    u32 begin;
    u32 middle;
    u32 end;
} runs;

// Merges the ITEMS outputs after the first `taken`. Those past the end mean nothing. entries[end]
// must be readable.
IMPEL_FN void merge_items(const params *p, IMPEL_LOCAL const entry *entries, runs of, u32 taken,
                          entry *items)
{
    taken = min32(taken, of.end - of.begin);
    MERGE_SPLIT(u32, split, taken, of.middle - of.begin, of.end - of.middle,
                entries[of.begin + i].key, entries[of.middle + j].key)
    u32 first = of.begin + split;
    u32 second = of.middle + taken - split;
    entry first_entry = entries[first];
    entry second_entry = entries[second];
    UNROLLED (item, ITEMS) {
        const bool from_second =
            first >= of.middle || (second < of.end && less(p, second_entry.key, first_entry.key));
        items[item] = from_second ? second_entry : first_entry;
        const u32 next = min32((from_second ? second : first) + 1, of.end);
        const entry following = entries[next];
        if (from_second) {
            second = next;
            second_entry = following;
        } else {
            first = next;
            first_entry = following;
        }
    }
}

// A tile's share of two runs in device memory.
typedef struct {
    u64 first; // where it starts in each
    u64 second;
    runs local_runs;
} share;

// From the splits at the tile's two ends. Unsorted input can make them disagree.
IMPEL_FN share share_of(u64 taken, u32 count, u64 split, u64 next_split, u64 second_count)
{
    share own;
    own.first = split;
    own.second = taken - split;
    const u32 least = count - (u32)min64(count, second_count - own.second);
    const u32 found = (u32)min64(next_split - min64(split, next_split), count);
    own.local_runs.begin = 0;
    own.local_runs.middle = found < least ? least : found;
    own.local_runs.end = count;
    return own;
}

// Each kernel has two places to read from, and says what they are.
IMPEL_FN entry read_entry(const params *p, bool place, u64 i);

// Item k gets element k * GROUP + impel_thread() of the share.
IMPEL_FN void read_share(const params *p, share own, bool first_place, bool second_place,
                         entry *items)
{
    const runs of = own.local_runs;
    const u64 first = own.first + impel_thread();
    const u64 second = own.second + impel_thread() - of.middle;
    UNROLLED (item, ITEMS)
        if (item * GROUP + impel_thread() < of.middle)
            items[item] = read_entry(p, first_place, first + item * GROUP);
    UNROLLED (item, ITEMS)
        if (item * GROUP + impel_thread() - of.middle < of.end - of.middle)
            items[item] = read_entry(p, second_place, second + item * GROUP);
}

// Puts each work-item's adjacent items back in local memory. This is a barrier before and after.
IMPEL_FN void restage(IMPEL_LOCAL entry *entries, const entry *items)
{
    impel_barrier();
    UNROLLED (item, ITEMS)
        entries[impel_thread() * ITEMS + item] = items[item];
    impel_barrier();
}
