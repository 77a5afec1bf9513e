// Keeps compiled kernels on disk, so that later runs of a program need not compile them again.
//
// An entry is a file with a header, the whole key, and the binary. The key is the device, its
// compiler, and the source without the file names and line numbers of its operators. A reader
// compares the whole key, so a collision of the hash in the file's name only causes a miss.
#include "kernels/disk_cache.h"

#include "base/allocate.h"
#include "base/arithmetic.h"
#include "base/hash.h"
#include "base/linked.h"
#include "kernels/cache_folder.h"
#include "kernels/generator/places.h"
#include "packs/tool.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#define FORMAT UINT64_C(0x01006c65706d69) // "impel", then the version
#define MAX_ENTRY_BYTES ((int64_t)256 << 20)
#define KEY_LINES 4 // lines of a key that come before the source

static const char *const markers[] = {
    [DISK_KERNEL] = KERNEL_MARKER, [DISK_SHAPES] = ".impel-shapes"};

typedef struct header {
    uint64_t format;
    uint64_t key_bytes;
    uint64_t binary_bytes;
    uint64_t checksum; // of the binary
} header;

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
    const int folder = cache_folder_open(false);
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

// Returns the entry's key, to be released with host_release. Returns NULL if the entry cannot be
// read or has another format version.
static char *read_key(int folder, const kernel_file *entry)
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
    const int folder = cache_folder_open(false);
    if (folder < 0)
        return;
    DIR *const listing = cache_folder_list(folder);
    for (kernel_file each; listing && cache_folder_next(listing, &each);) {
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
    if (listing)
        closedir(listing);
    close(folder);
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
    const int folder = cache_folder_open(true);
    if (folder < 0)
        return false;
    char name[NAME_BYTES];
    text_buffer key = make_key(device, kind, source, name);
    const bool written = write_entry(folder, name, &key, binary, bytes);
    if (!written)
        log_message(IMPEL_LOG_CACHE, "%s could not be written: %s", name, strerror(errno));
    cache_folder_count_write(folder, sizeof(header) + key.length + bytes);
    text_release(&key);
    close(folder);
    return written;
}
