// Segmented reduction of short rows of equal length, which consist of whole packs. A team of TEAM
// lanes reduces ROWS rows at once, so that it has several loads in flight.

IMPEL_FN u64 own_row(u32 row)
{
    return ((u64)impel_group() * ROWS + row) * (GROUP / TEAM) + impel_thread() / TEAM;
}

// For each of the team's rows, reduces up to TEAM packs, from pack number `done` on. Rows past the
// end repeat the last row.
IMPEL_FN void total_round(const params *p, segment_list all, u32 packs, u32 done, input_t *totals)
{
    const u32 place = min32(done + impel_thread() % TEAM, packs - 1) * PACK;
    u64 firsts[ROWS];
    UNROLLED (row, ROWS)
        firsts[row] = segment_start(p, all, min64(own_row(row), all.count - 1)) + place;
    total_packs(p, firsts, totals);
    UNROLLED (row, ROWS)
        totals[row] = total_team(p, totals[row], TEAM, packs - done);
}

IMPEL_FN void total_rows(const params *p, segment_list all)
{
    const u32 packs = (u32)p->row_length / PACK;
    input_t totals[ROWS];
    total_round(p, all, packs, 0, totals);
    IMPEL_ROLLED
    for (u32 done = TEAM; done < packs; done += TEAM) {
        input_t further[ROWS];
        total_round(p, all, packs, done, further);
        UNROLLED (row, ROWS)
            totals[row] = combine(p, totals[row], further[row]);
    }
    UNROLLED (row, ROWS)
        if (impel_thread() % TEAM == 0 && own_row(row) < all.count)
            deliver(p, own_row(row), totals[row]);
}

KERNEL(reduce_rows)
{
    PARAMS(p);
    const segment_list all = segments_of(p);
    if (all.count > 0)
        total_rows(p, all);
}
