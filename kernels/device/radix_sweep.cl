// The passes of the one-sweep radix sort. radix_count.cl has counted the digits, so each pass reads
// and writes the data only once: a tile sorts itself by the digit in local memory, and work-item d
// uses look-back to find where the tile's keys with digit d go. A pass whose digit is the same in
// every key does nothing.
//
// Long segments are sorted the same way, each with its own tiles and counts: see pieces.cl.

#if WIDE_COUNTS
#define load_state impel_load64
#define store_state impel_store64
#else
#define load_state impel_load32
#define store_state impel_store32
#endif

// For look-back, each tile publishes a state for each digit: a 2-bit tag above a count. Every tile
// ends a pass with TAG_INCLUSIVE. Tags are offset by 2 more, modulo 4, in each pass that moves
// data. So the last pass's states read as TAG_NONE, and need no clearing.
#define TAG_SHIFT (8 * sizeof(state_t) - 2)
#define COUNT_MASK (((state_t)1 << TAG_SHIFT) - 1)
#define TAG_NONE 0
#define TAG_OWN 1
#define TAG_INCLUSIVE 2

typedef WIDENED(value_t) widened_value;

typedef struct {
    union {
        bits_t keys[MAPS_KEYS ? 1 : TILE];
        widened_value values[HAS_VALUES ? TILE : 1];
    } sorted;
    ranking ranking;
    u32 starts[DIGITS + 1];
    u32 tile;
    digit_place place;
} sweep_shared;

IMPEL_FN u32 moves_before(const params *p, u32 segment, u32 pass)
{
    u32 moves = 0;
    UNROLLED (earlier, MOST_PASSES)
        moves += earlier < pass ? summary_of(p, segment)->varies[earlier] : 0;
    return moves;
}

IMPEL_FN void publish(const params *p, u32 tile, u32 moves, u32 tag, state_t count)
{
    store_state(p->states + (u64)tile * DIGITS + impel_thread(),
                (state_t)(tag + 2 * moves) << TAG_SHIFT | (count & COUNT_MASK));
}

// Returns the output index of this tile's first key with the work-item's digit. It reads the states
// of several tiles at once, because each read is a round trip to the shared cache.
#define STATES_AT_ONCE 4
IMPEL_FN state_t look_back(const params *p, u32 tile, u32 moves)
{
    IMPEL_GLOBAL state_t *const column = p->states + impel_thread();
    state_t before = 0;
    for (u32 end = tile;;) {
        state_t states[STATES_AT_ONCE];
        UNROLLED (i, STATES_AT_ONCE)
            states[i] = load_state(column + (u64)(end - min32(i + 1, end)) * DIGITS);
        UNROLLED (i, STATES_AT_ONCE) {
            const u32 tag = ((u32)(states[i] >> TAG_SHIFT) + 2 * moves) % 4;
            if (tag == TAG_NONE) {
                impel_pause();
                break;
            }
            before += states[i] & COUNT_MASK;
            if (tag == TAG_INCLUSIVE)
                return before;
            end--;
        }
    }
}

// Returns the group's next tile. To avoid deadlock, a tile may wait only for tiles that have
// started. So tiles are handed out by ticket if the device may start groups out of order, or if
// each group loops over several tiles.
IMPEL_FN u32 take_tile(const params *p, IMPEL_LOCAL sweep_shared *shared)
{
#if HAS_ORDERED_GROUPS && !TAKES_TURNS
    return impel_group();
#else
    if (impel_thread() == 0)
        shared->tile = impel_add32(&summary_of(p, 0)->tickets[p->launch_value], 1U);
    impel_barrier();
    return shared->tile;
#endif
}

// A value of 12 bytes, say, takes three 4-byte accesses. Runs of such values are written as runs of
// words, so that each store of a sub-group fills whole cache lines. This is the number of words in
// such a value, and 1 for other values.
#define RUN_WORDS                                                                            \
    (sizeof(value_t) > 4 && WIDEST_ACCESS(sizeof(value_t)) == 4 && __alignof__(value_t) == 4 \
         ? sizeof(value_t) / 4                                                               \
         : 1)

// Writes a run: `length` elements with the same digit, from position `first` of the sorted tile to
// index `target`. Each store of the sub-group stays within one cache line of the output. That
// matters because runs are short, and a store across two lines costs as much as two.
#define RUN_ROWS 3
IMPEL_FN void write_run(IMPEL_LOCAL const sweep_shared *shared, buffers to, u32 first, u32 length,
                        state_t target, bool of_values)
{
    const u32 words = of_values ? RUN_WORDS : 1;
    const u32 skew = (u32)target * words % LANES;
    length *= words;
    IMPEL_ROLLED
    for (u32 done = 0; done < skew + length; done += RUN_ROWS * LANES) {
        const i32 at = (i32)(done + lane() - skew);
        UNROLLED (row, RUN_ROWS) {
            if ((u32)at + row * LANES >= length)
                continue;
            if (words > 1) {
                ((IMPEL_GLOBAL u32 *)(to.values + target) + at)[row * LANES] =
                    ((IMPEL_LOCAL const u32 *)(shared->sorted.values + first) + at)[row * LANES];
            } else if (of_values) {
                STORE_ELEMENT(value_t, to.values + target + at, row * LANES,
                              (shared->sorted.values + first + at)[row * LANES].value)
            } else {
                (to.keys + target + at)[row * LANES] =
                    (shared->sorted.keys + first + at)[row * LANES];
            }
        }
    }
}

// Each sub-group writes the runs of equal digits in its stretch of the sorted tile.
IMPEL_FN void write_sorted(IMPEL_LOCAL const sweep_shared *shared, buffers to, tile_span span,
                           bool of_values)
{
    const u32 low = subgroup() * LANES * rows_of(span);
    const u32 high = min32(low + LANES * rows_of(span), span.count);
    IMPEL_ROLLED
    for (u32 row = 0; row < DIGITS / LANES; row++) {
        const u32 digit = row * LANES + lane();
        const u32 first = shared->starts[digit] < low ? low : shared->starts[digit];
        const u32 end = min32(shared->starts[digit + 1], high);
        const state_t target = shared->ranking.shifts[digit] + first;
        for (lane_mask runs = impel_ballot(first < end); runs; runs &= runs - 1) {
            const u32 owner = count_lanes(~runs & (runs - 1));
            const u32 run = impel_shuffle(first | (end - first) << 16, owner);
            write_run(shared, to, run & 0xffff, run >> 16, shuffle_state(target, owner), of_values);
        }
    }
}

IMPEL_FN u32 count_digits(IMPEL_LOCAL sweep_shared *shared, digit_place place, tile_span span,
                          const bits_t *keys)
{
    if (impel_thread() == 0)
        shared->place = place;
    clear_counts(&shared->ranking);
    EACH_KEY (item, span)
        count_digit(&shared->ranking, digit_of(place, keys[item]));
    return total_count(&shared->ranking);
}

// Sorts the keys by their digit into local memory. `count` is the tile's count of the work-item's
// digit, and the result is where that digit starts. `ranks` gets the keys' positions, two in each
// word. With MAPS_KEYS, the values are stored instead of the keys.
IMPEL_FN u32 sort_keys(IMPEL_LOCAL sweep_shared *shared, u32 count, tile_span span,
                       const bits_t *keys, const value_t *values, u32 *ranks)
{
    // Read `place` back from local memory. Otherwise the compiler would keep every key's digit from
    // the counting, and spill registers.
    const digit_place place = shared->place;
    const u32 start = start_ranks(&shared->ranking, count);
    EACH_KEY (item, span) {
        const u32 rank = take_rank(&shared->ranking, digit_of(place, keys[item]));
        if (MAPS_KEYS)
            shared->sorted.values[rank].value = values[item];
        else
            shared->sorted.keys[rank] = keys[item];
        ranks[item / 2] = item % 2 == 0 ? rank : ranks[item / 2] | rank << 16;
    }
    return start;
}

IMPEL_FN u32 rank_of(const u32 *ranks, u32 item)
{
    return item % 2 == 0 ? ranks[item / 2] & 0xffff : ranks[item / 2] >> 16;
}

// Loads the values, and sorts them into the local memory that held the keys, which must have been
// written out. Contains a barrier.
IMPEL_FN void sort_values(IMPEL_LOCAL sweep_shared *shared, IMPEL_GLOBAL const value_t *from,
                          tile_span span, const u32 *ranks)
{
    value_t values[ITEMS];
    from += span.first + first_place(span);
    EACH_KEY (item, span)
        if (first_place(span) + item * LANES < span.count) {
            LOAD_ELEMENT(value_t, values[item], from, item * LANES)
        }
    impel_barrier();
    EACH_KEY (item, span)
        shared->sorted.values[rank_of(ranks, item)].value = values[item];
    impel_barrier();
}

// Writes a tile when WRITES_BY_RUNS is off. Each work-item writes every GROUP-th sorted key, and
// remembers the keys' digits to place the values.
IMPEL_FN void write_each(const params *p, IMPEL_LOCAL sweep_shared *shared, buffers from,
                         buffers to, tile_span span, const u32 *ranks)
{
    const digit_place place = shared->place;
#if MAPS_KEYS
    UNROLLED (item, ITEMS) {
        const u32 at = item * GROUP + impel_thread();
        if (at >= span.count)
            continue;
        const value_t value = shared->sorted.values[at].value;
        const u32 digit = digit_of(place, key_of(p, value));
        STORE_ELEMENT(value_t, to.values, (state_t)(shared->ranking.shifts[digit] + at), value)
    }
#else
    u32 digits[(ITEMS + 3) / 4] = {0};
    UNROLLED (item, ITEMS) {
        const u32 at = item * GROUP + impel_thread();
        if (at >= span.count)
            continue;
        const bits_t key = shared->sorted.keys[at];
        const u32 digit = digit_of(place, key);
        digits[item / 4] |= digit << item % 4 * DIGIT_BITS;
        to.keys[(state_t)(shared->ranking.shifts[digit] + at)] = key;
    }
#if HAS_VALUES
    sort_values(shared, from.values, span, ranks);
    UNROLLED (item, ITEMS) {
        const u32 at = item * GROUP + impel_thread();
        const u32 digit = (digits[item / 4] >> item % 4 * DIGIT_BITS) % DIGITS;
        if (at < span.count) {
            STORE_ELEMENT(value_t, to.values, (state_t)(shared->ranking.shifts[digit] + at),
                          shared->sorted.values[at].value)
        }
    }
#endif
#endif
}

IMPEL_FN void sweep_tile(const params *p, IMPEL_LOCAL sweep_shared *shared, u32 pass, u32 moves,
                         u32 tile, piece own)
{
    const tile_span span = span_of_piece(p, own);
    const digit_place place = place_of(p, pass);
    const buffers from = buffers_after(p, moves);
    const bool has_digit = impel_thread() < DIGITS;
    bits_t keys[ITEMS];
    value_t values[ITEMS];
    load_keys(p, from, span, keys, values);
    if (MAPS_KEYS)
        prefetch_ahead((IMPEL_GLOBAL const char *)(from.values + own.begin), sizeof(value_t),
                       own.tile, length_of(p) - own.begin);
    else
        prefetch_ahead((IMPEL_GLOBAL const char *)(from.keys + own.begin), sizeof(bits_t), own.tile,
                       length_of(p) - own.begin);

    // Padding is counted too, but only in the last tile, whose counts nobody reads.
    const u32 count = count_digits(shared, place, span, keys);
    state_t before = 0;
    if (own.tile == 0) {
        before =
            (state_t)own.begin +
            sum_lower_digits(&shared->ranking,
                             summary_of(p, own.segment)->counts[pass][impel_thread() % DIGITS]);
        impel_barrier();
    }
    if (has_digit)
        publish(p, tile, moves, own.tile == 0 ? TAG_INCLUSIVE : TAG_OWN, before + count);
    u32 ranks[(ITEMS + 1) / 2];
    const u32 start = sort_keys(shared, count, span, keys, values, ranks);
    if (HAS_VALUES && !MAPS_KEYS)
        prefetch_tile((IMPEL_GLOBAL const char *)(from.values + own.begin), sizeof(value_t),
                      own.tile, length_of(p) - own.begin);

    if (has_digit && own.tile > 0) {
        before = look_back(p, tile, moves);
        publish(p, tile, moves, TAG_INCLUSIVE, before + count);
    }
    if (has_digit) {
        shared->ranking.shifts[impel_thread()] = before - start;
        shared->starts[impel_thread()] = start;
        shared->starts[DIGITS] = TILE;
    }
    impel_barrier();

    const buffers to = buffers_after(p, moves + 1);
    if (!WRITES_BY_RUNS) {
        write_each(p, shared, from, to, span, ranks);
    } else {
        write_sorted(shared, to, span, MAPS_KEYS);
        if (HAS_VALUES && !MAPS_KEYS) {
            sort_values(shared, from.values, span, ranks);
            write_sorted(shared, to, span, true);
        }
    }
}

// Takes a tile and does this pass for it. Returns false if there was none left.
IMPEL_FN bool sweep_next_tile(const params *p, IMPEL_LOCAL sweep_shared *shared)
{
    const u32 pass = (u32)p->launch_value;
    const u32 tile = take_tile(p, shared);
    const bool exists = tile < piece_count(p);
    if (exists) {
        const piece own = piece_of(p, tile);
        const u32 moves = moves_before(p, own.segment, pass);
        if (summary_of(p, own.segment)->varies[pass])
            sweep_tile(p, shared, pass, moves, tile, own);
    }
    return exists;
}

// Runs pass number p->launch_value. TAKES_TURNS is set if the launch may well have nothing to do.
// Only a few groups are launched then, and each loops over tiles.
KERNEL(radix_sweep)
{
    SHARED(sweep_shared, shared);
    PARAMS(p);
#if TAKES_TURNS
    bool goes_on =
        WHOLE_INPUT ? summary_of(p, 0)->varies[p->launch_value] != 0 : piece_count(p) > 0;
    IMPEL_ROLLED
    while (goes_on) {
        goes_on = sweep_next_tile(p, shared);
        impel_barrier();
    }
#else
    if (!WHOLE_INPUT || summary_of(p, 0)->varies[p->launch_value])
        sweep_next_tile(p, shared);
#endif
    end_tile();
}

// Copies the data back to the caller's arrays if it ended in the spare copy. If low digits were
// skipped, ties.cl does that instead, while it orders the ties.
KERNEL(radix_finish)
{
    PARAMS(p);
#if WHOLE_INPUT
    const u32 is_in_spare = moves_before(p, 0, (u32)p->passes) % 2;
    const u32 first_pass = first_pass_of(p);
    if (is_in_spare && first_pass == 0)
        move_all_home(p, p->sweepers);
#if SKIPS_LOW_DIGITS
    if (impel_group() == 0 && impel_thread() == 0) {
        leading_of(p)->first_pass = first_pass;
        leading_of(p)->is_in_spare = is_in_spare;
    }
#endif
#else
    const u32 tiles = piece_count(p);
    for (u32 tile = impel_group(); tile < tiles; tile += (u32)p->sweepers) {
        const piece own = piece_of(p, tile);
        const tile_span span = span_of_piece(p, own);
        if (moves_before(p, own.segment, (u32)p->passes) % 2 == 1)
            move_home(p, span.first, 1, span.first + span.count);
    }
#endif
}
