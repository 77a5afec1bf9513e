// Data too large for the cache, which the CPU backend fetches ahead and writes around the cache, at
// several places within a cache line.
#include "tests/backends/support.h"

enum {
    COUNT = (1 << 21) + 12345,
    SLACK = 32,
    UNTOUCHED = 7,
};

static uint32_t words[COUNT + SLACK];
static uint32_t word_totals[COUNT + SLACK];
static float floats[COUNT + SLACK];
static float float_totals[COUNT + SLACK];

static const uint32_t shifts[] = {0, 5, 15};

// The floats are whole and their sums small, so that any order gives the same.
static void make_data(void)
{
    for (uint32_t i = 0; i < COUNT + SLACK; i++) {
        words[i] = (uint32_t)mrand48() % 4;
        floats[i] = (float)words[i];
        word_totals[i] = UNTOUCHED;
        float_totals[i] = UNTOUCHED;
    }
}

static void check_scans(uint32_t shift, bool exclusive)
{
    const impel_range ins[] = {impel_host(words, COUNT), impel_host(floats, COUNT)};
    const impel_range outs[] = {impel_host(word_totals + shift, COUNT),
                                impel_host(float_totals + shift, COUNT)};
    make_data();
    for (uint32_t i = 0; i < 2; i++) {
        assert_ok(exclusive
                      ? impel_exclusive_scan(NULL, ins[i], outs[i], impel_value(0), IMPEL_PLUS)
                      : impel_inclusive_scan(NULL, ins[i], outs[i], IMPEL_PLUS));
    }
    uint32_t wrong = 0;
    uint32_t total = 0;
    for (uint32_t i = 0; i < COUNT + SLACK; i++) {
        uint32_t expected = UNTOUCHED;
        if (i >= shift && i < shift + COUNT) {
            total += words[i - shift];
            expected = exclusive ? total - words[i - shift] : total;
        }
        wrong += word_totals[i] != expected || float_totals[i] != (float)expected;
    }
    cr_expect_eq(wrong, 0, "%u totals, %u places in", wrong, shift);
}

Test(uncached, scans_write_every_total_and_nothing_else)
{
    for (size_t i = 0; i < sizeof shifts / sizeof shifts[0]; i++) {
        check_scans(shifts[i], false);
        check_scans(shifts[i], true);
    }
}

Test(uncached, reductions_and_selections_see_every_element)
{
    make_data();
    uint32_t total = 0;
    float float_total = 0;
    uint32_t kept = 0;
    const impel_range in = impel_host(words + 1, COUNT);
    assert_ok(impel_reduce(NULL, in, impel_value(0), IMPEL_PLUS, impel_result(&total)));
    assert_ok(impel_reduce(NULL, impel_host(floats + 1, COUNT), impel_value(0), IMPEL_PLUS,
                           impel_result(&float_total)));
    assert_ok(impel_copy_if(NULL, in, impel_host(word_totals, COUNT), IMPEL_IDENTITY,
                            impel_result(&kept)));

    uint32_t expected = 0;
    uint32_t seen = 0;
    uint32_t wrong = 0;
    for (uint32_t i = 1; i <= COUNT; i++) {
        expected += words[i];
        if (words[i] != 0)
            wrong += word_totals[seen++] != words[i];
    }
    cr_expect(total == expected && float_total == (float)expected);
    cr_expect(kept == seen && wrong == 0);
}

Test(uncached, short_rows_of_wide_numbers_are_all_totalled)
{
    enum {
        LENGTH = 3,
        ROWS = 1100003 // so that the totals are uncached too
    };
    uint64_t *terms = calloc((size_t)ROWS * (LENGTH + 1), sizeof *terms);
    cr_assert_not_null(terms);
    uint64_t *totals = terms + (size_t)ROWS * LENGTH;
    for (uint64_t i = 0; i < (uint64_t)ROWS * LENGTH; i++)
        terms[i] = i;
    assert_ok(impel_segmented_reduce(NULL, impel_host(terms, (size_t)ROWS * LENGTH),
                                     impel_rows(ROWS, LENGTH), impel_host(totals, ROWS),
                                     impel_value(1), IMPEL_PLUS));
    uint64_t wrong = 0;
    for (uint64_t row = 0; row < ROWS; row++)
        wrong += totals[row] != 9 * row + 4;
    cr_expect_eq(wrong, 0);
    free(terms);
}
