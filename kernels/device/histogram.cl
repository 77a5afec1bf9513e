// The histogram primitive. Each group counts into SLOTS counters in local memory, and adds those to
// the result at the end.
//
// If there are few bins, each gets several slots, which reduces contention on a popular bin. If
// there are more bins than slots (SAMPLED), only some bins get one, as popular_bins.cl describes.

typedef struct {
    u32 counts[SLOTS + SPARE_SLOTS];
    u32 owners[SAMPLED ? SLOTS : 1];
} histogram_shared;

// A 64-bit count is two words, so that no device needs 64-bit atomics.
IMPEL_FN void add_to_result(const params *p, u32 bin, u32 amount)
{
    IMPEL_GLOBAL u32 *const low = p->counts + (u64)bin * COUNT_WORDS;
    const u32 old = impel_add32(low, amount);
    if (COUNT_WORDS == 2 && old + amount < old)
        impel_add32(low + 1, 1U);
}

// The work-item's copy of a bin's counter, without SAMPLED. Elements that are in no bin are counted
// in spare slots after the last bin's, which saves a branch. Counting narrow elements is limited by
// arithmetic, so the address is worked out in bytes, which takes a single multiply-add.
IMPEL_FN IMPEL_LOCAL u32 *own_counter(const params *p, IMPEL_LOCAL histogram_shared *shared,
                                      u32 bin)
{
    IMPEL_LOCAL u32 *const first = &shared->counts[impel_thread() & ((u32)p->copies - 1)];
    const u32 bin_bytes = (u32)p->copies * (u32)sizeof(u32);
    return (IMPEL_LOCAL u32 *)((IMPEL_LOCAL u8 *)first + min32(bin, (u32)p->bin_count) * bin_bytes);
}

IMPEL_FN void count_bin(const params *p, IMPEL_LOCAL histogram_shared *shared, u32 bin)
{
    if (!SAMPLED)
        impel_local_add32(own_counter(p, shared, bin), 1U);
    else if (bin < (u32)p->bin_count && shared->owners[hashed_slot(bin)] == bin)
        impel_local_add32(&shared->counts[hashed_slot(bin)], 1U);
    else if (bin < (u32)p->bin_count)
        add_to_result(p, bin, 1);
}

IMPEL_FN void count_tile(const params *p, IMPEL_LOCAL histogram_shared *shared, tile_span span)
{
    if (span.wide) {
        u32 bins[ITEMS];
        bins_load(p, known_as(span, true), bins);
        UNROLLED (item, ITEMS)
            count_bin(p, shared, bins[item]);
    } else if (span.count == TILE) {
        u32 bins[ITEMS];
        UNROLLED (item, ITEMS)
            bins[item] = bins_at(p, span.first + impel_thread() + item * GROUP);
        UNROLLED (item, ITEMS)
            count_bin(p, shared, bins[item]);
    } else {
        for (u32 at = impel_thread(); at < span.count; at += GROUP)
            count_bin(p, shared, bins_at(p, span.first + at));
    }
}

KERNEL(histogram_clear)
{
    PARAMS(p);
    const u64 at = (u64)impel_group() * GROUP + impel_thread();
    if (at < p->bin_count * COUNT_WORDS)
        p->counts[at] = 0;
}

KERNEL(histogram_count)
{
    SHARED(histogram_shared, shared);
    PARAMS(p);
    const u64 length = length_of(p);
#if SAMPLED
    choose_owners(p, shared->owners, shared->counts, length);
#endif
    clear_slots(shared->counts, 0);

    for (u64 tile = impel_group(); tile * TILE < length; tile += p->launch_value) {
        prefetch_next_turn(p, tile, length);
        count_tile(p, shared, span_of(p, tile, length));
    }
    impel_barrier();

    const u32 copies = SAMPLED ? 1 : (u32)p->copies;
    const u32 used = SAMPLED ? SLOTS : (u32)p->bin_count * copies;
    for (u32 first = impel_thread() * copies; first < used; first += GROUP * copies) {
        u32 count = 0;
        for (u32 copy = 0; copy < copies; copy++)
            count += shared->counts[first + ((copy + impel_thread()) & (copies - 1))];
        if (count > 0)
            add_to_result(p, SAMPLED ? shared->owners[first] : first / copies, count);
    }
    end_tile();
}
