// A database query on a made-up table of sales. Only its last call waits.
//
//     SELECT shop, month, count(*), sum(amount), min(amount), max(amount) FROM sales
//     WHERE amount >= 100 GROUP BY shop, month
//     ORDER BY count(*) DESC, sum(amount) ASC, shop, month LIMIT 5
#include "common/example.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    SHOPS = 1000,
    MONTHS = 12,
    MOST_GROUPS = SHOPS * MONTHS,
    LIMIT = 5,
};

IMPEL_MAP(random_below, uint32_t, (uint64_t, i), IMPEL_CAPTURE(uint32_t, limit),
          { return scramble(i) % limit; });

IMPEL_PREDICATE(at_least, (uint32_t, amount), IMPEL_CAPTURE(uint32_t, least),
                { return amount >= least; });

IMPEL_STRUCT(summary, (uint64_t, count), (uint64_t, sum), (uint32_t, min), (uint32_t, max));

IMPEL_MAP(summary_of, summary, (uint32_t, amount), {
    const summary s = {1, amount, amount, amount};
    return s;
});

IMPEL_COMBINE(join, summary, {
    const summary s = {a.count + b.count, a.sum + b.sum, a.min < b.min ? a.min : b.min,
                       a.max > b.max ? a.max : b.max};
    return s;
});

IMPEL_STRUCT(group, (uint16_t, shop), (uint8_t, month));

static impel_range made_up_column(uint64_t position, uint64_t rows, uint32_t limit)
{
    return impel_map(random_below(limit), impel_counting(uint64_t, position * rows, rows));
}

int main(int argc, char **argv)
{
    if (argc > 2)
        fail("usage: group_by [ROWS]");
    const uint64_t n = argc > 1 ? argument("ROWS", argv[1], 0, UINT32_MAX) : 1000000;
    const impel_range all_shops = impel_cast(uint16_t, made_up_column(0, n, SHOPS));
    const impel_range all_months = impel_cast(uint8_t, made_up_column(1, n, MONTHS));
    const impel_range all_amounts = made_up_column(2, n, 500);

    // WHERE
    const impel_policy queue = impel_par_nosync();
    const impel_range shops = impel_alloc(&queue, uint16_t, n);
    const impel_range months = impel_alloc(&queue, uint8_t, n);
    const impel_range amounts = impel_alloc(&queue, uint32_t, n);
    const impel_range kept = impel_alloc(&queue, uint64_t, 1);
    check(impel_copy_if(&queue, impel_zip(all_shops, all_months, all_amounts),
                        impel_zip(shops, months, amounts),
                        impel_stencil(all_amounts, at_least(100)), kept));

    // GROUP BY. A zip of the two columns is the key, and is sorted by radix. Its length, which is
    // on the device, serves the amounts too.
    const impel_range keys = impel_first(impel_zip(shops, months), kept);
    const impel_range groups = impel_alloc(&queue, group, MOST_GROUPS);
    const impel_range summaries = impel_alloc(&queue, summary, MOST_GROUPS);
    const impel_range group_count = impel_alloc(&queue, uint64_t, 1);
    check(impel_sort_by_key(&queue, keys, amounts, IMPEL_LESS));
    check(impel_reduce_by_key(&queue, keys, impel_map(summary_of, amounts), groups, summaries,
                              IMPEL_EQUAL, join, group_count));

    // ORDER BY and LIMIT. The count and the sum are a summary's first two columns. Groups that tie
    // on both stay in the order that they have, which is by shop and month.
    summary best[LIMIT];
    group best_groups[LIMIT];
    uint64_t found = 0;
    check(impel_top_k_by_key(NULL, impel_first(summaries, group_count), groups,
                             impel_host_of(summary, best, LIMIT),
                             impel_host_of(group, best_groups, LIMIT),
                             impel_by_columns(IMPEL_GREATER, IMPEL_LESS), impel_result(&found)));

    printf("shop\tmonth\tcount\tsum\tmin\tmax\n");
    for (uint64_t i = 0; i < found; i++)
        printf("%u\t%u\t%" PRIu64 "\t%" PRIu64 "\t%u\t%u\n", best_groups[i].shop,
               best_groups[i].month, best[i].count, best[i].sum, best[i].min, best[i].max);

    check(impel_free(&queue, shops, months, amounts, kept, groups, summaries, group_count));
    return finish_output();
}
