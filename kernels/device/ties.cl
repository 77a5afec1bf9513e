// Finishes a sort of 64-bit keys that skipped the low digits (see radix_sample.cl). Only keys whose
// leading digits are equal can still be out of order, and such runs of ties are nearly always
// short.
//
// First each tile is sorted, which usually takes a few rounds of odd-even transposition. A run can
// then be out of order only where it crosses from one tile into the next. Such runs are sorted once
// more, or if they are longer than a tile, are listed for the radix sort of long segments.

IMPEL_FN entry load_entry(const params *p, bool from_spare, u64 i)
{
    entry found;
#if HAS_VALUES
    LOAD_ELEMENT(value_t, found.value, from_spare ? p->spare_values : p->values, i)
#endif
#if MAPS_KEYS
    found.key = key_of(p, found.value) ^ COMPARED_FLIP(p);
#else
    found.key = (from_spare ? p->spare_keys : p->keys)[i] ^ COMPARED_FLIP(p);
#endif
    return found;
}

IMPEL_FN void store_entry(const params *p, u64 i, entry stored)
{
    if (!MAPS_KEYS)
        p->keys[i] = stored.key ^ COMPARED_FLIP(p);
#if HAS_VALUES
    STORE_ELEMENT(value_t, p->values, i, stored.value)
#endif
}

// Sorts `count` elements from index `first` on, into the caller's arrays, and prefetches from index
// `next` on. Starts with a barrier, and has another before it stores.
IMPEL_FN void sort_stretch(const params *p, IMPEL_LOCAL local_sort_shared *shared, bool from_spare,
                           u64 first, u32 count, u64 next)
{
    entry items[ITEMS];
    impel_barrier();
    load_items(p, shared, from_spare, first, count, items);
    prefetch_entries(p, from_spare, next, length_of(p));
    const u32 starts = starts_within(0, count);
    const transposed result = transpose_items(p, shared, items, starts, LONGEST_TRANSPOSED, true);
    const bool must_store = result.has_moved || from_spare;
    if (!result.is_sorted)
        merge_segments(p, shared, items, starts, 0, count);
    else if (must_store)
        stage_items(shared, items);
    if (must_store)
        store_entries(p, shared, first, count);
}

// The header of the list of runs that cross tiles and are out of order. At most one such run can
// start in each tile.
typedef struct {
    u32 count;
    u32 unused[3];
} crossing_list;

IMPEL_FN IMPEL_GLOBAL crossing_list *crossings_of(const params *p)
{
    return (IMPEL_GLOBAL crossing_list *)p->crossings;
}

IMPEL_FN IMPEL_GLOBAL listed_segment *crossing_runs_of(const params *p)
{
    return (IMPEL_GLOBAL listed_segment *)(crossings_of(p) + 1);
}

IMPEL_FN u64 tied_length(const params *p)
{
    return leading_of(p)->first_pass > 0 ? length_of(p) : 0;
}

// The launch has p->launch_value groups, which each loop over tiles.
KERNEL(order_tiles)
{
    SHARED(local_sort_shared, shared);
    PARAMS(p);
    const u64 length = tied_length(p);
    const bool from_spare = leading_of(p)->is_in_spare != 0;
    clear_long_list(p);
    if (impel_group() == 0 && impel_thread() == 0)
        crossings_of(p)->count = 0;
    IMPEL_ROLLED
    for (u64 tile = impel_group(); tile * TILE < length; tile += p->launch_value) {
        if (impel_thread() == 0)
            p->is_claimed[tile] = 0;
        sort_stretch(p, shared, from_spare, tile * TILE, (u32)min64(length - tile * TILE, TILE),
                     (tile + p->launch_value) * TILE);
    }
    end_tile();
}

IMPEL_FN bits_t leading_digits(const params *p, u64 i)
{
    const u32 shift = (u32)p->begin_bit + leading_of(p)->first_pass * DIGIT_BITS;
    return (number_of(place_of(p, 0), key_at(p, i)) & p->compared_bits) >> shift;
}

// How many keys directly after key `from` tie with it, up to `most`. With a `direction` of -1, it
// counts those before. This is a galloping search: the stride doubles, and then halves.
IMPEL_FN u64 count_ties(const params *p, u64 from, u64 direction, u64 most)
{
    const bits_t digits = leading_digits(p, from);
    u64 count = 0;
    bool grows = true;
    for (u64 stride = 1; stride > 0; stride = grows ? 2 * stride : stride / 2) {
        if (count + stride <= most &&
            leading_digits(p, from + (count + stride) * direction) == digits)
            count += stride;
        else
            grows = false;
    }
    return count;
}

// Each work-item checks one boundary between tiles, and lists the run there if it is out of order.
KERNEL(find_crossings)
{
    PARAMS(p);
    const u64 length = tied_length(p);
    const u64 at = ((u64)impel_group() * GROUP + impel_thread() + 1) * TILE;
    if (at < length && less(p, load_entry(p, false, at).key, load_entry(p, false, at - 1).key)) {
        listed_segment run;
        run.begin = at - count_ties(p, at, ~0UL, at);
        run.length = at - run.begin + 1 + count_ties(p, at, 1, length - 1 - at);
        if (impel_exchange32(&p->is_claimed[run.begin / TILE], 1U) == 0)
            crossing_runs_of(p)[impel_add32(&crossings_of(p)->count, 1U)] = run;
    }
}

KERNEL(order_crossings)
{
    SHARED(local_sort_shared, shared);
    PARAMS(p);
    const u32 count = crossings_of(p)->count;
    IMPEL_ROLLED
    for (u32 i = impel_group(); i < count; i += (u32)p->launch_value) {
        const listed_segment run = crossing_runs_of(p)[i];
        if (run.length > TILE && impel_thread() == 0)
            list_long_segment(p, run.begin, run.length);
        if (run.length <= TILE)
            sort_stretch(p, shared, false, run.begin, (u32)run.length, length_of(p));
    }
    end_tile();
}
