// Follows each tiled writer: stores those of a work-item's ITEMS elements that are in the tile.
IMPEL_FN void OWN(store)(const params *p, tile_span span, const OWN(t) * items)
{
    if (span.wide) {
        const u64 first = span.first + offset_of_item(0);
        UNROLLED (row, ROWS)
            OWN(put_pack)(p, first + row * LANES * PACK, items + row * PACK);
    } else {
        UNROLLED (item, ITEMS)
            if (offset_of_item(item) < span.count)
                OWN(put)(p, span.first + offset_of_item(item), items[item]);
    }
}
