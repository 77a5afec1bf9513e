// A quicksort that parts words until a part fits in registers, where a network sorts it. The pivot
// is the middle of the part's range of values, unless a sample shows that to be a poor one.
#include "backends/cpu/sorting/word_sort.h"

#include <string.h>

enum {
    FILL_PERCENT = 90,
    SAMPLES = 32,
    // Later rounds take no sample. Each of those leaves at most two thirds of the range, so no
    // input takes more than 55 of them.
    SAMPLED_ROUNDS = 16,
    MOST_PLANNED = 64, // networks
};

// A network costs as much when it is half empty as when it is full. So if the words are spread
// evenly, each side of the middle gets a whole number of nearly full networks.
static uint32_t middle_of(const cpu_word_sorter *sorter, uint64_t count, cpu_word_bounds values)
{
    const uint64_t span = values.high - values.low;
    const uint32_t share = (uint32_t)sorter->most_in_registers * FILL_PERCENT / 100;
    if (count > (uint64_t)MOST_PLANNED * share)
        return values.low + (uint32_t)(span / 2);
    const uint32_t networks = (uint32_t)max_u64(2, ((uint32_t)count + share * 4 / 5) / share);
    return values.low + (uint32_t)(span * (networks / 2) / networks);
}

// Gives `middle` if it parts a sample of the words well enough, and otherwise the sample's median.
static uint32_t check_by_sample(const cpu_word_sorter *sorter, const uint32_t *words,
                                uint64_t count, uint32_t middle)
{
    const uint64_t stride = count / SAMPLES;
    uint32_t lows = 0;
#pragma GCC unroll 8
    for (uint64_t i = 0; i < SAMPLES; i++)
        lows += words[i * stride] <= middle;
    if (lows >= SAMPLES / 4 && lows <= SAMPLES - SAMPLES / 4)
        return middle;
    uint32_t sample[SAMPLES];
    for (uint64_t i = 0; i < SAMPLES; i++)
        sample[i] = words[i * stride];
    sorter->sort_in_registers(sample, sample, SAMPLES);
    return sample[SAMPLES / 2];
}

// The words go back and forth between `from` and `other`, one of which is `result`.
static void sort_within(const cpu_word_sorter *sorter, uint32_t *from, uint32_t *other,
                        uint32_t *result, uint64_t count, cpu_word_bounds values, uint32_t round)
{
    if (count <= sorter->most_in_registers) {
        sorter->sort_in_registers(from, result, count);
        return;
    }
    if (values.low == values.high) {
        memmove(result, from, count * sizeof *from);
        return;
    }
    uint32_t middle = middle_of(sorter, count, values);
    if (round < SAMPLED_ROUNDS)
        middle = (uint32_t)min_u64(check_by_sample(sorter, from, count, middle), values.high - 1);
    const uint64_t lows = sorter->part(from, other, count, middle);
    if (lows == 0 || lows == count) {
        sort_within(sorter, other, from, result, count, sorter->bounds_of(other, count), round + 1);
        return;
    }
    sort_within(sorter, other, from, result, lows, (cpu_word_bounds){values.low, middle},
                round + 1);
    sort_within(sorter, other + lows, from + lows, result + lows, count - lows,
                (cpu_word_bounds){middle + 1, values.high}, round + 1);
}

void cpu_sort_words(const cpu_word_sorter *sorter, uint32_t *words, uint32_t *spare, uint64_t count)
{
    if (count <= sorter->most_in_registers)
        sorter->sort_in_registers(words, words, count);
    else
        sort_within(sorter, words, spare, words, count, sorter->bounds_of(words, count), 0);
}

const cpu_word_sorter *cpu_word_sorter_for(uint32_t features IMPEL__MAYBE_UNUSED)
{
#ifdef __x86_64__
    if (features & IMPEL_FEATURE_AVX2)
        return features & IMPEL_FEATURE_AVX512 ? &cpu_avx512_word_sorter : &cpu_avx2_word_sorter;
#endif
    return NULL;
}
