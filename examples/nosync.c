// The same job under `par` and `par_nosync`. Only the second lets the host work in the meantime.
#include "common/example.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    COUNT = 1 << 21
};
IMPEL_CONSTANT(COUNT);

IMPEL_MAP(random_key, uint32_t, (uint64_t, i), { return scramble(i) % COUNT; });

// Under `par_nosync`, `*distinct` is written later, by the time the stream is synchronised.
static void device_job(const impel_policy *policy, impel_range keys, uint64_t *distinct)
{
    check(impel_tabulate(policy, keys, random_key));
    check(impel_sort(policy, keys, IMPEL_LESS));
    check(impel_unique_count(policy, keys, IMPEL_EQUAL, impel_result(distinct)));
}

static uint64_t host_job(void)
{
    uint64_t sum = 0;
    for (uint64_t i = 0; i < COUNT; i++)
        sum += scramble(i);
    return sum;
}

static void run(const char *name, const impel_policy *policy, impel_range keys)
{
    uint64_t distinct = 0;
    const uint64_t waits_before = impel_device_counter(NULL, IMPEL_COUNTER_HOST_WAITS);
    const double start = seconds();
    device_job(policy, keys, &distinct);
    const double free_at = seconds();
    const uint64_t waits = impel_device_counter(NULL, IMPEL_COUNTER_HOST_WAITS) - waits_before;
    const uint64_t sum = host_job();
    check(impel_stream_sync(NULL));

    printf("%s: %" PRIu64 " distinct keys, host sum %" PRIu64 "\n", name, distinct, sum);
    printf("    the host waited %" PRIu64 " times, and was free after %.2f of %.2f ms\n", waits,
           1e3 * (free_at - start), 1e3 * (seconds() - start));
}

int main(void)
{
    const impel_range keys = impel_alloc(NULL, uint32_t, COUNT);

    // A first call may have to compile. Warming up does that, and runs nothing.
    uint64_t unused = 0;
    device_job(&impel_par(.warm_up = true), keys, &unused);

    run("par", &impel_par(), keys);
    run("par_nosync", &impel_par_nosync(), keys);

    check(impel_free(NULL, keys));
    return finish_output();
}
