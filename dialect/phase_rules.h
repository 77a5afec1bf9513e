// Refuses the work-group kernels that would mean one thing on the CPU and another on a GPU, as far
// as their text shows it.
#ifndef DIALECT_PHASE_RULES_H
#define DIALECT_PHASE_RULES_H

#include "base/operator.h"

// Also works out what the kernel needs of a device.
impel_status check_phases(const canonical_op *kernel, group_needs *needs);

#endif
