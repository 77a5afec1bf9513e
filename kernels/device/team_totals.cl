// Reductions in registers, which the segmented reductions share. A team here is a few adjacent
// lanes of a sub-group that reduce one row or segment together. Elements are always combined in
// their order, so the operator need not be commutative.

DEFINE_SHUFFLE(shuffle_total, input_t)

// The first lane of each team of `width` gets the total of the team's first `count` values.
IMPEL_FN input_t total_team(const params *p, input_t value, u32 width, u32 count)
{
    IMPEL_UNROLL
    for (u32 distance = 1; distance < width; distance *= 2) {
        const input_t right = shuffle_total(value, (lane() + distance) % LANES);
        if (lane() % width + distance < count)
            value = combine(p, value, right);
    }
    return value;
}

IMPEL_FN void fold_packs(const params *p, const input_t *items, input_t *totals)
{
    UNROLLED (row, ROWS) {
        totals[row] = items[row * PACK];
        UNROLLED (k, PACK)
            if (k > 0)
                totals[row] = combine(p, totals[row], items[row * PACK + k]);
    }
}

// Loads and reduces each of the ROWS packs that start at `firsts`, which are multiples of PACK.
// Each branch calls fold_packs itself, so that narrow elements can stay several to a register until
// they are used.
IMPEL_FN void total_packs(const params *p, const u64 *firsts, input_t *totals)
{
    input_t items[ITEMS];
    if (p->aligned) {
        UNROLLED (row, ROWS)
            input_pack(p, firsts[row], items + row * PACK);
        fold_packs(p, items, totals);
    } else {
        UNROLLED (item, ITEMS)
            items[item] = input_at(p, firsts[item / PACK] + item % PACK);
        fold_packs(p, items, totals);
    }
}

IMPEL_FN void deliver(const params *p, u64 segment, input_t total)
{
#if has_initial
    total = combine(p, initial_at(p, 0), total);
#endif
    output_put(p, segment, total);
}

IMPEL_FN void deliver_empty(const params *p, u64 segment)
{
#if has_initial
    output_put(p, segment, initial_at(p, 0));
#else
    ZEROED(input_t, nothing);
    output_put(p, segment, nothing);
#endif
}
