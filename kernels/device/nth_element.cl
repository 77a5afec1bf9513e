// The last launch of nth_element. The radix select has found the key of the rank. This writes the
// elements with lesser keys, then those with that key, and then the rest. Each of these three parts
// keeps the order of the input, so the rank gets the element that a stable sort would put there.

typedef struct {
    keys_t keys[TILE];
    u16 sources[has_values ? TILE : 2]; // where in the tile each of `keys` came from
    interval found;
    u32 earlier[2]; // counts keys in earlier shares: [0] the lesser, [1] the lesser and the equal
    tree_shared tree;
} place_shared;

// A number for each of the three parts.
typedef struct {
    u32 lesser;
    u32 equal;
    u32 greater;
} parts;

// Where the share's first element of each part goes in the output. Contains a barrier.
IMPEL_FN parts first_targets(const params *p, IMPEL_LOCAL place_shared *shared, interval found,
                             share own)
{
    u32 below = 0;
    u32 not_above = 0;
    for (u32 group = impel_thread(); group < impel_group(); group += GROUP) {
        below += starts_of_share(p, group)[found.bin];
        not_above += starts_of_share(p, group)[found.bin + 1];
    }
    if (not_above > 0) {
        impel_local_add32(&shared->earlier[0], below);
        impel_local_add32(&shared->earlier[1], not_above);
    }
    impel_barrier();
    const parts targets = {shared->earlier[0],
                           found.begin + shared->earlier[1] - shared->earlier[0],
                           found.end + own.first_tile * TILE - shared->earlier[1]};
    return targets;
}

// Arranges the tile's keys in local memory as the three parts, and returns their lengths. The
// padding of the last tile goes after them. Contains barriers.
IMPEL_FN parts arrange_tile(const params *p, IMPEL_LOCAL place_shared *shared, interval found,
                            tile_span span)
{
    keys_t keys[ITEMS];
    load_copied_keys(p, span, keys);
    item_flags lesser = 0;
    item_flags equal = 0;
    UNROLLED (item, ITEMS) {
        const number_t number = number_for(p, keys[item]);
        const bool exists = offset_of_item(item) < span.count;
        lesser |= (item_flags)(exists && number < found.low) << item;
        equal |= (item_flags)(exists && number - found.low <= found.high - found.low) << item;
    }

    // One sum counts both: the lesser keys in its low half, and the equal ones in its high half.
    tree sums;
    UNROLLED (row, ROWS)
        sums.lanes[row] = count_in_row(lesser, row) | count_in_row(equal, row) << 16;
    const u32 both = sum_tile(p, &shared->tree, &sums);
    const parts lengths = {both & 0xffff, both >> 16, span.count - (both & 0xffff) - (both >> 16)};
    const prefix none = {0, true};
    prefix packs[ROWS];
    prefix_tile(p, &shared->tree, &sums, none, packs);
    UNROLLED (row, ROWS) {
        const u32 before = packs[row].value;
        parts next = {before & 0xffff, lengths.lesser + (before >> 16)};
        next.greater = 2 * lengths.lesser + lengths.equal + offset_of_item(row * PACK) -
                       next.lesser - next.equal;
        UNROLLED (i, PACK) {
            const u32 item = row * PACK + i;
            const u32 at = flag_of(lesser, item)  ? next.lesser++
                           : flag_of(equal, item) ? next.equal++
                                                  : next.greater++;
            shared->keys[at] = keys[item];
            if (has_values)
                shared->sources[at] = (u16)offset_of_item(item);
        }
    }
    impel_barrier();
    return lengths;
}

// The output index for position `at` of an arranged tile.
IMPEL_FN u32 target_of(parts targets, parts lengths, u32 at)
{
    const u32 not_greater = lengths.lesser + lengths.equal;
    return at + (at < lengths.lesser ? targets.lesser
                 : at < not_greater  ? targets.equal - lengths.lesser
                                     : targets.greater - not_greater);
}

IMPEL_FN void write_tile(const params *p, IMPEL_LOCAL const place_shared *shared, tile_span span,
                         parts targets, parts lengths)
{
    for (u32 at = impel_thread(); at < span.count; at += GROUP)
        keys_out_put(p, target_of(targets, lengths, at), shared->keys[at]);
#if has_values
    IMPEL_ROLLED
    for (u32 first = impel_thread(); first < span.count; first += MOVED * GROUP) {
        values_t values[MOVED];
        UNROLLED (i, MOVED) {
            const u32 source = shared->sources[min32(first + i * GROUP, span.count - 1)];
            LOAD_ELEMENT(values_t, values[i], p->copied_values, span.first + source)
        }
        UNROLLED (i, MOVED)
            if (first + i * GROUP < span.count)
                values_out_put(p, target_of(targets, lengths, first + i * GROUP), values[i]);
    }
#endif
}

IMPEL_FN void place_share(const params *p, IMPEL_LOCAL place_shared *shared, u64 length)
{
    if (impel_thread() == 0)
        shared->earlier[0] = shared->earlier[1] = 0;
    const interval found = interval_after(p, &shared->found, p->passes - 1, sought_rank(p, length));
    const share own = own_share(p, length);
    parts targets = first_targets(p, shared, found, own);
    IMPEL_ROLLED
    for (u32 tile = own.first_tile; tile < own.end_tile; tile++) {
        const tile_span span = span_of(p, tile, length);
        const parts lengths = arrange_tile(p, shared, found, span);
        write_tile(p, shared, span, targets, lengths);
        targets.lesser += lengths.lesser;
        targets.equal += lengths.equal;
        targets.greater += lengths.greater;
    }
}

KERNEL(place_elements)
{
    SHARED(place_shared, shared);
    PARAMS(p);
    const u64 length = length_of(p);
    if (length > 0)
        place_share(p, shared, length);
    end_tile();
}
