// Totals a stretch of whole packs with one sub-group.

// The sub-group totals `count` packs from element `first` on, and its first lane gets the result.
// `total` is only there to have a value before the first pack.
IMPEL_FN input_t total_stretch(const params *p, input_t total, u64 first, u32 count)
{
    IMPEL_ROLLED
    for (u32 done = 0; done < count; done += ROWS * LANES) {
        u64 firsts[ROWS];
        input_t totals[ROWS];
        UNROLLED (row, ROWS)
            firsts[row] = first + min32(done + row * LANES + lane(), count - 1) * PACK;
        total_packs(p, firsts, totals);
        if (done + ROWS * LANES <= count) {
            const input_t whole = total_whole_rows(p, totals);
            total = done == 0 ? whole : combine(p, total, whole);
            continue;
        }
        UNROLLED (row, ROWS) {
            const u32 left = count - min32(done + row * LANES, count);
            totals[row] = total_team(p, totals[row], LANES, left);
            if (row == 0 && done == 0)
                total = totals[row];
            else if (left > 0)
                total = combine(p, total, totals[row]);
        }
    }
    return total;
}
