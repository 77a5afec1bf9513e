// Whole files, and child processes.
#include "pack.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

void *read_file(const char *path, size_t *bytes)
{
    struct stat status;
    FILE *const file = stat(path, &status) == 0 ? fopen(path, "rbe") : NULL;
    if (!file)
        return NULL;
    void *const data = allocate((uint64_t)status.st_size + 1, 1);
    *bytes = fread(data, 1, (size_t)status.st_size, file);
    fclose(file);
    return data;
}

bool close_written(FILE *file)
{
    const bool has_failed = ferror(file) != 0;
    return fclose(file) == 0 && !has_failed;
}

bool write_file(const char *path, const void *data, size_t bytes)
{
    FILE *const file = fopen(path, "wbe");
    if (file)
        (void)fwrite(data, 1, bytes, file); // a failure sets the file's error flag
    if (file && close_written(file))
        return true;
    fprintf(stderr, "impel: cannot write %s: %s\n", path, strerror(errno));
    return false;
}

bool child_succeeds(pid_t child, const char *what)
{
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child) {
        fprintf(stderr, "impel: cannot start %s: %s\n", what, strerror(errno));
        return false;
    }
    if (WIFSIGNALED(status))
        fprintf(stderr, "impel: %s ended with the signal %s\n", what, strsignal(WTERMSIG(status)));
    return status == 0;
}
