// Decides how many low digits a sort of 64-bit keys can skip. Two keys tie if their remaining,
// leading digits are equal. Skipping pays if few keys tie, and ties.cl then orders those few.
//
// Two samples are taken, and every key of one is compared with every key of the other. There are
// about as many such pairs as the input has keys, so the number of pairs that tie estimates how
// many other keys a key ties with. Histograms of single digits could not tell that, since digits
// may be correlated.

#if SKIPS_LOW_DIGITS

// With up to this many ties among the sampled pairs, ordering the ties costs less than a pass.
#define MOST_TIES 3

// A tie between two different keys puts all the duplicates of both out of order. So if more sampled
// pairs than this are equal, digits are skipped only if that leaves no ties.
#define MOST_COPIES 16

// A count as small as MOST_TIES may be luck. Near ties give a steadier estimate: they are the pairs
// that would tie if one more digit were skipped, and there are about DIGITS times as many of them.
// With more near ties than these limits, the sort skips one digit less. Ties cost more to order if
// they carry values, and far more among duplicates.
#define MOST_NEAR_TIES (HAS_VALUES ? 5 * DIGITS / 4 : ~0U)
#define MOST_NEAR_TIES_OF_COPIES (DIGITS / 8)

typedef struct {
    bits_t others[GROUP];
    u32 ties[MOST_PASSES];
    u32 copies;
} sample_shared;

// Samples one key from each of p->samples equal parts of the input. Its position in the part is
// pseudo-random, so that periodic data is sampled fairly.
IMPEL_FN bits_t sampled_number(const params *p, u64 length, u32 sample, u32 which)
{
    const u64 width = length / p->samples;
    const u64 mixed = (2 * sample + which + 1) * 0x9e3779b97f4a7c15UL;
    const u64 i = sample * width + ((mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9UL >> 24) % width;
    const bits_t compared = ~(bits_t)0 >> (KEY_BITS - p->end_bit);
    return (number_of(place_of(p, 0), key_at(p, i)) & compared) >> p->begin_bit;
}

// Each work-item compares one key of the first sample with GROUP keys of the second. It finds the
// closest unequal one, and counts the highest digit in which the two differ.
IMPEL_FN void compare_samples(const params *p, IMPEL_LOCAL sample_shared *shared, u64 length)
{
    const u32 blocks = (u32)p->samples / GROUP;
    const bits_t own =
        sampled_number(p, length, impel_thread() * blocks + impel_group() / blocks, 0);
    shared->others[impel_thread()] =
        sampled_number(p, length, impel_thread() * blocks + impel_group() % blocks, 1);
    if (impel_thread() < MOST_PASSES)
        shared->ties[impel_thread()] = 0;
    if (impel_thread() == 0)
        shared->copies = 0;
    impel_barrier();

    // The least XOR minus 1, so that an equal key wraps around to the farthest.
    bits_t nearest = ~(bits_t)0;
    bool has_copy = false;
    for (u32 i = 0; i < GROUP; i++) {
        nearest = min64(nearest, (own ^ shared->others[i]) - 1);
        has_copy |= own == shared->others[i];
    }
    if (has_copy)
        impel_local_add32(&shared->copies, 1U);
    if (nearest + 1 != 0)
        impel_local_add32(&shared->ties[(KEY_BITS - 1 - clz64(nearest + 1)) / DIGIT_BITS], 1U);
    impel_barrier();

    if (impel_thread() == 0 && shared->copies > 0)
        impel_add32(&leading_of(p)->copies, shared->copies);
    if (impel_thread() < MOST_PASSES) {
        if (shared->ties[impel_thread()] > 0)
            impel_add32(&leading_of(p)->ties[impel_thread()], shared->ties[impel_thread()]);
        if (((own ^ shared->others[0]) >> impel_thread() * DIGIT_BITS) % DIGITS != 0)
            impel_store32(&leading_of(p)->varies[impel_thread()], 1U);
    }
}

// The first pass to run. Ordering the ties costs most of a pass, so digits are skipped only if that
// saves two passes. A digit that never varies saves nothing, since its pass does nothing anyway.
IMPEL_FN u32 first_pass_of(const params *p)
{
    IMPEL_GLOBAL const leading *const found = leading_of(p);
    const bool has_copies = found->copies > MOST_COPIES;
    u32 first = 0;
    u32 saved = 0;
    u32 last_saved = 0;
    for (u32 ties = found->ties[0]; ties <= (has_copies ? 0 : MOST_TIES) && first + 1 < p->passes;
         ties += found->ties[++first]) {
        saved += found->varies[first];
        last_saved = found->varies[first] ? first : last_saved;
    }
    if (found->ties[first] > (has_copies ? MOST_NEAR_TIES_OF_COPIES : MOST_NEAR_TIES))
        return saved >= 3 ? last_saved : 0;
    return saved >= 2 ? first : 0;
}

KERNEL(radix_sample)
{
    SHARED(sample_shared, shared);
    PARAMS(p);
    const u64 length = length_of(p);
    if (length >= p->samples)
        compare_samples(p, shared, length);
    end_tile();
}

#else

IMPEL_FN u32 first_pass_of(const params *p)
{
    return 0;
}

#endif
