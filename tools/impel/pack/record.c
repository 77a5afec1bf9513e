// Runs a program so that its library takes notes, as packs/tool.h describes.
#include "pack.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool prepare_folder(const draft *targets, bool at_every_size, char folder[PATH_MAX])
{
    const char *const place = getenv("TMPDIR");
    char made[PATH_MAX];
    char path[PATH_MAX + 16];
    snprintf(made, sizeof made, "%s/impel-notes-XXXXXX", place && *place ? place : P_tmpdir);
    if (!mkdtemp(made) || !realpath(made, folder)) { // the program may change its folder
        fprintf(stderr, "impel: cannot make %s: %s\n", made, strerror(errno));
        return false;
    }
    snprintf(path, sizeof path, "%s/" NOTES_AS_MADE, folder);
    if (!at_every_size && !write_file(path, "", 0))
        return false;
    snprintf(path, sizeof path, "%s/" NOTES_TARGETS, folder);
    return draft_write(targets, path);
}

// Says what the refusals are, and returns whether there are sources and nothing else.
static bool inspect_notes(const char *folder, const draft *targets, const char *program)
{
    uint32_t sources = 0;
    uint32_t refusals = 0;
    DIR *const listing = opendir(folder);
    for (const struct dirent *entry = NULL; listing && (entry = readdir(listing));) {
        char path[2 * PATH_MAX];
        size_t bytes = 0;
        sources += strstr(entry->d_name, NOTES_SOURCE) != NULL;
        if (!strstr(entry->d_name, NOTES_REFUSAL))
            continue;
        snprintf(path, sizeof path, "%s/%s", folder, entry->d_name);
        char *const reason = read_file(path, &bytes);
        const uint64_t number = strtoul(entry->d_name, NULL, 10) % targets->target_count;
        fprintf(stderr, "impel: %s: %s\n", targets->targets[number].name, reason ? reason : path);
        free(reason);
        refusals++;
    }
    if (listing)
        closedir(listing);
    if (sources + refusals == 0)
        fprintf(stderr,
                "impel: %s made no successful call that needs a kernel. Does it use Impel %s, and "
                "does it check the status of its calls?\n",
                program, impel_version());
    return sources > 0 && refusals == 0;
}

bool record_program(const draft *targets, char *const *command, bool at_every_size,
                    char folder[PATH_MAX])
{
    folder[0] = '\0';
    if (!prepare_folder(targets, at_every_size, folder))
        return false;
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        setenv(NOTES_VARIABLE, folder, 1);
        execvp(command[0], command);
        fprintf(stderr, "impel: cannot start %s: %s\n", command[0], strerror(errno));
        _exit(EXIT_FAILURE);
    }
    if (child_succeeds(child, command[0]))
        return inspect_notes(folder, targets, command[0]);
    fprintf(stderr, "impel: %s failed, so it may not have made all of its calls\n", command[0]);
    return false;
}

void record_remove(const char *folder)
{
    DIR *const listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
        unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
    rmdir(folder);
}
