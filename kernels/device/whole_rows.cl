// Reduces ROWS values from each lane of a sub-group with few shuffles. The values are in order by
// row and then by lane, and are combined as a binary tree over that order.

DEFINE_SHUFFLE(shuffle_input, input_t)

// Combines `right` into `left`, unless it is past the end. `place` is the position of the first
// value in `right`, and there are `count` values.
IMPEL_FN input_t join_if_counted(const params *p, input_t left, input_t right, u32 place, u32 count)
{
    if (count >= ROWS * LANES || place < count)
        left = combine(p, left, right);
    return left;
}

// Lane 0 gets the total of the first `count` values. `values` is overwritten.
//
// Reducing each row separately would take a shuffle for every row at every level of the tree.
// Instead, at each level two lanes split their rows between them, so that each has half as many
// left, until lane r has the total of row r.
IMPEL_FN input_t total_whole_rows(const params *p, input_t *values, u32 count)
{
    UNROLLED (level, LOG2(LANES)) {
        const u32 distance = 1U << level;
        const bool is_right = lane() & distance;
        const u32 own_row = lane() % (2 * distance) % ROWS;
        const u32 right_place = own_row * LANES + (lane() | distance) / distance * distance;
        UNROLLED (row, ROWS / 2) {
            if (row >= ROWS / 2 >> level)
                continue;
            const input_t even = values[2 * row];
            const input_t odd = values[2 * row + 1];
            const input_t got = shuffle_input(is_right ? even : odd, lane() ^ distance);
            values[row] = join_if_counted(p, is_right ? got : even, is_right ? odd : got,
                                          right_place + row * 2 * distance * LANES, count);
        }
        if (ROWS <= distance) {
            const input_t right = shuffle_input(values[0], lane() ^ distance);
            if (!is_right)
                values[0] = join_if_counted(p, values[0], right, right_place, count);
        }
    }

    // If there are more rows than lanes, each entry of `values` now covers LANES rows, one in each
    // lane.
    UNROLLED (run, (ROWS + LANES - 1) / LANES) {
        UNROLLED (level, LOG2(ROWS < LANES ? ROWS : LANES)) {
            const u32 right_row = run * LANES + (lane() % ROWS | 1U << level);
            const input_t right = shuffle_input(values[run], lane() ^ 1U << level);
            if ((lane() & 1U << level) == 0)
                values[run] = join_if_counted(p, values[run], right, right_row * LANES, count);
        }
    }
    UNROLLED (level, LOG2(ROWS / LANES)) {
        UNROLLED (run, ROWS / LANES / 2)
            if (run < ROWS / LANES / 2 >> level)
                values[run] = join_if_counted(p, values[2 * run], values[2 * run + 1],
                                              ((2 * run + 1) << level) * LANES * LANES, count);
    }
    return values[0];
}
