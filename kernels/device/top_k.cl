// Top-k: finds the k keys of each row or segment that sort first. k is at most the group size.
//
// A group streams through one chunk of keys. It keeps as candidates the keys that beat a threshold,
// called the bar, which is the k-th best key so far. When the candidates would overflow, it sorts
// them, keeps the best k, and raises the bar. If a row has several chunks, their results are the
// input of another launch, called the next level. See top_k_chunks.cl.
//
// Of two equal keys the earlier wins, so the result is that of a stable sort. Candidates are only
// ever swapped, so a comparison that contradicts itself cannot lose or repeat one.

#define ROOM (4 * GROUP)

typedef struct {
    keys_t key;
    u32 place; // in the chunk
    IMPEL_LAST_MEMBER
} candidate;

typedef struct {
    candidate candidates[ROOM];
    // How many keys of the tile beat the bar, and how many work-items have such a key.
    u32 wanted[2];
} top_shared;

// The state of a group's search. Every work-item has an identical copy.
typedef struct {
    u32 count;
    u32 has_bar;
    candidate bar;
} search;

typedef struct {
    u32 start;     // its place in the chunk
    bool is_later; // it belongs to a level after the first
} chunk_tile;

IMPEL_FN IMPEL_GLOBAL keys_t *keys_after(const params *p, u64 level)
{
    return level % 2 == 0 ? p->even_keys : p->odd_keys;
}

IMPEL_FN IMPEL_GLOBAL u64 *indices_after(const params *p, u64 level)
{
    return level % 2 == 0 ? p->even_indices : p->odd_indices;
}

// The place in the chunk of a work-item's element `item`. The input of a later level consists of
// sorted runs, so the best keys lie side by side. They are dealt out one to each work-item, since
// the bar rises fastest when every work-item has a good key to add.
IMPEL_FN u32 place_of_item(chunk_tile tile, u32 item)
{
    return tile.start + (tile.is_later ? item * GROUP + impel_thread() : offset_of_item(item));
}

IMPEL_FN bool beats(const params *p, candidate a, candidate b)
{
    return a.place < b.place ? !less(p, b.key, a.key) : less(p, a.key, b.key);
}

// A bitonic sorting network, in the form in which every pair is ordered in the same direction.
// Pairs that reach past `count` can then be skipped. Starts and ends with a barrier.
IMPEL_FN void sort_candidates(const params *p, IMPEL_LOCAL candidate *all, u32 count)
{
    impel_barrier();
    IMPEL_ROLLED
    for (u32 width = 1; width < count; width *= 2) {
        IMPEL_ROLLED
        for (u32 distance = width; distance > 0; distance /= 2) {
            const u32 flip = distance == width ? 2 * width - 1 : distance;
            for (u32 pair = impel_thread(); pair < count; pair += GROUP) {
                const u32 low = 2 * pair - (pair & (distance - 1));
                const u32 high = low ^ flip;
                if (high >= count)
                    continue;
                const candidate first = all[low];
                const candidate second = all[high];
                if (beats(p, second, first)) {
                    all[low] = second;
                    all[high] = first;
                }
            }
            impel_barrier();
        }
    }
}

IMPEL_FN search keep_best(const params *p, IMPEL_LOCAL top_shared *shared, search state, u32 k)
{
    sort_candidates(p, shared->candidates, state.count);
    state.count = min32(state.count, k);
    state.has_bar = state.count == k;
    state.bar = shared->candidates[state.count - (state.count > 0)];
    return state;
}

// Returns a flag for each item that beats the bar.
IMPEL_FN item_flags passing(const params *p, search state, const keys_t *items, chunk_tile tile)
{
    item_flags flags = 0;
    if (state.bar.place < tile.start) {
        UNROLLED (item, ITEMS)
            flags |= (item_flags)less(p, items[item], state.bar.key) << item;
    } else {
        UNROLLED (item, ITEMS) {
            const candidate each = {items[item], place_of_item(tile, item)};
            flags |= (item_flags)beats(p, each, state.bar) << item;
        }
    }
    return flags;
}

// Adds the best of the flagged items as candidate `at`, and gives the flags without it.
IMPEL_FN item_flags add_best(const params *p, IMPEL_LOCAL top_shared *shared, const keys_t *items,
                             item_flags flags, chunk_tile tile, u32 at)
{
    keys_t best = items[0];
    u32 best_item = ITEMS;
    UNROLLED (item, ITEMS) {
        const keys_t key = items[item];
        if (flag_of(flags, item) && (best_item == ITEMS || less(p, key, best))) {
            best = key;
            best_item = item;
        }
    }
    const candidate added = {best, place_of_item(tile, best_item)};
    shared->candidates[at] = added;
    return flags & ~((item_flags)1 << best_item);
}

IMPEL_FN void add_all(IMPEL_LOCAL top_shared *shared, const keys_t *items, item_flags flags,
                      chunk_tile tile, u32 at)
{
    UNROLLED (item, ITEMS) {
        const candidate added = {items[item], place_of_item(tile, item)};
        if (flag_of(flags, item))
            shared->candidates[at++] = added;
    }
}

// Adds the flagged items that beat the bar to the candidates. Room is always left for one more
// candidate from each work-item. So if the tile has more than fit, each work-item adds only its
// best, and the bar is raised. Few of the remaining items still beat it when they are offered
// again.
IMPEL_FN search offer_items(const params *p, IMPEL_LOCAL top_shared *shared, search state, u32 k,
                            const keys_t *items, item_flags flags, chunk_tile tile)
{
    IMPEL_ROLLED
    for (bool is_done = false; !is_done;) {
        if (state.has_bar)
            flags &= passing(p, state, items, tile);
        u32 among_all = 0;
        u32 among_best = 0;
        if (flags != 0) {
            among_all = impel_local_add32(&shared->wanted[0], count_flags(flags));
            among_best = impel_local_add32(&shared->wanted[1], 1U);
        }
        impel_barrier();
        is_done = state.count + shared->wanted[0] <= ROOM - GROUP;
        if (flags != 0 && is_done)
            add_all(shared, items, flags, tile, state.count + among_all);
        else if (flags != 0)
            flags = add_best(p, shared, items, flags, tile, state.count + among_best);
        state.count += shared->wanted[is_done ? 0 : 1];
        impel_barrier();
        if (impel_thread() == 0)
            shared->wanted[0] = shared->wanted[1] = 0;
        if (is_done)
            impel_barrier();
        else
            state = keep_best(p, shared, state, k);
    }
    return state;
}

IMPEL_FN search offer_tile(const params *p, IMPEL_LOCAL top_shared *shared, search state, chunk own,
                           chunk_tile tile)
{
    tile_span span = {own.first + tile.start, min32(own.count - tile.start, TILE), false};
    span.wide = span.count == TILE && p->aligned && span.first % PACK == 0;
    keys_t items[ITEMS];
    if (tile.is_later) {
        IMPEL_GLOBAL const keys_t *const results = keys_after(p, p->launch_value - 1) + own.first;
        UNROLLED (item, ITEMS)
            items[item] = results[min32(place_of_item(tile, item), own.count - 1)];
    } else {
        keys_load(p, span, items);
    }
    item_flags flags = ~(item_flags)0 >> (8 * sizeof flags - ITEMS);
    if (span.count < TILE) {
        UNROLLED (item, ITEMS)
            flags &= ~((item_flags)(place_of_item(tile, item) >= own.count) << item);
    }
    return offer_items(p, shared, state, own.k, items, flags, tile);
}

IMPEL_FN void deliver(const params *p, chunk own, u32 rank, candidate found)
{
    u64 index = own.first + found.place;
    if (has_values && p->launch_value > 0)
        index = indices_after(p, p->launch_value - 1)[index];
    if (!own.is_final) {
        keys_after(p, p->launch_value)[own.results + rank] = found.key;
        if (has_values)
            indices_after(p, p->launch_value)[own.results + rank] = index;
        return;
    }
    keys_out_put(p, own.results + rank, found.key);
#if has_values
    // Bad offsets can leave any index here.
    values_out_put(p, own.results + rank, values_at(p, min64(index, p->last_index)));
#endif
}

// The last two tiles are visited right after the first. If the keys get steadily better, as in
// sorted input, those tiles set a bar that no other key beats.
IMPEL_FN void search_chunk(const params *p, IMPEL_LOCAL top_shared *shared, bool is_later)
{
    const chunk own = chunk_of(p);
    const u32 tiles = (own.count + TILE - 1) / TILE;
    ZEROED(search, state);
    if (impel_thread() == 0)
        shared->wanted[0] = shared->wanted[1] = 0;
    impel_barrier();
    IMPEL_ROLLED
    for (u32 turn = 0; turn < tiles; turn++) {
        const u32 number = turn == 0 ? 0 : turn <= 2 ? tiles - turn : turn - 2;
        const chunk_tile tile = {number * TILE, is_later};
        state = offer_tile(p, shared, state, own, tile);
    }
    state = keep_best(p, shared, state, own.k);
    if (impel_thread() < state.count)
        deliver(p, own, impel_thread(), shared->candidates[impel_thread()]);
}

KERNEL(best_of_input)
{
    SHARED(top_shared, shared);
    PARAMS(p);
    search_chunk(p, shared, false);
    end_tile();
}

KERNEL(best_of_results)
{
    SHARED(top_shared, shared);
    PARAMS(p);
    search_chunk(p, shared, true);
    end_tile();
}
