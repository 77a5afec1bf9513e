// The map primitive: output[i] = input[i]. It does not matter which work-item gets which element,
// so a row spans the whole group instead of one sub-group. Accesses are then coalesced with or
// without sub-groups.

IMPEL_FN void map_tile(const params *p, tile_span span)
{
    input_t items[ITEMS];
    if (span.wide) {
        const u64 first = span.first + impel_thread() * PACK;
        UNROLLED (row, ROWS)
            input_pack(p, first + row * GROUP * PACK, items + row * PACK);
        UNROLLED (row, ROWS)
            output_put_pack(p, first + row * GROUP * PACK, items + row * PACK);
    } else if (span.count == TILE) {
        const u64 first = span.first + impel_thread();
        UNROLLED (item, ITEMS)
            items[item] = input_at(p, first + item * GROUP);
        UNROLLED (item, ITEMS)
            output_put(p, first + item * GROUP, items[item]);
    } else {
        for (u32 at = impel_thread(); at < span.count; at += GROUP)
            output_put(p, span.first + at, input_at(p, span.first + at));
    }
}

// TAKES_TURNS is set if the length is only known on the device. Most tiles may then be empty, so
// only p->launch_value groups are launched, and each loops over tiles.
KERNEL(map_tiles)
{
    PARAMS(p);
    const u64 length = length_of(p);
#if TAKES_TURNS
    IMPEL_ROLLED
    for (u64 tile = impel_group(); tile * TILE < length; tile += p->launch_value)
        map_tile(p, span_of(p, tile, length));
#else
    map_tile(p, span_of(p, impel_group(), length));
#endif
}
