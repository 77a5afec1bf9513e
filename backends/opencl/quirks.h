// Where drivers depart from the specification, or go beyond it. The backend's other files ask for a
// quirk, never for a vendor.
#ifndef BACKENDS_OPENCL_QUIRKS_H
#define BACKENDS_OPENCL_QUIRKS_H

#include "driver.h"

typedef struct opencl_quirks {
    uint32_t ptx_capability;  // 90 if the compiler takes inline PTX for sm_90; else 0
    uint32_t own_local_bytes; // that the compiler adds to every kernel's

    bool misstates_kernel_limits; // its compiler enforces them, but it answers 256 for any kernel
    bool starts_in_order;         // out of order too, a command that waits holds up all later ones
    bool leaves_markers_untimed;  // unless device work lies before them
    bool compiles_at_launch;      // again, once for small launches and once for large ones

    const char *own_options; // for its compiler, which is asked again if it refuses them; or NULL
} opencl_quirks;

opencl_quirks opencl_find_quirks(cl_device_id device);

#endif
