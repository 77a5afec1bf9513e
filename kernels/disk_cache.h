// Compiled kernels and saved tile shapes on disk, for each user. An entry that cannot be read is no
// error: the kernel is compiled instead, or the shapes are done without.
#ifndef KERNELS_DISK_CACHE_H
#define KERNELS_DISK_CACHE_H

#include <impel/device.h>

typedef enum disk_entry {
    DISK_KERNEL,
    DISK_SHAPES, // these outlast a change of driver, and are never removed to make room
} disk_entry;

// `*binary` is for host_release, and has a zero byte after its `bytes`.
bool disk_cache_read(const impel_device_info *device, disk_entry kind, const char *source,
                     void **binary, size_t *bytes);
bool disk_cache_write(const impel_device_info *device, disk_entry kind, const char *source,
                      const void *binary, size_t bytes);

#endif
