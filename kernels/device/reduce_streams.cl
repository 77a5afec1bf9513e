// The totals of segments that are mostly very short or very long, with no local memory.
//
// Each sub-group has a share of the walk, and each lane one of its segments at a time. A lane folds
// a short segment alone. Of a long one it folds just the ends, and the sub-group totals the whole
// packs between them.

#define LONGEST_FOLDED (64 + PACK)
#define FOLDED_AT_ONCE 4

typedef struct {
    u32 index;
    u64 base; // the multiple of PACK that places count from
    u32 low;  // its elements are at the places from `low` to `high` - 1
    u32 high;
    u64 first_segment;
    u64 open_segment; // the first that does not end in this share
} stream;

// A segment's elements among the stream's own.
typedef struct {
    u32 begin;
    u32 end;
} part;

IMPEL_FN stream stream_of(const params *p, u32 index)
{
    cut from;
    cut to;
    cuts_around(p, index, lane() == 0, &from, &to);
    if (!EQUAL_ROWS && to.segment < from.segment)
        raise(p, FAULT_INDEX);
    const u32 low = (u32)(from.element % PACK);
    const u32 count = (u32)min64(to.element - min64(from.element, to.element), p->share);
    const stream own = {index, from.element - low, low, low + count, from.segment, to.segment};
    return own;
}

IMPEL_FN input_t fold_onto(const params *p, input_t total, stream own, u32 begin, u32 end)
{
    IMPEL_ROLLED
    for (; begin < end; begin += FOLDED_AT_ONCE) {
        input_t next[FOLDED_AT_ONCE];
        UNROLLED (k, FOLDED_AT_ONCE) {
            next[k] = total;
            if (k < end - begin)
                next[k] = input_at(p, own.base + begin + k);
        }
        UNROLLED (k, FOLDED_AT_ONCE)
            if (k < end - begin)
                total = combine(p, total, next[k]);
    }
    return total;
}

// An empty part gets some value that means nothing.
IMPEL_FN input_t first_of_part(const params *p, stream own, part whole)
{
    ZEROED(input_t, first);
    if (own.low < own.high)
        first = input_at(p, own.base + min32(whole.begin, own.high - 1));
    return first;
}

// All the lanes call this together. `total` is the part's first element.
IMPEL_FN input_t total_part(const params *p, stream own, part whole, input_t total)
{
    const bool is_long = whole.end - whole.begin > LONGEST_FOLDED;
    const u32 middle = is_long ? (whole.begin + PACK - 1) / PACK * PACK : whole.end;
    total = fold_onto(p, total, own, whole.begin + 1, middle);
    lane_mask waiting = vote(is_long);
    if (waiting == 0)
        return total;
    IMPEL_ROLLED
    for (; waiting != 0; waiting &= waiting - 1) {
        const u32 owner = highest_lane(waiting ^ (waiting - 1));
        const u32 begin = impel_shuffle(middle, owner);
        const u32 packs = (impel_shuffle(whole.end, owner) - begin) / PACK;
        const input_t found = shuffle_total(total_stretch(p, total, own.base + begin, packs), 0);
        if (lane() == owner && whole.begin < middle)
            total = combine(p, total, found);
        else if (lane() == owner)
            total = found;
    }
    return fold_onto(p, total, own, is_long ? whole.end / PACK * PACK : whole.end, whole.end);
}

IMPEL_FN u32 place_within(stream own, u64 element)
{
    return element > own.base + own.low ? (u32)min64(element - own.base, own.high) : own.low;
}

// Only the parts are kept of the segments that began before the stream, and that go on after it.
// The first two lanes take one each. Says whether there was one of the first kind.
IMPEL_FN bool keep_parts(const params *p, segment_list all, stream own)
{
    const bool carries_on = own.first_segment < own.open_segment &&
                            segment_start(p, all, own.first_segment) < own.base + own.low;
    const u64 segment = lane() == 0 ? own.first_segment : own.open_segment;
    part whole = {own.low, own.low};
    if ((lane() == 0 && carries_on) || (lane() == 1 && segment < all.count)) {
        const segment_bounds bounds = bounds_of(p, segment);
        if (!are_good(all, bounds))
            raise(p, FAULT_INDEX);
        whole.end = place_within(own, bounds.end);
        whole.begin = min32(place_within(own, bounds.begin), whole.end);
    }
    const input_t total = total_part(p, own, whole, first_of_part(p, own, whole));
    if (lane() == 0)
        p->crossed[own.index] = 0;
    if (whole.begin < whole.end && lane() == 0)
        keep_first_part(p, all, own.index, segment, total);
    else if (whole.begin < whole.end)
        p->last_parts[own.index] = total;
    return carries_on;
}

// For a segment that must lie within the stream, unless the offsets are bad.
IMPEL_FN part inner_part(const params *p, stream own, segment_bounds bounds)
{
    part whole = {(u32)(bounds.begin - own.base), (u32)(bounds.end - own.base)};
    if (!EQUAL_ROWS && (bounds.begin < own.base + own.low) | (bounds.begin > bounds.end) |
                           (bounds.end > own.base + own.high)) {
        raise(p, FAULT_INDEX);
        whole.begin = whole.end = own.low;
    }
    return whole;
}

// Asks for as many offsets and elements as the sub-group is about to total, from where those end.
IMPEL_FN void prefetch_next(const params *p, stream own, u64 segment, const part *parts)
{
    const u32 begin = impel_shuffle(parts[0].begin, 0);
    const u32 end = impel_shuffle(parts[SEGMENTS_AT_ONCE - 1].end, LANES - 1);
    const u32 ahead = lane() * WORD_COUNT(char[CACHE_LINE], input_t);
    if (ahead <= end - begin && end + ahead < own.high)
        input_prefetch(p, own.base + end + ahead);
#if !EQUAL_ROWS
    if (segment + lane() * SEGMENTS_AT_ONCE < own.open_segment)
        offsets_prefetch(p, segment + lane() * SEGMENTS_AT_ONCE);
#endif
}

// Totals `count` segments from `first` on. A lane loads the first elements of all its own together,
// which brings most of the others into the cache.
IMPEL_FN void total_segments(const params *p, stream own, u64 first, u32 count)
{
    segment_bounds bounds[SEGMENTS_AT_ONCE];
    part parts[SEGMENTS_AT_ONCE];
    input_t totals[SEGMENTS_AT_ONCE];
    UNROLLED (i, SEGMENTS_AT_ONCE)
        bounds[i] = bounds_of(p, first + min32(i * LANES + lane(), count - 1));
    UNROLLED (i, SEGMENTS_AT_ONCE) {
        parts[i] = inner_part(p, own, bounds[i]);
        parts[i].end = i * LANES + lane() < count ? parts[i].end : parts[i].begin;
    }
    UNROLLED (i, SEGMENTS_AT_ONCE)
        totals[i] = first_of_part(p, own, parts[i]);
    if (AHEAD_BYTES > 0)
        prefetch_next(p, own, first + count, parts);
    UNROLLED (i, SEGMENTS_AT_ONCE) {
        const input_t total = total_part(p, own, parts[i], totals[i]);
        if (parts[i].begin < parts[i].end)
            deliver(p, first + lane() + i * LANES, total);
        else if (i * LANES + lane() < count)
            deliver_empty(p, first + lane() + i * LANES);
    }
}

IMPEL_FN void total_stream(const params *p, segment_list all, stream own)
{
    const u32 step = SEGMENTS_AT_ONCE * LANES;
    for (u64 first = own.first_segment + keep_parts(p, all, own); first < own.open_segment;
         first += step)
        total_segments(p, own, first, (u32)min64(own.open_segment - first, step));
}

KERNEL(cut_segments)
{
    PARAMS(p);
    cut_walk(p);
}

// Finding a stream's ends takes several loads, one after another. Memory would be idle meanwhile,
// so this asks for the elements at about the place where the stream will start.
IMPEL_FN void prefetch_start(const params *p, segment_list all, u32 index)
{
    const u64 start = index * (p->share - min64(all.count / p->step, p->share));
    UNROLLED (round, 2) {
        const u64 at = start + (round * LANES + lane()) * WORD_COUNT(char[CACHE_LINE], input_t);
        if (at < all.length)
            input_prefetch(p, at);
    }
}

// Each sub-group takes one of p->step shares.
KERNEL(reduce_segments)
{
    PARAMS(p);
    const u32 index = impel_group() * SUBGROUPS + subgroup();
    if (index < p->step && !EQUAL_ROWS)
        prefetch_start(p, segments_of(p), index);
    if (index < p->step)
        total_stream(p, segments_of(p), stream_of(p, index));
}
