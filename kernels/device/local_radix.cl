// Radix sorts all the segments of a batch together in local memory: first by the keys' digits, and
// then by the segments' numbers, which separates the segments again.
//
// The passes move one 32-bit word for each element. Its high half is the element's position in the
// batch, and its low half is two digits. After two passes, the next two digits are looked up
// through the position. Keys and values move only once, at the end.
//
// The batch is padded with keys that sort last. They count as part of the last segment, so they
// stay behind all the real elements.

#define PLACE_SHIFT (2 * DIGIT_BITS)
#define WORDS_A_DIGIT ((START_WORDS + DIGITS - 1) / DIGITS)

typedef struct __attribute__((aligned(16))) {
    union {
        struct {
            u32 words[TILE];
            bits_t keys[TILE];
        } sorting;
        value_t values[HAS_VALUES ? TILE : 1];
        u64 tags[SORTS_BY_COUNTING ? TILE : 4]; // see local_counting.cl
    } held;
    ranking ranking;
    // For each word of the batch's `starts`, how many segments start before it.
    u16 starts_before[WORDS_A_DIGIT * DIGITS + 1];
} local_radix_shared;

// The part of a batch that a work-item holds: one element in each of its sub-group's rows.
typedef struct {
    u32 rows;
    u32 first; // the position in the batch of its element in row 0. Each row adds LANES.
    u32 left;  // how many elements the batch has from `first` on
} batch_part;

#define EACH_ROW(row, rows) \
    UNROLLED (row, ITEMS)   \
        if (row < (rows))

// A short batch is spread over all the sub-groups, each of which then has fewer rows. But testing
// for each row costs more than that saves if most batches nearly fill the tile. The planner then
// sets FILLS_TILES, and every batch is padded to a whole tile.
IMPEL_FN batch_part own_part(u32 count)
{
    batch_part part;
    part.rows = FILLS_TILES ? ITEMS : (count + GROUP - 1) / GROUP;
    part.first = subgroup() * part.rows * LANES + lane();
    part.left = count - min32(part.first, count);
    return part;
}

// Fills shared->starts_before, and returns the number of non-empty segments. Contains a barrier.
IMPEL_FN u32 number_segments(IMPEL_LOCAL local_radix_shared *shared, IMPEL_LOCAL const u32 *starts)
{
    const u32 first = impel_thread() * WORDS_A_DIGIT;
    u32 counts[WORDS_A_DIGIT];
    u32 own = 0;
    UNROLLED (i, WORDS_A_DIGIT) {
        counts[i] = first + i < START_WORDS ? impel_popcount32(starts[first + i]) : 0;
        own += counts[i];
    }
    u32 before = sum_lower_digits(&shared->ranking, own);
    if (impel_thread() < DIGITS) {
        UNROLLED (i, WORDS_A_DIGIT) {
            shared->starts_before[first + i] = (u16)before;
            before += counts[i];
        }
    }
    impel_barrier();
    return shared->starts_before[START_WORDS - 1];
}

// The digits of `pass` and of the pass after it.
IMPEL_FN digit_place two_digits_from(const params *p, u32 pass)
{
    digit_place both = place_of(p, pass);
    both.mask = (1U << min32(2 * DIGIT_BITS, (u32)p->end_bit - both.shift)) - 1;
    return both;
}

IMPEL_FN u32 with_digits(u32 word, u32 digits)
{
    return word >> PLACE_SHIFT << PLACE_SHIFT | digits;
}

// Loads the keys into local memory, and makes the words for the first two passes.
IMPEL_FN void load_batch_keys(const params *p, IMPEL_LOCAL local_radix_shared *shared, batch own,
                              batch_part part, u32 *words)
{
    IMPEL_GLOBAL const bits_t *const from = p->keys + own.first + part.first;
    IMPEL_LOCAL bits_t *const to = shared->held.sorting.keys + part.first;
    bits_t keys[ITEMS];
    UNROLLED (row, ITEMS)
        keys[row] = (row < part.rows) & (row * LANES < part.left) ? from[row * LANES] : last_key(p);
    EACH_ROW (row, part.rows)
        to[row * LANES] = keys[row];
    const digit_place digits = two_digits_from(p, 0);
    UNROLLED (row, ITEMS)
        words[row] = (part.first + row * LANES) << PLACE_SHIFT | digit_of(digits, keys[row]);
}

// Each pass sorts by a word's lowest digit. These three functions put the next one there.
IMPEL_FN void take_second_digit(u32 *words)
{
    UNROLLED (row, ITEMS)
        words[row] = words[row] / DIGITS * DIGITS | words[row] / DIGITS % DIGITS;
}

IMPEL_FN void take_key_digits(const params *p, IMPEL_LOCAL const local_radix_shared *shared,
                              u32 *words, u32 rows, u32 pass)
{
    const digit_place digits = two_digits_from(p, pass);
    EACH_ROW (row, rows) {
        const bits_t key = shared->held.sorting.keys[words[row] >> PLACE_SHIFT];
        words[row] = with_digits(words[row], digit_of(digits, key));
    }
}

// Segments are numbered from 1.
IMPEL_FN void take_segment_digits(IMPEL_LOCAL const local_radix_shared *shared,
                                  IMPEL_LOCAL const u32 *starts, u32 *words, u32 rows)
{
    EACH_ROW (row, rows) {
        const u32 place = words[row] >> PLACE_SHIFT;
        const u32 through = impel_popcount32(starts[place / 32] << (31 - place % 32));
        words[row] = with_digits(words[row], shared->starts_before[place / 32] + through);
    }
}

// Sorts the words by their lowest digit. Contains a barrier.
IMPEL_FN void sort_words(IMPEL_LOCAL local_radix_shared *shared, u32 *words, batch_part part)
{
    IMPEL_LOCAL u32 *const sorted = shared->held.sorting.words;
    clear_counts(&shared->ranking);
    EACH_ROW (row, part.rows)
        count_digit(&shared->ranking, words[row] % DIGITS);
    start_ranks(&shared->ranking, total_count(&shared->ranking));
    EACH_ROW (row, part.rows)
        sorted[take_rank(&shared->ranking, words[row] % DIGITS)] = words[row];
    impel_barrier();
    EACH_ROW (row, part.rows)
        words[row] = (sorted + part.first)[row * LANES];
}

// Loads the values into the local memory that held the keys. Contains a barrier.
IMPEL_FN void load_batch_values(const params *p, IMPEL_LOCAL local_radix_shared *shared, batch own)
{
    IMPEL_GLOBAL const value_t *const values = p->values + own.first;
    impel_barrier();
    UNROLLED (item, ITEMS)
        if (item * GROUP + impel_thread() < own.count)
            shared->held.values[item * GROUP + impel_thread()] =
                values[item * GROUP + impel_thread()];
    impel_barrier();
}

// Writes the keys and values in the order of the sorted words.
IMPEL_FN void store_batch(const params *p, IMPEL_LOCAL local_radix_shared *shared, batch own,
                          batch_part part, const u32 *words)
{
    IMPEL_GLOBAL bits_t *const keys = p->keys + own.first + part.first;
    EACH_ROW (row, part.rows) {
        const bits_t key = shared->held.sorting.keys[words[row] >> PLACE_SHIFT];
        if (row * LANES < part.left)
            keys[row * LANES] = key;
    }
    if (HAS_VALUES) {
        IMPEL_GLOBAL value_t *const values = p->values + own.first + part.first;
        load_batch_values(p, shared, own);
        EACH_ROW (row, part.rows) {
            if (row * LANES < part.left)
                values[row * LANES] = shared->held.values[words[row] >> PLACE_SHIFT];
        }
    }
}

// `starts` is only read if the batch has several segments.
IMPEL_FN void sort_by_radix(const params *p, IMPEL_LOCAL local_radix_shared *shared,
                            IMPEL_LOCAL const u32 *starts, batch own, u64 ahead, u64 length)
{
    const batch_part part = own_part(own.count);
    u32 words[ITEMS];
    load_batch_keys(p, shared, own, part, words);
    prefetch_entries(p, false, own.first + ahead, length);
    const u32 segments =
        own.end_segment - own.first_segment > 1 ? number_segments(shared, starts) : 1;
    const u32 key_passes = (u32)p->passes;
    const u32 passes = key_passes + (segments > 1) + (segments >= DIGITS);

    IMPEL_ROLLED
    for (u32 pass = 0; pass < passes; pass++) {
        if (pass == key_passes)
            take_segment_digits(shared, starts, words, part.rows);
        else if (pass > key_passes || pass % 2 == 1)
            take_second_digit(words);
        else if (MOST_PASSES > 2 && pass > 0)
            take_key_digits(p, shared, words, part.rows, pass);
        sort_words(shared, words, part);
    }
    store_batch(p, shared, own, part, words);
}
