// A database query on a made-up table of sales. Only its last call waits.
//
//     SELECT shop, count(*), sum(amount), min(amount), max(amount) FROM sales
//     WHERE amount >= 100 GROUP BY shop ORDER BY sum(amount) DESC, shop LIMIT 5
#include "common/example.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    SHOPS = 1000,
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

IMPEL_MAP(sum_of, uint64_t, (summary, s), { return s.sum; });

int main(int argc, char **argv)
{
    if (argc > 2)
        fail("usage: group_by [ROWS]");
    const uint64_t n = argc > 1 ? argument("ROWS", argv[1], 0, UINT32_MAX) : 1000000;
    const impel_range all_shops = impel_map(random_below(SHOPS), impel_counting(uint64_t, 0, n));
    const impel_range all_amounts = impel_map(random_below(500), impel_counting(uint64_t, n, n));

    // WHERE
    const impel_policy queue = impel_par_nosync();
    const impel_range shops = impel_alloc(&queue, uint32_t, n);
    const impel_range amounts = impel_alloc(&queue, uint32_t, n);
    const impel_range kept = impel_alloc(&queue, uint64_t, 1);
    check(impel_copy_if(&queue, impel_zip(all_shops, all_amounts), impel_zip(shops, amounts),
                        impel_stencil(all_amounts, at_least(100)), kept));

    // GROUP BY. The keys' length, which is on the device, serves their values too.
    const impel_range keys = impel_first(shops, kept);
    const impel_range groups = impel_alloc(&queue, uint32_t, SHOPS);
    const impel_range summaries = impel_alloc(&queue, summary, SHOPS);
    const impel_range group_count = impel_alloc(&queue, uint64_t, 1);
    check(impel_sort_by_key(&queue, keys, amounts, IMPEL_LESS));
    check(impel_reduce_by_key(&queue, keys, impel_map(summary_of, amounts), groups, summaries,
                              IMPEL_EQUAL, join, group_count));

    // ORDER BY and LIMIT
    summary best[LIMIT];
    uint32_t best_shops[LIMIT];
    uint64_t found = 0;
    check(impel_top_k_by_key(NULL, impel_first(summaries, group_count), groups,
                             impel_host_of(summary, best, LIMIT), impel_host(best_shops, LIMIT),
                             impel_by(sum_of, IMPEL_GREATER), impel_result(&found)));

    printf("shop\tcount\tsum\tmin\tmax\n");
    for (uint64_t i = 0; i < found; i++)
        printf("%u\t%" PRIu64 "\t%" PRIu64 "\t%u\t%u\n", best_shops[i], best[i].count, best[i].sum,
               best[i].min, best[i].max);

    check(impel_free(&queue, shops, amounts, kept, groups, summaries, group_count));
    return finish_output();
}
