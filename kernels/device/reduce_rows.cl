// Segmented reduction of short rows of equal length, which consist of whole packs. A team of TEAM
// lanes reduces a row together.
//
// To keep memory busy, a lane loads ROWS packs at once. They are one pack from each of several rows
// or, with STAYS_IN_ONE_ROW, adjacent packs of one row.

#define ADJACENT_PACKS (STAYS_IN_ONE_ROW ? ROWS : 1)
#define ROWS_AT_ONCE (ROWS / ADJACENT_PACKS)
#define PACKS_A_ROUND (TEAM * ADJACENT_PACKS)

IMPEL_FN u64 own_row(u32 row)
{
    return ((u64)impel_group() * ROWS_AT_ONCE + row) * (GROUP / TEAM) + impel_thread() / TEAM;
}

// For each of the team's rows, reduces up to PACKS_A_ROUND packs, from pack number `done` on. Loads
// past the end repeat the last row or pack.
IMPEL_FN void total_round(const params *p, segment_list all, u32 packs, u32 done, input_t *totals)
{
    const u32 own_pack = done + impel_thread() % TEAM * ADJACENT_PACKS;
    u64 firsts[ROWS];
    UNROLLED (load, ROWS) {
        const u64 row = min64(own_row(load / ADJACENT_PACKS), all.count - 1);
        const u32 pack = min32(own_pack + load % ADJACENT_PACKS, packs - 1);
        firsts[load] = segment_start(p, all, row) + pack * PACK;
    }
    input_t loaded[ROWS];
    total_packs(p, firsts, loaded);
    UNROLLED (load, ADJACENT_PACKS)
        if (load > 0 && own_pack + load < packs)
            loaded[0] = combine(p, loaded[0], loaded[load]);
    const u32 busy_lanes = (packs - done + ADJACENT_PACKS - 1) / ADJACENT_PACKS;
    UNROLLED (row, ROWS_AT_ONCE)
        totals[row] = total_team(p, loaded[row], TEAM, busy_lanes);
}

IMPEL_FN void total_rows(const params *p, segment_list all)
{
    const u32 packs = (u32)p->row_length / PACK;
    input_t totals[ROWS_AT_ONCE];
    total_round(p, all, packs, 0, totals);
    IMPEL_ROLLED
    for (u32 done = PACKS_A_ROUND; done < packs; done += PACKS_A_ROUND) {
        input_t further[ROWS_AT_ONCE];
        total_round(p, all, packs, done, further);
        UNROLLED (row, ROWS_AT_ONCE)
            totals[row] = combine(p, totals[row], further[row]);
    }
    UNROLLED (row, ROWS_AT_ONCE)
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
