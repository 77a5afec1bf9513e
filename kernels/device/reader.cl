// Follows each tiled reader: loads a work-item's ITEMS elements of a tile that is not empty.
IMPEL_FN void OWN(load)(const params *p, tile_span span, OWN(t) * items)
{
    if (span.wide) {
        const u64 first = span.first + offset_of_item(0);
        UNROLLED (row, ROWS)
            OWN(pack)(p, first + row * LANES * PACK, items + row * PACK);
    } else {
        UNROLLED (item, ITEMS)
            items[item] = OWN(at)(p, index_of_item(span, item));
    }
}
