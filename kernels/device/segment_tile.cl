// Loads a tile's elements and marks where its segments start, for segmented reductions and scans.
//
// A tile loads a window of TILE elements that starts at a multiple of CUT_ALIGNMENT. The tile's own
// elements may start a little way into the window, and end early. Positions outside them repeat the
// nearest of them, and their totals are never used.

#define EDGE_WORDS (TILE / 32 + 2)
#define PACK_MASK (~0U >> (32 - PACK))

// For chain.cl, which must count every tile: even one without elements publishes a link.
#define chain_length(p) ((p)->tiles * TILE)

typedef struct {
    u32 edges[EDGE_WORDS]; // a bit for each place in the window where a segment starts or ends
} segment_shared;

typedef struct {
    u64 window; // the input index at which the window starts
    u32 low;    // the tile's own elements are at the places from `low` to `high` - 1
    u32 high;
    u64 first_segment; // segments from this one to `end_segment` - 1 end in the tile
    u64 end_segment;
} segment_span;

IMPEL_FN segment_span span_of_segments(const params *p, u64 tile)
{
    cut from;
    cut to;
    cuts_around(p, tile, impel_thread() == 0, &from, &to);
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

// Whether the tile's first element continues a segment that began in an earlier tile.
IMPEL_FN bool carries_on(const params *p, segment_list all, segment_span span)
{
    return span.high > span.low &&
           segment_start(p, all, span.first_segment) < span.window + span.low;
}

// Whether the sub-group's part of the window has only the tile's own elements, and can be loaded
// and stored in whole packs.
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

// Fills shared->edges, and checks the offsets of the segments that end in the tile. Contains a
// barrier.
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
            // Non-empty segments all end at different places, so an atomic add works as an OR.
            if (first + i * GROUP < span.end_segment && bounds[i].begin < bounds[i].end &&
                place < span.high)
                impel_local_add32(&shared->edges[place / 32], 1U << place % 32);
        }
    }
    impel_barrier();
#endif
}

// window_scan.cl reads the starts of segments through this type and function.
typedef IMPEL_LOCAL const segment_shared *start_marks;

IMPEL_FN u32 starts_in_pack(start_marks shared, u32 row)
{
    const u32 place = offset_of_item(row * PACK);
    return shared->edges[place / 32] >> place % 32 & PACK_MASK;
}

KERNEL(cut_segments)
{
    PARAMS(p);
    cut_walk(p);
}
