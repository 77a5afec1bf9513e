// Sorts the segments that fit in a tile, as many at a time as do, and lists the longer ones.

typedef struct {
    local_sort_shared sort;
#if !EQUAL_ROWS
    u32 starts[GROUP + 1]; // for each work-item, as local_sort.cl takes them
    u32 gap_starts[HAS_GAPS ? GROUP : 1];
    u64 end_segment; // the first that does not fit in this batch
    u32 has_work;
    u32 must_merge;
#endif
} segmented_shared;

IMPEL_FN entry load_entry(const params *p, bool from_spare, u64 i)
{
    entry found;
    found.key = p->keys[i];
#if HAS_VALUES
    found.value = p->values[i];
#endif
    return found;
}

IMPEL_FN void store_entry(const params *p, u64 i, entry stored)
{
    p->keys[i] = stored.key;
#if HAS_VALUES
    p->values[i] = stored.value;
#endif
}

// Some whole segments that fit in a tile together.
typedef struct {
    u64 first; // element
    u32 count;
    u32 longest; // no segment is longer
    u32 starts;  // these three are the work-item's own, as local_sort.cl takes them
    u32 begin;
    u32 end;
} batch;

// If the merges tear, nothing is stored, which leaves every entry where it was.
IMPEL_FN void sort_batch(const params *p, IMPEL_LOCAL local_sort_shared *shared, batch own,
                         u64 ahead)
{
    entry items[ITEMS];
    load_items(p, shared, false, own.first, own.count, items);
    prefetch_entries(p, false, own.first + ahead, length_of(p));
    const u32 starts = starts_within(own.starts, own.count);
    if (own.longest > LONGEST_TRANSPOSED) {
        merge_segments(p, shared, items, starts, own.begin, own.end);
    } else {
        transpose_items(p, shared, items, starts, own.longest);
        stage_items(shared, items);
    }
    if (!shared->torn.in_tile)
        store_entries(p, shared, own.first, own.count);
}

#if EQUAL_ROWS

// A group sorts p->share rows.
IMPEL_FN void sort_share(const params *p, IMPEL_LOCAL segmented_shared *shared)
{
    const segment_list all = segments_of(p);
    const u64 row = impel_group() * p->share;
    const u32 length = (u32)p->row_length;
    const u32 place = impel_thread() * ITEMS;
    batch own = {segment_start(p, all, row),
                 (u32)min64(all.count - row, p->share) * length,
                 length,
                 0,
                 0,
                 0};
    own.begin = place - place % length;
    own.end = own.begin + length;
    for (u32 start = own.begin < place ? own.end - place : 0; start <= ITEMS; start += length)
        own.starts |= 1U << start;
    sort_batch(p, &shared->sort, own, AHEAD_BYTES / sizeof(entry));
}

#else

IMPEL_FN void raise_bad_offsets(const params *p)
{
    raise(p, FAULT_INDEX);
    long_list_of(p)->is_faulty = 1;
}

IMPEL_FN bool is_gap(u64 segment)
{
    return HAS_GAPS && segment % 2 == 1;
}

IMPEL_FN void mark_segment(IMPEL_LOCAL segmented_shared *shared, u64 segment, u32 place, u32 length)
{
    // No two segments that have elements start at one place, so adding a bit sets it.
    impel_local_add32(&shared->starts[place / ITEMS], 1U << place % ITEMS);
    if (is_gap(segment))
        impel_local_add32(&shared->gap_starts[place / ITEMS], 1U << place % ITEMS);
    if (!is_gap(segment) && length > 1)
        shared->has_work = 1;
    if (!is_gap(segment) && length > LONGEST_TRANSPOSED)
        shared->must_merge = 1;
}

// Marks the segments from `first` on that fit in a tile with it, and gives the first that does not.
// That is `end` at most. This is a barrier before and after.
IMPEL_FN u64 mark_batch(const params *p, IMPEL_LOCAL segmented_shared *shared, segment_list all,
                        u64 first, u64 end)
{
    const u64 start = segment_start(p, all, first);
    impel_barrier();
    shared->starts[impel_thread()] = 0;
    if (HAS_GAPS)
        shared->gap_starts[impel_thread()] = 0;
    if (impel_thread() == 0) {
        shared->starts[GROUP] = shared->has_work = shared->must_merge = 0;
        shared->end_segment = end;
    }
    impel_barrier();

    u64 unfit = end;
    for (u64 segment = first + impel_thread(); segment < end; segment += GROUP) {
        const u64 from = segment_start(p, all, segment);
        const u64 to = segment_start(p, all, segment + 1);
        if (from > to || from < start)
            raise_bad_offsets(p);
        if (from - start > TILE)
            break;
        if (from <= to && to - start > TILE) {
            shared->end_segment = unfit = segment;
            break;
        }
        if (from < to)
            mark_segment(shared, segment, (u32)(from - start), (u32)(to - from));
    }
    impel_barrier();
    // Only offsets that go down again can pass the end of the tile twice.
    if (unfit != end && unfit != shared->end_segment)
        raise_bad_offsets(p);
    return shared->end_segment;
}

// The last segment from `first` to `end` - 1 that does not start after `element`.
IMPEL_FN u64 segment_holding(const params *p, segment_list all, u64 first, u64 end, u64 element)
{
    while (end - first > 1) {
        const u64 middle = first + (end - first) / 2;
        if (segment_start(p, all, middle) <= element)
            first = middle;
        else
            end = middle;
    }
    return first;
}

// Keeps every item of a gap in its place.
IMPEL_FN u32 with_gaps_fixed(u32 starts, u32 gap_starts, bool in_gap)
{
    for (u32 bit = 1; bit <= 1U << ITEMS; bit *= 2) {
        in_gap = starts & bit ? (gap_starts & bit) != 0 : in_gap;
        starts |= in_gap ? bit : 0;
    }
    return starts;
}

IMPEL_FN batch batch_of(const params *p, IMPEL_LOCAL const segmented_shared *shared,
                        segment_list all, u64 first, u64 end)
{
    batch own = {
        segment_start(p, all, first), 0, shared->must_merge ? TILE : LONGEST_TRANSPOSED, 0, 0, 0};
    own.count =
        (u32)min64(min64(segment_start(p, all, end) - own.first, TILE), all.length - own.first);
    own.starts = shared->starts[impel_thread()] | (shared->starts[impel_thread() + 1] & 1) << ITEMS;
    if (HAS_GAPS || shared->must_merge) {
        const u64 segment = segment_holding(p, all, first, end, own.first + impel_thread() * ITEMS);
        own.begin = (u32)min64(segment_start(p, all, segment) - own.first, own.count);
        own.end = (u32)min64(segment_start(p, all, segment + 1) - own.first, own.count);
        if (HAS_GAPS)
            own.starts =
                with_gaps_fixed(own.starts, shared->gap_starts[impel_thread()], is_gap(segment));
    }
    return own;
}

// A group sorts the segments that end in its share of the walk.
IMPEL_FN void sort_share(const params *p, IMPEL_LOCAL segmented_shared *shared)
{
    const segment_list all = segments_of(p);
    const u64 end = cut_before(p, impel_group() + 1).segment;
    u64 first = cut_before(p, impel_group()).segment;
    if (first > end)
        raise_bad_offsets(p);
    while (first < end) {
        const u64 next = mark_batch(p, shared, all, first, end);
        const batch own = batch_of(p, shared, all, first, next);
        if (next == first && !is_gap(first) && impel_thread() == 0)
            list_long_segment(p, own.first, segment_start(p, all, first + 1) - own.first);
        if (shared->has_work && own.count > 0)
            sort_batch(p, &shared->sort, own, own.count);
        first = next > first ? next : first + 1;
    }
}

#endif

KERNEL(cut_segments)
{
    PARAMS(p);
#if !EQUAL_ROWS
    clear_long_list(p);
#endif
    find_cuts(p);
}

KERNEL(sort_segments)
{
    SHARED(segmented_shared, shared);
    PARAMS(p);
    sort_share(p, shared);
    end_tile();
}
