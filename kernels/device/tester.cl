// Follows each tester: tests a work-item's elements of a tile. Those past the end fail.
IMPEL_FN void OWN(test)(const params *p, tile_span span, const OWN(argument) * items, bool *passed)
{
    if (span.wide) {
        const u64 first = span.first + offset_of_item(0);
        UNROLLED (row, ROWS)
            OWN(pack)(p, first + row * LANES * PACK, items + row * PACK, passed + row * PACK);
    } else {
        UNROLLED (item, ITEMS)
            passed[item] = offset_of_item(item) < span.count &&
                           OWN(at)(p, span.first + offset_of_item(item), items[item]);
    }
}
