// The reduce-by-key primitive: the key and total of each run of equal keys.
//
// One scan both counts the runs and sums within them. The first element of each run stores its own
// key, and the total of the run before it, in local memory. Of those totals, only the tile's first
// depends on earlier tiles.

typedef struct {
    keys_t keys[TILE];
    values_t totals[TILE];
    sum_t last; // in the last tile, its sum up to and including the input's last element
    bool starts_with_run;
    tree_shared tree;
    chain_shared chain;
} runs_shared;

// Loads the work-item's elements, and says which of them begin a run.
IMPEL_FN item_flags read_tile(const params *p, tile_span span, keys_t *keys, values_t *values)
{
    keys_load(p, span, keys);
    values_load(p, span, values);
    prefetch_inputs(p, span.first / TILE, length_of(p));
    return starts_of_runs(p, span, keys);
}

IMPEL_FN sum_t sum_of_item(values_t value, bool head)
{
    const sum_t sum = {(tally_t)head, value};
    return sum;
}

// Stores the tile's keys and totals in local memory. Callers pass a constant for `is_last`, so that
// only the last tile tests each element for being the end.
IMPEL_FN void compact_runs(const params *p, IMPEL_LOCAL runs_shared *shared, const tree *sums,
                           u32 count, bool is_last, const keys_t *keys, const values_t *values,
                           item_flags heads)
{
    const prefix none = {sum_of_item(values[0], false), false};
    prefix packs[ROWS];
    prefix_tile(p, &shared->tree, sums, none, packs);
    if (impel_thread() == 0)
        shared->starts_with_run = flag_of(heads, 0);
    UNROLLED (item, ITEMS) {
        prefix *const running = &packs[item / PACK];
        if (flag_of(heads, item)) {
            shared->keys[(u32)running->value.runs] = keys[item];
            shared->totals[(u32)running->value.runs] = running->value.value;
        }
        *running = extend(p, *running, sum_of_item(values[item], flag_of(heads, item)));
        if (is_last && offset_of_item(item) + 1 == count)
            shared->last = running->value;
    }
}

IMPEL_FN void write_runs(const params *p, IMPEL_LOCAL const runs_shared *shared, prefix before,
                         u32 runs)
{
    const u64 first = before.exists ? before.value.runs : 0;
    for (u32 at = impel_thread(); at < runs; at += GROUP) {
        if (first + at < p->out_capacity)
            keys_out_put(p, first + at, shared->keys[at]);
        values_t total = shared->totals[at];
        if (at == 0 && before.exists)
            total = shared->starts_with_run ? before.value.value
                                            : combine(p, before.value.value, total);
        if (first + at - 1 < p->out_capacity)
            values_out_put(p, first + at - 1, total);
    }
}

IMPEL_FN void finish(const params *p, sum_t total)
{
    count_put(p, 0, total.runs);
    if (total.runs > p->out_capacity)
        raise(p, FAULT_OUTPUT);
    else
        values_out_put(p, total.runs - 1, total.value);
}

IMPEL_FN void reduce_tile(const params *p, IMPEL_LOCAL runs_shared *shared, u32 tile,
                          tile_span span, u64 length)
{
    keys_t keys[ITEMS];
    values_t values[ITEMS];
    const item_flags heads = span.wide ? read_tile(p, known_as(span, true), keys, values)
                                       : read_tile(p, known_as(span, false), keys, values);

    tree sums;
    UNROLLED (item, ITEMS) {
        const sum_t own = sum_of_item(values[item], flag_of(heads, item));
        sums.lanes[item / PACK] = item % PACK == 0 ? own : add(p, sums.lanes[item / PACK], own);
    }
    const sum_t total = sum_tile(p, &shared->tree, &sums);
    const bool writes = chain_announce(p, tile, total);
    const bool is_last = span.first + span.count == length;
    if (writes && is_last)
        compact_runs(p, shared, &sums, span.count, true, keys, values, heads);
    else if (writes)
        compact_runs(p, shared, &sums, span.count, false, keys, values, heads);

    const prefix before = {chain_before(p, &shared->chain, tile, total), chain_has_before(tile)};
    if (writes)
        write_runs(p, shared, before, (u32)total.runs);
    if (writes && is_last && impel_thread() == 0)
        finish(p, extend(p, before, shared->last).value);
}

KERNEL(reduce_runs)
{
    SHARED(runs_shared, shared);
    PARAMS(p);
    const u32 tile = chain_tile(p, &shared->chain);
    const u64 length = length_of(p);
    const tile_span span = span_of(p, tile, length);
    if (span.count > 0)
        reduce_tile(p, shared, tile, span, length);
    else if (tile == 0 && impel_thread() == 0 && p->launch_value == WRITES_OUTPUT)
        count_put(p, 0, 0);
    end_tile();
}
