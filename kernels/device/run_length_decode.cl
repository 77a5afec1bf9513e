// Run-length decoding: repeats each run's value. A group makes one tile of the output, so the work
// is even however long the runs are. It finds the tile's first and last runs, and writes each later
// run's number, called a mark, where that run starts. An element's run is then the greatest mark at
// or before it, which a scan finds.

// A mark is a run's number, counted from the tile's first run. A tile can only have more runs than
// this if some are empty.
#define MOST_MARK 0xffff

typedef struct __attribute__((aligned(16))) {
    union {
        u16 marks[TILE];
        u32 pairs[(TILE + 1) / 2];
    } each;
    u64 first_run;
    u64 last_run;
    tree_shared tree;
} decode_shared;

// The run that holds output element `index`. The sub-group searches together, with its lanes
// probing evenly spaced runs.
IMPEL_FN u64 run_holding(const params *p, u64 index)
{
    u64 low = 0;
    for (u64 high = run_count(p) - 1; low < high;) {
        const u64 stride = divide_up(high - low, LANES + 1);
        const u64 probe = low + (lane() + 1) * stride - 1;
        const u32 passed = count_lanes(vote(probe < high && ends_at(p, probe) <= index));
        if (passed < LANES)
            high = min64(high, low + (passed + 1) * stride - 1);
        low += passed * stride;
    }
    return low;
}

// Clears the marks, and finds the tile's first and last runs. Ends with a barrier.
IMPEL_FN void find_runs(const params *p, IMPEL_LOCAL decode_shared *shared, tile_span span)
{
    UNROLLED (pair, (ITEMS + 1) / 2)
        if (ITEMS > 1 || 2 * impel_thread() < TILE)
            shared->each.pairs[pair * GROUP + impel_thread()] = 0;
    if (subgroup() == 0) {
        const u64 run = run_holding(p, span.first);
        if (lane() == 0)
            shared->first_run = run;
    }
    if (subgroup() == SUBGROUPS - 1) {
        const u64 run = run_holding(p, span.first + span.count - 1);
        if (lane() == 0)
            shared->last_run = run;
    }
    impel_barrier();
}

// Marks the start of each of the `later` runs after the first, unless it is empty. Contains a
// barrier.
IMPEL_FN void mark_runs(const params *p, IMPEL_LOCAL decode_shared *shared, tile_span span,
                        u64 first_run, u32 later)
{
    for (u32 mark = impel_thread() + 1; mark <= later; mark += GROUP) {
        const u64 start = ends_at(p, first_run + mark - 1);
        const u64 end = ends_at(p, first_run + mark);
        if (start < end && start - span.first < TILE)
            shared->each.marks[start - span.first] = (u16)mark;
    }
    impel_barrier();
}

// Scans the marks to find each element's run, and loads that run's value. Contains a barrier.
IMPEL_FN void repeat_values(const params *p, IMPEL_LOCAL decode_shared *shared, u64 first_run,
                            values_t *items)
{
    u32 marks[ITEMS];
    tree sums;
    UNROLLED (item, ITEMS) {
        marks[item] = shared->each.marks[offset_of_item(item)];
        if (item % PACK > 0)
            marks[item] = add(p, marks[item - (item > 0)], marks[item]);
        sums.lanes[item / PACK] = marks[item];
    }
    sum_tile(p, &shared->tree, &sums);
    const prefix none = {0, true};
    prefix packs[ROWS];
    prefix_tile(p, &shared->tree, &sums, none, packs);
    UNROLLED (item, ITEMS)
        items[item] = values_at(p, first_run + add(p, packs[item / PACK].value, marks[item]));
}

// The fallback for a tile with more runs than a mark can count: a binary search for each element.
IMPEL_FN void bisect_each(const params *p, tile_span span, u64 first_run, u64 last_run)
{
    for (u32 at = impel_thread(); at < span.count; at += GROUP) {
        u64 low = first_run;
        for (u64 high = last_run; low < high;) {
            const u64 middle = (low + high) / 2;
            if (ends_at(p, middle) <= span.first + at)
                low = middle + 1;
            else
                high = middle;
        }
        output_put(p, span.first + at, values_at(p, low));
    }
}

IMPEL_FN void decode_tile(const params *p, IMPEL_LOCAL decode_shared *shared, tile_span span)
{
    find_runs(p, shared, span);
    const u64 first_run = shared->first_run;
    // last_run can be below first_run if the sums of the runs' lengths overflowed.
    const u64 later = shared->last_run - min64(shared->last_run, first_run);
    mark_runs(p, shared, span, first_run, later <= MOST_MARK ? (u32)later : 0);
    values_t items[ITEMS];
    repeat_values(p, shared, first_run, items);
    if (later <= MOST_MARK)
        output_store(p, span, items);
    else
        bisect_each(p, span, first_run, first_run + later);
}

KERNEL(decode_runs)
{
    SHARED(decode_shared, shared);
    PARAMS(p);
    const tile_span span = span_of(p, impel_group(), length_of(p));
    if (span.count > 0)
        decode_tile(p, shared, span);
    end_tile();
}
