// Merging two sorted runs that lie in local memory, for merges and sorts.
//
// Whatever a comparator answers, every index here stays in bounds. But if it contradicts itself, as
// `a < b` does on NaNs, two neighbours can disagree on where their shares meet, and would lose some
// elements and repeat others. Such a gap or overlap is called a tear here. Tiles and work-items
// both look for tears, and a torn merge gives its elements unmerged.

typedef struct {
    order_t key;
#if HAS_VALUES
    value_t value;
#endif
} unaligned_entry;

// Aligned so that local memory is read and written by the widest accesses.
typedef struct __attribute__((aligned(WIDEST_ACCESS(sizeof(unaligned_entry))))) {
    order_t key;
#if HAS_VALUES
    value_t value;
#endif
} entry;

// Asked to choose between two structs, AMD's compiler chooses between their addresses, and so keeps
// them in memory.
IMPEL_FN entry either(bool is_first, entry first, entry second)
{
    if (sizeof(entry) <= 16 || sizeof(entry) > 64)
        return is_first ? first : second;
    WORDS_OF(entry, u32) chosen = {{0}}, other = {{0}};
    chosen.value = first;
    other.value = second;
    UNROLLED (i, WORD_COUNT(entry, u32))
        chosen.words[i] = is_first ? chosen.words[i] : other.words[i];
    return chosen.value;
}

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

// Which of the first run's entries a work-item took: those from `begin` to `end` - 1.
typedef struct {
    u32 begin;
    u32 end;
    bool is_followed; // the next work-item goes on with the same runs
} stretch;

// A tile has fewer than 2^16 entries.
typedef struct {
    u16 begins[GROUP];
    u32 in_tile;
    u32 between_tiles;
} tears;

// Merges the ITEMS outputs after the first `taken`. Those past the end mean nothing. entries[end]
// must be readable.
IMPEL_FN stretch merge_items(const params *p, IMPEL_LOCAL const entry *entries, runs of, u32 taken,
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
        // An operator must not see what lies past a run. A built-in order may, which saves a
        // branch.
        const bool from_second =
            MAY_TEAR ? first >= of.middle ||
                           (second < of.end && less(p, second_entry.key, first_entry.key))
                     : (first >= of.middle) |
                           ((second < of.end) & less(p, second_entry.key, first_entry.key));
        items[item] = either(from_second, second_entry, first_entry);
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
    const stretch took = {of.begin + split, first, taken + ITEMS < of.end - of.begin};
    return took;
}

// A barrier must follow before any tear is noted.
IMPEL_FN void clear_tears(IMPEL_LOCAL tears *torn)
{
    if (impel_thread() == 0)
        torn->in_tile = torn->between_tiles = 0;
}

// Every work-item notes what it took, and after a barrier checks that the next one went on from
// there.
IMPEL_FN void note_stretch(IMPEL_LOCAL tears *torn, stretch took)
{
    if (MAY_TEAR)
        torn->begins[impel_thread()] = (u16)took.begin;
}

IMPEL_FN void check_stretch(IMPEL_LOCAL tears *torn, stretch took)
{
    if (MAY_TEAR && took.is_followed && took.end != torn->begins[impel_thread() + 1])
        torn->in_tile = 1;
}
