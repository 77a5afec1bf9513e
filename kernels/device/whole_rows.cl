// Totals ROWS values of each lane of a sub-group, in the order of a binary tree over rows and then
// lanes.

DEFINE_SHUFFLE(shuffle_input, input_t)

// Lane 0 gets the total, and `values` is used up. Totalling each row alone would take a shuffle
// for every row at every level of the tree. Here two lanes share their rows out at each level, so
// each has half as many left, until lane r has row r.
IMPEL_FN input_t total_whole_rows(const params *p, input_t *values)
{
    UNROLLED (level, LOG2(LANES)) {
        const u32 distance = 1U << level;
        const bool is_right = lane() & distance;
        UNROLLED (row, ROWS / 2) {
            if (row >= ROWS / 2 >> level)
                continue;
            const input_t even = values[2 * row];
            const input_t odd = values[2 * row + 1];
            const input_t got = shuffle_input(is_right ? even : odd, lane() ^ distance);
            values[row] = combine(p, is_right ? got : even, is_right ? odd : got);
        }
        if (ROWS <= distance) {
            const input_t right = shuffle_input(values[0], lane() ^ distance);
            if (!is_right)
                values[0] = combine(p, values[0], right);
        }
    }

    // With more rows than lanes, each of `values` is now a run of LANES rows.
    UNROLLED (run, (ROWS + LANES - 1) / LANES) {
        UNROLLED (level, LOG2(ROWS < LANES ? ROWS : LANES)) {
            const input_t right = shuffle_input(values[run], lane() ^ 1U << level);
            if ((lane() & 1U << level) == 0)
                values[run] = combine(p, values[run], right);
        }
    }
    UNROLLED (level, LOG2(ROWS / LANES)) {
        UNROLLED (run, ROWS / LANES / 2)
            if (run < ROWS / LANES / 2 >> level)
                values[run] = combine(p, values[2 * run], values[2 * run + 1]);
    }
    return values[0];
}
