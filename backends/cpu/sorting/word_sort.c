// Parts words around the middle of their range of values, until a part fits in registers, where a
// bitonic network sorts it. Each round halves the range, so no input takes more than 32 of them.
#include "backends/cpu/sorting/word_sort.h"

#include <string.h>

// The words go back and forth between `from` and `other`, one of which is `result`.
static void sort_within(const cpu_word_sorter *sorter, uint32_t *from, uint32_t *other,
                        uint32_t *result, uint64_t count, cpu_word_bounds values)
{
    if (count <= sorter->most_in_registers) {
        sorter->sort_in_registers(from, result, count);
        return;
    }
    if (values.low == values.high) {
        memmove(result, from, count * sizeof *from);
        return;
    }
    const uint32_t middle = values.low + (values.high - values.low) / 2;
    const uint64_t lows = sorter->part(from, other, count, middle);
    if (lows == 0 || lows == count) {
        sort_within(sorter, other, from, result, count, sorter->bounds_of(other, count));
        return;
    }
    sort_within(sorter, other, from, result, lows, (cpu_word_bounds){values.low, middle});
    sort_within(sorter, other + lows, from + lows, result + lows, count - lows,
                (cpu_word_bounds){middle + 1, values.high});
}

void cpu_sort_words(const cpu_word_sorter *sorter, uint32_t *words, uint32_t *spare, uint64_t count)
{
    if (count <= sorter->most_in_registers)
        sorter->sort_in_registers(words, words, count);
    else
        sort_within(sorter, words, spare, words, count, sorter->bounds_of(words, count));
}

const cpu_word_sorter *cpu_word_sorter_for(uint32_t features IMPEL__MAYBE_UNUSED)
{
#ifdef __x86_64__
    if (features & IMPEL_FEATURE_AVX2)
        return features & IMPEL_FEATURE_AVX512 ? &cpu_avx512_word_sorter : &cpu_avx2_word_sorter;
#endif
    return NULL;
}
