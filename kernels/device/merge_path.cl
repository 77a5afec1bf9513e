// Divides a merge of two sorted runs in device memory among tiles (the merge path method), for
// merge.cl and merge_sort.cl. A split is the number of elements of the first run that come before a
// tile. merge_items.cl explains tears.

// The part of each run that one tile merges.
typedef struct {
    u64 first; // the index at which it starts in each run
    u64 second;
    runs local_runs;
} share;

// Works out a tile's share from the splits at its two ends. Unsorted input can make those
// inconsistent, so the result is clamped to stay in bounds.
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

// The kernel's own file defines this. `place` selects one of two sources: the two inputs in
// merge.cl, or the caller's arrays and the spare copy in merge_sort.cl.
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

// Writes each work-item's merged items back to local memory, and checks for a tear between
// neighbouring work-items. Has barriers before and after it writes the items.
IMPEL_FN void restage(IMPEL_LOCAL entry *entries, const entry *items, IMPEL_LOCAL tears *torn,
                      stretch took)
{
    note_stretch(torn, took);
    impel_barrier();
    check_stretch(torn, took);
    UNROLLED (item, ITEMS)
        entries[impel_thread() * ITEMS + item] = items[item];
    impel_barrier();
}

// These two functions check this work-item's part of the flags that say whether `find_splits` saw a
// tear. The first only starts a load, and the second uses it later, so that the tile's own loads
// need not wait for it.
IMPEL_FN u32 first_torn_split(const params *p)
{
    return MAY_TEAR && impel_thread() < p->split_groups ? p->torn_splits[impel_thread()] : 0;
}

IMPEL_FN bool sees_torn_splits(const params *p, u32 seen)
{
    IMPEL_ROLLED
    for (u32 i = GROUP + impel_thread(); MAY_TEAR && i < p->split_groups; i += GROUP)
        seen |= p->torn_splits[i];
    return seen != 0;
}

// Reads every GROUP-th element of the share from `at` on. Each run has its own loop: a choice
// between the two inputs makes AMD's compiler put the kernel's parameters on the stack.
IMPEL_FN void read_rolled(const params *p, IMPEL_LOCAL entry *entries, share own, bool first_place,
                          bool second_place, u32 at)
{
    const runs of = own.local_runs;
    IMPEL_ROLLED
    for (; at < of.middle; at += GROUP)
        entries[at] = read_entry(p, first_place, own.first + at);
    IMPEL_ROLLED
    for (; at < of.end; at += GROUP)
        entries[at] = read_entry(p, second_place, own.second + (at - of.middle));
}

// After a tear, replaces the merged entries by those of `own` in their input order. Each work-item
// writes only the entries that it then stores, so no barrier is needed.
IMPEL_FN void unmerge(const params *p, IMPEL_LOCAL entry *entries, share own, bool first_place,
                      bool second_place)
{
    read_rolled(p, entries, own, first_place, second_place, impel_thread());
}

// Like MERGE_SPLIT, for runs in device memory. Each round of the search must wait for its loads, so
// with small keys it probes several positions at once, and needs fewer rounds.
#define PROBES (sizeof(order_t) <= 16 ? 3 : 1)
#define FAR_SPLIT(split, taken, first_count, second_count, first_key, second_key) \
    u64 split = (taken) > (second_count) ? (taken) - (second_count) : 0;          \
    for (u64 high = min64(taken, first_count); split < high;) {                   \
        u64 places[PROBES];                                                       \
        order_t firsts[PROBES];                                                   \
        order_t seconds[PROBES];                                                  \
        UNROLLED (probe, PROBES) {                                                \
            const u64 i = split + (high - split) * (probe + 1) / (PROBES + 1);    \
            const u64 j = (taken)-1 - i;                                          \
            places[probe] = i;                                                    \
            firsts[probe] = first_key;                                            \
            seconds[probe] = second_key;                                          \
        }                                                                         \
        UNROLLED (probe, PROBES) {                                                \
            const bool is_past = less(p, seconds[probe], firsts[probe]);          \
            const bool is_open = split <= places[probe] && places[probe] < high;  \
            high = is_open && is_past ? places[probe] : high;                     \
            split = is_open && !is_past ? places[probe] + 1 : split;              \
        }                                                                         \
    }

// Where a tile starts.
typedef struct {
    split_t first;    // how many elements of the first run come before it
    bool is_new;      // the tile starts a new pair of runs, or is past the end
    bool takes_extra; // see BALANCE in merge.cl
    IMPEL_LAST_MEMBER
} cut;

typedef struct {
    split_t firsts[GROUP];
    u8 extras[GROUP];
    u32 is_torn;
} splits_shared;

// The kernel's own file defines this. It finds where a tile starts, and with `stores` also writes
// that to p->splits.
IMPEL_FN cut find_cut(const params *p, u64 tile, bool stores);

// The first p->splits_each + 1 work-items each find where one tile starts. A group's last tile is
// also the next group's first, so that every two neighbouring cuts are compared in some group.
// Returns whether any of the group's neighbouring cuts leave a tear.
IMPEL_FN bool find_cuts(const params *p, IMPEL_LOCAL splits_shared *shared)
{
    const u32 own = impel_thread();
    const u64 tile = impel_group() * p->splits_each + own;
    cut found = {0, true, false};
    if (own <= p->splits_each)
        found = find_cut(p, tile + (GROUP == 1 ? 1 : 0), GROUP == 1 || own > 0 || tile == 0);
    shared->firsts[own] = found.first;
    shared->extras[own] = found.takes_extra;
    if (own == 0)
        shared->is_torn = 0;
    impel_barrier();

    cut before = found;
    if (GROUP == 1) {
        before = find_cut(p, tile, tile == 0);
    } else if (own > 0) {
        before.first = shared->firsts[own - 1];
        before.takes_extra = shared->extras[own - 1];
    }
    const split_t from_first = found.first - before.first;
    if (!found.is_new && from_first > (split_t)(TILE + found.takes_extra - before.takes_extra))
        shared->is_torn = 1;
    impel_barrier();
    if (own == 0)
        p->torn_splits[impel_group()] = shared->is_torn;
    return shared->is_torn != 0;
}
