// The select primitive (stream compaction). It writes out the elements that pass a test, and the
// rejected ones too if they have an output. A tile compacts its elements in local memory while it
// waits for its offset in the output, and then writes them in order.
//
// With IN_PLACE, a tile writes over its own input and that of earlier tiles. This is safe because a
// tile publishes its count only once its elements are in local memory, and learns its offset only
// after all earlier tiles have published theirs.

typedef struct {
    input_t compacted[TILE];
    tree_shared tree;
    chain_shared chain;
} select_shared;

IMPEL_FN item_flags read_tile(const params *p, tile_span span, input_t *items)
{
    input_load(p, span, items);
    prefetch_inputs(p, span.first / TILE, length_of(p));
    return keep_test(p, span, items);
}

// Compacts the tile into local memory: first the elements that passed, then the rejected ones if
// they have an output.
IMPEL_FN void compact_tile(const params *p, IMPEL_LOCAL select_shared *shared, const tree *sums,
                           u32 kept, const input_t *items, item_flags passed)
{
    const prefix none = {0, true};
    prefix packs[ROWS];
    prefix_tile(p, &shared->tree, sums, none, packs);
    UNROLLED (item, ITEMS) {
        const u32 rank = packs[item / PACK].value;
        if (flag_of(passed, item) || has_rejected)
            shared->compacted[flag_of(passed, item) ? rank : kept + offset_of_item(item) - rank] =
                items[item];
        packs[item / PACK].value += flag_of(passed, item);
    }
}

// The tile keeps `kept` elements, and earlier tiles have kept `before`.
IMPEL_FN void write_tile(const params *p, IMPEL_LOCAL const select_shared *shared, tile_span span,
                         u64 length, u32 kept, u64 before)
{
    const u32 written = room_for(kept, before, p->selected_capacity);
    for (u32 at = impel_thread(); at < written; at += GROUP)
        selected_put(p, before + at, shared->compacted[at]);
#if has_rejected
    const u32 dropped = room_for(span.count - kept, span.first - before, p->rejected_capacity);
    for (u32 at = impel_thread(); at < dropped; at += GROUP)
        rejected_put(p, span.first - before + at, shared->compacted[kept + at]);
#endif
    const u64 total = before + kept;
    if (impel_thread() == 0 && span.first + span.count == length)
        report_count(p, total,
                     total <= p->selected_capacity &&
                         (!has_rejected || length - total <= p->rejected_capacity));
}

IMPEL_FN void select_tile(const params *p, IMPEL_LOCAL select_shared *shared, u32 tile,
                          tile_span span, u64 length)
{
    input_t items[ITEMS];
    const item_flags passed = span.wide ? read_tile(p, known_as(span, true), items)
                                        : read_tile(p, known_as(span, false), items);

    tree sums;
    UNROLLED (row, ROWS)
        sums.lanes[row] = count_in_row(passed, row);
    const u32 kept = sum_tile(p, &shared->tree, &sums);
#if IN_PLACE
    compact_tile(p, shared, &sums, kept, items, passed);
    impel_barrier();
#endif
    const bool writes = chain_announce(p, tile, kept);
    if (writes && !IN_PLACE)
        compact_tile(p, shared, &sums, kept, items, passed);
    const u64 before = chain_before(p, &shared->chain, tile, kept);
    if (writes)
        write_tile(p, shared, span, length, kept, before);
}

KERNEL(select_tiles)
{
    SHARED(select_shared, shared);
    PARAMS(p);
    const u32 tile = chain_tile(p, &shared->chain);
    const u64 length = length_of(p);
    const tile_span span = span_of(p, tile, length);
    if (span.count > 0)
        select_tile(p, shared, tile, span, length);
    else if (tile == 0 && impel_thread() == 0 && p->launch_value == WRITES_OUTPUT)
        report_count(p, 0, true);
    end_tile();
}
