// Uses every macro of the API, as C or as C++, together with a second source file.
#include "shared.h"

#include <stdio.h>

IMPEL_FUNCTION(int32_t, step, (int32_t x), { return x * 10; });
IMPEL_MAP(adjust, int32_t, (int32_t, x), { return step(x); });

static impel_status work(const impel_policy *policy, impel_range keys, impel_range kept)
{
    const int32_t ranks[] = {3, 2, 1, 0};
    uint32_t counts[BINS] = {0, 0};
    span found = {0, 0};
    IMPEL_TRY(impel_check(keys, kept, impel_constant_of(span, found, 2), impel_value(1.5)));
    IMPEL_TRY(impel_sort(policy, keys, by_rank(impel_host(ranks, 4))));
    IMPEL_TRY(impel_count_if(policy, keys, above(0), kept));
    IMPEL_TRY(impel_for_each(policy, impel_zip(impel_first(keys, kept), impel_constant(0, 4)),
                             tally(impel_host(counts, BINS))));
    const edge edges[] = {{LEFT, {{0}}, NULL, {0x4080}}, {RIGHT, {{0}}, NULL, {0x40a0}}};
    IMPEL_TRY(impel_check(impel_random(float, 1, 2), impel_value(edges[0].weight)));
    IMPEL_TRY(
        impel_for_each_group(policy, impel_groups(1),
                             count_sides(impel_host_of(edge, edges, 2), impel_host(counts, BINS))));
    IMPEL_TRY(other_span(impel_map(adjust, impel_map(other_adjust(), keys)), &found));
    printf("%u %u %d %d\n", counts[0], counts[1], found.low, found.high);
    return IMPEL_OK;
}

int main(void)
{
    const impel_policy policy = impel_par(.reproducible = true);
    const impel_range keys = impel_alloc_copy(&policy, impel_counting(int32_t, 0, 4));
    const impel_range kept = impel_alloc(&policy, uint8_t, 1);
    const impel_status status = work(&policy, keys, kept);
    impel_free(&policy, keys, kept);
    if (status != IMPEL_OK)
        fprintf(stderr, "%s\n", impel_error());
    return (int)status;
}
