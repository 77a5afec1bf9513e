// The total of each segment. A tile finishes the segments that lie within it. Of one that crosses
// tiles, each keeps its part, and a second kernel joins those. So no tile waits for another.

// If a tile's segments are this short on average, it is faster for each work-item just to fold
// whole ones. It leaves any that are over LONGEST_FOLDED, which are then reduced the usual way.
#define FOLDED_MEAN 16
#define LONGEST_FOLDED 160

typedef struct __attribute__((aligned(16))) {
    input_t totals[TILE]; // only where a segment ends; or, to be folded, the elements
    segment_shared segments;
    u32 has_long;
} reduce_shared;

IMPEL_FN void deliver(const params *p, u64 segment, input_t total)
{
#if has_initial
    total = combine(p, initial_at(p, 0), total);
#endif
    output_put(p, segment, total);
}

IMPEL_FN void deliver_empty(const params *p, u64 segment)
{
#if has_initial
    output_put(p, segment, initial_at(p, 0));
#else
    ZEROED(input_t, nothing);
    output_put(p, segment, nothing);
#endif
}

// The tile that has the first element of a segment.
IMPEL_FN u64 tile_starting(const params *p, segment_list all, u64 segment, u64 begin)
{
#if EQUAL_ROWS
    return (begin - first_window(p)) / TILE;
#else
    const u64 step = begin - segment_start(p, all, 0) + segment;
    const u64 tile = min64(step / p->share, impel_group());
    return tile + (cut_before(p, tile + 1).element <= begin);
#endif
}

IMPEL_FN bool pack_has_end(IMPEL_LOCAL const segment_shared *shared, u32 row)
{
    const u32 after = offset_of_item(row * PACK) + PACK;
    return (starts_in_pack(shared, row) >> 1 | (shared->edges[after / 32] >> after % 32 & 1)) != 0;
}

// This is a barrier.
IMPEL_FN void total_window(const params *p, IMPEL_LOCAL reduce_shared *shared, segment_list all,
                           segment_span span)
{
    input_t items[ITEMS];
    load_window(p, span, all.length, items);
    mark_edges(p, &shared->segments, all, span, !carries_on(p, all, span));
    link_t befores[ROWS];
    scan_window(p, &shared->segments, items, befores);
    UNROLLED (row, ROWS) {
        if (!pack_has_end(&shared->segments, row))
            continue;
        const u32 place = offset_of_item(row * PACK);
        if (place > 0)
            extend_pack(p, befores[row].value, starts_in_pack(&shared->segments, row),
                        items + row * PACK);
        UNROLLED (k, PACK)
            shared->totals[place + k] = items[row * PACK + k];
    }
    impel_barrier();
}

// A segment's elements among the tile's own. It has none if the offsets are bad.
typedef struct {
    u32 begin;
    u32 end;
} part;

IMPEL_FN part part_of(segment_span span, segment_bounds bounds)
{
    const u64 low = span.window + span.low;
    part found;
    found.end = bounds.end > low ? (u32)min64(bounds.end - span.window, span.high) : span.low;
    found.begin = bounds.begin > low ? (u32)min64(bounds.begin - span.window, found.end) : span.low;
    return found;
}

IMPEL_FN input_t fold_part(const params *p, IMPEL_LOCAL const reduce_shared *shared, part own)
{
    input_t total = shared->totals[own.begin];
    for (u32 place = own.begin + 1; place < own.end; place++)
        total = combine(p, total, shared->totals[place]);
    return total;
}

// p->crossed[tile] is how many tiles back the first segment that ends in it began, or 0.
IMPEL_FN void keep_first_part(const params *p, segment_list all, segment_span span, u64 begin,
                              input_t total)
{
    const u32 tile = impel_group();
    p->crossed[tile] = tile - (u32)min64(tile_starting(p, all, span.first_segment, begin), tile);
    p->first_parts[tile] = total;
}

typedef enum {
    FOLD_SHORT,
    PICK_LONG, // from the running totals
    PICK_ALL,
} method;

// Says whether it is for `how` to total this part. If a fold leaves it, that is noted.
IMPEL_FN bool takes_part(IMPEL_LOCAL reduce_shared *shared, method how, part own)
{
    const bool is_long = own.end - own.begin > LONGEST_FOLDED;
    if (how == FOLD_SHORT && is_long)
        shared->has_long = 1;
    return how == PICK_ALL || is_long == (how == PICK_LONG);
}

IMPEL_FN input_t total_part(const params *p, IMPEL_LOCAL const reduce_shared *shared, method how,
                            part own)
{
    return how == FOLD_SHORT ? fold_part(p, shared, own) : shared->totals[own.end - 1];
}

IMPEL_FN void finish_segment(const params *p, IMPEL_LOCAL reduce_shared *shared, segment_span span,
                             method how, u64 segment, segment_bounds bounds)
{
    const part own = part_of(span, bounds);
    if (bounds.begin < span.window + span.low || !takes_part(shared, how, own))
        return;
    if (EQUAL_ROWS || own.begin < own.end)
        deliver(p, segment, total_part(p, shared, how, own));
    else
        deliver_empty(p, segment);
}

// The segments that began before the tile, and that go on after it, only have their parts kept.
IMPEL_FN void keep_parts(const params *p, IMPEL_LOCAL reduce_shared *shared, segment_list all,
                         segment_span span, method how)
{
    if (span.first_segment < span.end_segment && carries_on(p, all, span)) {
        const segment_bounds bounds = {segment_start(p, all, span.first_segment),
                                       segment_start(p, all, span.first_segment + 1)};
        const part own = part_of(span, bounds);
        if (own.begin < own.end && takes_part(shared, how, own))
            keep_first_part(p, all, span, bounds.begin, total_part(p, shared, how, own));
    }
    if (span.high > span.low) {
        const segment_bounds bounds = {segment_start(p, all, span.end_segment), all.length};
        const part own = part_of(span, bounds);
        if (own.begin < own.end && takes_part(shared, how, own))
            p->last_parts[impel_group()] = total_part(p, shared, how, own);
    }
}

IMPEL_FN void finish_segments(const params *p, IMPEL_LOCAL reduce_shared *shared, segment_list all,
                              segment_span span, method how)
{
    if (impel_thread() == GROUP - 1)
        keep_parts(p, shared, all, span, how);
    for (u64 first = span.first_segment + impel_thread(); first < span.end_segment;
         first += BOUNDS_AT_ONCE * GROUP) {
        segment_bounds bounds[BOUNDS_AT_ONCE];
        load_bounds(p, first, span.end_segment, bounds);
        UNROLLED (i, BOUNDS_AT_ONCE) {
            if (!are_good(all, bounds[i]))
                raise(p, FAULT_INDEX);
            else if (first + i * GROUP < span.end_segment)
                finish_segment(p, shared, span, how, first + i * GROUP, bounds[i]);
        }
    }
}

// Says whether any segment was too long. This is a barrier.
IMPEL_FN bool fold_window(const params *p, IMPEL_LOCAL reduce_shared *shared, segment_list all,
                          segment_span span)
{
    if (span.high > span.low) {
        input_t items[ITEMS];
        load_window(p, span, all.length, items);
        UNROLLED (item, ITEMS)
            shared->totals[offset_of_item(item)] = items[item];
    }
    if (impel_thread() == 0)
        shared->has_long = 0;
    impel_barrier();
    finish_segments(p, shared, all, span, FOLD_SHORT);
    impel_barrier();
    return shared->has_long != 0;
}

KERNEL(reduce_segments)
{
    SHARED(reduce_shared, shared);
    PARAMS(p);
    const segment_list all = segments_of(p);
    const segment_span span = span_of_segments(p, impel_group());
    if (impel_thread() == GROUP - 1)
        p->crossed[impel_group()] = 0;
#if EQUAL_ROWS
    const bool folds = FOLDS_ROWS;
#else
    const bool folds =
        span.high - span.low <= (span.end_segment - span.first_segment) * FOLDED_MEAN;
#endif
    bool has_long = true;
    if (folds || span.high == span.low)
        has_long = fold_window(p, shared, all, span) && !EQUAL_ROWS;
    if (has_long) {
        total_window(p, shared, all, span);
        finish_segments(p, shared, all, span, folds ? PICK_LONG : PICK_ALL);
    }
    end_tile();
}

// The parts that the `count` tiles from `first` on left. Each lane folds a run of them, and the
// last lane that has any gets the total.
IMPEL_FN input_t join_last_parts(const params *p, u32 first, u32 count, u32 each)
{
    const u32 own = min32(lane() * each, count - 1);
    const u32 end = min32(own + each, count);
    input_t total = p->last_parts[first + own];
    for (u32 i = own + 1; i < end; i++)
        total = combine(p, total, p->last_parts[first + i]);
    return scan_lanes(p, total, 0, LANES);
}

// Each sub-group looks after one tile.
KERNEL(join_parts)
{
    PARAMS(p);
    const u64 tile = (u64)impel_group() * SUBGROUPS + subgroup();
    const u32 count = tile < p->step ? p->crossed[tile] : 0;
    if (count > 0) {
        const u64 segment = cut_before(p, tile).segment;
        const input_t last = p->first_parts[tile];
        const u32 each = (count + LANES - 1) / LANES;
        const input_t before = join_last_parts(p, (u32)tile - count, count, each);
        if (lane() == (count - 1) / each)
            deliver(p, segment, combine(p, before, last));
    }
}
