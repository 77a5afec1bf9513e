// Segmented reduction of equal rows that each fit one tile, and consist of whole packs. A group
// reduces one row, and each of its sub-groups a stretch of that.
//
// reduce_batches.cl could do the same, but it spends over a hundred instructions on finding a
// sub-group's elements. That is as many as the reduction itself takes at these lengths.

#define STRETCH_PACKS (ROWS * LANES)

typedef struct {
    input_t totals[SUBGROUPS];
} row_shared;

KERNEL(reduce_long_rows)
{
    SHARED(row_shared, shared);
    PARAMS(p);
    const u32 packs = (u32)p->row_length / PACK;
    const u32 before = subgroup() * STRETCH_PACKS;
    const u64 first = p->first_offset + impel_group() * p->row_length + (u64)before * PACK;
    if (before < packs) {
        // A full stretch has its own call, in which the compiler knows the count.
        const input_t total = before + STRETCH_PACKS <= packs
                                  ? total_of_packs(p, first, STRETCH_PACKS)
                                  : total_of_packs(p, first, packs - before);
        if (lane() == 0)
            shared->totals[subgroup()] = total;
    }
    impel_barrier();
    if (subgroup() == 0) {
        const u32 stretches = (packs + STRETCH_PACKS - 1) / STRETCH_PACKS;
        const input_t total =
            total_team(p, shared->totals[min32(lane(), stretches - 1)], SUBGROUPS, stretches);
        if (lane() == 0)
            deliver(p, impel_group(), total);
    }
    end_tile();
}
