// The totals of long rows that are made of whole packs. A group takes one row, and each of its
// sub-groups a stretch of that.

typedef struct {
    input_t totals[SUBGROUPS];
} row_shared;

KERNEL(reduce_rows)
{
    SHARED(row_shared, shared);
    PARAMS(p);
    const u32 packs = (u32)p->row_length / PACK;
    const u32 each = (packs + GROUP - 1) / GROUP * LANES;
    const u32 before = subgroup() * each;
    if (before < packs) {
        ZEROED(input_t, total);
        total =
            total_stretch(p, total, segment_start(p, segments_of(p), impel_group()) + before * PACK,
                          min32(each, packs - before));
        if (lane() == 0)
            shared->totals[subgroup()] = total;
    }
    impel_barrier();
    if (subgroup() == 0) {
        const u32 count = (packs + each - 1) / each;
        const input_t total =
            total_team(p, shared->totals[min32(lane(), count - 1)], SUBGROUPS, count);
        if (lane() == 0)
            deliver(p, impel_group(), total);
    }
    end_tile();
}
