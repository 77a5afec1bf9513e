// The views that the CPU backend has quick ways for, over many tiles and workers.
#include "tests/backends/support.h"

enum {
    COUNT = 300007
};

static uint32_t keys[COUNT];
static uint32_t values[COUNT];
static uint32_t totals[COUNT];

// Composes x -> high * x + low on 16 bits, so the order of operands matters.
IMPEL_FUNCTION(uint32_t, composed, (uint32_t a, uint32_t b),
               { return (a >> 16) * (b >> 16) << 16 | ((a * (b >> 16) + b) & 0xffff); });
IMPEL_COMBINE(compose, uint32_t, { return composed(a, b); });

// Runs from one element to several tiles long, some of which end where a tile does.
static void make_runs(void)
{
    for (uint32_t i = 0; i < COUNT; i++) {
        const bool starts = i % (1 << 16) == 0 || (i < 5000 && mrand48() % 3 == 0) || i == 200000;
        keys[i] = i == 0 ? 0 : keys[i - 1] + starts;
        values[i] = (uint32_t)mrand48() | 1 << 16;
    }
}

static uint32_t wrong_totals(const uint32_t *initial)
{
    uint32_t wrong = 0;
    uint32_t total = 0;
    for (uint32_t i = 0; i < COUNT; i++) {
        if (i == 0 || keys[i] != keys[i - 1])
            total = initial ? *initial : 1 << 16;
        const uint32_t after = composed(total, values[i]);
        wrong += totals[i] != (initial ? total : after);
        total = after;
    }
    return wrong;
}

Test(segments, carry_their_totals_across_tiles)
{
    make_runs();
    const impel_range out = impel_host(totals, COUNT);
    assert_ok(impel_inclusive_scan_by_key(NULL, impel_host(keys, COUNT), impel_host(values, COUNT),
                                          out, IMPEL_EQUAL, compose));
    cr_expect_eq(wrong_totals(NULL), 0);

    const uint32_t initial = 0x30007;
    memcpy(totals, values, sizeof totals);
    assert_ok(impel_exclusive_scan_by_key(NULL, impel_host(keys, COUNT), out, out,
                                          impel_value(initial), IMPEL_EQUAL, compose));
    cr_expect_eq(wrong_totals(&initial), 0);
}

Test(extremes, are_found_in_any_tile_and_the_first_wins)
{
    for (uint32_t least = 0; least < COUNT; least += 9973) {
        const uint32_t greatest = (least + COUNT / 3) % COUNT;
        for (uint32_t i = 0; i < COUNT; i++)
            values[i] = i >= least && (i - least) % 1500 == 0 ? 1 : 5;
        values[COUNT - 1] = values[greatest] = 9;
        uint64_t found[3] = {0};
        const impel_range in = impel_host(values, COUNT);
        assert_ok(impel_min_element(NULL, in, IMPEL_LESS, impel_result(&found[0])));
        assert_ok(impel_minmax_element(NULL, in, IMPEL_LESS, impel_result(&found[1]),
                                       impel_result(&found[2])));
        cr_expect(found[0] == least && found[1] == least && found[2] == greatest, "least at %u",
                  least);
    }
}

IMPEL_STRUCT(couple, (uint32_t, first), (uint32_t, second));
IMPEL_COMPARE(by_second, couple, { return a.second < b.second; });

Test(zips, reach_an_operator_on_structs_field_for_field)
{
    for (uint32_t i = 0; i < COUNT; i++) {
        keys[i] = i;
        values[i] = totals[i] = (uint32_t)mrand48() % 1000;
    }
    assert_ok(
        impel_sort(NULL, impel_zip(impel_host(keys, COUNT), impel_host(values, COUNT)), by_second));
    uint32_t wrong = 0;
    for (uint32_t i = 1; i < COUNT; i++) {
        wrong += values[i] != totals[keys[i]] || values[i] < values[i - 1] ||
                 (values[i] == values[i - 1] && keys[i] <= keys[i - 1]);
    }
    cr_expect_eq(wrong, 0);
}
