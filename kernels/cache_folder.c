// Finds the disk cache's folder, checks that it is safe to use, and keeps it within its size limit.
#include "kernels/cache_folder.h"

#include "base/allocate.h"
#include "base/arithmetic.h"
#include "base/linked.h"
#include "base/report.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_LIMIT_MIB 256
#define EXPECTED_WRITERS 32

static uint64_t limit_bytes(void)
{
    const char *const given = secure_getenv("IMPEL_CACHE_MIB");
    return (given && *given ? min_u64(strtoul(given, NULL, 10), UINT32_MAX) : DEFAULT_LIMIT_MIB)
           << 20;
}

static bool folder_path(char path[PATH_MAX])
{
    static const char *const places[][2] = {
        {"IMPEL_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/impel"}, {"HOME", "/.cache/impel"}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *const base = secure_getenv(places[i][0]);
        if (base && *base)
            return (size_t)snprintf(path, PATH_MAX, "%s%s", base, places[i][1]) < PATH_MAX;
    }
    return false;
}

static void make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, S_IRWXU);
        *slash = '/';
    }
    (void)mkdir(path, S_IRWXU);
}

// Gives the folder's descriptor, or else -1 and the reason.
static int try_folder(bool create, char path[PATH_MAX], const char **reason)
{
    path[0] = '\0';
    if (!folder_path(path) || limit_bytes() == 0) {
        *reason = limit_bytes() == 0 ? "IMPEL_CACHE_MIB is 0"
                  : path[0]          ? "its path is too long"
                                     : "none of IMPEL_CACHE_DIR, XDG_CACHE_HOME and HOME is set";
        return -1;
    }
    if (create)
        make_folders(path);
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    struct stat status;
    if (folder < 0 || fstat(folder, &status) != 0)
        *reason = errno == ENOENT && create ? "it cannot be made" : strerror(errno);
    else if (!is_private(&status))
        *reason = status.st_uid == geteuid() ? "other users can write to it"
                                             : "it belongs to another user";
    else
        return folder;
    if (folder >= 0)
        close(folder);
    return -1;
}

static impel_status refuse_folder(const char *path, const char *reason)
{
    return fail(IMPEL_ERROR_UNSUPPORTED, "%s is not used: %s", path[0] ? path : "a cache folder",
                reason);
}

// Only a writer logs a failure. That is enough, since a write follows each failed read.
int cache_folder_open(bool create)
{
    char path[PATH_MAX];
    const char *reason = NULL;
    const int folder = try_folder(create, path, &reason);
    if (folder < 0 && create) {
        (void)refuse_folder(path, reason);
        log_message(IMPEL_LOG_CACHE, "%s", impel_error());
    }
    return folder;
}

impel_status disk_cache_folder(char *path)
{
    const char *reason = NULL;
    const int folder = try_folder(true, path, &reason);
    if (folder < 0)
        return refuse_folder(path, reason);
    close(folder);
    return IMPEL_OK;
}

DIR *cache_folder_list(int folder)
{
    const int copy = fcntl(folder, F_DUPFD_CLOEXEC, 0);
    DIR *const listing = copy < 0 ? NULL : fdopendir(copy);
    if (!listing && copy >= 0)
        close(copy);
    return listing;
}

// Temporary files that a killed writer left count too.
bool cache_folder_next(DIR *listing, kernel_file *found)
{
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        struct stat status;
        const size_t length = strlen(entry->d_name);
        if (length >= sizeof found->name || !strstr(entry->d_name, KERNEL_MARKER) ||
            fstatat(dirfd(listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        found->used = status.st_mtim.tv_sec * 1000 + status.st_mtim.tv_nsec / 1000000;
        found->bytes = (uint64_t)status.st_size;
        memcpy(found->name, entry->d_name, length + 1);
        return true;
    }
    return false;
}

static int by_use(const void *left, const void *right)
{
    const int64_t a = ((const kernel_file *)left)->used;
    const int64_t b = ((const kernel_file *)right)->used;
    return (a > b) - (a < b);
}

// Lists at most `count` entries, and removes the least recently used until `excess` bytes are
// freed. Returns the bytes that it freed.
static uint64_t remove_oldest(DIR *listing, size_t count, uint64_t excess)
{
    kernel_file *const entries = host_allocate(count * sizeof *entries);
    if (!entries)
        return 0;
    size_t listed = 0;
    for (rewinddir(listing); listed < count && cache_folder_next(listing, &entries[listed]);)
        listed++;
    qsort(entries, listed, sizeof *entries, by_use);
    uint64_t freed = 0;
    for (size_t i = 0; i < listed && freed < excess; i++) {
        if (unlinkat(dirfd(listing), entries[i].name, 0) == 0)
            log_message(IMPEL_LOG_CACHE, "%s is removed to make room", entries[i].name);
        freed += entries[i].bytes; // also if another process removed it first
    }
    host_release(entries);
    return freed;
}

// Keeps the folder within its limit, and returns the room that is left.
static uint64_t prune(int folder)
{
    DIR *const listing = cache_folder_list(folder);
    if (!listing)
        return 0;
    const uint64_t limit = limit_bytes();
    uint64_t total = 0;
    size_t count = 0;
    for (kernel_file each; cache_folder_next(listing, &each); count++)
        total += each.bytes;
    if (total > limit) // free an extra eighth of the limit, so the next writes need not prune
        total -= min_u64(total, remove_oldest(listing, count, total - limit + limit / 8));
    closedir(listing);
    return limit - min_u64(total, limit);
}

// Listing thousands of entries costs as much as a small compile. So a process prunes again only
// once it has written its share of the free room that it last saw, assuming that EXPECTED_WRITERS
// processes share the folder.
void cache_folder_count_write(int folder, uint64_t bytes)
{
    static _Atomic int64_t allowance;
    if (atomic_fetch_sub(&allowance, (int64_t)bytes) < (int64_t)bytes)
        allowance = (int64_t)(prune(folder) / EXPECTED_WRITERS);
}
