// Finds where segments begin and end, for all the segmented primitives. With EQUAL_ROWS, all
// segments have one length and their offsets are computed. Otherwise the offsets are read from the
// user's range, and may be invalid.

typedef struct {
    u64 count;
    u64 length; // the number of elements
} segment_list;

IMPEL_FN segment_list segments_of(const params *p)
{
    const u64 offsets = offset_count(p);
    const segment_list all = {offsets - (offsets > 0), length_of(p)};
    return all;
}

// The index of a segment's first element. An offset past the end faults and is clamped, so that it
// cannot lead out of bounds.
IMPEL_FN u64 segment_start(const params *p, segment_list all, u64 segment)
{
#if EQUAL_ROWS
    return p->first_offset + segment * p->row_length;
#else
    const u64 offset = offsets_at(p, segment);
    if (offset > all.length)
        raise(p, FAULT_INDEX);
    return min64(offset, all.length);
#endif
}

// A segment's offsets, unchecked. Use them only if are_good accepts them.
typedef struct {
    u64 begin;
    u64 end;
} segment_bounds;

IMPEL_FN bool are_good(segment_list all, segment_bounds bounds)
{
    return EQUAL_ROWS || (bounds.begin <= bounds.end && bounds.end <= all.length);
}

IMPEL_FN segment_bounds bounds_of(const params *p, u64 segment)
{
    segment_bounds bounds;
#if EQUAL_ROWS
    bounds.begin = p->first_offset + segment * p->row_length;
    bounds.end = bounds.begin + p->row_length;
#else
    bounds.begin = offsets_at(p, segment);
    bounds.end = offsets_at(p, segment + 1);
#endif
    return bounds;
}

// Loads the bounds of segment `first` and of every GROUP-th one after it, clamped to below `end`. A
// work-item loads several before it uses any, so that the loads overlap.
#define BOUNDS_AT_ONCE (EQUAL_ROWS ? 1 : 4)
IMPEL_FN void load_bounds(const params *p, u64 first, u64 end, segment_bounds *bounds)
{
    UNROLLED (i, BOUNDS_AT_ONCE)
        bounds[i] = bounds_of(p, min64(first + i * GROUP, end - 1));
}

// Prefetches the offsets of the segments from `first` to `end` - 1.
IMPEL_FN void prefetch_offsets(const params *p, u64 first, u64 end)
{
#if !EQUAL_ROWS
    const u64 own = first + impel_thread() * (CACHE_LINE / sizeof(u64));
    if (own < end)
        offsets_prefetch(p, own);
#endif
}

// The last segment from `low` to `high` - 1 that does not start after `element`, or else `low`.
IMPEL_FN u64 last_starting_by(const params *p, segment_list all, u64 low, u64 high, u64 element)
{
    while (high - low > 1) {
        const u64 middle = low + (high - low) / 2;
        if (segment_start(p, all, middle) <= element)
            low = middle;
        else
            high = middle;
    }
    return low;
}
