// The histogram primitive. Each group counts into SLOTS counters in local memory, and adds those to
// the result at the end.
//
// If there are few bins, each gets several slots, which reduces contention on a popular bin. If
// there are more bins than slots (SAMPLED), a sample of the input decides which bins get a slot.
// Popular bins are likely to get one. The rest are counted straight in device memory, where their
// atomics rarely collide.

#define NO_BIN 0xffffffffU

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

IMPEL_FN u32 slot_of(const params *p, u32 bin)
{
    if (SAMPLED)
        return (bin * 0x9e3779b1U >> 16) % SLOTS;
    return bin << p->copy_bits | (impel_thread() & ((1U << p->copy_bits) - 1));
}

// Without SAMPLED, elements that are in no bin are counted in spare slots after the last bin's,
// which saves a branch.
IMPEL_FN void count_bin(const params *p, IMPEL_LOCAL histogram_shared *shared, u32 bin)
{
    if (!SAMPLED)
        impel_local_add32(&shared->counts[slot_of(p, min32(bin, (u32)p->bin_count))], 1U);
    else if (bin < (u32)p->bin_count && shared->owners[slot_of(p, bin)] == bin)
        impel_local_add32(&shared->counts[slot_of(p, bin)], 1U);
    else if (bin < (u32)p->bin_count)
        add_to_result(p, bin, 1);
}

// Samples the input. Each slot goes to the first sampled bin that hashes to it.
IMPEL_FN void choose_owners(const params *p, IMPEL_LOCAL histogram_shared *shared, u64 length)
{
    for (u32 sample = impel_thread(); sample < SLOTS && length > 0; sample += GROUP) {
        const u32 bin = bins_at(p, (sample * (length / SLOTS + 1) + impel_group()) % length);
        if (impel_local_add32(&shared->counts[slot_of(p, bin)], 1U) == 0)
            shared->owners[slot_of(p, bin)] = bin;
    }
}

IMPEL_FN void clear_slots(IMPEL_LOCAL u32 *slots, u32 value)
{
    for (u32 slot = impel_thread(); slot < SLOTS; slot += GROUP)
        slots[slot] = value;
    impel_barrier();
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
    clear_slots(shared->counts, 0);
#if SAMPLED
    clear_slots(shared->owners, NO_BIN);
    choose_owners(p, shared, length);
    impel_barrier();
    clear_slots(shared->counts, 0);
#endif

    for (u64 tile = impel_group(); tile * TILE < length; tile += p->launch_value) {
        prefetch_next_turn(p, tile, length);
        count_tile(p, shared, span_of(p, tile, length));
    }
    impel_barrier();

    const u32 copies = SAMPLED ? 1 : 1U << p->copy_bits;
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
