// Finishes the segments that cross from one tile into another, for reduce_tiles.cl. Each tile, here
// called a share of the walk (see segment_cuts.cl), stores its partial total of such a segment, and
// a second kernel combines those. So no tile waits for another.

// The share that has the first element of a segment, which ends in share `ending`.
IMPEL_FN u64 share_starting(const params *p, segment_list all, u64 ending, u64 segment, u64 begin)
{
#if EQUAL_ROWS
    return (begin - first_window(p)) / p->share;
#else
    const u64 walked = begin - segment_start(p, all, 0) + segment;
    const u64 share = min64(walked / p->share, ending);
    // The next cut lies in this segment, and may have moved back to its start: see find_cut.
    const u64 reached = begin + (share + 1) * p->share - walked;
    return share + (share < ending && reached - reached % CUT_ALIGNMENT <= begin);
#endif
}

// Stores the partial total of the first segment that ends in a share. p->crossed[share] gets how
// many shares earlier that segment began. It is 0 if there is nothing to join.
IMPEL_FN void keep_first_part(const params *p, segment_list all, u32 share, u64 segment,
                              input_t total)
{
    const u64 starting = share_starting(p, all, share, segment, segment_start(p, all, segment));
    p->crossed[share] = share - (u32)min64(starting, share);
    p->first_parts[share] = total;
}

// Lane 0 gets the total of p->last_parts for the `count` shares from `first` on.
IMPEL_FN input_t join_last_parts(const params *p, u32 first, u32 count)
{
    const u32 each = (count + LANES - 1) / LANES;
    const u32 own = min32(lane() * each, count - 1);
    const u32 end = min32(own + each, count);
    input_t total = p->last_parts[first + own];
    for (u32 i = own + 1; i < end; i++)
        total = combine(p, total, p->last_parts[first + i]);
    return total_team(p, total, LANES, (count + each - 1) / each);
}

// There are p->launch_value shares. Each sub-group finishes the segment that crosses into one share
// and ends there, if there is one.
KERNEL(join_parts)
{
    PARAMS(p);
    const u64 share = (u64)impel_group() * SUBGROUPS + subgroup();
    const u32 count = share < p->launch_value ? p->crossed[share] : 0;
    if (count > 0) {
        const u64 segment = cut_before(p, share).segment;
        const input_t last = p->first_parts[share];
        const input_t before = join_last_parts(p, (u32)share - count, count);
        if (lane() == 0)
            deliver(p, segment, combine(p, before, last));
    }
}
