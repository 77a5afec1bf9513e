// Finds the process's kernel packs, and keeps them in memory. A pack file that cannot be used is
// not an error: it is skipped, and the log says why.
#include "kernels/packs/packs.h"

#include "base/allocate.h"
#include "base/entry.h"
#include "base/report.h"
#include <dirent.h>
#include <impel/pack.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define SUFFIX ".pack"

static _Atomic(const known_pack *) newest;

static impel_status keep(const pack *contents, const char *origin)
{
    const size_t origin_bytes = strlen(origin) + 1;
    known_pack *const added = host_allocate(sizeof *added + origin_bytes);
    if (!added)
        return IMPEL_ERROR_OUT_OF_MEMORY;
    added->contents = *contents;
    memcpy(added->origin, origin, origin_bytes);
    added->older = newest;
    while (!atomic_compare_exchange_weak(&newest, &added->older, added))
        continue;
    log_message(IMPEL_LOG_CACHE, "%s has %u kernels for %u targets", origin,
                contents->header.kernel_count, contents->header.target_count);
    return IMPEL_OK;
}

static void pass_over(const char *origin, const char *fault)
{
    log_message(IMPEL_LOG_CACHE, "%s is passed over: %s", origin, fault);
}

impel_status impel_pack_add(const void *data, size_t bytes)
{
    LIBRARY_SCOPE();
    static const char origin[] = "the program's own pack";
    pack opened;
    const char *const fault = data ? pack_open(data, bytes, &opened) : "it is NULL";
    if (!fault)
        return keep(&opened, origin);
    pass_over(origin, fault);
    return fail(IMPEL_ERROR_ARGUMENT, "impel_pack_add: the pack is refused: %s", fault);
}

// Other software also has files that end in .pack, so check the header before reading the whole
// file.
static const char *read_open_file(FILE *file, size_t bytes, pack *opened)
{
    pack_header header;
    const char *fault = pack_check_header(&header, fread(&header, 1, sizeof header, file));
    void *data = NULL;
    if (!fault && host_allocate_array(bytes, &data) != IMPEL_OK)
        fault = "there is no memory for it";
    if (!fault) {
        rewind(file);
        fault = pack_open(data, fread(data, 1, bytes, file), opened);
    }
    if (fault)
        host_release(data);
    return fault;
}

const char *pack_read_file(const char *path, pack *opened)
{
    struct stat status;
    FILE *const file =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file)
        return "it is not a file that can be read";
    const char *const fault = read_open_file(file, (size_t)status.st_size, opened);
    (void)fclose(file);
    return fault;
}

static void take_file(const char *path)
{
    pack opened;
    const char *const fault = pack_read_file(path, &opened);
    if (fault)
        pass_over(path, fault);
    else if (keep(&opened, path) != IMPEL_OK)
        host_release((void *)opened.bytes);
}

// Loads every pack in a folder. Returns false if `folder` cannot be opened as one.
static bool take_folder(const char *folder)
{
    DIR *const listing = opendir(folder);
    if (!listing)
        return false;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        char path[PATH_MAX];
        const char *const suffix = strrchr(entry->d_name, '.');
        if (suffix && strcmp(suffix, SUFFIX) == 0 &&
            (size_t)snprintf(path, sizeof path, "%s/%s", folder, entry->d_name) < sizeof path)
            take_file(path);
    }
    closedir(listing);
    return true;
}

static void find_files(void)
{
    char path[PATH_MAX];
    if (realpath("/proc/self/exe", path)) {
        strrchr(path, '/')[1] = '\0';
        (void)take_folder(path);
    }
    for (const char *list = secure_getenv("IMPEL_PACKS"); list && *list;) {
        const size_t length = strcspn(list, ":");
        (void)snprintf(path, sizeof path, "%.*s", (int)length, list);
        if (length > 0 && !take_folder(path))
            take_file(path);
        list += length + (list[length] == ':');
    }
}

const known_pack *packs_newest(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_files);
    return newest;
}
