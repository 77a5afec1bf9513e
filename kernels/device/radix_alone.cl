// An input of one tile needs one launch. Its keys stay in registers between passes.

KERNEL(radix_alone)
{
    SHARED(sweep_shared, shared);
    PARAMS(p);
    const tile_span span = span_of(p, 0, length_of(p));
    bits_t keys[ITEMS];
    load_keys(p, p->keys, span, keys);
    for (u32 pass = 0; pass < p->passes; pass++) {
        const digit_place place = place_of(p, pass);
        u32 ranks[(ITEMS + 1) / 2];
        sort_keys(p, shared, count_digits(p, shared, place, keys), keys, ranks);
        impel_barrier();
        UNROLLED (item, ITEMS)
            keys[item] = shared->sorted.keys[offset_of_item(item)];
        if (HAS_VALUES) {
            sort_values(shared, p->values, span, ranks);
            UNROLLED (item, ITEMS)
                if (offset_of_item(item) < span.count)
                    p->values[offset_of_item(item)] = shared->sorted.values[offset_of_item(item)];
        }
    }
    UNROLLED (item, ITEMS)
        if (offset_of_item(item) < span.count)
            p->keys[offset_of_item(item)] = keys[item];
}
