// Sorts a batch of short segments by counting: an element goes after all those of its segment that
// precede it. That takes time with the square of a segment's length, but few instructions.

// Up to this mean length, that is faster than the passes of local_radix.cl.
#define COUNTED_MEAN 24

IMPEL_FN bool suits_counting(batch own)
{
    return own.longest < LONGEST_NOTED &&
           own.count <= COUNTED_MEAN * (own.end_segment - own.first_segment);
}

// An unsigned number that sorts as the key should.
IMPEL_FN u32 compared_bits(const params *p, bits_t key)
{
    const u32 bits = (u32)((number_of(place_of(p, 0), key) ^ p->flip) >> p->begin_bit);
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

IMPEL_FN u32 end_of_segment(IMPEL_LOCAL const u32 *starts, u32 place, u32 count)
{
    u32 word = place / 32;
    u32 marks = starts[word] & ~1U << place % 32;
    while (marks == 0 && 32 * (word + 1) < count)
        marks = starts[++word];
    return marks == 0 ? count : min32(32 * word + 31 - impel_clz32(lowest_bit(marks)), count);
}

// Of equal numbers, the earlier stays first.
IMPEL_FN u32 sorted_place(IMPEL_LOCAL const u32 *numbers, IMPEL_LOCAL const u32 *starts, u32 place,
                          u32 count)
{
    const u32 begin = begin_of_segment(starts, place);
    const u32 end = end_of_segment(starts, place, count);
    const u64 own = (u64)numbers[place] << 32 | place;
    u32 sorted = begin;
    for (u32 other = begin; other < end; other++)
        sorted += ((u64)numbers[other] << 32 | other) < own;
    return sorted;
}

IMPEL_FN void sort_by_counting(const params *p, IMPEL_LOCAL local_radix_shared *shared,
                               IMPEL_LOCAL const u32 *starts, batch own, u64 ahead)
{
    IMPEL_LOCAL u32 *const numbers = shared->held.sorting.words;
    load_batch_keys(p, shared, own);
    prefetch_entries(p, false, own.first + ahead, length_of(p));
    UNROLLED (item, ITEMS) {
        const u32 place = item * GROUP + impel_thread();
        numbers[place] = compared_bits(p, shared->held.sorting.keys[place]);
    }
    impel_barrier();

    u32 targets[ITEMS];
    UNROLLED (item, ITEMS) {
        const u32 place = item * GROUP + impel_thread();
        targets[item] = place < own.count ? sorted_place(numbers, starts, place, own.count) : 0;
        if (place < own.count)
            p->keys[own.first + targets[item]] = shared->held.sorting.keys[place];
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
