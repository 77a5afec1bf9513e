// Segmented reduction in one launch. Unlike reduce_tiles.cl, it needs no search of the offsets
// before the usual work can begin.
//
// Each team reduces a batch of p->batch consecutive segments. A team is a sub-group. For long
// segments (BY_GROUP) it is a whole work-group, and its batch is one segment.
//
// A batch with more than p->most_light elements is called heavy. One team would take too long over
// it, so its team skips it. Instead, extra teams each cover a region of p->region elements of the
// input, and reduce the elements of heavy batches in it, of which there are usually none. If a
// segment goes on past a region, the region publishes its partial total, and the region in which
// the segment ends combines the partial totals.

#define TEAMS (BY_GROUP ? 1 : SUBGROUPS)

// A segment of up to LONGEST_FOLDED elements is reduced by a single work-item, which has
// FOLDED_AT_ONCE loads in flight.
#define LONGEST_FOLDED (FOLDED_AT_ONCE < 16 ? 48 : 96)

#define PARTS_AT_ONCE 4
#define MOST_PREFETCHED (AHEAD_BYTES / 32)

typedef struct {
    input_t totals[SUBGROUPS];
    u32 ticket;
} batch_shared;

// The part of one batch that a team reduces: `count` elements from index `low` on.
typedef struct {
    u64 first_segment;
    u32 segment_count;
    u64 low;
    u32 count;
    bool has_end; // the slice reaches the end of the batch
} slice;

// A region's partial totals of the segments that cross its ends: one that arrived from an earlier
// region and ends here, and one that is leaving for a later region. They are valid in the team's
// first work-item.
typedef struct {
    input_t leaving;
    input_t arrived;
    u64 arrived_segment;
    bool has_arrived;
    IMPEL_LAST_MEMBER
} crossings;

// A segment's elements in a slice, counted from the slice's first.
typedef struct {
    u32 begin;
    u32 count;
    bool arrives; // the segment starts before the slice
    bool leaves;
    bool is_ours; // it has elements here, or is empty and lies here
} part;

IMPEL_FN u64 batch_start(const params *p, segment_list all, u64 batch)
{
    return segment_start(p, all, min64(batch * p->batch, all.count));
}

// A region's team gets the part of a heavy batch that lies in the region. A batch's own team gets
// all of a light batch. In the other cases the slice has no segments.
IMPEL_FN slice slice_of(const params *p, segment_list all, u64 batch, bool is_region, u64 region)
{
    const u64 begin = batch_start(p, all, batch);
    const u64 end = batch_start(p, all, batch + 1);
    if (begin > end)
        raise(p, FAULT_INDEX);
    const u64 low = is_region && region * p->region > begin ? region * p->region : begin;
    const u64 high = is_region ? min64((region + 1) * p->region, end) : end;
    const bool is_heavy = end - begin > p->most_light;
    const bool has_work = is_region ? is_heavy && low < high : !is_heavy;
    slice own = {batch * p->batch, 0, low, (u32)(high - low), high == end};
    if (has_work && own.first_segment < all.count)
        own.segment_count = (u32)min64(all.count - own.first_segment, p->batch);
    return own;
}

IMPEL_FN u32 place_in(slice own, u64 element)
{
    return element > own.low ? (u32)min64(element - own.low, own.count) : 0;
}

IMPEL_FN part part_of(const params *p, segment_list all, slice own, u32 number, bool is_region)
{
    const segment_bounds bounds =
        bounds_of(p, own.first_segment + min32(number, own.segment_count - 1));
    const u64 begin = bounds.begin - own.low;
    const u64 end = bounds.end - own.low;
    part found = {(u32)begin, (u32)(end - begin), false, false, true};
    bool is_good = EQUAL_ROWS || (begin <= end) & (end <= own.count);
    if (is_region) {
        const u64 high = own.low + own.count;
        is_good = are_good(all, bounds);
        found.begin = place_in(own, bounds.begin);
        found.count = place_in(own, bounds.end) - found.begin;
        found.arrives = bounds.begin < own.low;
        found.leaves = bounds.end > high;
        found.is_ours = found.count > 0 ||
                        (!found.arrives && !found.leaves && (bounds.begin < high || own.has_end));
    }
    if (!is_good)
        raise(p, FAULT_INDEX);
    found.is_ours = found.is_ours && is_good && number < own.segment_count;
    found.count = found.is_ours ? found.count : 0;
    return found;
}

IMPEL_FN bool crosses(part found)
{
    return found.is_ours && (found.arrives || found.leaves);
}

// Writes the segment's result, if the whole segment is in this slice. For an empty segment, `total`
// must be all zero bytes.
IMPEL_FN void finish_part(const params *p, u64 segment, part found, input_t total)
{
#if has_initial
    const input_t initial = initial_at(p, 0);
    total = found.count > 0 ? combine(p, initial, total) : initial;
#endif
    if (found.is_ours && !crosses(found))
        output_put(p, segment, total);
}

IMPEL_FN void note_crossing(crossings *crossed, u64 segment, bool leaves, input_t total)
{
    if (leaves) {
        crossed->leaving = total;
    } else {
        crossed->arrived = total;
        crossed->arrived_segment = segment;
        crossed->has_arrived = true;
    }
}

#if BY_GROUP

// Splits the slice among the sub-groups at multiples of PACK, and combines their totals. Contains a
// barrier.
IMPEL_FN void total_slice(const params *p, IMPEL_LOCAL batch_shared *shared, segment_list all,
                          slice own, bool is_region, crossings *crossed)
{
    const u32 count = own.segment_count > 0 ? own.count : 0;
    const u32 lead = WHOLE_PACKS ? 0 : (u32)own.low % PACK;
    const u32 each = (lead + count + GROUP * PACK - 1) / (GROUP * PACK) * (LANES * PACK);
    const u32 begin = subgroup() == 0 ? lead : subgroup() * each;
    const u32 end = min32((subgroup() + 1) * each, lead + count);
    if (begin < end) {
        const input_t total = total_stretch(p, own.low + (begin - lead), end - begin);
        if (lane() == 0)
            shared->totals[subgroup()] = total;
    }
    impel_barrier();
    if (subgroup() == 0 && own.segment_count > 0) {
        const part found = part_of(p, all, own, 0, is_region);
        const u32 stretches = count_lanes(vote(count > 0 && lane() * each < lead + count));
        ZEROED(input_t, total);
        if (count > 0)
            total =
                total_team(p, shared->totals[min32(lane(), stretches - 1)], SUBGROUPS, stretches);
        if (lane() == 0)
            finish_part(p, own.first_segment, found, total);
        if (crosses(found))
            note_crossing(crossed, own.first_segment, found.leaves, total);
    }
}

#else

IMPEL_FN input_t fold_alone(const params *p, u64 at, u32 count)
{
    ZEROED(input_t, total);
    if (count > 0)
        total = input_at(p, at);
    IMPEL_ROLLED
    for (i32 left = (i32)count - 1; left > 0; left -= FOLDED_AT_ONCE, at += FOLDED_AT_ONCE) {
        input_t next[FOLDED_AT_ONCE];
        UNROLLED (k, FOLDED_AT_ONCE)
            if ((i32)k < left)
                next[k] = input_at(p, at + 1 + k);
        UNROLLED (k, FOLDED_AT_ONCE)
            if ((i32)k < left)
                total = combine(p, total, next[k]);
    }
    return total;
}

IMPEL_FN bool needs_subgroup(part found)
{
    return found.count > LONGEST_FOLDED || crosses(found);
}

// Each work-item reduces short segments by itself. Returns whether it skipped any that need the
// whole sub-group.
IMPEL_FN bool total_short_parts(const params *p, segment_list all, slice own, bool is_region)
{
    bool has_others = false;
    IMPEL_ROLLED
    for (u32 number = lane(); number < own.segment_count; number += LANES) {
        const part found = part_of(p, all, own, number, is_region);
        if (needs_subgroup(found))
            has_others = true;
        else
            finish_part(p, own.first_segment + number, found,
                        fold_alone(p, own.low + found.begin, found.count));
    }
    return has_others;
}

// The whole sub-group reduces the segments that total_short_parts skipped, one after another.
IMPEL_FN void total_long_parts(const params *p, segment_list all, slice own, bool is_region,
                               crossings *crossed)
{
    IMPEL_ROLLED
    for (u32 done = 0; done < own.segment_count; done += LANES) {
        const part found = part_of(p, all, own, done + lane(), is_region);
        const lane_mask crossing = is_region ? vote(crosses(found)) : 0;
        IMPEL_ROLLED
        for (lane_mask waiting = vote(needs_subgroup(found)); waiting != 0;
             waiting &= waiting - 1) {
            const u32 owner = highest_lane(waiting ^ (waiting - 1));
            const u64 segment = own.first_segment + done + owner;
            const input_t total = total_stretch(p, own.low + impel_shuffle(found.begin, owner),
                                                impel_shuffle(found.count, owner));
            if (crossing >> owner & 1)
                note_crossing(crossed, segment, impel_shuffle((u32)found.leaves, owner), total);
            else if (lane() == 0)
                deliver(p, segment, total);
        }
    }
}

// Short and long segments have separate loops, so that the first, which is often the only one to
// run, needs few registers.
IMPEL_FN void total_slice(const params *p, IMPEL_LOCAL batch_shared *shared, segment_list all,
                          slice own, bool is_region, crossings *crossed)
{
    if (vote(total_short_parts(p, all, own, is_region)) != 0)
        total_long_parts(p, all, own, is_region, crossed);
}

#endif

#if LOOK_BACK

// The last batch that does not start after `element`, or else the first batch. Each half of the
// sub-group searches for its own `element`, with its lanes probing evenly spaced batches.
IMPEL_FN u64 batch_at(const params *p, segment_list all, u64 element)
{
    const u32 probes = LANES / 2;
    const lane_mask own_half = (((lane_mask)1 << probes) - 1) << lane() / probes * probes;
    u64 low = 0;
    for (u64 high = p->batch_count; vote(high - low > 1);) {
        const u64 stride = divide_up(high - low, probes + 1);
        const u64 probe = low + (lane() % probes + 1) * stride;
        const bool has_started =
            probe < high && probe * p->batch < all.count && batch_start(p, all, probe) <= element;
        low += count_lanes(own_half & vote(has_started)) * stride;
        high = min64(high, low + stride);
    }
    return low;
}

// The first lane gets the total of what the regions from `first` to `end` - 1 published.
IMPEL_FN input_t join_parts(const params *p, u32 first, u32 end)
{
    ZEROED(input_t, total);
    IMPEL_ROLLED
    for (u32 from = first; from < end; from += LANES * PARTS_AT_ONCE) {
        const u32 own = from + lane() * PARTS_AT_ONCE;
        input_t parts[PARTS_AT_ONCE];
        for (;;) {
            bool is_waiting = false;
            UNROLLED (k, PARTS_AT_ONCE)
                is_waiting |= inspect(p, min32(own + k, end - 1), &parts[k]) == TAG_NONE;
            if (vote(is_waiting) == 0)
                break;
            impel_pause();
        }
        UNROLLED (k, PARTS_AT_ONCE)
            if (k > 0 && own + k < end)
                parts[0] = combine(p, parts[0], parts[k]);
        const input_t further =
            total_team(p, parts[0], LANES, (end - from + PARTS_AT_ONCE - 1) / PARTS_AT_ONCE);
        total = from > first ? combine(p, total, further) : further;
    }
    return total;
}

DEFINE_SHUFFLE(shuffle_batch, u64)

// Reduces the heavy batches in one region. A heavy batch is at least as long as a region, so only
// the batches at the region's two ends can be heavy. Every region publishes a total, even if it has
// none, so that bad offsets cannot leave another region waiting for ever.
IMPEL_FN void total_region(const params *p, IMPEL_LOCAL batch_shared *shared, segment_list all,
                           u32 group)
{
    if (!HAS_ORDERED_GROUPS) {
        if (impel_thread() == 0)
            shared->ticket = take_ticket(p);
        impel_barrier();
        group = shared->ticket;
    }
    const u32 region = group * TEAMS + subgroup() % TEAMS;
    const u64 found =
        batch_at(p, all, region * p->region + (lane() < LANES / 2 ? 0 : p->region - 1));
    const u64 last = shuffle_batch(found, LANES - 1);
    ZEROED(crossings, crossed);
    IMPEL_ROLLED
    for (u64 batch = shuffle_batch(found, 0);; batch = last) {
        total_slice(p, shared, all, slice_of(p, all, batch, true, region), true, &crossed);
        if (BY_GROUP)
            impel_barrier();
        if (batch == last)
            break;
    }
    if (impel_thread() % (GROUP / TEAMS) == 0)
        publish(p, region, crossed.leaving, TAG_OWN);
    impel_barrier(); // so that no sub-group waits for another of its own group
    if (crossed.has_arrived) {
        const u32 first = (u32)(segment_start(p, all, crossed.arrived_segment) / p->region);
        const input_t before = join_parts(p, min32(first, region), region);
        if (lane() == 0)
            deliver(p, crossed.arrived_segment, combine(p, before, crossed.arrived));
    }
}

#endif

// A team's loads depend on each other, so memory would often be idle. Each team therefore
// prefetches as many elements as it has itself, from AHEAD_BYTES further on. Long slices do not:
// they keep memory busy anyway, and prefetching that much for every team would overflow the cache.
IMPEL_FN void prefetch_further(const params *p, segment_list all, slice own)
{
    const u32 member = impel_thread() % (GROUP / TEAMS);
    const u32 line = CACHE_LINE / INPUT_BYTES;
    const u64 first = own.low + AHEAD_BYTES / INPUT_BYTES;
    const bool is_wanted = own.segment_count > 0 && own.count <= MOST_PREFETCHED / INPUT_BYTES &&
                           first + own.count <= all.length;
    const u32 count = is_wanted ? own.count : 0;
    IMPEL_ROLLED
    for (u32 at = member * line; at < count; at += GROUP / TEAMS * line)
        input_prefetch(p, first + at);
#if !EQUAL_ROWS
    const u32 number = member * (CACHE_LINE / sizeof(u64));
    if (number < own.segment_count && own.first_segment + p->segments_ahead + number < all.count)
        offsets_prefetch(p, own.first_segment + p->segments_ahead + number);
#endif
}

IMPEL_FN void total_batch(const params *p, IMPEL_LOCAL batch_shared *shared, segment_list all,
                          u32 group)
{
    const slice own = slice_of(p, all, (u64)group * TEAMS + subgroup() % TEAMS, false, 0);
    if (AHEAD_BYTES > 0 && !(BY_GROUP && EQUAL_ROWS))
        prefetch_further(p, all, own);
    crossings none;
    total_slice(p, shared, all, own, false, &none);
}

// The launch has p->launch_value groups. At its start, groups for regions alternate with groups for
// batches. So heavy work starts early, and batches keep memory busy while the regions search.
KERNEL(reduce_batches)
{
    SHARED(batch_shared, shared);
    PARAMS(p);
    const segment_list all = segments_of(p);
    u32 group = impel_group();
    bool is_region = false;
#if LOOK_BACK
    const u32 regions = (u32)p->region_groups;
    const u32 pairs = min32(regions, (u32)p->launch_value - regions);
    is_region = group < 2 * pairs ? group % 2 == 0 : regions > pairs;
    group = group < 2 * pairs ? group / 2 : group - pairs;
#endif
    if (!is_region && all.count > 0)
        total_batch(p, shared, all, group);
#if LOOK_BACK
    else if (all.count > 0)
        total_region(p, shared, all, group);
#endif
    end_tile();
}
