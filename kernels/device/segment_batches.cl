// Divides segments into batches for segmented_sort.cl. A batch is consecutive whole segments that
// fit in one tile together, so that a group can sort them all at once.

#define START_WORDS (TILE / 32 + 2)

// Segment lengths below this are recorded, to find a batch's longest. Any other counts as TILE.
#define LONGEST_NOTED (SORTS_BY_COUNTING ? 256 : 64)

typedef struct {
    u32 starts[START_WORDS]; // a bit for each place in the tile where a segment starts
    u32 gap_starts[HAS_GAPS ? START_WORDS : 1];
    // Entry i is set if a segment has 2i or 2i + 1 elements, and the last one if any has more.
    u32 has_length[LONGEST_NOTED / 2 + 1];
    u64 end_segment;
} batch_shared;

typedef struct {
    u64 first_segment;
    u64 end_segment;
    u64 first; // the index of its first element
    u32 count;
    u32 longest; // no segment that is to be sorted is longer; 0 if none has two elements
} batch;

// With HAS_GAPS, every second segment is a gap between the user's segments, and is not sorted.
IMPEL_FN bool is_gap(u64 segment)
{
    return HAS_GAPS && segment % 2 == 1;
}

// Starts and ends with a barrier.
IMPEL_FN void clear_marks(IMPEL_LOCAL batch_shared *shared, u64 end_segment)
{
    impel_barrier();
    for (u32 word = impel_thread(); word < START_WORDS; word += GROUP) {
        shared->starts[word] = 0;
        if (HAS_GAPS)
            shared->gap_starts[word] = 0;
    }
    for (u32 i = impel_thread(); i <= LONGEST_NOTED / 2; i += GROUP)
        shared->has_length[i] = 0;
    if (impel_thread() == 0)
        shared->end_segment = end_segment;
    impel_barrier();
}

// Non-empty segments all start at different places, so an atomic add works as an OR.
IMPEL_FN void mark_start(IMPEL_LOCAL u32 *starts, u32 place)
{
    impel_local_add32(&starts[place / 32], 1U << place % 32);
}

#if EQUAL_ROWS

// With equal rows, each group has a single batch, of p->share rows.
IMPEL_FN batch batch_of_rows(const params *p, segment_list all)
{
    batch own;
    own.first_segment = impel_group() * p->share;
    own.end_segment = min64(own.first_segment + p->share, all.count);
    own.first = segment_start(p, all, own.first_segment);
    own.longest = (u32)p->row_length;
    own.count = (u32)(own.end_segment - own.first_segment) * own.longest;
    return own;
}

// Starts and ends with a barrier.
IMPEL_FN void mark_rows(IMPEL_LOCAL batch_shared *shared, batch own)
{
    clear_marks(shared, 0);
    for (u32 place = impel_thread() * own.longest; place < own.count; place += GROUP * own.longest)
        mark_start(shared->starts, place);
    impel_barrier();
}

#else

IMPEL_FN void raise_bad_offsets(const params *p)
{
    raise(p, FAULT_INDEX);
    long_list_of(p)->is_faulty = 1;
}

IMPEL_FN void mark_segment(IMPEL_LOCAL batch_shared *shared, u64 segment, u32 place, u32 length)
{
    mark_start(shared->starts, place);
    if (is_gap(segment))
        mark_start(shared->gap_starts, place);
    else
        shared->has_length[min32(length, LONGEST_NOTED) / 2] = 1;
}

// Marks the start of `segment` and of every GROUP-th one after it, as long as they fit in a tile
// that begins at element `start`. If the batch's first segment that does not fit is among them,
// returns that one. Otherwise returns `end`.
IMPEL_FN u64 mark_own_segments(const params *p, IMPEL_LOCAL batch_shared *shared, segment_list all,
                               u64 segment, u64 end, u64 start)
{
    for (; segment < end; segment += BOUNDS_AT_ONCE * GROUP) {
        segment_bounds bounds[BOUNDS_AT_ONCE];
        load_bounds(p, segment, end, bounds);
        UNROLLED (i, BOUNDS_AT_ONCE) {
            const segment_bounds each = bounds[i];
            if (segment + i * GROUP >= end)
                return end;
            if (!are_good(all, each) || each.begin < start) {
                raise_bad_offsets(p);
                return end;
            }
            if (each.end - start > TILE)
                return each.begin - start > TILE ? end : segment + i * GROUP;
            if (each.begin < each.end)
                mark_segment(shared, segment + i * GROUP, (u32)(each.begin - start),
                             (u32)(each.end - each.begin));
        }
    }
    return end;
}

IMPEL_FN u32 longest_noted(IMPEL_LOCAL const batch_shared *shared)
{
    u32 longest = 0;
    for (u32 first = 1; first <= LONGEST_NOTED / 2; first += LANES) {
        const u32 own = first + lane();
        const lane_mask noted = vote(own <= LONGEST_NOTED / 2 && shared->has_length[own] != 0);
        longest = noted ? 2 * (first + highest_lane(noted)) + 1 : longest;
    }
    return longest > LONGEST_NOTED ? TILE : longest;
}

// Finds and marks the batch that starts with segment `first`, and ends before segment `end` at the
// latest. It has no segments if the first is longer than a tile. Has barriers before and after the
// marking.
IMPEL_FN batch next_batch(const params *p, IMPEL_LOCAL batch_shared *shared, segment_list all,
                          u64 first, u64 end)
{
    batch own = {first, end, segment_start(p, all, first), 0, 0};
    clear_marks(shared, end);
    const u64 unfit = mark_own_segments(p, shared, all, first + impel_thread(), end, own.first);
    if (unfit != end)
        shared->end_segment = unfit;
    impel_barrier();

    // Two work-items can each find a first segment that does not fit only if the offsets decrease
    // somewhere.
    own.end_segment = shared->end_segment;
    if (unfit != end && unfit != own.end_segment)
        raise_bad_offsets(p);
    const u64 room = min64(all.length - own.first, TILE);
    own.count = (u32)min64(segment_start(p, all, own.end_segment) - own.first, room);
    own.longest = own.count > 0 ? longest_noted(shared) : 0;
    return own;
}

#endif

// The last segment of the batch that does not start after `place`.
IMPEL_FN u64 segment_holding(const params *p, segment_list all, batch own, u32 place)
{
#if EQUAL_ROWS
    return own.first_segment + place / own.longest;
#else
    return last_starting_by(p, all, own.first_segment, own.end_segment, own.first + place);
#endif
}
