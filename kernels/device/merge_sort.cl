// A stable merge sort. First each tile is sorted in local memory. Each pass then merges pairs of
// runs, with one kernel that finds where its tiles start and another that merges them. Both get the
// pass as p->launch_value. Long segments are sorted the same way, each with its own tiles: see
// pieces.cl.

typedef struct {
    entry entries[TILE + 1];
    tears torn;
} sort_shared;

// The number of passes that it takes to merge all the tiles of the piece's segment into one run.
IMPEL_FN u64 passes_of(const params *p, piece own)
{
    return LISTED_SEGMENTS ? 64 - clz64(divide_up(own.length, TILE) - 1) : p->passes;
}

// Whether the data is in the caller's arrays, called home, or else in the spare copy. Each pass
// moves it to the other and it must end at home, so that depends on the number of passes left.
IMPEL_FN bool is_home(const params *p, piece own, u64 passes_done)
{
    return (passes_of(p, own) - passes_done) % 2 == 0;
}

IMPEL_FN IMPEL_GLOBAL order_t *keys_at(const params *p, bool home)
{
    return home ? p->keys : p->spare_keys;
}

IMPEL_FN entry read_entry(const params *p, bool home, u64 i)
{
    entry found;
    LOAD_ELEMENT(order_t, found.key, keys_at(p, home), i)
#if HAS_VALUES
    LOAD_ELEMENT(value_t, found.value, home ? p->values : p->spare_values, i)
#endif
    return found;
}

// The two runs that a tile of this pass merges part of.
typedef struct {
    u64 begin;
    u64 first_count;
    u64 second_count;
} run_pair;

IMPEL_FN run_pair pair_of(const params *p, piece own)
{
    const u64 width = (u64)TILE << p->launch_value;
    const u64 skipped = ((u64)own.tile >> (p->launch_value + 1)) * 2 * width;
    run_pair pair;
    pair.begin = own.begin + skipped;
    pair.first_count = min64(width, own.length - skipped);
    pair.second_count = min64(width, own.length - skipped - pair.first_count);
    return pair;
}

IMPEL_FN void prefetch_share(const params *p, bool home, u64 tile)
{
    const u32 at = impel_thread() * ENTRIES_A_LINE;
    const u64 length = length_of(p);
    if (!WHOLE_INPUT || TILES_AHEAD == 0 || at >= TILE || (tile + 1) * TILE >= length)
        return;
    const run_pair pair = pair_of(p, piece_of(p, (u32)tile));
    const u64 taken = tile * TILE - pair.begin;
    const u64 first = p->splits[tile] + at;
    const u64 first_end =
        taken + TILE == 2 * pair.first_count ? pair.first_count : p->splits[tile + 1];
    const u64 i = first < first_end ? first : pair.first_count + taken + at - first_end;
    impel_prefetch(keys_at(p, home) + min64(pair.begin + i, length - 1));
}

IMPEL_FN void load_share(const params *p, IMPEL_LOCAL entry *entries, bool home, share own,
                         bool merging)
{
    entry items[ITEMS];
    read_share(p, own, home, home, items);
    if (merging)
        prefetch_share(p, home, impel_group() + TILES_AHEAD);
    UNROLLED (item, ITEMS)
        entries[item * GROUP + impel_thread()] = items[item];
    impel_barrier();
}

IMPEL_FN void store_tile(const params *p, IMPEL_LOCAL const entry *entries, bool home,
                         tile_span span)
{
    const u64 first = span.first + impel_thread();
    UNROLLED (item, ITEMS) {
        const u32 at = item * GROUP + impel_thread();
        const entry written = entries[at];
        if (at >= span.count)
            continue;
        STORE_ELEMENT(order_t, keys_at(p, home), first + item * GROUP, written.key)
#if HAS_VALUES
        STORE_ELEMENT(value_t, home ? p->values : p->spare_values, first + item * GROUP,
                      written.value)
#endif
    }
}

// An odd-even transposition sort in registers. It swaps only neighbours, so it is stable.
IMPEL_FN void sort_items(const params *p, entry *items, u32 count)
{
    UNROLLED (round, ITEMS) {
        IMPEL_UNROLL
        for (u32 i = round % 2; i + 1 < ITEMS; i += 2) {
            const entry left = items[i];
            const entry right = items[i + 1];
            const bool swap = i + 1 < count && less(p, right.key, left.key);
            items[i] = either(swap, right, left);
            items[i + 1] = either(swap, left, right);
        }
    }
}

IMPEL_FN void sort_tile(const params *p, IMPEL_LOCAL sort_shared *shared, piece own)
{
    const tile_span span = span_of_piece(p, own);
    const share whole = {span.first, 0, {0, span.count, span.count}};
    clear_tears(&shared->torn);
    load_share(p, shared->entries, true, whole, false);

    const u32 first = impel_thread() * ITEMS;
    entry items[ITEMS];
    UNROLLED (item, ITEMS)
        items[item] = shared->entries[first + item];
    sort_items(p, items, span.count - min32(first, span.count));
    const stretch alone = {0, 0, false};
    restage(shared->entries, items, &shared->torn, alone);

    for (u32 owners = 1; owners < GROUP; owners *= 2) {
        const u32 begin = (impel_thread() & ~(2 * owners - 1)) * ITEMS;
        const runs pair = {min32(begin, span.count), min32(begin + owners * ITEMS, span.count),
                           min32(begin + 2 * owners * ITEMS, span.count)};
        const stretch took = merge_items(p, shared->entries, pair, first - begin, items);
        restage(shared->entries, items, &shared->torn, took);
    }
    if (shared->torn.in_tile)
        unmerge(p, shared->entries, whole, true, true);
    store_tile(p, shared->entries, is_home(p, own, 0), span);
}

KERNEL(list_tiles)
{
    PARAMS(p);
    list_pieces(p, (u32)p->launch_value);
}

// The number of listed tiles is only known on the device, so p->takers groups each loop over tiles.
#if LISTED_SEGMENTS
#define EACH_OWN_TILE(tile, count) \
    for (u32 tile = impel_group(); tile < (count); tile += (u32)p->takers, impel_barrier())
#else
#define EACH_OWN_TILE(tile, count)  \
    const u32 tile = impel_group(); \
    if (tile < (count))
#endif

KERNEL(sort_tiles)
{
    SHARED(sort_shared, shared);
    PARAMS(p);
    const u32 count = piece_count(p);
    EACH_OWN_TILE (tile, count)
        sort_tile(p, shared, piece_of(p, tile));
    end_tile();
}

IMPEL_FN cut find_cut(const params *p, u64 tile, bool stores)
{
    cut found = {0, true, false};
    if (tile >= piece_count(p))
        return found;
    const piece own = piece_of(p, (u32)tile);
    if (p->launch_value < passes_of(p, own)) {
        const run_pair pair = pair_of(p, own);
        IMPEL_GLOBAL const order_t *const keys =
            keys_at(p, is_home(p, own, p->launch_value)) + pair.begin;
        const u64 taken = span_of_piece(p, own).first - pair.begin;
        FAR_SPLIT(split, taken, pair.first_count, pair.second_count, keys[i],
                  keys[pair.first_count + j])
        if (stores)
            p->splits[tile] = split;
        found.first = (split_t)split;
        found.is_new = taken == 0;
    }
    return found;
}

KERNEL(find_splits)
{
    SHARED(splits_shared, shared);
    PARAMS(p);
    find_cuts(p, shared);
    end_tile();
}

IMPEL_FN void merge_tile(const params *p, IMPEL_LOCAL sort_shared *shared, u32 tile, piece part)
{
    const tile_span span = span_of_piece(p, part);
    const run_pair pair = pair_of(p, part);
    const u64 taken = span.first - pair.begin;
    const bool is_last = taken + span.count == pair.first_count + pair.second_count;
    share own = share_of(taken, span.count, p->splits[tile],
                         is_last ? pair.first_count : p->splits[tile + 1], pair.second_count);
    own.first += pair.begin;
    own.second += pair.begin + pair.first_count;
    const bool home = is_home(p, part, p->launch_value);
    const u32 first_seen = first_torn_split(p);
    clear_tears(&shared->torn);
    load_share(p, shared->entries, home, own, true);
    if (sees_torn_splits(p, first_seen))
        shared->torn.between_tiles = 1;

    entry items[ITEMS];
    const stretch took =
        merge_items(p, shared->entries, own.local_runs, impel_thread() * ITEMS, items);
    restage(shared->entries, items, &shared->torn, took);
    // After a tear between tiles, every tile of the pass just copies its elements. After a tear
    // within this tile, only its own share is left unmerged.
    const share in_place = {span.first, 0, {0, span.count, span.count}};
    if (shared->torn.between_tiles | shared->torn.in_tile)
        unmerge(p, shared->entries, shared->torn.between_tiles ? in_place : own, home, home);
    store_tile(p, shared->entries, !home, span);
}

KERNEL(merge_runs)
{
    SHARED(sort_shared, shared);
    PARAMS(p);
    const u32 count = piece_count(p);
    EACH_OWN_TILE (tile, count)
        if (p->launch_value < passes_of(p, piece_of(p, tile)))
            merge_tile(p, shared, tile, piece_of(p, tile));
    end_tile();
}
