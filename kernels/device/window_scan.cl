// A segmented scan within one tile: the totals start again at each marked element. The TILE
// elements that a group has loaded are called its window.
//
// An earlier file defines the type `start_marks`, and starts_in_pack(marks, row), which gives a bit
// for each element of the work-item's pack that starts a segment.

DEFINE_SHUFFLE(shuffle_input, input_t)

typedef struct {
    link_t sums[SUBGROUPS];
} window_shared;

// An inclusive scan over `width` lanes, which starts again at each lane in `restarting`.
IMPEL_FN input_t scan_lanes(const params *p, input_t value, lane_mask restarting, u32 width)
{
    const u32 reach = lane() - highest_lane((restarting & (lanes_below() << 1)) | 1);
    IMPEL_UNROLL
    for (u32 distance = 1; distance < width; distance *= 2) {
        const input_t left = shuffle_input(value, (lane() - distance) % LANES);
        if (distance <= reach)
            value = combine(p, left, value);
    }
    return value;
}

// Returns the total of the sub-groups before this one, given each sub-group's total in `own`.
// Contains a barrier.
IMPEL_FN link_t before_subgroup(const params *p, IMPEL_LOCAL window_shared *shared, link_t own)
{
    if (lane() == 0)
        shared->sums[subgroup()] = own;
    impel_barrier();
#if LANES > 1
    own = shared->sums[lane() % SUBGROUPS];
    const lane_mask restarting = vote(own.restarts != 0);
    own.value =
        shuffle_input(scan_lanes(p, own.value, restarting, SUBGROUPS), (subgroup() - 1) % LANES);
    own.restarts = (restarting & (((lane_mask)1 << subgroup()) - 1)) != 0;
    return own;
#else
    for (u32 distance = 1; distance < GROUP; distance *= 2) {
        if (impel_thread() >= distance)
            own = join(p, shared->sums[impel_thread() - distance], own);
        impel_barrier();
        shared->sums[impel_thread()] = own;
        impel_barrier();
    }
    return shared->sums[(impel_thread() - 1) % GROUP];
#endif
}

IMPEL_FN void scan_pack(const params *p, u32 starts, input_t *pack)
{
    UNROLLED (k, PACK) {
#if STARTS_FROM_INITIAL
        if (starts & 1U << k)
            pack[k] = combine(p, initial_at(p, 0), pack[k]);
#endif
        if (k > 0 && !(starts & 1U << k))
            pack[k] = combine(p, pack[k - (k > 0)], pack[k]);
    }
}

// Turns the items into running totals within each pack. befores[row] gets the total before that
// pack in the tile, and means nothing for the tile's first pack. Contains a barrier.
IMPEL_FN void scan_window(const params *p, IMPEL_LOCAL window_shared *shared, start_marks marks,
                          input_t *items, link_t *befores)
{
    link_t through;
    UNROLLED (row, ROWS) {
        input_t *const pack = items + row * PACK;
        const u32 starts = starts_in_pack(marks, row);
        // With long segments, most packs have no start after their first element. They then need no
        // test for each element.
        if (PACK >= 8 && vote(starts > 1) == 0)
            scan_pack(p, starts & 1, pack);
        else
            scan_pack(p, starts, pack);
        const lane_mask restarting = vote(starts != 0);
        const input_t scanned = scan_lanes(p, pack[PACK - 1], restarting, LANES);
        const link_t before = {shuffle_input(scanned, (lane() - 1) % LANES),
                               (restarting & lanes_below()) != 0};
        const link_t total = {shuffle_input(scanned, LANES - 1), restarting != 0};
        befores[row] = before;
        if (row > 0 && lane() == 0)
            befores[row] = through;
        else if (row > 0)
            befores[row] = join(p, through, before);
        through = row > 0 ? join(p, through, total) : total;
    }
    const link_t outer = before_subgroup(p, shared, through);
    if (subgroup() > 0) {
        UNROLLED (row, ROWS) {
            if (row == 0 && lane() == 0)
                befores[row] = outer;
            else
                befores[row] = join(p, outer, befores[row]);
        }
    }
}

// Combines `before` into the pack's running totals, stopping at the first element that starts a
// segment.
IMPEL_FN void extend_pack(const params *p, input_t before, u32 starts, input_t *pack)
{
    UNROLLED (k, PACK)
        if ((starts & ~0U >> (31 - k)) == 0)
            pack[k] = combine(p, before, pack[k]);
}

IMPEL_FN void finish_pack(const params *p, input_t before, u32 starts, input_t *pack)
{
    extend_pack(p, before, starts, pack);
#if STARTS_FROM_INITIAL
    UNROLLED (k, PACK) {
        const input_t through = pack[k];
        pack[k] = starts & 1U << k ? initial_at(p, 0) : before;
        before = through;
    }
#endif
}

// Turns the output of scan_window into the final results. `carry` is the total before the tile.
IMPEL_FN void finish_window(const params *p, start_marks marks, link_t carry, const link_t *befores,
                            input_t *items)
{
    UNROLLED (row, ROWS) {
        const link_t before =
            offset_of_item(row * PACK) == 0 ? carry : join(p, carry, befores[row]);
        finish_pack(p, before.value, starts_in_pack(marks, row), items + row * PACK);
    }
}

// Returns the tile's total up to the end of the pack at offset `last_pack`. Contains a barrier.
IMPEL_FN link_t total_of_window(const params *p, IMPEL_LOCAL link_t *total, start_marks marks,
                                u32 last_pack, const input_t *items, const link_t *befores)
{
    UNROLLED (row, ROWS) {
        if (offset_of_item(row * PACK) != last_pack)
            continue;
        const link_t own = {items[row * PACK + PACK - 1], starts_in_pack(marks, row) != 0};
        *total = last_pack == 0 ? own : join(p, befores[row], own);
    }
    impel_barrier();
    return *total;
}
