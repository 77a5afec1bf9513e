// Sampling for the radix sort. A misleading sample costs time, but never changes the result.
#include "backends/cpu/sorting/radix_sample.h"

enum {
    VARYING_SAMPLES = 64,
    SAMPLES_PER_BUCKET = 8,
    CROWDED = 4 * SAMPLES_PER_BUCKET, // more samples than even keys put in one bucket
    FINE_BITS = 6,                    // by which a digit that goes through a table is longer
};

// One key from each of `samples` stretches, at a place that follows no likely period of the keys.
static uint64_t sample(const cpu_ranking *ranking, const void *keys, uint64_t count,
                       uint64_t samples, uint64_t index)
{
    const uint64_t stretch = count / samples;
    const uint64_t scattered = (index + 1) * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    return cpu_rank(ranking, keys, index * stretch + (scattered * (uint32_t)stretch >> 32));
}

uint64_t cpu_sample_varying(const cpu_ranking *ranking, const void *keys, uint64_t count)
{
    const uint64_t reference = cpu_rank(ranking, keys, 0);
    uint64_t varying = cpu_rank(ranking, keys, count - 1) ^ reference;
    for (uint64_t i = 0; i < VARYING_SAMPLES; i++)
        varying |= sample(ranking, keys, count, VARYING_SAMPLES, i) ^ reference;
    return varying;
}

static uint32_t fine_bits(uint32_t bits)
{
    return (uint32_t)min_u64(bits + FINE_BITS, CPU_MAX_DIGIT_BITS);
}

uint64_t cpu_bucket_table_bytes(uint32_t bits)
{
    return sizeof(uint16_t) << fine_bits(bits);
}

static bool is_skewed(const uint16_t *counts, uint32_t buckets, uint32_t values_per_bucket)
{
    for (uint32_t bucket = 0; bucket < buckets; bucket++) {
        uint32_t samples = 0;
        for (uint32_t i = 0; i < values_per_bucket; i++)
            samples += *counts++;
        if (samples > CROWDED)
            return true;
    }
    return false;
}

void cpu_choose_buckets(cpu_radix_pass *pass, uint64_t count, uint64_t varying, uint32_t bits,
                        uint16_t *table)
{
    pass->digit = cpu_top_digit(varying, bits);
    pass->buckets = 1U << pass->digit.bits;
    pass->bucket_of = NULL;
    const cpu_digit fine = cpu_top_digit(varying, fine_bits(bits));
    if (bits <= CPU_MIN_SPLIT_BITS || fine.bits <= bits)
        return;

    const uint32_t values = 1U << fine.bits;
    const uint32_t samples = (uint32_t)SAMPLES_PER_BUCKET << bits;
    memset(table, 0, values * sizeof *table);
    for (uint32_t i = 0; i < samples; i++)
        table[sample(pass->ranking, pass->from.keys, count, samples, i) >> fine.shift &
              (values - 1)]++;
    if (!is_skewed(table, pass->buckets, values / pass->buckets))
        return;

    // Going by the middle of its samples gives a common value a bucket of its own. The highest bits
    // always part buckets, so that splitting comes to an end whatever the sample was.
    const uint32_t shared_out = pass->buckets - (1U << CPU_MIN_SPLIT_BITS);
    uint32_t before = 0;
    for (uint32_t value = 0; value < values; value++) {
        const uint32_t here = table[value];
        table[value] = (uint16_t)((value >> (fine.bits - CPU_MIN_SPLIT_BITS)) +
                                  ((before + here / 2) * shared_out / SAMPLES_PER_BUCKET >> bits));
        before += here;
    }
    pass->digit = fine;
    pass->bucket_of = table;
}
