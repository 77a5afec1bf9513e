// `impel cache`: lists the kernel cache, shows a kernel's source, or clears it.
#include "common.h"
#include "packs/tool.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct tally {
    const options *given;
    char folder[PATH_MAX];
    uint64_t count;
    uint64_t bytes;
    bool has_failed;
} tally;

static void list_entry(void *user, const cached_kernel *entry)
{
    tally *const so_far = user;
    printf("%.*s %6" PRIu64 " KiB  ", (int)strcspn(entry->name, "."), entry->name,
           entry->bytes >> 10);
    if (entry->source)
        printf("%s, for %s\n", entry->title, entry->device);
    else
        puts("damaged, or of another version");
    so_far->count++;
    so_far->bytes += entry->bytes;
}

static void show_entry(void *user, const cached_kernel *entry)
{
    tally *const so_far = user;
    const char *const start = so_far->given->shown;
    if (entry->source && strncmp(entry->name, start, strlen(start)) == 0 && so_far->count++ == 0)
        fputs(entry->source, stdout);
}

static void remove_entry(void *user, const cached_kernel *entry)
{
    tally *const so_far = user;
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", so_far->folder, entry->name);
    if (unlink(path) != 0 && errno != ENOENT) {
        fprintf(stderr, "impel: cannot remove %s: %s\n", path, strerror(errno));
        so_far->has_failed = true;
        return;
    }
    so_far->count++;
    so_far->bytes += entry->bytes;
}

int command_cache(const options *given)
{
    tally all = {.given = given};
    if (given->shown && given->clear)
        return refuse("--show cannot go with", "--clear");
    if (tool_library()->cache_folder(all.folder) != IMPEL_OK) {
        fprintf(stderr, "impel: %s\n", impel_error());
        return EXIT_FAILURE;
    }
    if (given->shown) {
        tool_library()->cache_visit(show_entry, &all);
        if (all.count != 1)
            fprintf(stderr, "impel: %" PRIu64 " kernels have a name that starts with '%s'\n",
                    all.count, given->shown);
        return all.count == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    tool_library()->cache_visit(given->clear ? remove_entry : list_entry, &all);
    printf("%" PRIu64 " kernels, %" PRIu64 " KiB, %s %s\n", all.count, all.bytes >> 10,
           given->clear ? "removed from" : "in", all.folder);
    return all.has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
