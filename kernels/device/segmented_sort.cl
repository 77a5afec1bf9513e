// Segmented sort. It sorts the segments that fit in a tile in local memory, a batch at a time (see
// segment_batches.cl), and lists the longer ones for a later sort.
//
// If the order allows, a batch is sorted by radix, or by counting if its segments are short.
// Otherwise it is merge sorted, or sorted by odd-even transposition if its segments are short. The
// planner compiles in only the methods that it expects to be useful.

typedef struct {
#if SORTS_BY_RADIX
    local_radix_shared sort;
#else
    local_sort_shared sort;
#endif
    batch_shared batch;
} segmented_shared;

IMPEL_FN entry load_entry(const params *p, bool from_spare, u64 i)
{
    entry found;
    found.key = ((IMPEL_GLOBAL const order_t *)p->keys)[i];
#if HAS_VALUES
    found.value = p->values[i];
#endif
    return found;
}

IMPEL_FN void store_entry(const params *p, u64 i, entry stored)
{
    ((IMPEL_GLOBAL order_t *)p->keys)[i] = stored.key;
#if HAS_VALUES
    p->values[i] = stored.value;
#endif
}

#if SORTS_BY_RADIX

// Sorts a batch, and prefetches from `ahead` elements after its start.
IMPEL_FN void sort_batch(const params *p, IMPEL_LOCAL segmented_shared *shared, segment_list all,
                         batch own, u64 ahead)
{
    if (SORTS_BY_COUNTING && suits_counting(p, own))
        sort_by_counting(p, &shared->sort, shared->batch.starts, own, ahead, all.length);
    else
        sort_by_radix(p, &shared->sort, shared->batch.starts, own, ahead, all.length);
}

#else

// The bits of `marks` for the work-item's items, and for the one after them.
IMPEL_FN u32 own_marks(IMPEL_LOCAL const u32 *marks)
{
    const u32 place = impel_thread() * ITEMS;
    return (u32)(((u64)marks[place / 32 + 1] << 32 | marks[place / 32]) >> place % 32) &
           EVERY_START;
}

// The work-item's `starts`, in the form that local_sort.cl takes. Every item in a gap counts as a
// start, which keeps it from moving.
IMPEL_FN u32 own_starts(const params *p, IMPEL_LOCAL const batch_shared *shared, segment_list all,
                        batch own)
{
    const u32 place = impel_thread() * ITEMS;
#if EQUAL_ROWS
    u32 starts = 0;
    for (u32 start = (own.longest - place % own.longest) % own.longest; start <= ITEMS;
         start += own.longest)
        starts |= 1U << start;
#else
    u32 starts = own_marks(shared->starts);
#endif
#if HAS_GAPS
    const u32 gap_starts = own_marks(shared->gap_starts);
    bool in_gap = is_gap(segment_holding(p, all, own, place));
    for (u32 bit = 1; bit <= 1U << ITEMS; bit *= 2) {
        in_gap = starts & bit ? (gap_starts & bit) != 0 : in_gap;
        starts |= in_gap ? bit : 0;
    }
#endif
    return starts_within(starts, own.count);
}

// Sorts a batch. If a merge tears (see merge_items.cl), nothing is stored, so every entry stays
// where it was.
IMPEL_FN void sort_batch(const params *p, IMPEL_LOCAL segmented_shared *shared, segment_list all,
                         batch own, u64 ahead)
{
    IMPEL_LOCAL local_sort_shared *const local_sort = &shared->sort;
    const u32 starts = own_starts(p, &shared->batch, all, own);
    u32 begin = 0;
    u32 end = 0;
    const bool merges = SORTS_BY_MERGING && own.longest > LONGEST_TRANSPOSED;
    if (merges) {
        const u64 segment = segment_holding(p, all, own, impel_thread() * ITEMS);
        begin = (u32)min64(segment_start(p, all, segment) - own.first, own.count);
        end = (u32)min64(segment_start(p, all, segment + 1) - own.first, own.count);
    }
    entry items[ITEMS];
    load_items(p, local_sort, false, own.first, own.count, items);
    prefetch_entries(p, false, own.first + ahead, all.length);
    if (merges) {
        merge_segments(p, local_sort, items, starts, begin, end);
    } else {
        transpose_items(p, local_sort, items, starts, own.longest, false);
        stage_items(local_sort, items);
    }
    if (!local_sort->torn.in_tile)
        store_entries(p, local_sort, own.first, own.count);
}

#endif

#if EQUAL_ROWS

IMPEL_FN void sort_share(const params *p, IMPEL_LOCAL segmented_shared *shared, segment_list all)
{
    const batch own = batch_of_rows(p, all);
    if (SORTS_BY_RADIX && p->share > 1)
        mark_rows(&shared->batch, own);
    sort_batch(p, shared, all, own, AHEAD_BYTES / sizeof(entry));
}

#else

// A group sorts the segments that end in its share of the walk: see segment_cuts.cl.
IMPEL_FN void sort_share(const params *p, IMPEL_LOCAL segmented_shared *shared, segment_list all)
{
    const u64 end = cut_before(p, impel_group() + 1).segment;
    u64 first = cut_before(p, impel_group()).segment;
    if (first > end)
        raise_bad_offsets(p);
    while (first < end) {
        const batch own = next_batch(p, &shared->batch, all, first, end);
        if (own.end_segment == first && !is_gap(first) && impel_thread() == 0)
            list_long_segment(p, own.first, segment_start(p, all, first + 1) - own.first);
        prefetch_offsets(p, own.end_segment, min64(2 * own.end_segment - first + GROUP, end));
        if (own.longest > 0)
            sort_batch(p, shared, all, own, own.count);
        first = own.end_segment > first ? own.end_segment : first + 1;
    }
}

#endif

KERNEL(cut_segments)
{
    PARAMS(p);
#if !EQUAL_ROWS
    clear_long_list(p);
#endif
    cut_walk(p);
}

KERNEL(sort_segments)
{
    SHARED(segmented_shared, shared);
    PARAMS(p);
    sort_share(p, shared, segments_of(p));
    end_tile();
}
