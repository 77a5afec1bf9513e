// The state of a radix select, which finds the key of a given rank without sorting.
//
// The search keeps an interval of keys that holds the rank. A pass cuts the interval into bins and
// counts the keys in each (see rank_count.cl). The bin that holds the rank is the next interval.
// The search is over when the interval holds only one key, or only equal keys.
//
// The first interval is a guess from a sample. So two more bins take the keys below and above it,
// and a wrong guess only costs one more pass.

#define BINS (DIGITS + 2)
#define SAMPLES 256

// The guess includes this many sorted samples on each side of where the rank is expected. That is
// at least three standard deviations, so the guess is rarely wrong.
#define MARGIN 24

// For tree.cl, which sums counts here.
typedef u32 sum_t;
#define add(p, a, b) ((a) + (b))

typedef struct {
    number_t low;
    number_t high; // inclusive
    u32 bin;       // the bin of the previous pass that became this interval
    u32 begin;     // the number of keys below the interval
    u32 end;       // the number of keys below it or in it
    u32 is_final;
} interval;

typedef WORDS_OF(number_t, u32) number_words;

// What one pass works on, and what all its groups find together.
typedef struct {
    interval counted;
    u32 starts[BINS + 1]; // the number of keys in the bins before each one
    u32 ones[2];          // the bits that are 1 in some key of the interval
    u32 zeros[2];         // and those that are 0 in some key
} summary;

ASSERT(the_planner_reserved_whole_summaries, sizeof(summary) <= SUMMARY_BYTES);

typedef struct {
    number_t samples[SAMPLES];
    interval guess;
} sample_shared;

IMPEL_FN IMPEL_GLOBAL summary *summary_of(const params *p, u64 pass)
{
    return (IMPEL_GLOBAL summary *)p->summaries + pass;
}

// An unsigned number that sorts as the key should.
IMPEL_FN number_t number_for(const params *p, keys_t key)
{
    union {
        keys_t key;
        bits_t bits;
    } both;
    both.key = key;
    return (number_of(place_of(p, 0), both.bits) ^ (number_t)p->flip) & (number_t)p->compared_bits;
}

// A rank past the end is allowed, and then any order will do.
IMPEL_FN u32 sought_rank(const params *p, u64 length)
{
    return (u32)min64(p->nth, length - 1);
}

// The base-2 logarithm of the width of the interval's bins.
IMPEL_FN u32 bin_shift(interval counted)
{
    const u32 bits = 64 - clz64(counted.high - counted.low);
    return bits - min32(bits, DIGIT_BITS);
}

// The interval that `bin` of a pass stands for. If the keys have bits in common, it is narrowed
// further by those. That ends the search at once when all of them are equal.
IMPEL_FN interval interval_of(const params *p, IMPEL_GLOBAL const summary *found, u32 bin)
{
    const interval last = found->counted;
    interval next = {0, (number_t)p->compared_bits, bin, found->starts[bin],
                     found->starts[bin + 1]};
    if (bin == 0) {
        next.high = last.low - 1;
    } else if (bin == BINS - 1) {
        next.low = last.high + 1;
    } else {
        next.low = last.low + ((number_t)(bin - 1) << bin_shift(last));
        next.high = next.low + min64(last.high - next.low, (1UL << bin_shift(last)) - 1);
    }
    number_words ones;
    number_words zeros;
    UNROLLED (word, WORD_COUNT(number_t, u32)) {
        ones.words[word] = found->ones[word];
        zeros.words[word] = found->zeros[word];
    }
    next.low = next.low > ~zeros.value ? next.low : ~zeros.value;
    next.high = min64(next.high, ones.value);
    next.is_final = next.low == next.high || next.end - next.begin == 1;
    return next;
}

// The interval that is left after `pass`. Every group works it out for itself, which saves a launch
// between the passes. Contains a barrier.
IMPEL_FN interval interval_after(const params *p, IMPEL_LOCAL interval *shared, u64 pass, u32 rank)
{
    // If the pass had nothing left to do, its counts are all 0 and no bin is chosen.
    IMPEL_GLOBAL const summary *const found = summary_of(p, pass);
    const interval last = found->counted;
    u32 chosen = BINS;
    UNROLLED (turn, (BINS + GROUP - 1) / GROUP) {
        const u32 bin = turn * GROUP + impel_thread();
        const u32 begin = found->starts[min32(bin, BINS)];
        const u32 end = found->starts[min32(bin + 1, BINS)];
        chosen = rank - begin < end - begin ? bin : chosen;
    }
    if (chosen < BINS)
        *shared = interval_of(p, found, chosen);
    if (last.is_final && impel_thread() == 0)
        *shared = last;
    impel_barrier();
    return *shared;
}

// One index from each of SAMPLES equal parts of the input. Its position in the part is
// pseudo-random, so that periodic data is sampled fairly.
IMPEL_FN u64 sampled_index(u64 length, u32 sample)
{
    const u64 fraction = (sample + 1) * 0x9e3779b97f4a7c15UL >> 48;
    return (((u64)sample << 16) + fraction) * length / SAMPLES >> 16;
}

// Ranks each sample among the others, by counting. If the margin reaches past an end of the sample,
// the interval stays open on that side.
IMPEL_FN void guess_interval(const params *p, IMPEL_LOCAL sample_shared *shared, u64 length)
{
    const interval everything = {0, (number_t)p->compared_bits};
    if (impel_thread() == 0)
        shared->guess = everything;
    for (u32 own = impel_thread(); own < SAMPLES; own += GROUP)
        shared->samples[own] = number_for(p, keys_at(p, sampled_index(length, own)));
    impel_barrier();

    const u32 expected = (u32)((u64)sought_rank(p, length) * SAMPLES / length);
    for (u32 own = impel_thread(); own < SAMPLES; own += GROUP) {
        const number_t number = shared->samples[own];
        u32 rank = 0;
        for (u32 other = 0; other < SAMPLES; other++)
            rank +=
                other < own ? shared->samples[other] <= number : shared->samples[other] < number;
        if (rank + MARGIN == expected)
            shared->guess.low = number;
        if (rank == expected + MARGIN)
            shared->guess.high = number;
    }
    impel_barrier();
    if (impel_thread() == 0)
        summary_of(p, 0)->counted = shared->guess;
}

IMPEL_FN void clear_summary(IMPEL_GLOBAL summary *found)
{
    for (u32 bin = impel_thread(); bin <= BINS; bin += GROUP)
        found->starts[bin] = 0;
    for (u32 word = impel_thread(); word < 2; word += GROUP)
        found->ones[word] = found->zeros[word] = 0;
}

// The launch has a group to clear each pass's summary, and one more that takes the sample.
KERNEL(begin_search)
{
    SHARED(sample_shared, shared);
    PARAMS(p);
    const u64 length = length_of(p);
    if (impel_group() < p->passes)
        clear_summary(summary_of(p, impel_group()));
    else if (length > 0)
        guess_interval(p, shared, length);
    end_tile();
}
