// One scan counts the runs and sums within them. The first element of each run then writes its own
// key and the total of the run before.

typedef struct {
    tree_shared tree;
    chain_shared chain;
} runs_shared;

IMPEL_FN void find_heads(const params *p, tile_span span, const keys_t *keys, bool *heads)
{
    UNROLLED (row, ROWS) {
        const u64 first = index_of_item(span, row * PACK);
        const keys_t previous = keys_at(p, first - (first > 0));
        heads[row * PACK] = first == 0 || !equal(p, previous, keys[row * PACK]);
        UNROLLED (k, PACK - 1)
            heads[row * PACK + k + 1] = !equal(p, keys[row * PACK + k], keys[row * PACK + k + 1]);
    }
}

IMPEL_FN sum_t sum_of_item(values_t value, bool head)
{
    const sum_t sum = {value, (tally_t)head};
    return sum;
}

IMPEL_FN void end_run(const params *p, sum_t through)
{
    if (through.runs <= p->out_capacity)
        values_out_put(p, through.runs - 1, through.value);
}

IMPEL_FN void begin_run(const params *p, prefix before, keys_t key)
{
    if (before.exists)
        end_run(p, before.value);
    const u64 run = before.exists ? before.value.runs : 0;
    if (run < p->out_capacity)
        keys_out_put(p, run, key);
}

IMPEL_FN void finish(const params *p, sum_t total)
{
    end_run(p, total);
    count_put(p, 0, total.runs);
    if (total.runs > p->out_capacity)
        raise(p, FAULT_OUTPUT);
}

// A constant `is_last` spares the other tiles their bounds checks.
IMPEL_FN void write_runs(const params *p, tile_span span, bool is_last, prefix *packs,
                         const keys_t *keys, const values_t *values, const bool *heads)
{
    sum_t total = packs[0].value;
    bool has_total = false;
    UNROLLED (item, ITEMS) {
        prefix *const running = &packs[item / PACK];
        if (heads[item] && (!is_last || offset_of_item(item) < span.count))
            begin_run(p, *running, keys[item]);
        *running = extend(p, *running, sum_of_item(values[item], heads[item]));
        if (is_last && offset_of_item(item) + 1 == span.count) {
            total = running->value;
            has_total = true;
        }
    }
    if (has_total)
        finish(p, total);
}

KERNEL(reduce_runs)
{
    SHARED(runs_shared, shared);
    PARAMS(p);
    const u32 tile = chain_tile(p, &shared->chain);
    const u64 length = length_of(p);
    const tile_span span = span_of(p, tile, length);
    if (span.count == 0) {
        if (tile == 0 && impel_thread() == 0 && p->step == STEP_WORK)
            count_put(p, 0, 0);
        return;
    }
    keys_t keys[ITEMS];
    values_t values[ITEMS];
    bool heads[ITEMS];
    keys_load(p, span, keys);
    values_load(p, span, values);
    find_heads(p, span, keys, heads);

    tree sums;
    UNROLLED (item, ITEMS) {
        const sum_t own = sum_of_item(values[item], heads[item]);
        sums.lanes[item / PACK] = item % PACK == 0 ? own : add(p, sums.lanes[item / PACK], own);
    }
    const sum_t total = sum_tile(p, &shared->tree, &sums);
    if (!chain_announce(p, tile, total))
        return;
    const prefix before = {chain_before(p, &shared->chain, tile, total), chain_has_before(tile)};

    prefix packs[ROWS];
    prefix_tile(p, &shared->tree, &sums, before, packs);
    if (span.first + span.count == length)
        write_runs(p, span, true, packs, keys, values, heads);
    else
        write_runs(p, span, false, packs, keys, values, heads);
    end_tile();
}
