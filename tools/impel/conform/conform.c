// `impel conform`: picks cases from the catalog, and lists or runs them.
#include "run.h"

#include <stdio.h>
#include <stdlib.h>

// Shards take whole groups, in turn. A case and its expanded twin go to the same shard.
static void select_cases(selection *picked, const options *given, bool expanded)
{
    const catalog *all = picked->all;
    uint64_t turn = 0;
    for (uint32_t group = 0; group < all->group_count; group++) {
        bool is_empty = true;
        for (const test_case *each = all->cases; each < all->cases + all->count; each++) {
            if (each->group != group || !(each->everyday || given->full) ||
                !options_select(given, each->name))
                continue;
            is_empty = false;
            if (turn % given->shard_count == given->shard && each->expanded == expanded)
                picked->cases[picked->count++] = each;
        }
        turn += !is_empty;
    }
}

int command_conform(const options *given)
{
    catalog all;
    if (!catalog_build(&all)) {
        free(all.cases);
        return EXIT_FAILURE;
    }
    selection picked = {.all = &all, .cases = allocate(all.count, sizeof(const test_case *))};
    select_cases(&picked, given, true);
    picked.expanded_count = picked.count;
    select_cases(&picked, given, false);
    if (picked.count == 0)
        fputs("impel: no case matches; --list shows the names, and --full adds more\n", stderr);
    for (uint64_t i = 0; given->list && i < picked.count; i++)
        puts(picked.cases[i]->name);
    const bool passed = picked.count > 0 && (given->list || run_cases(&picked, given));
    free((void *)picked.cases);
    free(all.cases);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
