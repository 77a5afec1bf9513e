// Finds the index of the first least key, of the first greatest, or both. A fixed number of groups
// loop over the tiles, and each work-item keeps the best key that it has seen. A second kernel, of
// one group, then compares the groups' results.
//
// Every work-item starts with the key at index 0 as its best, so no identity is needed. That is
// safe because the lowest index wins any tie.

typedef struct {
    keys_t key;
    tally_t index;
    IMPEL_LAST_MEMBER
} entry;

typedef struct {
    entry least;
    entry greatest;
} extremes;

DEFINE_SHUFFLE(shuffle_entry, entry)

typedef struct {
    extremes found[SUBGROUPS];
} extremes_shared;

#define NO_ITEM ITEMS

IMPEL_FN bool beats(const params *p, bool wants_greatest, keys_t key, keys_t best)
{
    return wants_greatest ? less(p, best, key) : less(p, key, best);
}

// A work-item visits its keys in index order, so a key that only equals the best never replaces it.
IMPEL_FN entry best_so_far(const params *p, bool wants_greatest, entry best, tile_span span,
                           const keys_t *keys)
{
    u32 leader = NO_ITEM;
    UNROLLED (item, ITEMS) {
        if (beats(p, wants_greatest, keys[item], best.key)) {
            best.key = keys[item];
            leader = item;
        }
    }
    if (leader != NO_ITEM)
        best.index = (tally_t)index_of_item(span, leader);
    return best;
}

IMPEL_FN extremes visit_tile(const params *p, extremes found, tile_span span)
{
    keys_t keys[ITEMS];
    keys_load(p, span, keys);
    prefetch_next_turn(p, span.first / TILE, length_of(p));
    if (has_least)
        found.least = best_so_far(p, false, found.least, span, keys);
    if (has_greatest)
        found.greatest = best_so_far(p, true, found.greatest, span, keys);
    return found;
}

IMPEL_FN entry winner(const params *p, bool wants_greatest, entry a, entry b)
{
    const bool in_order = a.index < b.index;
    const entry earlier = in_order ? a : b;
    const entry later = in_order ? b : a;
    return beats(p, wants_greatest, later.key, earlier.key) ? later : earlier;
}

IMPEL_FN extremes joined(const params *p, extremes a, extremes b)
{
    if (has_least)
        a.least = winner(p, false, a.least, b.least);
    if (has_greatest)
        a.greatest = winner(p, true, a.greatest, b.greatest);
    return a;
}

// Leaves the group's extremes in shared->found[0]. Contains a barrier.
IMPEL_FN void join_group(const params *p, IMPEL_LOCAL extremes_shared *shared, extremes found)
{
    IMPEL_ROLLED
    for (u32 distance = 1; distance < LANES; distance *= 2) {
        extremes other = found;
        if (has_least)
            other.least = shuffle_entry(found.least, lane() ^ distance);
        if (has_greatest)
            other.greatest = shuffle_entry(found.greatest, lane() ^ distance);
        found = joined(p, found, other);
    }
    const u32 own = impel_thread();
    if (lane() == 0)
        shared->found[subgroup()] = found;
    impel_barrier();
    IMPEL_ROLLED
    for (u32 distance = SUBGROUPS / 2; distance > 0; distance /= 2) {
        if (own < distance)
            shared->found[own] = joined(p, shared->found[own], shared->found[own + distance]);
        impel_barrier();
    }
}

IMPEL_FN extremes first_key(const params *p)
{
    const entry first = {keys_at(p, 0), 0};
    const extremes both = {first, first};
    return both;
}

IMPEL_FN void deliver(const params *p, u64 least, u64 greatest)
{
#if has_least
    least_put(p, 0, least);
#endif
#if has_greatest
    greatest_put(p, 0, greatest);
#endif
}

IMPEL_FN IMPEL_GLOBAL extremes *partials_of(const params *p)
{
    return (IMPEL_GLOBAL extremes *)p->partials;
}

// The launch has p->launch_value groups. If that is 1, the group writes the result itself.
IMPEL_FN void search_tiles(const params *p, IMPEL_LOCAL extremes_shared *shared, u64 length)
{
    extremes found = first_key(p);
    IMPEL_ROLLED
    for (u64 tile = impel_group(); tile * TILE < length; tile += p->launch_value) {
        const tile_span span = span_of(p, tile, length);
        found = span.wide ? visit_tile(p, found, known_as(span, true))
                          : visit_tile(p, found, known_as(span, false));
    }
    join_group(p, shared, found);
    if (impel_thread() == 0 && p->launch_value > 1)
        partials_of(p)[impel_group()] = shared->found[0];
    if (impel_thread() == 0 && p->launch_value == 1)
        deliver(p, shared->found[0].least.index, shared->found[0].greatest.index);
}

IMPEL_FN void join_partials(const params *p, IMPEL_LOCAL extremes_shared *shared)
{
    extremes found = partials_of(p)[impel_thread() % (u32)p->launch_value];
    for (u32 group = impel_thread() + GROUP; group < p->launch_value; group += GROUP)
        found = joined(p, found, partials_of(p)[group]);
    join_group(p, shared, found);
    if (impel_thread() == 0)
        deliver(p, shared->found[0].least.index, shared->found[0].greatest.index);
}

KERNEL(extremes_of_tiles)
{
    SHARED(extremes_shared, shared);
    PARAMS(p);
    const u64 length = length_of(p);
    if (length > 0)
        search_tiles(p, shared, length);
    else if (impel_thread() == 0 && impel_group() == 0)
        deliver(p, 0, 0);
    end_tile();
}

KERNEL(extremes_of_groups)
{
    SHARED(extremes_shared, shared);
    PARAMS(p);
    if (length_of(p) > 0)
        join_partials(p, shared);
    end_tile();
}
