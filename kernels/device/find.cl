// Finds the first element that passes a test, called a hit. In find_tile, a fixed number of groups
// loop over the tiles, and stop once an earlier tile has a hit. In find_element, one group then
// finds the element within the first such tile.
//
// If the device can run all the tiles at once, stopping early saves nothing. With look-back,
// find_element then does the whole search in one launch, whose last tile waits for the others.

#define NO_HIT 0xffffffffU

typedef struct {
    u32 hits[SUBGROUPS];
    u32 hit_count;
    u32 best_tile;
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
    const u64 tiles = divide_up(length_of(p), TILE);
    if (impel_thread() == 0)
        shared->hit_count = 0;
    u64 end = tiles;
    for (u64 tile = impel_group(); tile < end; tile += p->launch_value) {
        impel_barrier();
        // An atomic that changes nothing, since not every device has an atomic load.
        const u32 best = impel_thread() == 0 ? impel_or32(p->best_tile, 0U) : 0;
        if (has_hit(p, span_of(p, tile, length_of(p))) &&
            impel_local_add32(&shared->hit_count, 1U) == 0)
            impel_min32(p->best_tile, (u32)tile);
        if (impel_thread() == 0)
            shared->best_tile = best;
        impel_barrier();
        end = shared->hit_count > 0 ? 0 : min64(tiles, shared->best_tile);
    }
    end_tile();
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

// If p->launch_value is 0, group g searches tile g. Otherwise the one group searches the tile that
// find_tile has chosen.
KERNEL(find_element)
{
    SHARED(find_shared, shared);
    PARAMS(p);
    const u64 length = length_of(p);
    const tile_span span = span_of(p, p->launch_value == 0 ? impel_group() : *p->best_tile, length);
    u32 hit = least_in_group(shared, span.count == 0 ? NO_HIT : first_hit(p, span));
    u64 first = span.first;
    const bool is_last = impel_group() + 1 == p->last_groups;
#if LOOK_BACK
    if (p->last_groups > 1) {
        hit = hit == NO_HIT ? hit : (u32)first + hit;
        first = 0;
        if (impel_thread() == 0)
            publish(p, impel_group(), hit, TAG_OWN);
        for (u32 tile = impel_thread(); is_last && tile < impel_group(); tile += GROUP) {
            u32 earlier;
            while (inspect(p, tile, &earlier) == TAG_NONE)
                impel_pause();
            hit = min32(hit, earlier);
        }
        if (is_last)
            hit = least_in_group(shared, hit);
    }
#endif
    if (is_last && impel_thread() == 0)
        index_put(p, 0, hit == NO_HIT ? length : first + hit);
    end_tile();
}
