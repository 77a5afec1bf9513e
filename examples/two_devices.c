// Splits a sort over two devices, of any backends: each sorts half at the same time, and the first
// merges the halves. Prints the quartiles.
#include "common/example.h"

#include <stdio.h>

enum {
    HALF = 1 << 20
};

IMPEL_MAP(random_key, uint32_t, (uint64_t, i), { return scramble(i); });

// Returns once the work is queued.
static impel_range sort_half(const impel_policy *queue, uint64_t first)
{
    const impel_range keys = impel_alloc(queue, uint32_t, HALF);
    check(impel_transform(queue, impel_counting(uint64_t, first, HALF), keys, random_key));
    check(impel_sort(queue, keys, IMPEL_LESS));
    return keys;
}

static impel_policy queue_on(const char *name)
{
    impel_device *device = NULL;
    check(impel_device_open(name, &device));
    const impel_device_info *info = impel_device_describe(device);
    fprintf(stderr, "one half on %s:%u (%s)\n", info->backend, info->index, info->name);
    return impel_par_nosync(.device = device);
}

int main(int argc, char **argv)
{
    if (argc != 1 && argc != 3)
        fail("usage: two_devices [DEVICE DEVICE], such as cuda:0 cuda:1");
    const impel_policy first = queue_on(argc == 3 ? argv[1] : NULL);
    const impel_policy second = queue_on(argc == 3 ? argv[2] : "cpu");
    const impel_range left = sort_half(&first, 0);
    const impel_range right = sort_half(&second, HALF);

    // A copy between devices may pass through the host, so it blocks. The first keeps working.
    const impel_range fetched = impel_alloc(&first, uint32_t, HALF);
    const impel_range merged = impel_alloc(&first, uint32_t, left.count + right.count);
    check(impel_copy(&impel_par(.device = second.device), right, fetched));
    check(impel_merge(&first, left, fetched, merged, IMPEL_LESS));

    uint32_t quartiles[4] = {0};
    check(impel_copy(&impel_par(.device = first.device), impel_strided(merged, HALF / 2),
                     impel_host(quartiles, 4)));
    printf("least %u, quartiles %u %u %u\n", quartiles[0], quartiles[1], quartiles[2],
           quartiles[3]);

    check(impel_free(&first, left, fetched, merged));
    check(impel_free(&second, right));
    return finish_output();
}
