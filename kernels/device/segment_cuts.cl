// Divides segments among tiles so that all tiles have equal work, whether the segments are empty or
// giant.
//
// Think of a walk that passes each element of a segment and then the segment's end, for all
// segments in order. Each of those is one position of the walk, and every tile takes p->share
// positions. The boundary between two tiles is called a cut.

// Where a tile starts.
typedef struct {
    u64 element;
    u64 segment; // the first segment that has not ended before that element
} cut;

#if !EQUAL_ROWS

IMPEL_FN cut cut_before(const params *p, u64 tile)
{
    return ((IMPEL_GLOBAL const cut *)p->cuts)[tile];
}

// How many segments end within the first `walked` positions of the walk. Each `team` adjacent lanes
// search together: they pass the same `walked`, and probe evenly spaced segments.
IMPEL_FN u64 segments_ended(const params *p, segment_list all, u64 start, u64 walked, u32 team)
{
    const lane_mask own_team = ~(lane_mask)0 >> (8 * sizeof(lane_mask) - team)
                                                    << lane() / team * team;
    u64 low = 0;
    for (u64 high = all.count; vote(low < high);) {
        const u64 stride = divide_up(high - low, team + 1);
        const u64 probe = low + (lane() % team + 1) * stride - 1;
        const u32 passed =
            count_lanes(own_team & vote(low < high && probe < high &&
                                        segment_start(p, all, probe + 1) - start + probe < walked));
        if (low < high && passed < team)
            high = min64(high, low + (passed + 1) * stride - 1);
        low += passed * stride;
    }
    return low;
}

// Finds where a tile starts. A cut inside a segment is moved back to a multiple of CUT_ALIGNMENT,
// or to the segment's start if that is nearer, so that the tile can use wide loads.
IMPEL_FN cut find_cut(const params *p, u64 tile, u32 team)
{
    const segment_list all = segments_of(p);
    const u64 start = segment_start(p, all, 0);
    const u64 walked = tile * p->share;
    cut found;
    found.segment = segments_ended(p, all, start, walked, team);
    if (tile == p->cut_count - 1)
        found.segment = all.count;
    const u64 begin = segment_start(p, all, found.segment);
    const u64 end = segment_start(p, all, min64(found.segment + 1, all.count));
    const u64 reached = start + walked - found.segment;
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
        found = find_cut(p, tile, LANES);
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

#ifndef FINDS_OWN_CUTS
#define FINDS_OWN_CUTS 0
#endif

DEFINE_SHUFFLE(shuffle_cut, cut)

// Gets the cuts at a tile's two ends. All the lanes of a sub-group call this together. With
// FINDS_OWN_CUTS no earlier kernel has found them, so each half of the sub-group searches for one.
// One work-item of the tile then passes `keeps`, and stores the first cut for later kernels.
IMPEL_FN void cuts_around(const params *p, u64 tile, bool keeps, cut *from, cut *to)
{
#if FINDS_OWN_CUTS
    cut found = {0, 0};
    if (offset_count(p) > 0)
        found = find_cut(p, tile + lane() / (LANES / 2), LANES / 2);
    *from = shuffle_cut(found, 0);
    *to = shuffle_cut(found, LANES - 1);
    if (keeps)
        ((IMPEL_GLOBAL cut *)p->cuts)[tile] = *from;
#else
    *from = cut_before(p, tile);
    *to = cut_before(p, tile + 1);
#endif
}
