// A new, empty working directory for a test.
#ifndef TESTS_CORE_SCRATCH_FOLDER_H
#define TESTS_CORE_SCRATCH_FOLDER_H

#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char scratch_folder[] = "/tmp/impel-test-XXXXXX";

static inline bool enter_scratch_folder(void)
{
    return mkdtemp(scratch_folder) && chdir(scratch_folder) == 0;
}

static inline size_t file_count(const char *in)
{
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/*", in);
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static inline int remove_path(const char *path, const struct stat *status, int kind,
                              struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static inline void remove_scratch_folder(void)
{
    nftw(scratch_folder, remove_path, 8, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

#endif
