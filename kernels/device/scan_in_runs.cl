// Scan by key: prefix sums within each run of equal keys. The scan is exclusive if it has an
// initial value, and otherwise inclusive.

typedef struct {
    window_shared window;
    chain_shared chain;
    link_t total;
    bool starts_with_run;
} scan_shared;

IMPEL_FN item_flags read_tile(const params *p, tile_span span, input_t *items)
{
    keys_t keys[ITEMS];
    keys_load(p, span, keys);
    input_load(p, span, items);
    prefetch_inputs(p, span.first / TILE, length_of(p));
    return starts_of_runs(p, span, keys);
}

IMPEL_FN void scan_tile(const params *p, IMPEL_LOCAL scan_shared *shared, u32 tile, tile_span span)
{
    input_t items[ITEMS];
    const item_flags starts = span.wide ? read_tile(p, known_as(span, true), items)
                                        : read_tile(p, known_as(span, false), items);
    if (impel_thread() == 0)
        shared->starts_with_run = flag_of(starts, 0);
    link_t befores[ROWS];
    scan_window(p, &shared->window, starts, items, befores);

    const link_t total = total_of_window(p, &shared->total, starts, TILE - PACK, items, befores);
    const bool writes = chain_announce(p, tile, total);
    const link_t carry = chain_before(p, &shared->chain, shared->starts_with_run ? 0 : tile, total);
    if (writes) {
        finish_window(p, starts, carry, befores, items);
        output_store(p, span, items);
    }
}
