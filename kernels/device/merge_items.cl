// Merges two sorted runs that lie in local memory. The merges and comparison sorts all build on
// this. An entry is a key together with its value.
//
// Whatever a comparator answers, every index here stays in bounds. But if it contradicts itself, as
// `a < b` does on NaNs, two neighbouring work-items or tiles can disagree on where their shares
// meet. They would then lose some elements and repeat others. Such a gap or overlap is called a
// tear. Both work-items and tiles check for tears, and a torn merge outputs its elements unmerged.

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
    IMPEL_LAST_MEMBER
} entry;

// Returns `first` or `second`. For a plain ?: on structs, AMD's compiler selects between their
// addresses, which keeps them in memory. So medium-sized entries are selected word by word.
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

// The merge path search. Declares `split`, of type I: how many of the first `taken` outputs of a
// stable merge come from the first run. `first_key` is an expression for the first run's key `i`,
// and `second_key` for the second run's key `j`.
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

// Local memory for finding tears. A tile has fewer than 2^16 entries, so `begins` can be 16-bit.
typedef struct {
    u16 begins[GROUP];
    u32 in_tile;
    u32 between_tiles;
} tears;

// Puts the ITEMS outputs that follow the first `taken` in `items`. Items past the end of the merge
// mean nothing. entries[of.end] must be readable.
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
        // A user's comparator must not be called on what lies past a run. A built-in order may be,
        // which saves a branch.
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

// To find tears, every work-item records where it began in the first run. After a barrier, it
// checks that the next work-item began where it ended itself.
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
