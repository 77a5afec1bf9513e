// A template that the generator adds after each tester, which is a bound predicate. OWN(test)
// returns a flag for each of a work-item's elements that passes. Elements past the end fail.
IMPEL_FN item_flags OWN(test)(const params *p, tile_span span, const OWN(argument) * items)
{
    item_flags flags = 0;
    if (span.wide) {
        const u64 first = span.first + offset_of_item(0);
        UNROLLED (row, ROWS) {
            bool passed[PACK];
            OWN(pack)(p, first + row * LANES * PACK, items + row * PACK, passed);
            UNROLLED (k, PACK)
                flags |= (item_flags)passed[k] << (row * PACK + k);
        }
    } else if (PACK > 1 && PACK <= 4) {
        // A pack's elements share one branch, so that the predicate's loads for them overlap. For a
        // longer pack, that would take too many registers.
        UNROLLED (row, ROWS) {
            if (offset_of_item(row * PACK) >= span.count)
                continue;
            UNROLLED (k, PACK) {
                const u32 item = row * PACK + k;
                const bool passed = OWN(at)(p, index_of_item(span, item), items[item]);
                flags |= (item_flags)(passed & (offset_of_item(item) < span.count)) << item;
            }
        }
    } else {
        UNROLLED (item, ITEMS)
            if (offset_of_item(item) < span.count &&
                OWN(at)(p, span.first + offset_of_item(item), items[item]))
                flags |= (item_flags)1 << item;
    }
    return flags;
}
