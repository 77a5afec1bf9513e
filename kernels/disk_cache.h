// A cache on disk, one for each user, which keeps compiled kernels and saved tile shapes between
// runs. An entry that cannot be read is not an error: the kernel is compiled instead, or the device
// does without saved shapes.
#ifndef KERNELS_DISK_CACHE_H
#define KERNELS_DISK_CACHE_H

#include <impel/device.h>

typedef enum disk_entry {
    DISK_KERNEL,
    DISK_SHAPES, // these outlast a change of driver, and are never removed to make room
} disk_entry;

// On success, release `*binary` with host_release. A zero byte follows its `*bytes` bytes.
bool disk_cache_read(const impel_device_info *device, disk_entry kind, const char *source,
                     void **binary, size_t *bytes);
bool disk_cache_write(const impel_device_info *device, disk_entry kind, const char *source,
                      const void *binary, size_t bytes);

#endif
