// The fallback radix sort, which needs only barriers. Each of p->sweepers groups owns a contiguous
// part of the input. A pass takes three launches, whose p->launch_value is the pass: the groups
// count their digits, one group scans the counts, and the groups move their elements tile by tile.

typedef struct {
    bits_t keys[TILE];
    value_t values[HAS_VALUES ? TILE : 1];
    u64 next[DIGITS]; // where the group's next key with each digit goes
    u64 sums[GROUP];
    u32 starts[DIGITS + 1];    // where each digit starts in the sorted tile
    u32 ranks[DIGITS * GROUP]; // by digit, then by work-item
} radix_shared;

typedef struct {
    u64 first;
    u64 end;
} stretch;

IMPEL_FN stretch own_stretch(const params *p)
{
    const u64 length = length_of(p);
    const u64 share = divide_up(divide_up(length, TILE), p->sweepers) * TILE;
    const stretch own = {min64(length, impel_group() * share),
                         min64(length, (impel_group() + 1) * share)};
    return own;
}

// The sum of `own` over the work-items before this one.
IMPEL_FN u64 sum_before(IMPEL_LOCAL radix_shared *shared, u64 own)
{
    u64 through = own;
    for (u32 distance = 1; distance < GROUP; distance *= 2) {
        shared->sums[impel_thread()] = through;
        impel_barrier();
        if (impel_thread() >= distance)
            through += shared->sums[impel_thread() - distance];
        impel_barrier();
    }
    return through - own;
}

IMPEL_FN IMPEL_LOCAL u32 *own_rank(IMPEL_LOCAL radix_shared *shared, u32 digit)
{
    return &shared->ranks[digit * GROUP + impel_thread()];
}

KERNEL(radix_count)
{
    SHARED(radix_shared, shared);
    PARAMS(p);
    const stretch own = own_stretch(p);
    const digit_place place = place_of(p, (u32)p->launch_value);
    IMPEL_GLOBAL const bits_t *const keys = buffers_after(p, (u32)p->launch_value).keys;
    for (u32 digit = 0; digit < DIGITS; digit++)
        *own_rank(shared, digit) = 0;
    for (u64 i = own.first + impel_thread(); i < own.end; i += GROUP)
        ++*own_rank(shared, digit_of(place, keys[i]));
    impel_barrier();
    for (u32 digit = impel_thread(); digit < DIGITS; digit += GROUP) {
        u64 count = 0;
        for (u32 other = 0; other < GROUP; other++)
            count += shared->ranks[digit * GROUP + other];
        p->counts[digit * p->sweepers + impel_group()] = count;
    }
    end_tile();
}

KERNEL(radix_scan)
{
    SHARED(radix_shared, shared);
    PARAMS(p);
    const u64 share = divide_up(DIGITS * p->sweepers, GROUP);
    const u64 first = impel_thread() * share;
    const u64 end = min64(first + share, DIGITS * p->sweepers);
    u64 sum = 0;
    for (u64 i = first; i < end; i++)
        sum += p->counts[i];
    sum = sum_before(shared, sum);
    for (u64 i = first; i < end; i++) {
        const u64 count = p->counts[i];
        p->counts[i] = sum;
        sum += count;
    }
    end_tile();
}

// Turns the counts in `ranks` into where each work-item's first key with each digit goes.
IMPEL_FN void scan_ranks(IMPEL_LOCAL radix_shared *shared)
{
    const u32 first = impel_thread() * DIGITS;
    u32 sum = 0;
    for (u32 i = first; i < first + DIGITS; i++)
        sum += shared->ranks[i];
    sum = (u32)sum_before(shared, sum);
    for (u32 i = first; i < first + DIGITS; i++) {
        const u32 count = shared->ranks[i];
        shared->ranks[i] = sum;
        if (i % GROUP == 0)
            shared->starts[i / GROUP] = sum;
        sum += count;
    }
    if (impel_thread() == GROUP - 1)
        shared->starts[DIGITS] = sum;
}

// Sorts the tile's `count` elements by their digit, in local memory.
IMPEL_FN void sort_tile(IMPEL_LOCAL radix_shared *shared, digit_place place, u32 count)
{
    bits_t keys[ITEMS];
    value_t values[ITEMS];
    const u32 first = impel_thread() * ITEMS;
    for (u32 digit = 0; digit < DIGITS; digit++)
        *own_rank(shared, digit) = 0;
    UNROLLED (item, ITEMS) {
        if (first + item >= count)
            continue;
        keys[item] = shared->keys[first + item];
        if (HAS_VALUES)
            values[item] = shared->values[first + item];
        ++*own_rank(shared, digit_of(place, keys[item]));
    }
    impel_barrier();
    scan_ranks(shared);
    impel_barrier();
    UNROLLED (item, ITEMS) {
        if (first + item >= count)
            continue;
        const u32 rank = (*own_rank(shared, digit_of(place, keys[item])))++;
        shared->keys[rank] = keys[item];
        if (HAS_VALUES)
            shared->values[rank] = values[item];
    }
    impel_barrier();
}

KERNEL(radix_move)
{
    SHARED(radix_shared, shared);
    PARAMS(p);
    const stretch own = own_stretch(p);
    const digit_place place = place_of(p, (u32)p->launch_value);
    const buffers from = buffers_after(p, (u32)p->launch_value);
    const buffers to = buffers_after(p, (u32)p->launch_value + 1);
    for (u32 digit = impel_thread(); digit < DIGITS; digit += GROUP)
        shared->next[digit] = p->counts[digit * p->sweepers + impel_group()];

    for (u64 first = own.first; first < own.end; first += TILE) {
        const u32 count = (u32)min64(own.end - first, TILE);
        for (u32 at = impel_thread(); at < count; at += GROUP) {
            shared->keys[at] = from.keys[first + at];
            if (HAS_VALUES)
                shared->values[at] = from.values[first + at];
        }
        impel_barrier();
        sort_tile(shared, place, count);
        for (u32 at = impel_thread(); at < count; at += GROUP) {
            const u32 digit = digit_of(place, shared->keys[at]);
            const u64 target = shared->next[digit] + (at - shared->starts[digit]);
            to.keys[target] = shared->keys[at];
            if (HAS_VALUES)
                to.values[target] = shared->values[at];
        }
        impel_barrier();
        for (u32 digit = impel_thread(); digit < DIGITS; digit += GROUP)
            shared->next[digit] += shared->starts[digit + 1] - shared->starts[digit];
    }
    end_tile();
}

KERNEL(radix_finish)
{
    PARAMS(p);
    move_all_home(p, p->sweepers);
}
