// Passes a running `link_t` from tile to tile, under `join(p, a, b)`, starting from `seed(p)` if
// HAS_SEED.
//
// With LOOK_BACK the tile kernel runs once, and each tile folds what earlier ones have published.
// Otherwise it runs twice: first only to store each tile's total, and then, after two small kernels
// have summed those in the order of tree.cl, to do its work.

#define STEP_WORK 0
#define STEP_TOTALS 1

// How many elements the tiles cover.
#ifndef chain_length
#define chain_length length_of
#endif

// Whether joining anything before this link leaves it as it is.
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

// Lane 0 gets the fold of the tiles below `end`, back to the nearest inclusive one if there is one
// among LANES of them. Says whether there was.
IMPEL_FN bool fold_window(const params *p, u32 end, link_t *folded)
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
    // On a large input the tiles just before are not ready yet, and polling would only slow them.
    if (AHEAD_BYTES > 0)
        impel_sleep(FIRST_WAIT_NS);
    link_t before;
    bool complete = fold_window(p, tile, &before);
    for (u32 end = tile - LANES; !complete; end -= LANES) {
        link_t earlier;
        complete = fold_window(p, end, &earlier);
        if (lane() == 0)
            before = join(p, earlier, before);
    }
    return before;
}

// A tile may wait only for tiles that have started. Tickets make sure of that where the order of
// groups does not.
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

// Tells later tiles of this one's total. False if the launch is only for the totals, and so must
// write no output. chain_before must be called either way: PoCL 7.1 miscompiles a kernel that skips
// its barrier.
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

// What comes before the tile, if chain_has_before. This is a barrier.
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

// Only here so that both paths have the same kernels.
KERNEL(sum_totals)
{
    PARAMS(p);
}

#else

// The totals, which become subtree sums; then what comes before each tile.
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
    if (p->launch_value == STEP_TOTALS && impel_thread() == 0)
        totals_of(p)[tile] = total;
    return p->launch_value == STEP_WORK;
}

// Every work-item reads it. Were one to do so in each branch, PoCL might skip that work-item.
IMPEL_FN link_t chain_before(const params *p, IMPEL_LOCAL chain_shared *shared, u32 tile,
                             link_t total)
{
    link_t before = total;
    if (tile > 0 && p->launch_value == STEP_WORK)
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

// Each group sums 2 * GROUP subtrees of `launch_value` tiles. With a value of 0, it folds them
// instead.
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
