// A built-in operator on structs arrives as a view for each field, and each view would be a pass
// over a block. This puts them back together as one operator, with loops like those of a user's.
#ifndef BACKENDS_CPU_FUSE_H
#define BACKENDS_CPU_FUSE_H

#include "backends/cpu/evaluation/program.h"

// An APPLY view that means the same as `view`, or NULL if `view` is no such operator.
const impel_view *cpu_fuse(cpu_compiler *compiler, const impel_view *view);

#endif
