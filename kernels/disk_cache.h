// Compiled kernels on disk, for each user. Nothing that goes wrong here is an error: the kernel is
// compiled instead.
#ifndef KERNELS_DISK_CACHE_H
#define KERNELS_DISK_CACHE_H

#include <impel/device.h>

// `*binary` is for host_release.
bool disk_cache_read(const impel_device_info *device, const char *source, void **binary,
                     size_t *bytes);
void disk_cache_write(const impel_device_info *device, const char *source, const void *binary,
                      size_t bytes);

#endif
