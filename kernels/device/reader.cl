// A template that the generator adds after each tiled reader. OWN(x) stands for the reader's name
// followed by _x. OWN(load) loads a work-item's ITEMS elements of a tile, which must not be empty.
DEFINE_TRADE(OWN(trade), OWN(shuffle), OWN(t))

IMPEL_FN void OWN(load)(const params *p, tile_span span, OWN(t) * items)
{
    if (span.wide) {
        const u64 first = span.first + offset_of_item(0);
        UNROLLED (row, ROWS)
            OWN(pack)(p, first + row * LANES * PACK, items + row * PACK);
    } else if (LONG_PACKS) {
        // With packs of over 16 bytes, neighbouring lanes would load elements too far apart for the
        // cache to make up for it. So load adjacent elements, and then trade them.
        UNROLLED (item, ITEMS)
            items[item] = OWN(at)(p, span.first + min32(traded_offset(item), span.count - 1));
        OWN(trade)(items);
    } else {
        UNROLLED (item, ITEMS)
            items[item] = OWN(at)(p, index_of_item(span, item));
    }
}
