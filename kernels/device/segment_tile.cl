// Running totals within a tile that start again at each segment, for segmented reductions and
// scans.
//
// A tile loads a window of TILE elements that starts at a multiple of CUT_ALIGNMENT. Its own
// elements may start a little way in, and end early. The other places repeat the nearest of them,
// and their totals are never used.

#define EDGE_WORDS (TILE / 32 + 2)
#define PACK_MASK (~0U >> (32 - PACK))

DEFINE_SHUFFLE(shuffle_input, input_t)

typedef struct {
    u32 edges[EDGE_WORDS]; // a bit for each place in the window where a segment starts or ends
    link_t sums[SUBGROUPS];
} segment_shared;

typedef struct {
    u64 window; // the index of place 0
    u32 low;    // the tile's own elements are at the places from `low` to `high` - 1
    u32 high;
    u64 first_segment; // the tile ends those from this one to `end_segment` - 1
    u64 end_segment;
} segment_span;

IMPEL_FN segment_span span_of_segments(const params *p, u64 tile)
{
    const cut from = cut_before(p, tile);
    const cut to = cut_before(p, tile + 1);
    if (!EQUAL_ROWS && to.segment < from.segment)
        raise(p, FAULT_INDEX);
    segment_span span;
    span.low = (u32)(from.element % CUT_ALIGNMENT);
    span.window = from.element - span.low;
    span.high = to.element > from.element ? (u32)min64(to.element - span.window, TILE) : span.low;
    span.first_segment = from.segment;
    span.end_segment = to.segment;
    return span;
}

// Whether the tile's first element carries on a segment from the tile before.
IMPEL_FN bool carries_on(const params *p, segment_list all, segment_span span)
{
    return span.high > span.low &&
           segment_start(p, all, span.first_segment) < span.window + span.low;
}

// Whether all the sub-group's places are the tile's own, and can be moved in whole packs.
IMPEL_FN bool is_wide(const params *p, segment_span span)
{
    const u32 first = subgroup() * LANES * ITEMS;
    return p->aligned && first >= span.low && first + LANES * ITEMS <= span.high;
}

IMPEL_FN void load_window(const params *p, segment_span span, u64 length, input_t *items)
{
    if (is_wide(p, span)) {
        const u64 first = span.window + offset_of_item(0);
        UNROLLED (row, ROWS)
            input_pack(p, first + row * LANES * PACK, items + row * PACK);
    } else {
        UNROLLED (item, ITEMS) {
            const u32 place = min32(offset_of_item(item), span.high - 1);
            items[item] = input_at(p, span.window + (place < span.low ? span.low : place));
        }
    }
    prefetch_inputs(p, span.window / TILE, length);
}

IMPEL_FN u32 bit_in_word(u32 place, u32 word)
{
    return place / 32 == word ? 1U << place % 32 : 0;
}

// Also checks the offsets of the segments that the tile ends. This is a barrier.
IMPEL_FN void mark_edges(const params *p, IMPEL_LOCAL segment_shared *shared, segment_list all,
                         segment_span span, bool starts_afresh)
{
    for (u32 word = impel_thread(); word < EDGE_WORDS; word += GROUP) {
        u32 edges =
            bit_in_word(span.high, word) | (starts_afresh ? bit_in_word(span.low, word) : 0);
#if EQUAL_ROWS
        const u64 at = span.window + 32 * word;
        const u64 ahead = at <= p->first_offset
                              ? p->first_offset - at
                              : p->row_length - 1 - (at - p->first_offset - 1) % p->row_length;
        edges |= ahead < 32 ? (u32)p->row_edges << ahead : 0;
#endif
        shared->edges[word] = edges;
    }
    impel_barrier();
#if !EQUAL_ROWS
    for (u64 first = span.first_segment + impel_thread(); first < span.end_segment;
         first += BOUNDS_AT_ONCE * GROUP) {
        segment_bounds bounds[BOUNDS_AT_ONCE];
        load_bounds(p, first, span.end_segment, bounds);
        UNROLLED (i, BOUNDS_AT_ONCE) {
            const u64 place = bounds[i].end - span.window;
            if (!are_good(all, bounds[i]))
                raise(p, FAULT_INDEX);
            // No two segments that have elements end at one place, so adding a bit sets it.
            if (first + i * GROUP < span.end_segment && bounds[i].begin < bounds[i].end &&
                place < span.high)
                impel_local_add32(&shared->edges[place / 32], 1U << place % 32);
        }
    }
    impel_barrier();
#endif
}

// A bit for each element of the work-item's pack that starts a segment.
IMPEL_FN u32 starts_in_pack(IMPEL_LOCAL const segment_shared *shared, u32 row)
{
    const u32 place = offset_of_item(row * PACK);
    return shared->edges[place / 32] >> place % 32 & PACK_MASK;
}

// The totals over `width` lanes, each going back to the nearest lane in `restarting`.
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

// What all the sub-groups before this one hold, from each one's `own`. This is a barrier.
IMPEL_FN link_t before_subgroup(const params *p, IMPEL_LOCAL segment_shared *shared, link_t own)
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

// Turns the items into running totals within each pack. befores[row] gets what comes before that
// pack in the tile, and means nothing for the tile's first pack. This is a barrier.
IMPEL_FN void scan_window(const params *p, IMPEL_LOCAL segment_shared *shared, input_t *items,
                          link_t *befores)
{
    link_t through;
    UNROLLED (row, ROWS) {
        input_t *const pack = items + row * PACK;
        const u32 starts = starts_in_pack(shared, row);
        // Long segments mostly start with a pack or not at all, and then need no test for each
        // element.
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

// Puts `before` in front of the pack's totals, up to the first that starts a segment.
IMPEL_FN void extend_pack(const params *p, input_t before, u32 starts, input_t *pack)
{
    UNROLLED (k, PACK)
        if ((starts & ~0U >> (31 - k)) == 0)
            pack[k] = combine(p, before, pack[k]);
}

KERNEL(cut_segments)
{
    PARAMS(p);
    cut_walk(p);
}
