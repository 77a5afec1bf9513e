// Segmented scan: prefix sums within each segment. The scan is exclusive if it has an initial
// value, and otherwise inclusive.

typedef struct {
    segment_shared segments;
    window_shared window;
    chain_shared chain;
    link_t total;
} scan_shared;

IMPEL_FN void store_window(const params *p, segment_span span, input_t *items)
{
    if (is_wide(p, span)) {
        const u64 first = span.window + offset_of_item(0);
        UNROLLED (row, ROWS)
            output_put_pack(p, first + row * LANES * PACK, items + row * PACK);
    } else {
        output_trade(items);
        UNROLLED (item, ITEMS)
            if (traded_offset(item) - span.low < span.high - span.low)
                output_put(p, span.window + traded_offset(item), items[item]);
    }
}

IMPEL_FN void scan_tile(const params *p, IMPEL_LOCAL scan_shared *shared, u32 tile,
                        segment_list all, segment_span span)
{
    input_t items[ITEMS];
    load_window(p, span, all.length, items);
    const bool is_carried = carries_on(p, all, span);
    mark_edges(p, &shared->segments, all, span, !is_carried);
    link_t befores[ROWS];
    scan_window(p, &shared->window, &shared->segments, items, befores);

    const link_t total = total_of_window(p, &shared->total, &shared->segments,
                                         (span.high - 1) / PACK * PACK, items, befores);
    const bool writes = chain_announce(p, tile, total);
    const link_t carry = chain_before(p, &shared->chain, is_carried ? tile : 0, total);
    if (writes) {
        finish_window(p, &shared->segments, carry, befores, items);
        store_window(p, span, items);
    }
}

// Handles a tile without elements. It may still have empty segments to check, and it must publish a
// link because later tiles look back at it.
IMPEL_FN void pass_tile(const params *p, u32 tile, segment_list all, segment_span span)
{
    for (u64 segment = span.first_segment + impel_thread(); segment < span.end_segment;
         segment += GROUP)
        if (segment_start(p, all, segment) > segment_start(p, all, segment + 1))
            raise(p, FAULT_INDEX);
    ZEROED(link_t, nothing);
    nothing.restarts = 1;
    chain_announce(p, tile, nothing);
}

KERNEL(scan_segments)
{
    SHARED(scan_shared, shared);
    PARAMS(p);
    const u32 tile = chain_tile(p, &shared->chain);
    const segment_list all = segments_of(p);
    const segment_span span = span_of_segments(p, tile);
    if (span.high > span.low)
        scan_tile(p, shared, tile, all, span);
    else
        pass_tile(p, tile, all, span);
    end_tile();
}
