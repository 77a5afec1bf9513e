// The reduce primitive. Each launch is one level, which reduces every tile to a partial sum, until
// a launch of one group writes the result. With look-back, a medium-sized input takes only one
// launch: its last tile waits for the sums of the others.
//
// Sums follow one binary tree over the indices, whatever the tile's size, so operators need not
// commute and every result is reproducible.

typedef struct {
    input_t sums[SUBGROUPS];
} reduce_shared;

// One level of reduce_lanes, which gives lane 0 the sum of `width` lanes. Each lane's value starts
// `stride` elements after that of the lane before. `left` is the number of elements from the start
// of this lane's value to the end of the data.
IMPEL_FN input_t join_lanes(const params *p, input_t sum, u32 level, u32 stride, i32 left)
{
    const input_t right = shuffle_input(sum, lane() ^ 1U << level);
    if (lane() % (2U << level) == 0 && (i32)(stride << level) < left)
        sum = combine(p, sum, right);
    return sum;
}

IMPEL_FN input_t reduce_lanes(const params *p, input_t sum, u32 width, u32 stride, i32 left)
{
    UNROLLED (level, LOG2(width))
        sum = join_lanes(p, sum, level, stride, left);
    return sum;
}

// Reduces `count` of a work-item's items, which are `spacing` apart in the array, into the first.
// `stride` and `left` are as for join_lanes. This is a macro because in a function, AMD's compiler
// would unroll the loops before it knew `count`, and then keep the items in memory.
#define REDUCE_ITEMS(items, count, spacing, stride, left)          \
    UNROLLED (level, LOG2(count)) {                                \
        UNROLLED (i, count) {                                      \
            join_items(p, items, i, level, spacing, stride, left); \
        }                                                          \
    }

IMPEL_FN void join_items(const params *p, input_t *items, u32 i, u32 level, u32 spacing, u32 stride,
                         i32 left)
{
    const u32 right = i | 1U << level;
    if (i % (2U << level) == 0 && (i32)(right * stride) < left)
        items[i * spacing] = combine(p, items[i * spacing], items[right * spacing]);
}

// Lane 0 gets the sum of the sub-group's elements, in a full tile.
IMPEL_FN input_t reduce_whole(const params *p, input_t *items)
{
    input_t rows[ROWS];
    UNROLLED (row, ROWS) {
        REDUCE_ITEMS(items + row * PACK, PACK, 1, 1, TILE);
        rows[row] = items[row * PACK];
    }
    return total_whole_rows(p, rows, ROWS * LANES);
}

// As reduce_whole, for a partial tile of `count` elements.
IMPEL_FN input_t reduce_part(const params *p, input_t *items, u32 count)
{
    const i32 left = (i32)count - (i32)offset_of_item(0);
    UNROLLED (row, ROWS)
        REDUCE_ITEMS(items + row * PACK, PACK, 1, 1, left - (i32)(row * LANES * PACK));
    // Rows are the inner loop, since NVIDIA's OpenCL unrolls no loop with a long body.
    UNROLLED (level, LOG2(LANES)) {
        UNROLLED (row, ROWS)
            items[row * PACK] =
                join_lanes(p, items[row * PACK], level, PACK, left - (i32)(row * LANES * PACK));
    }
    if (lane() == 0) {
        REDUCE_ITEMS(items, ROWS, PACK, LANES * PACK, left);
    }
    return items[0];
}

// Work-item 0 gets the total of every sub-group's `sum`, taken from lane 0. Each of those covers
// `stride` elements, and there are `count` elements in all.
IMPEL_FN input_t reduce_group(const params *p, IMPEL_LOCAL reduce_shared *shared, input_t sum,
                              u32 stride, u32 count)
{
    if (lane() == 0)
        shared->sums[subgroup()] = sum;
    impel_barrier();
#if LANES > 1
    if (subgroup() != 0)
        return sum;
    return reduce_lanes(p, shared->sums[lane() % SUBGROUPS], SUBGROUPS, stride,
                        (i32)count - (i32)(lane() * stride));
#else
    const u32 own = impel_thread();
    for (u32 distance = 1; distance < GROUP; distance *= 2) {
        if (own % (2 * distance) == 0 && (own + distance) * stride < count)
            shared->sums[own] = combine(p, shared->sums[own], shared->sums[own + distance]);
        impel_barrier();
    }
    return shared->sums[0];
#endif
}

#if LOOK_BACK
// The last tile calls this to wait for the sums of all the tiles, and reduce them. There can be up
// to GATHERED * GROUP tiles.
IMPEL_FN input_t gather_tiles(const params *p, IMPEL_LOCAL reduce_shared *shared, u32 tiles)
{
    const u32 first = impel_thread() * GATHERED;
    input_t sums[GATHERED];
    for (;;) {
        bool ready = true;
        UNROLLED (i, GATHERED)
            ready &= inspect(p, min32(first + i, tiles - 1), &sums[i]) != TAG_NONE;
        if (ready)
            break;
        impel_pause();
    }
    const i32 left = (i32)tiles - (i32)first;
    REDUCE_ITEMS(sums, GATHERED, 1, 1, left);
    const input_t sum = reduce_lanes(p, sums[0], LANES, GATHERED, left);
    impel_barrier();
    return reduce_group(p, shared, sum, LANES * GATHERED, tiles);
}
#endif

IMPEL_FN IMPEL_GLOBAL input_t *partials_of(const params *p, u64 level)
{
    return level % 2 == 0 ? p->even_partials : p->odd_partials;
}

IMPEL_FN void finish_empty(const params *p)
{
#if has_initial
    output_put(p, 0, initial_at(p, 0));
#else
    ZEROED(output_t, nothing);
    output_put(p, 0, nothing);
#endif
}

IMPEL_FN void deliver(const params *p, input_t sum)
{
    if (p->launch_value < p->last_level) {
        partials_of(p, p->launch_value)[impel_group()] = sum;
        return;
    }
#if has_initial
    sum = combine(p, initial_at(p, 0), sum);
#endif
    output_put(p, 0, sum);
}

// Wide loads have their own branch, so that narrow elements can stay several to a register until
// they are used.
IMPEL_FN input_t load_and_reduce(const params *p, bool from_input, tile_span span, u64 length)
{
    input_t items[ITEMS];
    if (from_input && span.wide) {
        input_load(p, known_as(span, true), items);
        if (THIN)
            prefetch_inputs(p, impel_group(), length);
        return reduce_whole(p, items);
    }
    if (from_input) {
        input_load(p, known_as(span, false), items);
    } else {
        UNROLLED (item, ITEMS)
            items[item] = partials_of(p, p->launch_value - 1)[index_of_item(span, item)];
    }
    if (span.count == TILE)
        return reduce_whole(p, items);
    return reduce_part(p, items, span.count);
}

IMPEL_FN void reduce_tile(const params *p, IMPEL_LOCAL reduce_shared *shared, bool from_input,
                          tile_span span, u64 length)
{
    input_t sum = load_and_reduce(p, from_input, span, length);
    sum = reduce_group(p, shared, sum, LANES * ITEMS, span.count);
#if LOOK_BACK
    if (from_input && p->last_level == 0 && length > TILE) {
        if (impel_thread() == 0)
            publish(p, impel_group(), sum, TAG_OWN);
        if (span.first + span.count >= length)
            sum = gather_tiles(p, shared, impel_group() + 1);
        else
            return; // only the last tile has the total
    }
#endif
    if (impel_thread() == 0)
        deliver(p, sum);
}

IMPEL_FN void reduce_level(const params *p, IMPEL_LOCAL reduce_shared *shared, bool from_input)
{
    u64 length = length_of(p);
    for (u64 level = 0; !from_input && level < p->launch_value; level++)
        length = divide_up(length, TILE);
    const tile_span span = span_of(p, impel_group(), length);
    if (span.count > 0)
        reduce_tile(p, shared, from_input, span, length);
    else if (p->launch_value == p->last_level && impel_thread() == 0 && impel_group() == 0)
        finish_empty(p);
}

KERNEL(reduce_input)
{
    SHARED(reduce_shared, shared);
    PARAMS(p);
    reduce_level(p, shared, true);
    end_tile();
}

KERNEL(reduce_partials)
{
    SHARED(reduce_shared, shared);
    PARAMS(p);
    reduce_level(p, shared, false);
    end_tile();
}
