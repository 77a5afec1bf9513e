// Finds the first element that passes. Resident groups take turns over the tiles and stop once an
// earlier tile has a hit; then one group finds the element in that tile.

#define NO_HIT 0xffffffffU

typedef struct {
    u32 hits[GROUP];
    u32 hit_count;
    u32 best_tile;
} find_shared;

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

// Whether the work-item's share of such a tile has a hit. Any way of sharing it will do for that.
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
    for (u64 tile = impel_group(); tile < end; tile += p->step) {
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

// With a step of 0 there is only one tile, and no other kernel has run.
KERNEL(find_element)
{
    SHARED(find_shared, shared);
    PARAMS(p);
    const u64 length = length_of(p);
    const tile_span span = span_of(p, p->step == 0 ? 0 : *p->best_tile, length);
    shared->hits[impel_thread()] = span.count == 0 ? NO_HIT : first_hit(p, span);
    impel_barrier();
    for (u32 distance = GROUP / 2; distance > 0; distance /= 2) {
        if (impel_thread() < distance)
            shared->hits[impel_thread()] =
                min32(shared->hits[impel_thread()], shared->hits[impel_thread() + distance]);
        impel_barrier();
    }
    if (impel_thread() == 0)
        index_put(p, 0, shared->hits[0] == NO_HIT ? length : span.first + shared->hits[0]);
    end_tile();
}
