// A template that the generator adds after each tiled writer. OWN(x) stands for the writer's name
// followed by _x. OWN(store) stores those of a work-item's ITEMS elements that are in the tile, and
// may leave `items` in another order.
DEFINE_TRADE(OWN(trade), OWN(shuffle), OWN(t))

IMPEL_FN void OWN(store)(const params *p, tile_span span, OWN(t) * items)
{
    if (span.wide) {
        const u64 first = span.first + offset_of_item(0);
        UNROLLED (row, ROWS)
            OWN(put_pack)(p, first + row * LANES * PACK, items + row * PACK);
    } else {
        OWN(trade)(items);
        const u64 first = span.first + traded_offset(0);
        UNROLLED (item, ITEMS)
            if (traded_offset(item) < span.count)
                OWN(put)(p, first + (traded_offset(item) - traded_offset(0)), items[item]);
    }
}
