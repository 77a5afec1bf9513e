// For libFuzzer: any damage to an entry of the kernel cache in the working directory. The first
// byte gives the file's length, and the rest flips its bits.
#include "base/allocate.h"
#include "kernels/disk_cache.h"
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const impel_device_info device = {.backend = "fuzz"};
static const char binary[] = "the kernel";
static uint8_t sound[UINT8_MAX];
static size_t sound_bytes;
static int entry;

static void require(bool holds)
{
    if (!holds)
        abort();
}

static void write_sound_entry(void)
{
    static glob_t found;
    setenv("IMPEL_CACHE_DIR", ".", 1);
    disk_cache_write(&device, DISK_KERNEL, "source", binary, sizeof binary);
    require(glob("*.impel-kernel", 0, NULL, &found) == 0);
    entry = open(found.gl_pathv[0], O_RDWR);
    sound_bytes = (size_t)read(entry, sound, sizeof sound);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (sound_bytes == 0)
        write_sound_entry();
    const size_t length = size > 0 ? sound_bytes ^ data[0] : sound_bytes;
    uint8_t file[sizeof sound];
    for (size_t i = 0; i < length; i++)
        file[i] = sound[i] ^ (i + 1 < size ? data[i + 1] : 0);
    require(pwrite(entry, file, length, 0) == (ssize_t)length &&
            ftruncate(entry, (off_t)length) == 0);

    void *loaded = NULL;
    size_t bytes = 0;
    const bool is_sound = length == sound_bytes && memcmp(file, sound, length) == 0;
    if (!disk_cache_read(&device, DISK_KERNEL, "source", &loaded, &bytes)) {
        require(!is_sound);
        return 0;
    }
    // The fuzzer can forge a checksum, but not the header's start or the key.
    const size_t head = sound_bytes - sizeof binary;
    require(head + bytes == length && memcmp(loaded, file + head, bytes) == 0 &&
            memcmp(file, sound, 16) == 0 && memcmp(file + 32, sound + 32, head - 32) == 0);
    require(is_sound || memcmp(file + 16, sound + 16, 16) != 0);
    host_release(loaded);
    return 0;
}
