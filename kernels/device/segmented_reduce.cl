// The total of each segment. A tile finishes the segments that lie within it. Of one that crosses
// tiles, each keeps its part, and a second kernel joins those. So no tile waits for another.

typedef struct __attribute__((aligned(16))) {
    input_t totals[TILE]; // only where a segment ends
    segment_shared segments;
} reduce_shared;

IMPEL_FN void deliver(const params *p, u64 segment, input_t total)
{
#if has_initial
    total = combine(p, initial_at(p, 0), total);
#endif
    output_put(p, segment, total);
}

IMPEL_FN void deliver_empty(const params *p, u64 segment)
{
#if has_initial
    output_put(p, segment, initial_at(p, 0));
#else
    ZEROED(input_t, nothing);
    output_put(p, segment, nothing);
#endif
}

// The tile that has the first element of a segment.
IMPEL_FN u64 tile_starting(const params *p, segment_list all, u64 segment, u64 begin)
{
#if EQUAL_ROWS
    return (begin - first_window(p)) / TILE;
#else
    const u64 step = begin - segment_start(p, all, 0) + segment;
    const u64 tile = min64(step / p->share, impel_group());
    return tile + (cut_before(p, tile + 1).element <= begin);
#endif
}

IMPEL_FN bool pack_has_end(IMPEL_LOCAL const segment_shared *shared, u32 row)
{
    const u32 after = offset_of_item(row * PACK) + PACK;
    return (starts_in_pack(shared, row) >> 1 | (shared->edges[after / 32] >> after % 32 & 1)) != 0;
}

// This is a barrier.
IMPEL_FN void total_window(const params *p, IMPEL_LOCAL reduce_shared *shared, segment_list all,
                           segment_span span)
{
    input_t items[ITEMS];
    load_window(p, span, all.length, items);
    mark_edges(p, &shared->segments, all, span, !carries_on(p, all, span));
    link_t befores[ROWS];
    scan_window(p, &shared->segments, items, befores);
    UNROLLED (row, ROWS) {
        if (!pack_has_end(&shared->segments, row))
            continue;
        const u32 place = offset_of_item(row * PACK);
        if (place > 0)
            extend_pack(p, befores[row].value, starts_in_pack(&shared->segments, row),
                        items + row * PACK);
        UNROLLED (k, PACK)
            shared->totals[place + k] = items[row * PACK + k];
    }
    impel_barrier();
}

// p->crossed[tile] is how many tiles back the first segment that ends in it began, or 0.
IMPEL_FN void note_parts(const params *p, IMPEL_LOCAL const reduce_shared *shared, segment_list all,
                         segment_span span)
{
    const u32 tile = impel_group();
    u32 crossed = 0;
    if (span.high > span.low)
        p->last_parts[tile] = shared->totals[span.high - 1];
    if (span.first_segment < span.end_segment && carries_on(p, all, span)) {
        const u64 begin = segment_start(p, all, span.first_segment);
        const u64 end = segment_start(p, all, span.first_segment + 1);
        crossed = tile - (u32)min64(tile_starting(p, all, span.first_segment, begin), tile);
        p->first_parts[tile] = shared->totals[(end - 1 - span.window) % TILE];
    }
    p->crossed[tile] = crossed;
}

IMPEL_FN void deliver_segments(const params *p, IMPEL_LOCAL const reduce_shared *shared,
                               segment_list all, segment_span span)
{
    for (u64 segment = span.first_segment + impel_thread(); segment < span.end_segment;
         segment += GROUP) {
        const u64 begin = segment_start(p, all, segment);
        const u64 end = segment_start(p, all, segment + 1);
        const u32 last = (u32)(end - 1 - span.window);
        if (!EQUAL_ROWS && begin > end)
            raise(p, FAULT_INDEX);
        if (!EQUAL_ROWS && (begin >= end || last >= span.high))
            deliver_empty(p, segment);
        else if (begin >= span.window + span.low)
            deliver(p, segment, shared->totals[last]);
    }
}

KERNEL(reduce_segments)
{
    SHARED(reduce_shared, shared);
    PARAMS(p);
    const segment_list all = segments_of(p);
    const segment_span span = span_of_segments(p, impel_group());
    if (span.high > span.low)
        total_window(p, shared, all, span);
    if (impel_thread() == GROUP - 1)
        note_parts(p, shared, all, span);
    deliver_segments(p, shared, all, span);
    end_tile();
}

// The parts that the `count` tiles from `first` on left. Each lane folds a run of them, and the
// last lane that has any gets the total.
IMPEL_FN input_t join_last_parts(const params *p, u32 first, u32 count, u32 each)
{
    const u32 own = min32(lane() * each, count - 1);
    const u32 end = min32(own + each, count);
    input_t total = p->last_parts[first + own];
    for (u32 i = own + 1; i < end; i++)
        total = combine(p, total, p->last_parts[first + i]);
    return scan_lanes(p, total, 0, LANES);
}

// Each sub-group looks after one tile.
KERNEL(join_parts)
{
    PARAMS(p);
    const u64 tile = (u64)impel_group() * SUBGROUPS + subgroup();
    const u32 count = tile < p->step ? p->crossed[tile] : 0;
    if (count > 0) {
        const u64 segment = cut_before(p, tile).segment;
        const input_t last = p->first_parts[tile];
        const u32 each = (count + LANES - 1) / LANES;
        const input_t before = join_last_parts(p, (u32)tile - count, count, each);
        if (lane() == (count - 1) / each)
            deliver(p, segment, combine(p, before, last));
    }
}
