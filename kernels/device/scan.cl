// The scan primitive: prefix sums of the whole input. An exclusive scan always starts from an
// initial value, and an inclusive one may.

typedef struct {
    tree_shared tree;
    chain_shared chain;
} scan_shared;

IMPEL_FN sum_t sum_pack(const params *p, const input_t *items, sum_t *subtrees)
{
    UNROLLED (k, PACK)
        subtrees[k] = items[k];
    return sum_items(p, subtrees, PACK);
}

IMPEL_FN void scan_pack(const params *p, prefix before, input_t *items)
{
    sum_t subtrees[PACK];
    sum_pack(p, items, subtrees);
    // This does what prefix_items does, but without an array of structs, which hiprtc 5.2 would not
    // keep in registers.
    sum_t prefixes[PACK];
    prefixes[0] = before.value;
    UNROLLED (k, PACK) {
        const prefix left = {prefixes[k & (k - 1)], (k & (k - 1)) > 0 || before.exists};
        if (k > 0)
            prefixes[k] = extend(p, left, subtrees[k - (k > 0)]).value;
        const prefix own = {prefixes[k], k > 0 || before.exists};
        items[k] = IS_EXCLUSIVE ? own.value : extend(p, own, items[k]).value;
    }
}

IMPEL_FN void scan_tile(const params *p, IMPEL_LOCAL scan_shared *shared, u32 tile, tile_span span)
{
    input_t items[ITEMS];
    input_load(p, span, items);
    prefetch_inputs(p, tile, length_of(p));

    tree sums;
    UNROLLED (row, ROWS) {
        sum_t subtrees[PACK];
        sums.lanes[row] = sum_pack(p, items + row * PACK, subtrees);
    }
    const sum_t total = sum_tile(p, &shared->tree, &sums);
    const bool writes = chain_announce(p, tile, total);
    const prefix before = {chain_before(p, &shared->chain, tile, total), chain_has_before(tile)};
    if (writes) {
        prefix packs[ROWS];
        prefix_tile(p, &shared->tree, &sums, before, packs);
        UNROLLED (row, ROWS)
            scan_pack(p, packs[row], items + row * PACK);
        output_store(p, span, items);
    }
}
