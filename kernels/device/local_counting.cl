// Sorts a batch of short segments by counting: an element's position is the number of elements of
// its segment that sort before it. The time is quadratic in a segment's length, but each comparison
// takes few instructions.

// Up to this many comparisons for each element, counting is faster than local_radix.cl with keys
// that take so many passes.
#define MOST_COMPARISONS(passes) (8 * (passes) + 10)
#define COUNTED_AT_ONCE 4

// An element is compared with all the others of its segment. On average that is the mean length if
// the segments are equally long, and about twice the mean if they were cut at random. Four fifths
// of the mean plus one fifth of the longest is a good estimate in both cases.
IMPEL_FN bool suits_counting(const params *p, batch own)
{
    const u64 segments = own.end_segment - own.first_segment;
    return own.longest < LONGEST_NOTED &&
           4 * own.count + own.longest * segments <= 5 * MOST_COMPARISONS(p->passes) * segments;
}

// An unsigned number that sorts as the key should.
IMPEL_FN u32 compared_bits(const params *p, bits_t key)
{
    const u32 bits = (u32)((bits_t)(number_of(place_of(p, 0), key) ^ p->flip) >> (u32)p->begin_bit);
    return bits << (32 - (u32)(p->end_bit - p->begin_bit));
}

IMPEL_FN u32 begin_of_segment(IMPEL_LOCAL const u32 *starts, u32 place)
{
    u32 word = place / 32;
    u32 marks = starts[word] & ~0U >> (31 - place % 32);
    while (marks == 0 && word > 0)
        marks = starts[--word];
    return 32 * word + 31 - impel_clz32(marks | 1);
}

// From the top bits down, an element's tag holds the start of its segment, its key, and its
// position. So all tags differ, and sorting them sorts every segment of the batch stably.
IMPEL_FN u64 tag_of(const params *p, IMPEL_LOCAL const u32 *starts, u32 place, bits_t key)
{
    return (u64)begin_of_segment(starts, place) << 48 | (u64)compared_bits(p, key) << 16 | place;
}

// Returns the sorted position of the element at `place`. Tags of neighbouring segments compare
// correctly too, so tags are read in whole blocks with no test for the segment's ends.
IMPEL_FN u32 sorted_place(IMPEL_LOCAL const u64 *tags, u32 place)
{
    const u64 own = tags[place];
    const u32 begin = (u32)(own >> 48);
    u32 block = begin / COUNTED_AT_ONCE * COUNTED_AT_ONCE;
    u32 sorted = block;
    IMPEL_ROLLED
    for (bool goes_on = true; goes_on; block += COUNTED_AT_ONCE) {
        UNROLLED (i, COUNTED_AT_ONCE)
            sorted += tags[block + i] < own;
        goes_on = ((u32)(tags[block + COUNTED_AT_ONCE - 1] >> 48) == begin) &
                  (block + COUNTED_AT_ONCE < TILE);
    }
    return sorted;
}

IMPEL_FN void sort_by_counting(const params *p, IMPEL_LOCAL local_radix_shared *shared,
                               IMPEL_LOCAL const u32 *starts, batch own, u64 ahead, u64 length)
{
    IMPEL_GLOBAL bits_t *const in_batch = p->keys + own.first;
    bits_t keys[ITEMS];
    UNROLLED (item, ITEMS) {
        const u32 place = item * GROUP + impel_thread();
        keys[item] = place < own.count ? in_batch[place] : 0;
    }
    prefetch_entries(p, false, own.first + ahead, length);
    UNROLLED (item, ITEMS) {
        const u32 place = item * GROUP + impel_thread();
        shared->held.tags[place] = place < own.count ? tag_of(p, starts, place, keys[item]) : ~0UL;
    }
    impel_barrier();

    u32 targets[ITEMS];
    UNROLLED (item, ITEMS) {
        const u32 place = item * GROUP + impel_thread();
        targets[item] = place < own.count ? sorted_place(shared->held.tags, place) : 0;
        if (place < own.count)
            in_batch[targets[item]] = keys[item];
    }
    if (HAS_VALUES) {
        load_batch_values(p, shared, own);
        UNROLLED (item, ITEMS) {
            const u32 place = item * GROUP + impel_thread();
            if (place < own.count)
                p->values[own.first + targets[item]] = shared->held.values[place];
        }
    }
}
