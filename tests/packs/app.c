// A small program to make packs of. It prints a result, and where its kernels came from.
//
// Usage: app [COUNT [more|scans|refused]]. The last word adds calls.
#include <impel/impel.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef MOVED
#line 1000 "elsewhere.c"
#endif
IMPEL_MAP(square, uint64_t, (uint64_t, i), { return i * i; });
IMPEL_MAP(host_only, uint64_t, (uint64_t, i), {
    extern long labs(long);
    return (uint64_t)labs((long)i);
});

static impel_status run(uint64_t *numbers, uint64_t count, const char *extra)
{
    const impel_range all = impel_host(numbers, count);
    IMPEL_TRY(impel_tabulate(NULL, all, square));
    if (strcmp(extra, "more") == 0)
        return impel_transform(NULL, all, all, square);
    if (strcmp(extra, "scans") == 0) {
        IMPEL_TRY(impel_inclusive_scan(NULL, all, all, IMPEL_PLUS));
        return impel_inclusive_scan(NULL, all, all, IMPEL_PLUS);
    }
    return strcmp(extra, "refused") == 0 ? impel_transform(NULL, all, all, host_only) : IMPEL_OK;
}

int main(int argc, char **argv)
{
    const uint64_t count = argc > 1 ? strtoul(argv[1], NULL, 10) : 10;
    uint64_t *const numbers = calloc(count, sizeof *numbers);
    const impel_status status = run(numbers, count, argc > 2 ? argv[2] : "");
    if (status == IMPEL_OK)
        printf("%" PRIu64 " on %s: %" PRIu64 " compiled, %" PRIu64 " from packs\n",
               numbers[count - 1], impel_device_describe(NULL)->backend,
               impel_device_counter(NULL, IMPEL_COUNTER_COMPILES),
               impel_device_counter(NULL, IMPEL_COUNTER_PACK_HITS));
    else
        fprintf(stderr, "%s: %s\n", impel_status_name(status), impel_error());
    free(numbers);
    return status != IMPEL_OK;
}
