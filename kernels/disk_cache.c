// Keeps compiled kernels on disk, so that later runs of a program need not compile them again.
//
// An entry is a file with a header, the whole key, and the binary. The key is the device, its
// compiler, and the source without the file names and line numbers of its operators. A reader
// compares the whole key, so a collision of the hash in the file's name only causes a miss.
#include "kernels/disk_cache.h"

#include "base/hash.h"
#include "base/linked.h"
#include "kernels/generator/places.h"
#include "packs/tool.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define FORMAT UINT64_C(0x01006c65706d69) // "impel", then the version
#define DEFAULT_LIMIT_MIB 256
#define MAX_ENTRY_BYTES ((int64_t)256 << 20)
#define NAME_BYTES 64
#define EXPECTED_WRITERS 32
#define KEY_LINES 4 // lines of a key that come before the source

static const char *const markers[] = {
    [DISK_KERNEL] = ".impel-kernel", [DISK_SHAPES] = ".impel-shapes"};

typedef struct header {
    uint64_t format;
    uint64_t key_bytes;
    uint64_t binary_bytes;
    uint64_t checksum; // of the binary
} header;

typedef struct stored {
    int64_t used; // in milliseconds
    uint64_t bytes;
    char name[NAME_BYTES];
} stored;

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

// Entries are code that will be run, so no other user may be able to write them.
static bool is_private(const struct stat *status)
{
    return status->st_uid == geteuid() && !(status->st_mode & (S_IWGRP | S_IWOTH));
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

// Returns the folder's descriptor, or -1. Only a writer logs a failure. That is enough, since a
// write follows each failed read.
static int open_folder(bool create)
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

static uint64_t checksum(const void *data, size_t bytes)
{
    uint64_t hash = HASH_START;
    for (size_t at = 0; at < bytes; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)data + at, min_u64(sizeof word, bytes - at));
        hash = hash_word(hash, word);
    }
    return hash;
}

static text_buffer make_key(const impel_device_info *device, disk_entry kind, const char *source,
                            char name[NAME_BYTES])
{
    text_buffer key = {0};
    text_print(&key, "%s\n%s\n%s\n%s\n%s", device->backend, device->name, device->architecture,
               kind == DISK_KERNEL ? device->compiler : "", source);
    (void)snprintf(name, NAME_BYTES, "%016lx%s", checksum(key.bytes, key.length), markers[kind]);
    return key;
}

static bool read_all(int file, void *to, size_t bytes)
{
    for (ssize_t got = 0; bytes > 0; bytes -= (size_t)got, to = (char *)to + got) {
        got = TEMP_FAILURE_RETRY(read(file, to, bytes));
        if (got <= 0)
            return false;
    }
    return true;
}

static bool write_all(int file, const void *from, size_t bytes)
{
    for (ssize_t put = 0; bytes > 0; bytes -= (size_t)put, from = (const char *)from + put) {
        put = TEMP_FAILURE_RETRY(write(file, from, bytes));
        if (put <= 0)
            return false;
    }
    return true;
}

static bool read_entry(int file, const text_buffer *key, void **binary, size_t *bytes)
{
    struct stat status;
    header head;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode) || !is_private(&status) ||
        status.st_size > MAX_ENTRY_BYTES || !read_all(file, &head, sizeof head) ||
        head.format != FORMAT || head.key_bytes != key->length ||
        head.binary_bytes > MAX_ENTRY_BYTES ||
        (uint64_t)status.st_size != sizeof head + head.key_bytes + head.binary_bytes)
        return false;
    char *const stored_key = host_allocate(key->length);
    *bytes = head.binary_bytes;
    *binary = host_allocate(*bytes + 1); // a binary may be text, such as PTX
    const bool sound = stored_key && *binary && read_all(file, stored_key, key->length) &&
                       memcmp(stored_key, key->bytes, key->length) == 0 &&
                       read_all(file, *binary, *bytes) &&
                       checksum(*binary, *bytes) == head.checksum;
    host_release(stored_key);
    if (!sound)
        host_release(*binary);
    return sound;
}

bool disk_cache_read(const impel_device_info *device, disk_entry kind, const char *source,
                     void **binary, size_t *bytes)
{
    const int folder = open_folder(false);
    if (folder < 0)
        return false;
    char name[NAME_BYTES];
    text_buffer key = make_key(device, kind, source, name);
    const int file =
        key.failed ? -1 : openat(folder, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    const bool found = file >= 0 && read_entry(file, &key, binary, bytes);
    if (found)
        (void)futimens(file, NULL); // mark it as recently used, so that pruning keeps it
    else if (file >= 0)
        log_message(IMPEL_LOG_CACHE, "%s is damaged or of another version, and is ignored", name);
    if (file >= 0)
        close(file);
    close(folder);
    text_release(&key);
    return found;
}

// Finds the folder's next kernel entry. Temporary files that a killed writer left count too.
static bool next_stored(DIR *listing, stored *found)
{
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        struct stat status;
        const size_t length = strlen(entry->d_name);
        if (length >= sizeof found->name || !strstr(entry->d_name, markers[DISK_KERNEL]) ||
            fstatat(dirfd(listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        found->used = status.st_mtim.tv_sec * 1000 + status.st_mtim.tv_nsec / 1000000;
        found->bytes = (uint64_t)status.st_size;
        memcpy(found->name, entry->d_name, length + 1);
        return true;
    }
    return false;
}

// Returns the entry's key, to be released with host_release. Returns NULL if the entry cannot be
// read or has another format version.
static char *read_key(int folder, const stored *entry)
{
    const int file = openat(folder, entry->name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    header head;
    const bool has_key = file >= 0 && read_all(file, &head, sizeof head) && head.format == FORMAT &&
                         head.key_bytes < entry->bytes;
    char *key = has_key ? host_allocate(head.key_bytes + 1) : NULL;
    if (key && !read_all(file, key, head.key_bytes)) {
        host_release(key);
        key = NULL;
    }
    if (file >= 0)
        close(file);
    return key;
}

void disk_cache_visit(void (*visit)(void *user, const cached_kernel *entry), void *user)
{
    const int folder = open_folder(false);
    DIR *const listing = folder < 0 ? NULL : fdopendir(folder);
    if (!listing)
        return;
    for (stored each; next_stored(listing, &each);) {
        char *const key = read_key(folder, &each);
        char *rest = key;
        const char *lines[KEY_LINES];
        for (uint32_t i = 0; i < KEY_LINES; i++)
            lines[i] = strsep(&rest, "\n");
        const short_text device = make_name("%s %s", rest ? lines[0] : "", rest ? lines[1] : "");
        const short_text title = source_title(rest ? rest : "");
        visit(user, &(cached_kernel){each.name, device.text, title.text, rest, each.bytes});
        host_release(key);
    }
    closedir(listing);
}

static int by_use(const void *left, const void *right)
{
    const int64_t a = ((const stored *)left)->used;
    const int64_t b = ((const stored *)right)->used;
    return (a > b) - (a < b);
}

// Lists at most `count` entries, and removes the least recently used until `excess` bytes are
// freed. Returns the bytes that it freed.
static uint64_t remove_oldest(DIR *listing, size_t count, uint64_t excess)
{
    stored *const entries = host_allocate(count * sizeof *entries);
    if (!entries)
        return 0;
    size_t listed = 0;
    for (rewinddir(listing); listed < count && next_stored(listing, &entries[listed]);)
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
    const int copy = fcntl(folder, F_DUPFD_CLOEXEC, 0);
    DIR *const listing = copy < 0 ? NULL : fdopendir(copy);
    if (!listing) {
        if (copy >= 0)
            close(copy);
        return 0;
    }
    const uint64_t limit = limit_bytes();
    uint64_t total = 0;
    size_t count = 0;
    for (stored each; next_stored(listing, &each); count++)
        total += each.bytes;
    if (total > limit) // free an extra eighth of the limit, so the next writes need not prune
        total -= min_u64(total, remove_oldest(listing, count, total - limit + limit / 8));
    closedir(listing);
    return limit - min_u64(total, limit);
}

// Counts a write of `bytes`, and prunes when it is due. Listing thousands of entries costs as much
// as a small compile. So a process prunes again only once it has written its share of the free room
// that it last saw, assuming that EXPECTED_WRITERS processes share the folder.
static void account_for(int folder, uint64_t bytes)
{
    static _Atomic int64_t allowance;
    if (atomic_fetch_sub(&allowance, (int64_t)bytes) < (int64_t)bytes)
        allowance = (int64_t)(prune(folder) / EXPECTED_WRITERS);
}

// Writing past the process's limit on file size would kill it with SIGXFSZ.
static bool may_write(uint64_t bytes)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes <= limit.rlim_cur;
}

static bool write_entry(int folder, const char *name, const text_buffer *key, const void *binary,
                        size_t bytes)
{
    char draft[2 * NAME_BYTES];
    (void)snprintf(draft, sizeof draft, "%s.%ld", name, syscall(SYS_gettid));
    const header head = {FORMAT, key->length, bytes, checksum(binary, bytes)};
    errno = key->failed ? ENOMEM : EFBIG;
    if (key->failed || !may_write(sizeof head + key->length + bytes))
        return false;
    (void)unlinkat(folder, draft, 0);
    const int file =
        openat(folder, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return false;
    bool written = write_all(file, &head, sizeof head) &&
                   write_all(file, key->bytes, key->length) && write_all(file, binary, bytes);
    written = close(file) == 0 && written && renameat(folder, draft, folder, name) == 0;
    const int cause = errno;
    if (!written)
        (void)unlinkat(folder, draft, 0);
    errno = cause;
    return written;
}

bool disk_cache_write(const impel_device_info *device, disk_entry kind, const char *source,
                      const void *binary, size_t bytes)
{
    const int folder = open_folder(true);
    if (folder < 0)
        return false;
    char name[NAME_BYTES];
    text_buffer key = make_key(device, kind, source, name);
    const bool written = write_entry(folder, name, &key, binary, bytes);
    if (!written)
        log_message(IMPEL_LOG_CACHE, "%s could not be written: %s", name, strerror(errno));
    account_for(folder, sizeof(header) + key.length + bytes);
    text_release(&key);
    close(folder);
    return written;
}
