// Exits with the first run of a sort still queued, and calls Impel from a handler that runs after
// the vendor's own. Each call must work or be refused.
#include <impel/impel.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static impel_range keys;

static void expect_answer(impel_status status)
{
    if (status == IMPEL_OK || status == IMPEL_ERROR_UNSUPPORTED ||
        status == IMPEL_ERROR_DEVICE_LOST)
        return;
    fprintf(stderr, "%s\n", impel_error());
    _exit(EXIT_FAILURE);
}

static void call_at_exit(void)
{
    expect_answer(impel_inclusive_scan(NULL, keys, keys, IMPEL_MAX));
    expect_answer(impel_sort(NULL, keys, IMPEL_LESS));
    expect_answer(impel_free(NULL, keys));
}

int main(void)
{
    const bool is_registered = atexit(call_at_exit) == 0;
    keys = impel_alloc(NULL, uint32_t, 1 << 16);
    if (!is_registered || impel_sort(&impel_par_nosync(), keys, IMPEL_LESS) != IMPEL_OK) {
        fprintf(stderr, "%s\n", impel_error());
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
