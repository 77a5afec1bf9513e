// The tile shapes that a user has saved for a device, in the kernel cache's folder.
#ifndef KERNELS_TUNING_SAVED_H
#define KERNELS_TUNING_SAVED_H

#include <impel/device.h>

// Returns the shapes as text, to be released with host_release. Returns NULL if none are saved, or
// if they are damaged or from another release.
char *saved_shapes_read(const impel_device_info *device);

impel_status saved_shapes_write(const impel_device_info *device, const char *text);

#endif
