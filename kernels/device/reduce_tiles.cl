// Segmented reduction by tiles. A group does a segmented scan of its tile, and writes out the
// running totals at which segments end. segment_parts.cl finishes the segments that cross tiles.

typedef struct __attribute__((aligned(16))) {
    input_t totals[TILE]; // running totals; only written for packs in which a segment ends
    segment_shared segments;
    window_shared window;
} reduce_shared;

IMPEL_FN bool pack_has_end(IMPEL_LOCAL const segment_shared *shared, u32 row)
{
    const u32 after = offset_of_item(row * PACK) + PACK;
    return (starts_in_pack(shared, row) >> 1 | (shared->edges[after / 32] >> after % 32 & 1)) != 0;
}

// Scans the tile, and stores the running totals in shared->totals. Ends with a barrier.
IMPEL_FN void total_window(const params *p, IMPEL_LOCAL reduce_shared *shared, segment_list all,
                           segment_span span)
{
    input_t items[ITEMS];
    load_window(p, span, all.length, items);
    mark_edges(p, &shared->segments, all, span, !carries_on(p, all, span));
    link_t befores[ROWS];
    scan_window(p, &shared->window, &shared->segments, items, befores);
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

// The offset after a segment's last element in the tile, or 0 if it has no elements there.
IMPEL_FN u32 end_in_tile(segment_span span, segment_bounds bounds)
{
    const u64 begin = bounds.begin > span.window + span.low ? bounds.begin : span.window + span.low;
    const u64 end = min64(bounds.end, span.window + span.high);
    return begin < end ? (u32)(end - span.window) : 0;
}

// Saves the partial totals of the segment that began before the tile, and of the one that goes on
// after it. join_parts combines them later.
IMPEL_FN void keep_parts(const params *p, IMPEL_LOCAL const reduce_shared *shared, segment_list all,
                         segment_span span)
{
    p->crossed[impel_group()] = 0;
    if (span.first_segment < span.end_segment && carries_on(p, all, span)) {
        const u32 end = end_in_tile(span, bounds_of(p, span.first_segment));
        if (end > 0)
            keep_first_part(p, all, impel_group(), span.first_segment, shared->totals[end - 1]);
    }
    if (span.high > span.low)
        p->last_parts[impel_group()] = shared->totals[span.high - 1];
}

IMPEL_FN void finish_segment(const params *p, IMPEL_LOCAL const reduce_shared *shared,
                             segment_span span, u64 segment, segment_bounds bounds)
{
    const u32 end = end_in_tile(span, bounds);
    if (bounds.begin < span.window + span.low)
        return;
    if (EQUAL_ROWS || end > 0)
        deliver(p, segment, shared->totals[end - 1]);
    else
        deliver_empty(p, segment);
}

IMPEL_FN void finish_segments(const params *p, IMPEL_LOCAL const reduce_shared *shared,
                              segment_list all, segment_span span)
{
    for (u64 first = span.first_segment + impel_thread(); first < span.end_segment;
         first += BOUNDS_AT_ONCE * GROUP) {
        segment_bounds bounds[BOUNDS_AT_ONCE];
        load_bounds(p, first, span.end_segment, bounds);
        UNROLLED (i, BOUNDS_AT_ONCE) {
            if (!are_good(all, bounds[i]))
                raise(p, FAULT_INDEX);
            else if (first + i * GROUP < span.end_segment)
                finish_segment(p, shared, span, first + i * GROUP, bounds[i]);
        }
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
        keep_parts(p, shared, all, span);
    finish_segments(p, shared, all, span);
    end_tile();
}
