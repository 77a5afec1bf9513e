// The sorts of words. The one for AVX-512 is built over a stand-in for the instructions.
#include "backends/cpu/sorting/word_sort.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST = 5000,
    GUARD = 32,
    ROOM = GUARD + MOST + GUARD,
    SHAPES = 5,
};

static int compare_words(const void *a, const void *b)
{
    const uint32_t first = *(const uint32_t *)a;
    const uint32_t second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static uint32_t word_of_shape(uint32_t shape, uint32_t i)
{
    const uint32_t bits = (uint32_t)mrand48();
    const uint32_t words[SHAPES] = {bits, bits >> bits % 32, UINT32_MAX - bits % 3, ~i, 0};
    return words[shape];
}

static void check_words(const cpu_word_sorter *sorter, uint32_t shape, uint32_t count)
{
    static uint32_t words[ROOM];
    static uint32_t spare[ROOM];
    static uint32_t expected[ROOM];
    memset(words, 0xa5, sizeof words);
    memset(spare, 0xa5, sizeof spare);
    for (uint32_t i = 0; i < count; i++)
        words[GUARD + i] = word_of_shape(shape, i);
    memcpy(expected, words, sizeof words);
    qsort(expected + GUARD, count, sizeof *expected, compare_words);

    cpu_sort_words(sorter, words + GUARD, spare + GUARD, count);
    cr_assert(memcmp(words, expected, sizeof words) == 0, "%u words of shape %u", count, shape);
    memcpy(spare + GUARD, expected + GUARD, count * sizeof *spare);
    cr_assert(memcmp(spare, expected, sizeof spare) == 0, "a write outside %u spare words", count);
}

static void check_sorter(const cpu_word_sorter *sorter)
{
    for (uint32_t shape = 0; shape < SHAPES; shape++) {
        for (uint32_t count = 0; count <= 540; count += count < 270 ? 1 : 9)
            check_words(sorter, shape, count);
        check_words(sorter, shape, MOST);
    }
}

Test(words, end_in_order_and_in_bounds_with_avx512)
{
    check_sorter(&cpu_avx512_word_sorter);
}

Test(words, end_in_order_and_in_bounds_with_avx2)
{
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2"))
        cr_skip_test("the processor lacks AVX2");
    check_sorter(&cpu_avx2_word_sorter);
}

Test(words, are_sorted_only_with_the_features_that_are_left)
{
    cr_expect_eq(cpu_word_sorter_for(IMPEL_FEATURE_AVX2), &cpu_avx2_word_sorter);
    cr_expect_null(cpu_word_sorter_for(IMPEL_FEATURE_AVX512));
}
