// A Hopper card, or a slice of one, may have no room for a cluster whatever its number of
// multiprocessors. On the hollow card, a launch of a cluster then fails.
#include "support.h"

enum {
    COUNT = 30000 // too many for one group, and few enough for a cluster
};

static char log_text[TRANSCRIPT_BYTES];

// Both calls are made twice, and the log keeps the kernels that were found the second time.
static void reduce_and_sort(const char *clusters)
{
    setenv("HOLLOW_CLUSTERS", clusters, 1);
    const impel_range numbers = impel_alloc(NULL, uint32_t, COUNT + 1);
    const impel_range input = impel_slice(numbers, 0, COUNT);
    for (uint32_t round = 0; round < 2; round++) {
        if (round == 1)
            impel_log_set(transcribe, log_text, IMPEL_LOG_CACHE);
        assert_ok(
            impel_reduce(NULL, input, impel_value(0U), IMPEL_PLUS, impel_slice(numbers, COUNT, 1)));
        assert_ok(impel_sort(NULL, input, IMPEL_LESS));
    }
}

Test(cuda_clusters, are_used_where_the_driver_has_room_for_one)
{
    reduce_and_sort("1");
    cr_assert_str_eq(log_text, "reduce_cluster: hit in memory\nradix_cluster: hit in memory\n");
}

Test(cuda_clusters, give_way_to_the_ordinary_kernels_where_it_has_none)
{
    reduce_and_sort("0");
    assert_holds(log_text, "reduce: hit in memory");
    assert_holds(log_text, "radix_sweep: hit in memory");
    cr_assert_eq(impel_device_counter(NULL, IMPEL_COUNTER_SOURCES), 4,
                 "smaller clusters were tried too");
}
