// Shares segments out among tiles.
//
// Think of a walk that passes each element and then each segment's end, in order. Every tile takes
// p->share steps of it. So tiles have equal work, whether the segments are empty or giant.

// Where a tile starts.
typedef struct {
    u64 element;
    u64 segment; // the first that has not ended by then
} cut;

#if !EQUAL_ROWS

IMPEL_FN cut cut_before(const params *p, u64 tile)
{
    return ((IMPEL_GLOBAL const cut *)p->cuts)[tile];
}

// How many segments end within the first `steps` of the walk. The lanes probe evenly spaced places.
IMPEL_FN u64 segments_ended(const params *p, segment_list all, u64 start, u64 steps)
{
    u64 low = 0;
    for (u64 high = all.count; low < high;) {
        const u64 stride = divide_up(high - low, LANES + 1);
        const u64 probe = low + (lane() + 1) * stride - 1;
        const u32 passed = count_lanes(
            vote(probe < high && segment_start(p, all, probe + 1) - start + probe < steps));
        if (passed < LANES)
            high = min64(high, low + (passed + 1) * stride - 1);
        low += passed * stride;
    }
    return low;
}

// A cut inside a segment moves back to a multiple of CUT_ALIGNMENT, which suits wide loads.
IMPEL_FN cut find_cut(const params *p, u64 tile)
{
    const segment_list all = segments_of(p);
    const u64 start = segment_start(p, all, 0);
    const u64 steps = tile * p->share;
    cut found;
    found.segment = tile == p->cut_count - 1 ? all.count : segments_ended(p, all, start, steps);
    const u64 begin = segment_start(p, all, found.segment);
    const u64 end = segment_start(p, all, min64(found.segment + 1, all.count));
    const u64 reached = start + steps - found.segment;
    found.element = reached - reached % CUT_ALIGNMENT;
    if (found.element < begin || begin >= end)
        found.element = begin;
    if (begin < end && reached >= end) {
        found.element = end;
        found.segment++;
    }
    return found;
}

// Each sub-group finds one cut.
IMPEL_FN void cut_walk(const params *p)
{
    const u64 tile = (u64)impel_group() * SUBGROUPS + subgroup();
    cut found = {0, 0};
    if (tile < p->cut_count && offset_count(p) > 0)
        found = find_cut(p, tile);
    if (tile < p->cut_count && lane() == 0)
        ((IMPEL_GLOBAL cut *)p->cuts)[tile] = found;
    length_of(p); // to fault on a bad count, even if there are no offsets
}

#else

IMPEL_FN u64 first_window(const params *p)
{
    return p->first_offset - p->first_offset % CUT_ALIGNMENT;
}

IMPEL_FN cut cut_before(const params *p, u64 tile)
{
    const segment_list all = segments_of(p);
    cut found;
    found.element =
        tile == 0 ? p->first_offset
                  : min64(first_window(p) + tile * p->share, segment_start(p, all, all.count));
    found.segment = (found.element - p->first_offset) / p->row_length;
    return found;
}

IMPEL_FN void cut_walk(const params *p)
{
}

#endif
