// `impel conform`: picks cases from the catalog, runs them and reports.
#include "catalog.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct selection {
    const test_case **cases;
    uint64_t count;
} selection;

static bool share_kernels(const test_case *a, const test_case *b)
{
    return a->algorithm != NULL && a->algorithm == b->algorithm;
}

// Shards take whole algorithms, so that few kernels are compiled by more than one.
static selection select_cases(const catalog *all, const options *given)
{
    selection picked = {allocate(all->count, sizeof(const test_case *)), 0};
    const test_case *previous = NULL;
    uint64_t group = 0;
    for (uint64_t i = 0; i < all->count; i++) {
        const test_case *each = &all->cases[i];
        if (!(each->everyday || given->full) || !options_select(given, each->name))
            continue;
        group += previous != NULL && !share_kernels(previous, each);
        previous = each;
        if (group % given->shard_count == given->shard)
            picked.cases[picked.count++] = each;
    }
    return picked;
}

static void show_progress(const selection *picked, uint64_t done)
{
    if (!isatty(STDERR_FILENO))
        return;
    fputs("\r\033[K", stderr);
    if (done < picked->count)
        fprintf(stderr, "[%" PRIu64 "/%" PRIu64 "] %s", done + 1, picked->count,
                picked->cases[done]->name);
}

static outcome run_and_report(const catalog *all, const selection *picked, uint64_t i,
                              const options *given)
{
    const test_case *each = picked->cases[i];
    const uint64_t kernels = impel_device_counter(NULL, IMPEL_COUNTER_SOURCES);
    const double start = seconds_now();
    verdict result;
    show_progress(picked, i);
    case_run(all, each, given, &result);
    show_progress(picked, picked->count);
    if (result.outcome != OUTCOME_PASSED) {
        printf("%s %s: %s\n", result.outcome == OUTCOME_FAILED ? "FAIL" : "SKIP", each->name,
               result.reason);
    } else if (given->verbose) {
        printf("pass %s: %.3f s, %" PRIu64 " new kernels\n", each->name, seconds_now() - start,
               impel_device_counter(NULL, IMPEL_COUNTER_SOURCES) - kernels);
    }
    fflush(stdout);
    return result.outcome;
}

static bool run_cases(const catalog *all, const selection *picked, const options *given)
{
    const impel_device_info *device = selected_device();
    if (device == NULL)
        return false;
    printf("Checking %s:%" PRIu32 " (%s) with seed %" PRIu64 "\n", device->backend, device->index,
           device->name, given->seed);
    uint64_t totals[OUTCOME_FAILED + 1] = {0};
    for (uint64_t i = 0; i < picked->count; i++)
        totals[run_and_report(all, picked, i, given)]++;
    if (totals[OUTCOME_SKIPPED] > 0)
        printf("%" PRIu64 " skipped\n", totals[OUTCOME_SKIPPED]);
    printf("%" PRIu64 " passed, %" PRIu64 " failed\n", totals[OUTCOME_PASSED],
           totals[OUTCOME_FAILED]);
    return totals[OUTCOME_PASSED] > 0 && totals[OUTCOME_FAILED] == 0;
}

int command_conform(const options *given)
{
    catalog all;
    if (!catalog_build(&all)) {
        free(all.cases);
        return EXIT_FAILURE;
    }
    const selection picked = select_cases(&all, given);
    if (picked.count == 0)
        fputs("impel: no case matches; --list shows the names, and --full adds more\n", stderr);
    for (uint64_t i = 0; given->list && i < picked.count; i++)
        puts(picked.cases[i]->name);
    const bool passed = given->list ? picked.count > 0 : run_cases(&all, &picked, given);
    free((void *)picked.cases);
    free(all.cases);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
