// The passes of the radix select that rank_search.cl describes.
//
// Each group has one stretch of the input, called its share, and keeps its own counts of that from
// launch to launch. After a pass or two, they show most groups that they have no key left in the
// interval, and those groups read nothing more.
//
// The first pass also copies the input to scratch, since the output may overwrite it. Later
// launches read only the copy.

// Adjacent bins for each work-item. An odd number avoids bank conflicts.
#define OWN_BINS ((BINS + GROUP - 1) / GROUP | 1)

// How many values a work-item loads before it stores them.
#define MOVED (sizeof(values_t) < 4 ? 16 : 64 / sizeof(values_t))

// The bits that are 1 in some key, and those that are 0 in some key.
typedef struct {
    number_t ones;
    number_t zeros;
} seen_bits;

DEFINE_SHUFFLE(shuffle_bits, seen_bits)

typedef struct {
    interval counted;
    seen_bits seen[SUBGROUPS];
    u32 counts[BINS];
    tree_shared tree;
} count_shared;

typedef struct {
    u32 first_tile;
    u32 end_tile;
    u32 count; // of its keys
} share;

IMPEL_FN share own_share(const params *p, u64 length)
{
    const u64 tiles = divide_up(length, TILE);
    const u64 first = tiles * impel_group() / p->shares;
    const u64 end = tiles * (impel_group() + 1) / p->shares;
    const share own = {(u32)first, (u32)end, (u32)(min64(end * TILE, length) - first * TILE)};
    return own;
}

// Like a summary's `starts`, but for one group's share. Each pass that counts overwrites them.
IMPEL_FN IMPEL_GLOBAL u32 *starts_of_share(const params *p, u32 group)
{
    return p->share_starts + (u64)group * (BINS + 1);
}

// The copy is aligned and has room for whole tiles, so it always moves in packs.
IMPEL_FN void store_copied_keys(const params *p, tile_span span, const keys_t *keys)
{
    UNROLLED (row, ROWS) {
        DECLARE_PACK(keys_t, stored);
        UNROLLED (i, PACK)
            stored.items[i] = keys[row * PACK + i];
        STORE_PACK(keys_t, stored, p->copied_keys, span.first + offset_of_item(row * PACK))
    }
}

IMPEL_FN void load_copied_keys(const params *p, tile_span span, keys_t *keys)
{
    UNROLLED (row, ROWS) {
        LOAD_PACK(keys_t, loaded, p->copied_keys, span.first + offset_of_item(row * PACK));
        UNROLLED (i, PACK)
            keys[row * PACK + i] = loaded.items[i];
    }
}

IMPEL_FN void copy_tile(const params *p, tile_span span, keys_t *keys)
{
    keys_load(p, span, keys);
    store_copied_keys(p, span, keys);
#if has_values
    IMPEL_ROLLED
    for (u32 first = impel_thread(); first < span.count; first += MOVED * GROUP) {
        values_t values[MOVED];
        UNROLLED (i, MOVED)
            values[i] = values_at(p, span.first + min32(first + i * GROUP, span.count - 1));
        UNROLLED (i, MOVED) {
            if (first + i * GROUP < span.count) {
                STORE_ELEMENT(values_t, p->copied_values, span.first + first + i * GROUP, values[i])
            }
        }
    }
#endif
}

// Adds the share's keys to the counts of all bins but the last. The first pass may end in one of
// the outer bins, so it returns the bits of all the keys, and not just of those in the interval.
IMPEL_FN seen_bits count_tiles(const params *p, IMPEL_LOCAL count_shared *shared, interval counted,
                               u64 length, bool is_first)
{
    const share own = own_share(p, length);
    const u32 shift = bin_shift(counted);
    seen_bits seen = {0, 0};
    u32 below = 0;
    IMPEL_ROLLED
    for (u32 tile = own.first_tile; tile < own.end_tile; tile++) {
        const tile_span span = span_of(p, tile, length);
        keys_t keys[ITEMS];
        if (is_first)
            copy_tile(p, span, keys);
        else
            load_copied_keys(p, span, keys);
        UNROLLED (item, ITEMS) {
            const number_t number = number_for(p, keys[item]);
            const bool exists = offset_of_item(item) < span.count;
            const bool is_inside = number - counted.low <= counted.high - counted.low;
            if (exists && is_inside)
                impel_local_add32(&shared->counts[1 + ((number - counted.low) >> shift)], 1U);
            below += is_first && exists && number < counted.low;
            seen.ones |= is_first || is_inside ? number : 0;
            seen.zeros |= is_first || is_inside ? ~number : 0;
        }
    }
    if (below > 0)
        impel_local_add32(&shared->counts[0], below);
    return seen;
}

IMPEL_FN seen_bits joined_bits(seen_bits a, seen_bits b)
{
    a.ones |= b.ones;
    a.zeros |= b.zeros;
    return a;
}

// Adds the bits that the group has seen to the summary. Contains a barrier.
IMPEL_FN void hand_in_bits(IMPEL_LOCAL count_shared *shared, IMPEL_GLOBAL summary *found,
                           seen_bits seen)
{
    UNROLLED (level, LOG2(LANES))
        seen = joined_bits(seen, shuffle_bits(seen, lane() ^ 1U << level));
    if (lane() == 0)
        shared->seen[subgroup()] = seen;
    impel_barrier();
    if (impel_thread() == 0) {
        for (u32 other = 1; other < SUBGROUPS; other++)
            seen = joined_bits(seen, shared->seen[other]);
        UNROLLED (word, WORD_COUNT(number_t, u32)) {
            impel_or32(&found->ones[word], (u32)((u64)seen.ones >> 32 * word));
            impel_or32(&found->zeros[word], (u32)((u64)seen.zeros >> 32 * word));
        }
    }
}

// Scans the group's counts, which gives the number of its keys before each bin. It stores these for
// the share, and adds them to the summary's `starts`. Those are then already scanned for the next
// launch. Contains barriers.
IMPEL_FN void hand_in_counts(const params *p, IMPEL_LOCAL count_shared *shared,
                             IMPEL_GLOBAL summary *found, u32 total)
{
    const u32 first = min32(impel_thread() * OWN_BINS, BINS);
    const u32 end = min32(first + OWN_BINS, BINS);
    tree sums;
    UNROLLED (row, ROWS)
        sums.lanes[row] = 0;
    for (u32 bin = first; bin < end; bin++)
        sums.lanes[0] += shared->counts[bin];
    sum_tile(p, &shared->tree, &sums);
    const prefix none = {0, true};
    prefix before[ROWS];
    prefix_tile(p, &shared->tree, &sums, none, before);
    for (u32 bin = first; bin < end; bin++) {
        const u32 count = shared->counts[bin];
        shared->counts[bin] = before[0].value;
        before[0].value += count;
    }
    impel_barrier();

    for (u32 bin = impel_thread(); bin <= BINS; bin += GROUP) {
        const u32 start = bin < BINS ? shared->counts[bin] : total;
        starts_of_share(p, impel_group())[bin] = start;
        impel_add32(&found->starts[bin], start);
    }
}

IMPEL_FN void count_share(const params *p, IMPEL_LOCAL count_shared *shared, interval counted,
                          u64 length, bool is_first)
{
    IMPEL_GLOBAL const u32 *const last = starts_of_share(p, impel_group()) + counted.bin;
    const u32 below = is_first ? 0 : last[0];
    const bool reads = is_first || last[1] > below;
    for (u32 bin = impel_thread(); bin < BINS; bin += GROUP)
        shared->counts[bin] = bin == 0 ? below : 0;
    impel_barrier();

    seen_bits seen = {0, 0};
    if (reads)
        seen = count_tiles(p, shared, counted, length, is_first);
    hand_in_bits(shared, summary_of(p, p->launch_value), seen);
    hand_in_counts(p, shared, summary_of(p, p->launch_value), own_share(p, length).count);
}

KERNEL(count_first)
{
    SHARED(count_shared, shared);
    PARAMS(p);
    const u64 length = length_of(p);
    if (length > 0)
        count_share(p, shared, summary_of(p, 0)->counted, length, true);
    end_tile();
}

// p->launch_value is the pass.
KERNEL(count_again)
{
    SHARED(count_shared, shared);
    PARAMS(p);
    const u64 length = length_of(p);
    if (length > 0) {
        const interval counted =
            interval_after(p, &shared->counted, p->launch_value - 1, sought_rank(p, length));
        if (impel_group() == 0 && impel_thread() == 0)
            summary_of(p, p->launch_value)->counted = counted;
        if (!counted.is_final)
            count_share(p, shared, counted, length, false);
    }
    end_tile();
}
