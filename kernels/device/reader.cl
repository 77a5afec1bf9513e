// Follows each tiled reader: loads a work-item's ITEMS elements of a tile that is not empty.
DEFINE_TRADE(OWN(trade), OWN(shuffle), OWN(t))

IMPEL_FN void OWN(load)(const params *p, tile_span span, OWN(t) * items)
{
    if (span.wide) {
        const u64 first = span.first + offset_of_item(0);
        UNROLLED (row, ROWS)
            OWN(pack)(p, first + row * LANES * PACK, items + row * PACK);
    } else if (LONG_PACKS) {
        // The cache copes with loads that are closer together than these would be.
        UNROLLED (item, ITEMS)
            items[item] = OWN(at)(p, span.first + min32(traded_offset(item), span.count - 1));
        OWN(trade)(items);
    } else {
        UNROLLED (item, ITEMS)
            items[item] = OWN(at)(p, index_of_item(span, item));
    }
}
