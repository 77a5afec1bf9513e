// Reduces a range of consecutive elements with one sub-group.

// The first lane gets the total of `count` packs from element `first` on.
IMPEL_FN input_t total_of_packs(const params *p, u64 first, u32 count)
{
    ZEROED(input_t, total);
    IMPEL_ROLLED
    for (u32 done = 0; done < count; done += ROWS * LANES) {
        u64 firsts[ROWS];
        input_t totals[ROWS];
        UNROLLED (row, ROWS)
            firsts[row] = first + min32(done + row * LANES + lane(), count - 1) * PACK;
        total_packs(p, firsts, totals);
        const input_t further = total_whole_rows(p, totals, count - done);
        total = done > 0 ? combine(p, total, further) : further;
    }
    return total;
}

// Lane 0 gets the total of `count` elements, where `count` is at least 1. The few elements before
// the first whole pack and after the last are loaded one to a lane. Those loads are issued before
// the packs', so that their latency is hidden.
IMPEL_FN input_t total_stretch(const params *p, u64 first, u32 count)
{
    const u32 head = WHOLE_PACKS ? 0 : min32((0U - (u32)first) % PACK, count);
    const u32 tail = WHOLE_PACKS ? 0 : (count - head) % PACK;
    const u32 packs = (count - head) / PACK;
    ZEROED(input_t, total);
    input_t last = total;
    if (head > 0)
        total = input_at(p, first + min32(lane(), head - 1));
    if (tail > 0)
        last = input_at(p, first + (count - tail + min32(lane(), tail - 1)));
    const input_t middle = total_of_packs(p, first + head, packs);
    if (head > 0)
        total = total_team(p, total, PACK, head);
    if (packs > 0)
        total = head > 0 ? combine(p, total, middle) : middle;
    if (tail > 0) {
        last = total_team(p, last, PACK, tail);
        total = tail < count ? combine(p, total, last) : last;
    }
    return total;
}
