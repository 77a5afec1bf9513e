// Gives each tile the total of all the tiles before it, for scans and the primitives built like
// them. An earlier file defines the total's type `link_t`, and `join(p, a, b)` to combine two. If
// HAS_SEED, totals start from `seed(p)`.
//
// With LOOK_BACK the tile kernel runs once, and each tile combines what earlier tiles have
// published (decoupled look-back). Otherwise it runs twice. The first launch only stores each
// tile's total. Launches of sum_totals then scan those totals in the order of tree.cl, and the
// second launch writes the output.

// The tile kernel's p->launch_value: whether it writes the output, or only stores the totals.
#define WRITES_OUTPUT 0
#define STORES_TOTALS 1

// How many elements the tiles cover.
#ifndef chain_length
#define chain_length length_of
#endif

// Whether a link is unchanged by joining earlier links to it, as when a segment starts in its tile.
// Look-back can stop at such a tile.
#ifndef needs_nothing_before
#define needs_nothing_before(link) false
#endif

typedef struct {
    link_t before;
    u32 tile;
} chain_shared;

IMPEL_FN bool chain_has_before(u32 tile)
{
    return HAS_SEED || tile > 0;
}

#if LOOK_BACK

#define FIRST_WAIT_NS 1200

DEFINE_SHUFFLE(shuffle_link, link_t)

// Looks back at up to LANES tiles before tile `end`, one for each lane, and waits until they have
// published. Lane 0 gets their combined links, back to the nearest inclusive one. Returns whether
// there was an inclusive one, which completes the look-back.
IMPEL_FN bool fold_nearest(const params *p, u32 end, link_t *folded)
{
    lane_mask inclusive;
    lane_mask needed;
    for (;;) {
        const u32 tag = inspect(p, end - min32(lane() + 1, end), folded);
        inclusive = impel_ballot(tag == TAG_INCLUSIVE);
        needed = inclusive ^ (inclusive - 1);
        if ((impel_ballot(tag == TAG_NONE) & needed) == 0)
            break;
        impel_pause();
    }
    const u32 count = min32(count_lanes(needed), LANES);
    IMPEL_UNROLL
    for (u32 distance = 1; distance < LANES; distance *= 2) {
        const link_t earlier = shuffle_link(*folded, lane() ^ distance);
        if (lane() % (2 * distance) == 0 && lane() + distance < count)
            *folded = join(p, earlier, *folded);
    }
    return inclusive != 0;
}

IMPEL_FN link_t look_back(const params *p, u32 tile)
{
    // On a large input the preceding tiles are not ready yet, and polling would only slow them.
    if (AHEAD_BYTES > 0)
        impel_sleep(FIRST_WAIT_NS);
    link_t before;
    bool complete = fold_nearest(p, tile, &before);
    for (u32 end = tile - LANES; !complete; end -= LANES) {
        link_t earlier;
        complete = fold_nearest(p, end, &earlier);
        if (lane() == 0)
            before = join(p, earlier, before);
    }
    return before;
}

// Returns the group's tile. To avoid deadlock, a tile may wait only for tiles that have started. If
// the device may start groups out of order, tiles are therefore handed out by ticket.
IMPEL_FN u32 chain_tile(const params *p, IMPEL_LOCAL chain_shared *shared)
{
    u32 tile = impel_group();
    if (!HAS_ORDERED_GROUPS && p->tiles != 1) {
        if (impel_thread() == 0)
            shared->tile = take_ticket(p);
        impel_barrier();
        tile = shared->tile;
    }
    return tile;
}

// Publishes the tile's total for later tiles. Returns false if this launch only collects totals,
// and so must write no output. Call chain_before either way: PoCL 7.1 miscompiles a kernel that
// skips its barrier.
IMPEL_FN bool chain_announce(const params *p, u32 tile, link_t total)
{
    if (impel_thread() != 0 || p->tiles == 1)
        return true;
#if HAS_SEED
    if (tile == 0)
        total = join(p, seed(p), total);
#endif
    publish(p, tile, total, tile == 0 || needs_nothing_before(total) ? TAG_INCLUSIVE : TAG_OWN);
    return true;
}

IMPEL_FN void find_before(const params *p, IMPEL_LOCAL chain_shared *shared, u32 tile, link_t total)
{
    if (subgroup() != 0)
        return;
    const link_t before = look_back(p, tile);
    if (lane() == 0) {
        publish(p, tile, join(p, before, total), TAG_INCLUSIVE);
        shared->before = before;
    }
}

// Returns the total of everything before the tile, which is only valid if chain_has_before.
// Contains a barrier.
IMPEL_FN link_t chain_before(const params *p, IMPEL_LOCAL chain_shared *shared, u32 tile,
                             link_t total)
{
    if (tile > 0)
        find_before(p, shared, tile, total);
    else if (impel_thread() == 0)
#if HAS_SEED
        shared->before = seed(p);
#else
        shared->before = total;
#endif
    impel_barrier();
    return shared->before;
}

// Never launched. It exists so that the source has the same kernels with and without look-back.
KERNEL(sum_totals)
{
    PARAMS(p);
}

#else

// Without look-back, p->states holds two arrays of p->tiles links. The first has the tiles' totals,
// which sum_totals turns into subtree sums. The second gets the total before each tile.
IMPEL_FN IMPEL_GLOBAL link_t *totals_of(const params *p)
{
    return (IMPEL_GLOBAL link_t *)p->states;
}

IMPEL_FN u32 chain_tile(const params *p, IMPEL_LOCAL chain_shared *shared)
{
    return impel_group();
}

IMPEL_FN bool chain_announce(const params *p, u32 tile, link_t total)
{
    if (p->launch_value == STORES_TOTALS && impel_thread() == 0)
        totals_of(p)[tile] = total;
    return p->launch_value == WRITES_OUTPUT;
}

// Every work-item reads the result for itself. If a single work-item read it in each branch, PoCL
// might skip that work-item.
IMPEL_FN link_t chain_before(const params *p, IMPEL_LOCAL chain_shared *shared, u32 tile,
                             link_t total)
{
    link_t before = total;
    if (tile > 0 && p->launch_value == WRITES_OUTPUT)
        before = totals_of(p)[p->tiles + tile];
#if HAS_SEED
    else
        before = seed(p);
#endif
    impel_barrier();
    return before;
}

IMPEL_FN void fold_subtrees(const params *p, u32 tile)
{
    u32 end = 1U << (31 - impel_clz32(tile));
    link_t before = totals_of(p)[end - 1];
#if HAS_SEED
    before = join(p, seed(p), before);
#endif
    while (end < tile) {
        end += 1U << (31 - impel_clz32(tile - end));
        before = join(p, before, totals_of(p)[end - 1]);
    }
    totals_of(p)[p->tiles + tile] = before;
}

// Scans the tiles' totals. While p->launch_value is positive, each group sums 2 * GROUP subtrees of
// that many tiles into larger subtrees. A last launch, with a value of 0, combines the subtrees
// before each tile.
KERNEL(sum_totals)
{
    PARAMS(p);
    const u64 tiles = divide_up(chain_length(p), TILE);
    const u64 own = (u64)impel_group() * GROUP + impel_thread();
    if (p->launch_value == 0 && own > 0 && own < tiles)
        fold_subtrees(p, (u32)own);
    for (u32 distance = 1; distance <= GROUP; distance *= 2) {
        const u64 end = 2 * (own + 1) * p->launch_value;
        if (end > 0 && (own + 1) % distance == 0 && end <= tiles)
            totals_of(p)[end - 1] =
                join(p, totals_of(p)[end - 1 - distance * p->launch_value], totals_of(p)[end - 1]);
        impel_barrier();
    }
    end_tile();
}

#endif
