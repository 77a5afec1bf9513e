// Loads a tile's keys for radix_count.cl and radix_sweep.cl. Each sub-group gets a contiguous part
// of the tile, in rows of one key for each lane, which is how radix_tile.cl ranks them.

// How many keys each work-item has. When segments are sorted, the last tile of each may be mostly
// empty. It then uses fewer rows, which spreads its keys over all the sub-groups and takes less
// time.
#define ROWS_AT_ONCE 4
IMPEL_FN u32 rows_of(tile_span span)
{
    return WHOLE_INPUT
               ? ITEMS
               : min32((u32)divide_up(span.count, ROWS_AT_ONCE * GROUP) * ROWS_AT_ONCE, ITEMS);
}

#define EACH_KEY(item, span) \
    IMPEL_UNROLL             \
    for (u32 item = 0; item < ITEMS && (item % ROWS_AT_ONCE != 0 || item < rows_of(span)); item++)

// Where in the tile the work-item's first key is. The others follow LANES apart.
IMPEL_FN u32 first_place(tile_span span)
{
    return subgroup() * rows_of(span) * LANES + lane();
}

#if MAPS_KEYS

// Positions past the end repeat the tile's last value, but get a key that sorts last.
IMPEL_FN void load_keys(const params *p, buffers from, tile_span span, bits_t *keys,
                        value_t *values)
{
    IMPEL_GLOBAL const value_t *const first = from.values + span.first;
    if (span.count == TILE) {
        UNROLLED (item, ITEMS) {
            LOAD_ELEMENT(value_t, values[item], first + first_place(span), item * LANES)
        }
    } else {
        UNROLLED (item, ITEMS)
            values[item] = first[min32(first_place(span) + item * LANES, span.count - 1)];
    }
    UNROLLED (item, ITEMS)
        keys[item] =
            first_place(span) + item * LANES < span.count ? key_of(p, values[item]) : last_key(p);
}

#else

// The values are not loaded until the keys have been written.
IMPEL_FN void load_keys(const params *p, buffers from, tile_span span, bits_t *keys,
                        value_t *unused)
{
    IMPEL_GLOBAL const bits_t *const own = from.keys + span.first + first_place(span);
    if (span.count == TILE) {
        UNROLLED (item, ITEMS)
            keys[item] = own[item * LANES];
    } else {
        UNROLLED (item, ITEMS)
            keys[item] = item < rows_of(span) && first_place(span) + item * LANES < span.count
                             ? own[item * LANES]
                             : last_key(p);
    }
}

#endif
