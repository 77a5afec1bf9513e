// Finds the first element that passes a test, called a hit. A fixed number of groups loop over the
// tiles, and stop once an earlier tile has a hit. One group then finds the element within the first
// such tile.
//
// With look-back all of that is one launch, whose last group waits for the others. Otherwise it
// takes three: find_clear, find_tile and find_element.

#define NO_HIT 0xffffffffU

typedef struct {
    u32 hits[SUBGROUPS];
    u32 hit_count;
    u32 reported_tile;
} find_shared;

DEFINE_SHUFFLE(shuffle_hit, u32)

// The offset of the work-item's first hit in a tile that is not empty.
IMPEL_FN u32 first_hit(const params *p, tile_span span)
{
    bool passed[ITEMS];
    found_load(p, span, passed);
    u32 hit = NO_HIT;
    UNROLLED (item, ITEMS)
        if (passed[ITEMS - 1 - item])
            hit = offset_of_item(ITEMS - 1 - item);
    return hit;
}

// Whether the work-item finds a hit in a tile that is not empty. Only the group's answer matters,
// so the elements may be divided among work-items in any way.
IMPEL_FN bool has_hit(const params *p, tile_span span)
{
    bool any = false;
    if (span.wide) {
        bool passed[ITEMS];
        found_load(p, known_as(span, true), passed);
        UNROLLED (item, ITEMS)
            any |= passed[item];
    } else {
        UNROLLED (item, ITEMS)
            any |= found_at(p, span.first + min32(impel_thread() + item * GROUP, span.count - 1));
    }
    return any;
}

#if LOOK_BACK

// The groups share the tagged word after their own. It holds the complement of the first tile that
// is known to have a hit, so that an atomic maximum can update it. A word from an earlier launch
// has a smaller tag, and so loses to any report. Plain stores would be correct too, but are slow
// when many groups store to a word that many others are reading.
IMPEL_FN void report_hit(const params *p, u32 tile)
{
    impel_max64(state_of(p, (u32)p->searchers), tagged_word(p, TAG_OWN, ~tile));
}

IMPEL_FN u32 reported_hit(const params *p)
{
    const u64 word = impel_load64(state_of(p, (u32)p->searchers));
    return word < tagged_word(p, TAG_OWN, 0) ? NO_HIT : ~(u32)word;
}

#else

IMPEL_FN void report_hit(const params *p, u32 tile)
{
    impel_min32(p->best_tile, tile);
}

// Uses an atomic that changes nothing, since not every device has an atomic load.
IMPEL_FN u32 reported_hit(const params *p)
{
    return impel_or32(p->best_tile, 0U);
}

#endif

// Returns the first of the group's tiles that has a hit. Returns NO_HIT if none has, or if another
// group has found an earlier one.
IMPEL_FN u32 search_tiles(const params *p, IMPEL_LOCAL find_shared *shared)
{
    if (impel_thread() == 0)
        shared->hit_count = 0;
    u32 found = NO_HIT;
    u64 end = divide_up(length_of(p), TILE);
    for (u64 tile = impel_group(); tile < end; tile += p->searchers) {
        impel_barrier();
        const u32 reported = impel_thread() == 0 ? reported_hit(p) : 0;
        if (has_hit(p, span_of(p, tile, length_of(p))) &&
            impel_local_add32(&shared->hit_count, 1U) == 0)
            report_hit(p, (u32)tile);
        if (impel_thread() == 0)
            shared->reported_tile = reported;
        impel_barrier();
        found = shared->hit_count > 0 ? (u32)tile : NO_HIT;
        end = found != NO_HIT ? 0 : min64(end, shared->reported_tile);
    }
    return found;
}

// Returns the minimum of `own` over the group. Has a barrier before and after it writes local
// memory.
IMPEL_FN u32 least_in_group(IMPEL_LOCAL find_shared *shared, u32 own)
{
    IMPEL_UNROLL
    for (u32 distance = 1; distance < LANES; distance *= 2)
        own = min32(own, shuffle_hit(own, lane() ^ distance));
    impel_barrier();
    if (lane() == 0)
        shared->hits[subgroup()] = own;
    impel_barrier();
    for (u32 other = 0; other < SUBGROUPS; other++)
        own = min32(own, shared->hits[other]);
    return own;
}

// The offset of the tile's first hit. A tile past the end, such as NO_HIT, has none.
IMPEL_FN u32 first_hit_in_tile(const params *p, IMPEL_LOCAL find_shared *shared, u64 tile)
{
    const tile_span span = span_of(p, tile, length_of(p));
    return least_in_group(shared, span.count == 0 ? NO_HIT : first_hit(p, span));
}

IMPEL_FN void deliver(const params *p, u64 first, u32 offset)
{
    if (impel_thread() == 0)
        index_put(p, 0, offset == NO_HIT ? length_of(p) : first + offset);
}

#if LOOK_BACK

// The last group gets the minimum of `own` over all groups.
IMPEL_FN u32 least_in_launch(const params *p, IMPEL_LOCAL find_shared *shared, u32 own)
{
    if (impel_group() + 1 < p->searchers) {
        if (impel_thread() == 0)
            publish(p, impel_group(), own, TAG_OWN);
    } else if (p->searchers > 1) {
        for (u32 group = impel_thread(); group < impel_group(); group += GROUP) {
            u32 earlier;
            while (inspect(p, group, &earlier) == TAG_NONE)
                impel_pause();
            own = min32(own, earlier);
        }
        own = least_in_group(shared, own);
    }
    return own;
}

// If there is a group for each of the p->launch_value tiles, stopping early saves nothing. Each
// group then finds its tile's first hit at once, so that no tile is read twice. Both cases share
// one call of first_hit_in_tile, since each call compiles the input's view again.
KERNEL(find_at_once)
{
    SHARED(find_shared, shared);
    PARAMS(p);
    const bool is_last = impel_group() + 1 == p->searchers;
    const bool has_one_tile = p->launch_value == p->searchers;
    const u64 tile =
        has_one_tile ? impel_group() : least_in_launch(p, shared, search_tiles(p, shared));
    u32 hit = has_one_tile || is_last ? first_hit_in_tile(p, shared, tile) : NO_HIT;
    if (has_one_tile)
        hit = least_in_launch(p, shared, hit == NO_HIT ? hit : (u32)tile * TILE + hit);
    if (is_last)
        deliver(p, has_one_tile ? 0 : tile * TILE, hit);
    end_tile();
}

#else

KERNEL(find_clear)
{
    PARAMS(p);
    if (impel_thread() == 0)
        *p->best_tile = NO_HIT;
}

KERNEL(find_tile)
{
    SHARED(find_shared, shared);
    PARAMS(p);
    search_tiles(p, shared);
    end_tile();
}

// p->launch_value is the number of tiles. A single tile needs no find_tile before this.
KERNEL(find_element)
{
    SHARED(find_shared, shared);
    PARAMS(p);
    const u64 tile = p->launch_value == 1 ? 0 : *p->best_tile;
    deliver(p, tile * TILE, first_hit_in_tile(p, shared, tile));
    end_tile();
}

#endif
