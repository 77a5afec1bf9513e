// Where drivers depart from the specification, or go beyond it. The backend's other files ask for a
// quirk, never for a vendor.
#ifndef BACKENDS_OPENCL_QUIRKS_H
#define BACKENDS_OPENCL_QUIRKS_H

#include "driver.h"

// How far a driver's out-of-order queues can be trusted. Offering them promises nothing: Intel's
// GPU driver and rusticl start their commands in order, and Intel's CPU runtime deadlocks when
// several threads wait for one.
typedef enum opencl_reordering {
    OPENCL_REORDERING_UNTRUSTED, // so Impel makes only in-order queues
    OPENCL_REORDERING_OVERLAPS,  // commands run side by side, but one that waits holds up the rest
    OPENCL_REORDERING_FULL,      // a command passes one that waits
} opencl_reordering;

typedef struct opencl_quirks {
    opencl_reordering reordering;
    uint32_t ptx_capability;  // 90 if the compiler takes inline PTX for sm_90; else 0
    uint32_t own_local_bytes; // that the compiler adds to every kernel's

    bool misstates_kernel_limits; // its compiler enforces them, but it answers 256 for any kernel
    bool leaves_markers_untimed;  // unless device work lies before them
    bool compiles_at_launch;      // again, once for small launches and once for large ones
    bool shuts_down_at_exit;      // and crashes if a kernel runs then

    const char *own_options; // for its compiler, which is asked again if it refuses them; or NULL
} opencl_quirks;

opencl_quirks opencl_find_quirks(cl_device_id device);

#endif
