// Reduces or scans each column of a row-major matrix.
//
// The rows are cut into strips, and a work-item folds one column of one strip, so that neighbouring
// work-items read neighbouring elements. The strips' totals are a shorter matrix, which is the next
// level. A scan then comes back down the levels, starting each strip from the total above it.

typedef struct {
    u64 rows;
    u64 height;                   // of a strip
    IMPEL_GLOBAL input_t *matrix; // this level's input; level 0 reads the task's instead
    IMPEL_GLOBAL input_t *totals; // of the strips
    bool is_last;                 // the last level has a single strip
    u64 strip;                    // the strip and column of this work-item
    u64 column;
} level;

IMPEL_FN level level_of(const params *p)
{
    level own = {length_of(p) / p->columns,
                 p->first_height,
                 p->levels,
                 p->levels,
                 p->launch_value == p->last_level,
                 0,
                 0};
    u64 most_rows = p->most_rows;
    for (u64 i = 0; i < p->launch_value; i++) {
        own.rows = divide_up(own.rows, own.height);
        most_rows = divide_up(most_rows, own.height);
        own.height = p->later_height;
        own.matrix = own.totals;
        own.totals += most_rows * p->columns;
    }
    const u64 item = (u64)impel_group() * GROUP + impel_thread();
    own.strip = item / p->columns;
    own.column = item - own.strip * p->columns;
    return own;
}

IMPEL_FN input_t element_of(const params *p, level own, u64 i)
{
    return p->launch_value == 0 ? input_at(p, i) : own.matrix[i];
}

// Loads several rows before it uses any, so that the loads overlap. Rows past `end` repeat the
// last.
IMPEL_FN void load_batch(const params *p, level own, u64 row, u64 end, input_t *items)
{
    if (p->launch_value == 0 && row + BATCH <= end) {
        UNROLLED (i, BATCH)
            items[i] = input_at(p, (row + i) * p->columns + own.column);
    } else {
        UNROLLED (i, BATCH)
            items[i] = element_of(p, own, min64(row + i, end - 1) * p->columns + own.column);
    }
}

IMPEL_FN input_t fold_strip(const params *p, level own, u64 first)
{
    const u64 end = min64(first + own.height, own.rows);
    input_t total;
    IMPEL_ROLLED
    for (u64 row = first; row < end; row += BATCH) {
        input_t items[BATCH];
        load_batch(p, own, row, end, items);
        total = row == first ? items[0] : combine(p, total, items[0]);
        UNROLLED (i, BATCH)
            if (i > 0 && row + i < end)
                total = combine(p, total, items[i]);
    }
    return total;
}

KERNEL(fold_strips)
{
    PARAMS(p);
    const level own = level_of(p);
    const u64 first = own.strip * own.height;
    if (first < own.rows) {
        const input_t total = fold_strip(p, own, first);
        if (!own.is_last)
            own.totals[own.strip * p->columns + own.column] = total;
#if !IS_SCAN
        else
            output_put(p, own.column, combine(p, initial_at(p, 0), total));
    } else if (own.is_last && own.strip == 0) {
        output_put(p, own.column, initial_at(p, 0));
#endif
    }
}

// Scans one column of one strip. With an initial value, level 0 starts from it and is exclusive.
// All other scans are inclusive.
IMPEL_FN void scan_strip(const params *p, level own, u64 first)
{
    const u64 end = min64(first + own.height, own.rows);
    const bool is_exclusive = has_initial && p->launch_value == 0;
    bool has_total = own.strip > 0;
    ZEROED(input_t, total);
    if (has_total)
        total = own.totals[(own.strip - 1) * p->columns + own.column];
#if has_initial
    if (is_exclusive)
        total = has_total ? combine(p, initial_at(p, 0), total) : initial_at(p, 0);
#endif
    has_total |= is_exclusive;
    IMPEL_ROLLED
    for (u64 row = first; row < end; row += BATCH) {
        input_t items[BATCH];
        load_batch(p, own, row, end, items);
        UNROLLED (i, BATCH) {
            if (row + i >= end)
                continue;
            const input_t before = total;
            total = has_total ? combine(p, before, items[i]) : items[i];
            has_total = true;
            const u64 at = (row + i) * p->columns + own.column;
            if (p->launch_value > 0)
                own.matrix[at] = total;
            else
                output_put(p, at, has_initial ? before : total);
        }
    }
}

KERNEL(scan_strips)
{
    PARAMS(p);
#if IS_SCAN
    const level own = level_of(p);
    if (own.strip * own.height < own.rows)
        scan_strip(p, own, own.strip * own.height);
#endif
}
