// Radix sorts all the segments of a batch together in local memory: first by the keys' digits, and
// then by the segments' numbers, which separates the segments again.
//
// The passes move one 32-bit word for each element. Its low half is the element's position in the
// batch, and its high half is two digits. After two passes, the next two digits are looked up
// through the position. Keys and values move only once, at the end.

#define PLACE_MASK 0xffffU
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

// A short batch is spread over all the sub-groups, each of which then has only `rows` rows.
#define EACH_ROW(row, rows) \
    UNROLLED (row, ITEMS)   \
        if (row < (rows))

IMPEL_FN u32 place_in_row(u32 rows, u32 row)
{
    return (subgroup() * rows + row) * LANES + lane();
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

// Padding gets the greatest digits, and so stays at the end.
IMPEL_FN u32 word_of(u32 place, u32 count, u32 digits)
{
    return (place < count ? digits : PLACE_MASK) << 16 | place;
}

IMPEL_FN void take_key_digits(const params *p, IMPEL_LOCAL const local_radix_shared *shared,
                              u32 *words, u32 rows, u32 count, u32 pass)
{
    const digit_place low = place_of(p, pass);
    const digit_place high = place_of(p, min32(pass + 1, (u32)p->passes - 1));
    EACH_ROW (row, rows) {
        const u32 place = words[row] & PLACE_MASK;
        const bits_t key = shared->held.sorting.keys[place];
        words[row] = word_of(place, count, digit_of(high, key) << DIGIT_BITS | digit_of(low, key));
    }
}

IMPEL_FN void take_segment_digits(IMPEL_LOCAL const local_radix_shared *shared,
                                  IMPEL_LOCAL const u32 *starts, u32 *words, u32 rows, u32 count)
{
    EACH_ROW (row, rows) {
        const u32 place = words[row] & PLACE_MASK;
        const u32 through = impel_popcount32(starts[place / 32] << (31 - place % 32));
        words[row] =
            word_of(place, count, (shared->starts_before[place / 32] + through - 1) & PLACE_MASK);
    }
}

// Sorts the words by the digit that starts at bit `shift`. Contains a barrier.
IMPEL_FN void sort_words(IMPEL_LOCAL local_radix_shared *shared, u32 *words, u32 rows, u32 shift)
{
    clear_counts(&shared->ranking);
    EACH_ROW (row, rows)
        count_digit(&shared->ranking, (words[row] >> shift) % DIGITS);
    start_ranks(&shared->ranking, total_count(&shared->ranking));
    EACH_ROW (row, rows)
        shared->held.sorting.words[take_rank(&shared->ranking, (words[row] >> shift) % DIGITS)] =
            words[row];
    impel_barrier();
    EACH_ROW (row, rows)
        words[row] = shared->held.sorting.words[place_in_row(rows, row)];
}

// Ends with a barrier.
IMPEL_FN void load_batch_keys(const params *p, IMPEL_LOCAL local_radix_shared *shared, batch own)
{
    IMPEL_GLOBAL const bits_t *const from = p->keys + own.first + impel_thread();
    bits_t keys[ITEMS];
    UNROLLED (item, ITEMS)
        keys[item] = item * GROUP + impel_thread() < own.count ? from[item * GROUP] : 0;
    UNROLLED (item, ITEMS)
        shared->held.sorting.keys[item * GROUP + impel_thread()] = keys[item];
    impel_barrier();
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

IMPEL_FN void move_values(const params *p, IMPEL_LOCAL local_radix_shared *shared, batch own,
                          const u32 *words, u32 rows)
{
    IMPEL_GLOBAL value_t *const values = p->values + own.first;
    load_batch_values(p, shared, own);
    EACH_ROW (row, rows) {
        if (place_in_row(rows, row) < own.count)
            values[place_in_row(rows, row)] = shared->held.values[words[row] & PLACE_MASK];
    }
}

// `starts` is only read if the batch has several segments.
IMPEL_FN void sort_by_radix(const params *p, IMPEL_LOCAL local_radix_shared *shared,
                            IMPEL_LOCAL const u32 *starts, batch own, u64 ahead)
{
    load_batch_keys(p, shared, own);
    prefetch_entries(p, false, own.first + ahead, length_of(p));
    const u32 segments =
        own.end_segment - own.first_segment > 1 ? number_segments(shared, starts) : 1;
    const u32 key_passes = (u32)p->passes;
    const u32 passes = key_passes + (segments > 1) + (segments > DIGITS);
    const u32 rows = (own.count + GROUP - 1) / GROUP;
    u32 words[ITEMS];
    UNROLLED (row, ITEMS)
        words[row] = place_in_row(rows, row);

    IMPEL_ROLLED
    for (u32 pass = 0; pass < passes; pass++) {
        const u32 digit = (pass < key_passes ? pass : pass - key_passes) % 2;
        if (digit == 0 && pass < key_passes)
            take_key_digits(p, shared, words, rows, own.count, pass);
        else if (digit == 0)
            take_segment_digits(shared, starts, words, rows, own.count);
        sort_words(shared, words, rows, 16 + digit * DIGIT_BITS);
    }

    EACH_ROW (row, rows) {
        if (place_in_row(rows, row) < own.count)
            p->keys[own.first + place_in_row(rows, row)] =
                shared->held.sorting.keys[words[row] & PLACE_MASK];
    }
    if (HAS_VALUES)
        move_values(p, shared, own, words, rows);
}
